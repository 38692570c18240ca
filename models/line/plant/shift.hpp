// A repeating calendar of working time. It is arithmetic only, so shifts cost a run no events.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "models/line/plant/limits.hpp"

namespace simwarp::line {

class Shift {
 public:
  using Periods = std::vector<std::pair<Micros, Micros>>;

  /// Each of `given` is a start within the period, and an end; one before the start lies in the next period.
  /// They may overlap and come in any order. With `days`, counted from Monday as 0, the period is a day, and
  /// is worked on those days only.
  Shift(std::string name, Micros period, Periods given, std::vector<int> days = {});

  /// Makes time 0 this date, so that the shift goes by its clock and weekday.
  void start_at(Micros date);

  /// As it was given.
  struct Pattern {
    Micros period;
    Periods on;
    std::vector<int> days;
  };
  const Pattern& pattern() const { return pattern_; }

  const std::string& name() const { return name_; }
  Micros period() const { return period_; }
  double share_on() const { return on_per_period_ / period_; }

  /// Working time in [0, time].
  Micros on_before(Micros time) const;
  /// The first instant, from `time` on, at which work can be done.
  Micros next_on(Micros time) const;
  /// The first instant after `time` at which an on-period ends.
  Micros next_off(Micros time) const;
  /// The first instant, from `time` on, at which no work can be done; `never` for a shift with no break.
  Micros next_break(Micros time) const;
  /// The working time of one turn, which is a day's share of a longer period.
  Micros turn() const;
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

  /// Like on_before(), but from the start of the period that holds time 0.
  Micros on_since_origin(Micros time) const;

  std::string name_;
  Pattern pattern_;
  Micros period_;
  Micros phase_ = 0;  // where in the period time 0 lies
  Micros on_per_period_ = 0;
  std::vector<Span> spans_;
};

}  // namespace simwarp::line
