// A repeating calendar of working time. It is arithmetic only, so shifts cost a run no events.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "models/line/units.hpp"

namespace simwarp::line {

class Shift {
 public:
  /// Each of `on` is a start and a later end within [0, period]. They may overlap and come in any order.
  Shift(std::string name, Micros period, std::vector<std::pair<Micros, Micros>> on);

  const std::string& name() const { return name_; }
  Micros period() const { return period_; }
  double share_on() const { return on_per_period_ / period_; }

  /// Working time in [0, time].
  Micros on_before(Micros time) const;
  /// The first instant, from `time` on, at which work can be done.
  Micros next_on(Micros time) const;
  /// The first instant after `time` at which an on-period ends.
  Micros next_off(Micros time) const;
  /// When `work` that is begun at `time` is done. Work that ends with the shift is not carried over.
  Micros finish(Micros time, Micros work) const;

 private:
  struct Span {
    Micros start;
    Micros end;
    Micros on_before;  // within the period
  };

  /// The span that holds `offset`, or else the next one; the end of `spans_` after the last.
  std::vector<Span>::const_iterator span_from(Micros offset) const;

  std::string name_;
  Micros period_;
  Micros on_per_period_ = 0;
  std::vector<Span> spans_;
};

}  // namespace simwarp::line
