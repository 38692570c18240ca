#include "models/line/plant/shift.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <span>

#include "models/tables/error.hpp"

namespace simwarp::line {
namespace {

Micros remainder_of(Micros time, Micros period) {
  return static_cast<Micros>(static_cast<std::int64_t>(time) % static_cast<std::int64_t>(period));
}

}  // namespace

Shift::Shift(std::string name, Micros period, Periods given, std::vector<int> days)
    : name_(std::move(name)),
      pattern_{period, std::move(given), std::move(days), {}},
      period_(pattern_.days.empty() ? period : week) {
  set_spans(given_periods());
}

Shift::Shift(std::string name, std::vector<Shift> members)
    : name_(std::move(name)), period_(1), members_(std::move(members)) {
  for (const Shift& member : members_) {
    const auto common =
        std::gcd(static_cast<std::int64_t>(period_), static_cast<std::int64_t>(member.period_));
    period_ *= member.period_ / static_cast<Micros>(common);
    if (period_ > std::max(member.period_, 366 * day))
      refuse("its shifts do not repeat together within a year");
  }
  pattern_.period = period_;
  for (const Shift& member : members_)
    std::ranges::copy(member.periods_from(0, period_), std::back_inserter(pattern_.on));
  set_spans(pattern_.on);
}

Shift::Periods Shift::given_periods() const {
  Periods periods;
  for (const int weekday : pattern_.days.empty() ? std::vector{0} : pattern_.days) {
    for (const auto& [first, last] : pattern_.on)
      periods.emplace_back(weekday * day + first,
                           weekday * day + last + (last < first ? pattern_.period : 0));
  }
  return periods;
}

Shift::Periods Shift::periods_from(Micros from, Micros to) const {
  constexpr double most = 100'000;
  const Periods given = given_periods();
  if ((to - from) / period_ * static_cast<double>(given.size()) > most)
    refuse("the shift {} begins too often for holidays, or to be joined with one of a longer period", name_);
  Periods periods;
  for (Micros origin = std::floor((from + phase_) / period_) * period_ - phase_; origin < to;
       origin += period_) {
    for (const auto& [start, end] : given) {
      if (origin + start >= from && origin + start < to) periods.emplace_back(origin + start, origin + end);
    }
  }
  return periods;
}

void Shift::set_spans(const Periods& periods) {
  Periods on;
  for (const auto& [start, end] : periods) {
    on.emplace_back(start, std::min(end, period_));
    if (end > period_) on.emplace_back(0, end - period_);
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

// What a holiday takes out may overlap what another day or another member keeps.
void Shift::take_out_holidays(const std::vector<Micros>& for_all, Micros start) {
  const std::span<const Shift> members = is_joined() ? std::span(members_) : std::span(this, 1);
  std::set<Micros> dates(for_all.begin(), for_all.end());
  for (const Shift& member : members)
    dates.insert(member.pattern_.holidays.begin(), member.pattern_.holidays.end());
  const Micros longest =
      std::ranges::max(members, {}, [](const Shift& each) { return each.pattern_.period; }).pattern_.period;
  std::map<Micros, std::array<int, 2>> changes;  // in how many periods are kept, and are taken out
  for (const Micros date : dates) {
    for (const Shift& member : members) {
      for (const auto& [from, to] :
           member.periods_from(date - start - member.pattern_.period, date - start + day + longest)) {
        const Micros begins_on = from + start - time_of_day(from + start);
        const bool is_out = std::ranges::binary_search(for_all, begins_on) ||
                            std::ranges::binary_search(member.pattern_.holidays, begins_on);
        if (is_out && begins_on != date) continue;
        ++changes[std::max(from, 0.0)].at(is_out ? 1 : 0);
        --changes[std::max(to, 0.0)].at(is_out ? 1 : 0);
      }
    }
  }
  *this = without_holidays();
  std::array<int, 2> open{};
  for (Micros from = 0; const auto& [time, change] : changes) {
    if (open[0] == 0 && open[1] > 0) {
      gaps_.push_back({from, time, lost_, on_before(from)});
      lost_ += time - from;
    }
    open = {open[0] + change[0], open[1] + change[1]};
    from = time;
  }
}

Shift Shift::without_holidays() const {
  Shift usual = *this;
  usual.gaps_.clear();
  usual.lost_ = 0;
  return usual;
}

Shift Shift::on_any_day() const {
  if (!is_joined()) return {name_, pattern_.period, pattern_.on};
  std::vector<Shift> members;
  std::ranges::transform(members_, std::back_inserter(members), &Shift::on_any_day);
  return {name_, std::move(members)};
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

std::vector<Shift::Gap>::const_iterator Shift::gap_from(Micros time) const {
  return std::ranges::upper_bound(gaps_, time, {}, &Gap::end);
}

Micros Shift::lost_before(Micros time) const {
  const auto gap = gap_from(time);
  return gap == gaps_.end() ? lost_ : gap->lost_before + std::max(0.0, time - gap->start);
}

Micros Shift::on_before(Micros time) const {
  return on_since_origin(time + phase_) - (phase_ == 0 ? 0 : on_since_origin(phase_)) - lost_before(time);
}

Micros Shift::on_since_origin(Micros time) const {
  const Micros offset = remainder_of(time, period_);
  const auto span = span_from(offset);
  const Micros within =
      span == spans_.end() ? on_per_period_ : span->on_before + std::max(0.0, offset - span->start);
  return (time - offset) / period_ * on_per_period_ + within;
}

Micros Shift::next_on(Micros time) const {
  time = usual_next_on(time);
  for (auto gap = gap_from(time); gap != gaps_.end() && gap->start <= time; gap = gap_from(time))
    time = usual_next_on(gap->end);
  return time;
}

Micros Shift::usual_next_on(Micros time) const {
  const Micros offset = remainder_of(time + phase_, period_);
  const auto span = span_from(offset);
  return time - offset +
         (span == spans_.end() ? period_ + spans_.front().start : std::max(offset, span->start));
}

Micros Shift::next_off(Micros time) const {
  if (has_holidays()) time = next_on(time);
  const Micros offset = remainder_of(time + phase_, period_);
  const auto span = span_from(offset);
  const auto gap = gap_from(time);
  return std::min(time - offset + (span == spans_.end() ? period_ + spans_.front().end : span->end),
                  gap == gaps_.end() ? never : gap->start);
}

Micros Shift::next_break(Micros time) const {
  if (on_per_period_ == period_)
    return gap_from(time) == gaps_.end() ? never : std::max(time, gap_from(time)->start);
  while (next_on(time) == time) time = next_off(time);  // a span may go on in the next period
  return time;
}

Micros Shift::finish(Micros time, Micros work) const {
  if (work == 0) return time > 0 && next_off(time - 1) == time ? time : next_on(time);
  if (!has_holidays()) return usual_finish(time, work);
  const auto gap = std::ranges::lower_bound(gaps_, on_before(time) + work, {}, &Gap::on_before);
  return usual_finish(time, work + (gap == gaps_.end() ? lost_ : gap->lost_before) - lost_before(time));
}

Micros Shift::usual_finish(Micros time, Micros work) const {
  // Find the last microsecond of the work, which is always inside a span.
  const Micros last = on_since_origin(time + phase_) + work - 1;
  const Micros within = remainder_of(last, on_per_period_);
  const auto span = std::prev(std::partition_point(
      spans_.begin(), spans_.end(), [&](const Span& each) { return each.on_before <= within; }));
  return (last - within) / on_per_period_ * period_ + span->start + (within - span->on_before) + 1 - phase_;
}

}  // namespace simwarp::line
