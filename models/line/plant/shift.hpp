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

  /// On whenever one of `members` is, as they now begin.
  Shift(std::string name, std::vector<Shift> members);

  /// Makes time 0 this date, so that the shift goes by its clock and weekday.
  void start_at(Micros date);
  /// Takes out what begins on its own holidays, or on one of `for_all`. They are dates, and so is `start`.
  void take_out_holidays(const std::vector<Micros>& for_all, Micros start);

  bool is_joined() const { return !members_.empty(); }
  bool has_holidays() const { return !gaps_.empty(); }
  Shift without_holidays() const;
  /// As if every day were its first, and began at time 0.
  Shift on_any_day() const;

  /// As it was given.
  struct Pattern {
    Micros period;
    Periods on;
    std::vector<int> days;
    std::vector<Micros> holidays;  // dates, in rising order
  };
  const Pattern& pattern() const { return pattern_; }

  void set_holidays(std::vector<Micros> dates) { pattern_.holidays = std::move(dates); }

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

  /// On-time that a holiday takes out.
  struct Gap {
    Micros start, end;
    Micros lost_before;  // in earlier gaps
    Micros on_before;    // from time 0, without those
  };

  /// From the start of a period. One may end in the next.
  Periods given_periods() const;
  /// Those that begin in a stretch, from time 0.
  Periods periods_from(Micros from, Micros to) const;
  void set_spans(const Periods& periods);

  /// The span that holds `offset`, or else the next one; the end of `spans_` after the last.
  std::vector<Span>::const_iterator span_from(Micros offset) const;
  /// Likewise.
  std::vector<Gap>::const_iterator gap_from(Micros time) const;
  Micros lost_before(Micros time) const;

  // These know of no holidays.
  /// Like on_before(), but from the start of the period that holds time 0.
  Micros on_since_origin(Micros time) const;
  Micros usual_next_on(Micros time) const;
  Micros usual_finish(Micros time, Micros work) const;

  std::string name_;
  Pattern pattern_;
  Micros period_;
  Micros phase_ = 0;  // where in the period time 0 lies
  Micros on_per_period_ = 0;
  std::vector<Span> spans_;
  std::vector<Gap> gaps_;
  Micros lost_ = 0;  // in all of them
  std::vector<Shift> members_;
};

}  // namespace simwarp::line
