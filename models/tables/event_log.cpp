#include "models/tables/event_log.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "models/tables/error.hpp"
#include "models/tables/guessed_column.hpp"
#include "models/tables/log_rows.hpp"
#include "models/tables/text.hpp"
#include "models/tables/workbook/cells.hpp"

namespace simwarp::tables {
namespace {

/// Nothing if only one of them has a date.
std::optional<Micros> span_between(const LogMoment& start, const LogMoment& end) {
  using Kind = LogMoment::Kind;
  if ((start.kind == Kind::date) != (end.kind == Kind::date)) return std::nullopt;
  const Micros span = end.stamp.since(start.stamp);
  const bool passes_midnight =
      start.kind == Kind::time_of_day && end.kind == Kind::time_of_day && span < -day / 2;
  return passes_midnight ? span + day : span;
}

Micros checked_span(const LogMoment& start, const LogMoment& end, Table::Row row) {
  const auto span = span_between(start, end);
  if (!span) refuse("row {}: only one of the two times has a date", row.number());
  if (*span > limits::duration)
    refuse("row {}: the difference is over {}d, which is the limit", row.number(), limits::duration / day);
  return *span;
}

/// Whether 3/2/2026 is in March does not matter if the times come out the same, as they do within one day.
template <class Read>
TimeColumn in_any_date_order(DateOrder possible, const Read& read) {
  try {
    return read(possible);
  } catch (const InputError&) {
    const std::vector<DateOrder> readings = readings_in(possible);
    if (readings.size() == 1) throw;
    std::vector<TimeColumn> results;
    for (const DateOrder reading : readings) {
      try {
        results.push_back(read(reading));
      } catch (const InputError&) {
      }
    }
    if (results.empty()) return read(readings.front());  // the fault lies elsewhere
    TimeColumn& first = results.front();
    if (results.size() < readings.size()) throw;
    for (const TimeColumn& other : std::span(results).subspan(1)) {
      if (other.times != first.times) throw;
      first.beginnings.insert(first.beginnings.end(), other.beginnings.begin(), other.beginnings.end());
    }
    return std::move(first);
  }
}

void add_span(TimeColumn& found, Table::Row row, const LogMoment& start, Micros span) {
  found.times.push_back(span);
  found.rows.push_back(row.number());
  if (start.kind == LogMoment::Kind::number) {
    found.has_bare_numbers = true;
    found.beginnings.clear();
    return;
  }
  if (found.times.size() == 1) found.beginnings.emplace_back();
  for (Beginnings& all : found.beginnings) {
    all.stamps.push_back(start.stamp);
    all.have_dates = all.have_dates && start.kind == LogMoment::Kind::date;
  }
}

TimeColumn durations_of_column(const LogRows& log, std::size_t column) {
  log.check_format(column);
  TimeColumn found{.notation = log.notation(column)};
  LeftOut gaps;
  for (const Table::Row row : log.rows()) {
    const auto time = log.duration(row, column);
    if (!time) {
      gaps.add(row);
      continue;
    }
    found.times.push_back(*time);
    found.rows.push_back(row.number());
    found.has_bare_numbers = found.has_bare_numbers || is_bare_number(row[column]);
  }
  gaps.report(found, "a gap");
  return log.with_warnings(std::move(found));
}

TimeColumn differences_of_columns(const LogRows& log, std::size_t later, std::size_t earlier,
                                  DateOrder order) {
  log.check_format(later);
  TimeColumn found{.notation = log.notation(later)};
  LeftOut gaps;
  std::vector<Table::Row> negative;
  for (const Table::Row row : log.rows()) {
    const auto start = log.moment(row, earlier, order);
    const auto end = log.moment(row, later, order);
    if (!start || !end) {
      gaps.add(row);
      continue;
    }
    add_span(found, row, *start, checked_span(*start, *end, row));
    if (found.times.back() < 0) negative.push_back(row);
  }
  if (!negative.empty()) {
    const Table::Row row = negative.front();
    const std::string end = printable(log.header()[later]);
    const std::string start = printable(log.header()[earlier]);
    const bool is_swapped =
        std::none_of(found.times.begin(), found.times.end(), [](Micros time) { return time > 0; });
    refuse("row {}: {} ({}) is before {} ({}), so the time is negative, as it is in {} of {} rows; {}",
           row.number(), end, printable(row[later]), start, printable(row[earlier]), negative.size(),
           found.times.size(),
           is_swapped ? fmt::format("did you mean {} - {}?", start, end)
                      : "mend them, or leave them out with a condition such as part != 17");
  }
  gaps.report(found, "a gap");
  return log.with_warnings(std::move(found));
}

/// A log with a row for each event, in which `Exit - Entry` names two values of one column.
class EventPairs {
 public:
  EventPairs(const LogRows& log, const TimeQuery& query) : log_(log) {
    for (const std::string& name : query.per) per_.push_back(log.column(name));
    find_events(query);
    time_column_ = query.at.empty() ? only_column_of_moments() : log.column(query.at);
    log.check_format(time_column_);
  }

