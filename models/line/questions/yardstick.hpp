// What makes one alternative better than another, and whether the runs so far can tell.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "models/line/questions/figure_names.hpp"

namespace simwarp::line {

/// A scenario keeps these run by run, in this order, so that any two can be paired.
inline constexpr std::array kept_figures{KeyFigure::throughput, KeyFigure::on_time,
                                         KeyFigure::rate_to_last_order};

/// Of one of `kept_figures`: `one` less `other`, run by run.
Estimate lead_in(KeyFigure figure, const Estimates& one, const Estimates& other);

/// Whether more runs might still show its sign. One that is surely tiny beside `level` is not worth them.
bool is_in_doubt(const Estimate& difference, double level);

/// A plant is judged by its throughput. But an order book that finishes always gives the same products, so it
/// goes by the orders on time, and then by how soon the last is finished.
class Yardstick {
 public:
  /// `runs` has all the figures of `plant`.
  Yardstick(const Plant& plant, const Estimates& runs);

  bool is_of_orders() const { return is_of_orders_; }

  /// The places of those that have run, the best first. Orders on time count only where they differ
  /// from those of `base` beyond doubt. The higher `tie_break` of a place wins a tie.
  std::vector<std::size_t> best_first(std::span<const Estimates> tried, const Estimates& base,
                                      const std::function<double(std::size_t)>& tie_break = {}) const;

  /// Whether the runs show that `one` is the better.
  bool separates(const Estimates& one, const Estimates& other) const;

  /// Whether more runs might change which is the best. The first is the base of the others.
  bool leaves_doubt(std::span<const Estimates> all) const;

 private:
  std::span<const KeyFigure> criteria() const {
    return is_of_orders_ ? std::span(kept_figures).subspan(1) : std::span(kept_figures).first(1);
  }

  bool is_of_orders_;
};

}  // namespace simwarp::line
