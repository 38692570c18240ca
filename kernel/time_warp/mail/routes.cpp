#include <simwarp/detail/kernel/time_warp/mail/routes.hpp>

#include <bit>

namespace simwarp::detail {

Routes::Routes(int rank, int ranks, int most_partners)
    : rank_(rank), ranks_(ranks), most_partners_(static_cast<std::size_t>(most_partners)) {
  if (ranks - 1 <= most_partners) {
    for (int other = 0; other < ranks; ++other) links_.push_back({other, 1});
    return;
  }
  const int places =
      (static_cast<int>(std::bit_width(static_cast<unsigned>(ranks - 1))) + digit_bits - 1) / digit_bits;
  for (int place = 0; place < places; ++place) {
    for (int digit = 0; digit < 1 << digit_bits; ++digit)
      links_.push_back({with_digit(place, digit), places - place});
  }
  grid_links_ = links_.size();
}

std::size_t Routes::direct_or_by_grid(int rank) {
  for (std::size_t link = grid_links_; link < links_.size(); ++link) {
    if (links_[link].rank == rank) return link;
  }
  if (links_.size() == grid_links_ + most_partners_) return link_by_grid(rank);
  links_.push_back({rank, 1});
  return links_.size() - 1;
}

// The grid's last row may be short. Some hop always avoids the gap: the highest coordinate that differs if
// the target's is lower, and any other if not.
std::size_t Routes::link_by_grid(int rank) const {
  for (int place = std::countr_zero(static_cast<unsigned>(rank ^ rank_)) / digit_bits;; ++place) {
    const int digit = digit_of(rank, place);
    if (digit != digit_of(rank_, place) && with_digit(place, digit) < ranks_)
      return static_cast<std::size_t>(place) << digit_bits | static_cast<std::size_t>(digit);
  }
}

void Routes::forget_partners() {
  if (has_grid()) links_.resize(grid_links_);
}

}  // namespace simwarp::detail