  std::size_t time_column() const { return time_column_; }

  /// In the order of their starts.
  TimeColumn spans(DateOrder order) const {
    LeftOut gaps;
    LeftOut unpaired;
    const std::vector<Event> events = events_in_order(order, gaps);
    std::unordered_map<std::string, std::size_t> open;  // the start that each part waits to end
    std::vector<std::optional<Micros>> spans(events.size());
    for (std::size_t index = 0; index < events.size(); ++index) {
      const Event& event = events[index];
      const auto [entry, is_new] = open.try_emplace(part_of(event.row), index);
      const Event& start = events[entry->second];
      if (event.is_start) {
        if (!is_new) unpaired.add(start.row);
        entry->second = index;
        continue;
      }
      const Micros span = is_new ? -1 : checked_span(start.moment, event.moment, event.row);
      if (span >= 0) spans[entry->second] = span;
      if (span < 0) unpaired.add(event.row);
      if (span < 0 && !is_new) unpaired.add(start.row);
      open.erase(entry);
    }
    for (const auto& [part, index] : open) unpaired.add(events[index].row);
    TimeColumn found{.notation = log_.notation(time_column_)};
    for (std::size_t index = 0; index < events.size(); ++index) {
      if (const auto& span = spans[index]) add_span(found, events[index].row, events[index].moment, *span);
    }
    if (found.times.empty())
      refuse("no {} is followed by its {}; check the columns after 'per'", quote(earlier_), quote(later_));
    gaps.report(found, "a gap");
    unpaired.report(found, fmt::format("{} but no {}, or the reverse,", quote(earlier_), quote(later_)));
    return found;
  }

 private:
  struct Event {
    Table::Row row;
    LogMoment moment;
    bool is_start;
  };

  static bool is_called(std::string_view cell, std::string_view name) {
    return cell.size() == name.size() && lower(cell) == lower(name);
  }

  bool holds(std::size_t column, std::string_view name) const {
    return std::any_of(log_.rows().begin(), log_.rows().end(),
                       [&](Table::Row row) { return is_called(row[column], name); });
  }

  std::size_t named_by_condition(const std::vector<std::size_t>& columns, const TimeQuery& query,
                                 std::string_view later, std::string_view earlier) const {
    std::vector<std::string_view> names;
    std::vector<std::size_t> named;
    for (const std::size_t column : columns) {
      names.push_back(log_.header()[column]);
      const auto is_on_it = [&](const RowCondition& each) { return log_.column(each.column) == column; };
      if (std::ranges::any_of(query.conditions, is_on_it)) named.push_back(column);
    }
    if (named.size() == 1) return named.front();
    refuse("several columns hold {} and {} ({}); name just one in a condition, such as {} = {} | {}",
           quote(later), quote(earlier), list_of(names), printable(names.front()), printable(earlier),
           printable(later));
  }

  void find_events(const TimeQuery& query) {
    const auto ways = query.differences();
    if (ways.empty())
      refuse("with 'per', write two events in place of {}, as in Exit - Entry", quote(query.times));
    std::optional<std::size_t> nearly;
    for (const auto& [later, earlier] : ways) {
      std::vector<std::size_t> columns;
      for (std::size_t column = 0; column < log_.header().size(); ++column) {
        const int found = (holds(column, later) ? 1 : 0) + (holds(column, earlier) ? 1 : 0);
        if (found == 1 && !nearly) nearly = column;
        if (found == 2) columns.push_back(column);
      }
      if (columns.empty()) continue;
      event_column_ =
          columns.size() == 1 ? columns.front() : named_by_condition(columns, query, later, earlier);
      later_ = later;
      earlier_ = earlier;
      return;
    }
    refuse("no column holds both {} and {} in the rows that match{}", quote(ways[0].first),
           quote(ways[0].second),
           nearly ? fmt::format("; {} has {}", quote(log_.header()[*nearly]), log_.values_in(*nearly)) : "");
  }

