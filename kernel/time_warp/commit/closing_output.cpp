#include <simwarp/detail/kernel/time_warp/commit/closing_output.hpp>

#include <algorithm>

namespace simwarp::detail {
namespace {

constexpr std::size_t most_closing_bytes = std::size_t{1} << 20;  // on a rank
constexpr std::size_t piece_bytes = std::size_t{64} << 20;        // from all together; each costs a round

std::size_t held_for(const Effect& effect) { return sizeof effect + effect.bytes.size(); }

}  // namespace

void ClosingOutput::fill(Population& population, Time end_time) {
  const Placement& placement = population.placement;
  for (; next_slot_ < placement.size() && bytes_ < most_closing_bytes; ++next_slot_) {
    population.finish_lp(next_slot_, end_time);
    for (Effect& effect : population.outbox().effects) {
      effect.stamp = stamp_of(effect.lp);
      bytes_ += held_for(effects_.emplace_back(std::move(effect)));
    }
    population.outbox().discard();
  }
  IsolationGuard::require_intact();
  next_lp_ = next_slot_ < placement.size() ? placement.lp_in(next_slot_) : UINT32_MAX;
}

void ClosingOutput::add_to(Vote& own) const {
  own.finished_until = next_lp_;
  own.closing_bytes = bytes_;
}

std::uint32_t ClosingOutput::end_of_piece(const Vote& sum, LpId lps) {
  if (sum.closing_bytes <= piece_bytes) return sent_until_ = sum.finished_until;
  const std::uint64_t fitting =
      static_cast<std::uint64_t>(lps - sent_until_) * piece_bytes / sum.closing_bytes;
  return sent_until_ = std::min(sum.finished_until, sent_until_ + static_cast<std::uint32_t>(fitting) + 1);
}

std::string ClosingOutput::take_before(std::uint32_t lp) {
  std::string packed;
  for (; !effects_.empty() && effects_.front().lp < lp; effects_.pop_front()) {
    bytes_ -= held_for(effects_.front());
    pack(effects_.front(), packed);
  }
  return packed;
}

}  // namespace simwarp::detail
