#include "models/line/plant/shift.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace simwarp::line {
namespace {

Micros remainder_of(Micros time, Micros period) {
  return static_cast<Micros>(static_cast<std::int64_t>(time) % static_cast<std::int64_t>(period));
}

}  // namespace

Shift::Shift(std::string name, Micros period, Periods given, std::vector<int> days)
    : name_(std::move(name)),
      pattern_{period, std::move(given), std::move(days)},
      period_(pattern_.days.empty() ? period : week) {
  Periods on;
  for (const int weekday : pattern_.days.empty() ? std::vector{0} : pattern_.days) {
    for (const auto& [first, last] : pattern_.on) {
      const Micros end = weekday * day + last + (last < first ? period : 0);
      on.emplace_back(weekday * day + first, std::min(end, period_));
      if (end > period_) on.emplace_back(0, end - period_);
    }
  }
  std::sort(on.begin(), on.end());
  for (const auto& [start, end] : on) {
    if (spans_.empty() || start > spans_.back().end) spans_.push_back({start, start, on_per_period_});
    Span& last = spans_.back();
    last.end = std::max(last.end, end);
    on_per_period_ = last.on_before + (last.end - last.start);
  }
}

void Shift::start_at(Micros date) {
  constexpr Micros a_monday = 4 * day;  // 5 January 1970
  const Micros since_monday = date - a_monday - std::floor((date - a_monday) / week) * week;
  phase_ = remainder_of(remainder_of(period_, week) == 0 ? since_monday : time_of_day(date), period_);
}

Micros Shift::turn() const {
  if (!pattern_.days.empty()) return on_per_period_ / static_cast<double>(pattern_.days.size());
  std::set<double> days_begun;
  for (const auto& period : pattern_.on) days_begun.insert(std::floor(period.first / day));
  return on_per_period_ / static_cast<double>(days_begun.size());
}

std::vector<Shift::Span>::const_iterator Shift::span_from(Micros offset) const {
  return std::partition_point(spans_.begin(), spans_.end(),
                              [&](const Span& span) { return span.end <= offset; });
}

Micros Shift::on_before(Micros time) const {
  return phase_ == 0 ? on_since_origin(time) : on_since_origin(time + phase_) - on_since_origin(phase_);
}

Micros Shift::on_since_origin(Micros time) const {
  const Micros offset = remainder_of(time, period_);
  const auto span = span_from(offset);
  const Micros within =
      span == spans_.end() ? on_per_period_ : span->on_before + std::max(0.0, offset - span->start);
  return (time - offset) / period_ * on_per_period_ + within;
}

Micros Shift::next_on(Micros time) const {
  const Micros offset = remainder_of(time + phase_, period_);
  const auto span = span_from(offset);
  return time - offset +
         (span == spans_.end() ? period_ + spans_.front().start : std::max(offset, span->start));
}

Micros Shift::next_off(Micros time) const {
  const Micros offset = remainder_of(time + phase_, period_);
  const auto span = span_from(offset);
  return time - offset + (span == spans_.end() ? period_ + spans_.front().end : span->end);
}

Micros Shift::next_break(Micros time) const {
  if (on_per_period_ == period_) return never;
  while (next_on(time) == time) time = next_off(time);  // a span may go on in the next period
  return time;
}

Micros Shift::finish(Micros time, Micros work) const {
  if (work == 0) return time > 0 && next_off(time - 1) == time ? time : next_on(time);
  // Find the last microsecond of the work, which is always inside a span.
  const Micros last = on_since_origin(time + phase_) + work - 1;
  const Micros within = remainder_of(last, on_per_period_);
  const auto span = std::prev(std::partition_point(
      spans_.begin(), spans_.end(), [&](const Span& each) { return each.on_before <= within; }));
  return (last - within) / on_per_period_ * period_ + span->start + (within - span->on_before) + 1 - phase_;
}

}  // namespace simwarp::line