  std::size_t only_column_of_moments() const {
    const auto first_rows = std::span(log_.rows()).first(std::min<std::size_t>(log_.rows().size(), 100));
    std::vector<std::string_view> names;
    std::size_t found = 0;
    for (std::size_t column = 0; column < log_.header().size(); ++column) {
      const auto has_moment = [&](Table::Row row) {
        return looks_like_date(row[column]) || clock_time_in(row[column]);
      };
      if (std::none_of(first_rows.begin(), first_rows.end(), has_moment)) continue;
      names.push_back(log_.header()[column]);
      found = column;
    }
    if (names.size() == 1) return found;
    refuse("name the column of timestamps by adding 'at COLUMN'; there are {}",
           list_of(names.empty() ? log_.header().filled_cells() : names));
  }

  /// Empty if a cell that names it is.
  std::string part_of(Table::Row row) const {
    std::string part;
    for (const std::size_t column : per_) {
      if (row[column].empty()) return {};
      at_place([&] { return fmt::format("row {}", row.number()); }, [&] { check_cell(row[column]); });
      part.append(row[column]).push_back('\0');
    }
    return part;
  }

  // Scans reach a log out of order. Times of day alone cannot be sorted, as they start again at midnight.
  std::vector<Event> events_in_order(DateOrder order, LeftOut& gaps) const {
    std::vector<Event> events;
    bool can_sort = true;
    for (const Table::Row row : log_.rows()) {
      const bool is_start = is_called(row[event_column_], earlier_);
      if (!is_start && !is_called(row[event_column_], later_)) continue;
      const auto moment = log_.moment(row, time_column_, order);
      if (!moment || part_of(row).empty()) {
        gaps.add(row);
        continue;
      }
      can_sort = can_sort && moment->kind != LogMoment::Kind::time_of_day;
      events.push_back({row, *moment, is_start});
    }
    const auto is_earlier = [](const Event& a, const Event& b) {
      return a.moment.stamp.universal() < b.moment.stamp.universal();
    };
    if (can_sort) std::stable_sort(events.begin(), events.end(), is_earlier);
    return events;
  }

  const LogRows& log_;
  std::vector<std::size_t> per_;
  std::string later_, earlier_;
  std::size_t event_column_ = 0;
  std::size_t time_column_ = 0;
};

TimeColumn spans_between_events(TimeTable& table, const TimeQuery& query, Micros unit) {
  const auto place = table.find(query.per.front());
  if (!place) table.refuse_missing(query.per.front());
  const LogRows log(table, *place, query.conditions, unit);
  const EventPairs pairs(log, query);
  return in_any_date_order(log.date_order({pairs.time_column()}),
                           [&](DateOrder order) { return log.with_warnings(pairs.spans(order)); });
}

TimeColumn spans_within_rows(TimeTable& table, const TimeQuery& query, Micros unit) {
  const auto ways = query.differences();
  std::string_view missing =
      ways.empty() || query.times.find(' ') == std::string::npos ? query.times : ways[0].first;
  for (const auto& [later, earlier] : ways) {
    const auto place = table.find(later);
    if (!place) continue;
    const auto start = column_called(table.header_at(*place), earlier);
    missing = earlier;
    if (!start) continue;
    const LogRows log(table, *place, query.conditions, unit);
    return in_any_date_order(log.date_order({place->column, *start}), [&](DateOrder order) {
      return differences_of_columns(log, place->column, *start, order);
    });
  }
  table.refuse_missing(
      missing, missing == query.times
                   ? ""
                   : ". If each event has a row of its own, add 'per' and the column that names the part");
}

/// The one column of dates in a table that has no other times or numbers.
std::optional<ColumnPlace> only_column_of_dates(const TimeTable& table) {
  const auto header = table.likely_header();
  const char separator = header ? header->first : '\t';
  const Table& top = table.preview(separator);
  std::optional<ColumnPlace> found;
  std::optional<std::size_t> first_row;
  bool has_rivals = false;
  for (std::size_t index = 0; index < top.size(); ++index) {
    const Table::Row row = top[index];
    if (header && row.number() == header->second.number()) first_row = index + 1;
    if (header && row.number() <= header->second.number()) continue;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const bool is_date = looks_like_date(row[column]);
      if (is_date && !found)
        found = ColumnPlace{separator, first_row.value_or(index), column, limits::columns};
      has_rivals = has_rivals || (is_date ? found->column != column : is_duration(row[column]));
    }
  }
  return has_rivals ? std::nullopt : found;
}

bool has_dates_under(const TimeTable& table, const ColumnPlace& place) {
  const Table& top = table.preview(place.separator);
  for (std::size_t index = place.first_row; index < top.size(); ++index) {
    if (looks_like_date(top[index][place.column])) return true;
  }
  return false;
}

/// Dates that have lost their format in a spreadsheet are numbers such as 46083.25035.
TimeColumn unless_day_numbers(TimeColumn found) {
  const auto is_in_range = [](Micros time) { return time > 30'000 * second && time < 60'000 * second; };
  const auto is_fine = [](Micros time) { return std::fmod(time, second / 1000) != 0; };
  if (found.has_bare_numbers && found.notation.naming == Notation::Naming::usual &&
      std::ranges::all_of(found.times, is_in_range) && std::ranges::any_of(found.times, is_fine))
    refuse(
        "its numbers may be dates as a spreadsheet counts them; format them as dates, or add (s) to the "
        "header");
  return found;
}

}  // namespace

