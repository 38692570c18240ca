#include "models/line/shift.hpp"

#include <algorithm>
#include <cmath>

namespace simwarp::line {
namespace {

Micros remainder_of(Micros time, Micros period) {
  return static_cast<Micros>(static_cast<std::int64_t>(time) % static_cast<std::int64_t>(period));
}

}  // namespace

Shift::Shift(std::string name, Micros period, std::vector<std::pair<Micros, Micros>> on)
    : name_(std::move(name)), period_(period) {
  std::sort(on.begin(), on.end());
  for (const auto& [start, end] : on) {
    if (spans_.empty() || start > spans_.back().end) spans_.push_back({start, start, on_per_period_});
    Span& last = spans_.back();
    last.end = std::max(last.end, end);
    on_per_period_ = last.on_before + (last.end - last.start);
  }
}

std::vector<Shift::Span>::const_iterator Shift::span_from(Micros offset) const {
  return std::partition_point(spans_.begin(), spans_.end(),
                              [&](const Span& span) { return span.end <= offset; });
}

Micros Shift::on_before(Micros time) const {
  const Micros offset = remainder_of(time, period_);
  const auto span = span_from(offset);
  const Micros within =
      span == spans_.end() ? on_per_period_ : span->on_before + std::max(0.0, offset - span->start);
  return (time - offset) / period_ * on_per_period_ + within;
}

Micros Shift::next_on(Micros time) const {
  const Micros offset = remainder_of(time, period_);
  const auto span = span_from(offset);
  return time - offset +
         (span == spans_.end() ? period_ + spans_.front().start : std::max(offset, span->start));
}

Micros Shift::next_off(Micros time) const {
  const Micros offset = remainder_of(time, period_);
  const auto span = span_from(offset);
  return time - offset + (span == spans_.end() ? period_ + spans_.front().end : span->end);
}

Micros Shift::finish(Micros time, Micros work) const {
  if (work == 0) return time > 0 && next_off(time - 1) == time ? time : next_on(time);
  // Find the last microsecond of the work, which is always inside a span.
  const Micros last = on_before(time) + work - 1;
  const Micros within = remainder_of(last, on_per_period_);
  const auto span = std::prev(std::partition_point(
      spans_.begin(), spans_.end(), [&](const Span& each) { return each.on_before <= within; }));
  return (last - within) / on_per_period_ * period_ + span->start + (within - span->on_before) + 1;
}

}  // namespace simwarp::line
