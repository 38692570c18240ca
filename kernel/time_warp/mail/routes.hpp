// Which rank a batch goes to first. Among many ranks, one that sent straight to all would send single events.
//
// The ranks are points of a grid, and a hop changes one coordinate, the lowest first, so a rank's first hop
// tends to stay on its machine. A rank's first few partners are reached directly. Events from one rank to
// another always take the same way, and so keep their order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace simwarp::detail {

class Routes {
 public:
  /// One for each rank to which batches may go.
  struct Link {
    int rank;
    int most_hops;  // that its events may have to take, this one included
  };

  /// With `most_partners` or fewer other ranks, there is no grid.
  Routes(int rank, int ranks, int most_partners);

  bool has_grid() const { return grid_links_ > 0; }
  const std::vector<Link>& links() const { return links_; }

  /// For an event of this rank's own. It may add a link.
  std::size_t link_to(int rank) {
    return has_grid() ? direct_or_by_grid(rank) : static_cast<std::size_t>(rank);
  }

  /// For one that is passing through.
  std::size_t link_by_grid(int rank) const;

  /// Only while no event is on its way.
  void forget_partners();

 private:
  // Four ranks to a side. However many ranks there are, a link then carries a quarter of a rank's events.
  static constexpr int digit_bits = 2;

  std::size_t direct_or_by_grid(int rank);
  static int digit_of(int rank, int place) { return rank >> (place * digit_bits) & ((1 << digit_bits) - 1); }
  int with_digit(int place, int digit) const {
    return rank_ + ((digit - digit_of(rank_, place)) * (1 << (place * digit_bits)));
  }

  int rank_;
  int ranks_;
  std::size_t most_partners_;
  std::size_t grid_links_ = 0;  // the partners follow
  std::vector<Link> links_;
};

}  // namespace simwarp::detail