TimeColumn durations_in(TimeTable& table, const TimeQuery& query, Micros unit) {
  if (!query.per.empty()) return spans_between_events(table, query, unit);
  const auto place = table.find(query.times);
  if (place) check_not_a_group(table.preview(place->separator), *place);
  if (place && !query.has_clauses()) return table.column(query.times, unit);
  TimeColumn found = place
                         ? durations_of_column(LogRows(table, *place, query.conditions, unit), place->column)
                         : spans_within_rows(table, query, unit);
  if (found.times.empty()) refuse("every row that matches has a gap in {}", quote(query.times));
  return found;
}

TimeColumn arrivals_in(TimeTable& table, const TimeQuery& query, const std::optional<Timestamp>& start) {
  if (!query.per.empty()) refuse("arrivals are the times in one column, so 'per' has no meaning here");
  if (!query.within.empty()) refuse("arrivals are moments, so 'within' has no meaning here");
  const auto place = query.times.empty() ? only_column_of_dates(table) : table.find(query.times);
  if (!place && query.times.empty())
    return unless_day_numbers(read_time_list(table.text(), second, TimesFor::arrivals));
  if (!place) table.refuse_missing(query.times);
  if (query.times.empty()) check_guessed_column(table.preview(place->separator), *place, TimesFor::arrivals);
  if (!query.has_clauses() && !has_dates_under(table, *place))
    return unless_day_numbers(table.column(query.times));

  const LogRows log(table, *place, query.conditions, second);
  const DateOrder order = log.date_order({place->column});
  log.check_format(place->column);
  TimeColumn found{.notation = log.notation(place->column)};
  LeftOut gaps;
  LeftOut early;
  for (const Table::Row row : log.rows()) {
    const auto moment = log.moment(row, place->column, order);
    if (!moment) {
      gaps.add(row);
    } else if (moment->kind != LogMoment::Kind::date) {
      found.times.push_back(moment->stamp.on_clock);
      found.has_bare_numbers = found.has_bare_numbers || is_bare_number(row[place->column]);
    } else if (!start) {
      refuse("row {}: {} is a date, so [line] needs the date of time 0, such as start = 2026-03-02T06:00:00",
             row.number(), quote(row[place->column]));
    } else {
      const Micros time = moment->stamp.since(*start);
      if (time > limits::duration)
        refuse("row {}: {} is too long after the start", row.number(), quote(row[place->column]));
      time < 0 ? early.add(row) : found.times.push_back(time);
    }
  }
  if (found.times.empty()) refuse("it has no arrival at or after the start");
  gaps.report(found, "a gap");
  early.report(found, "a date before the start");
  return log.with_warnings(std::move(found));
}

}  // namespace simwarp::tables
