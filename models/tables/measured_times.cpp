#include "models/tables/measured_times.hpp"

#include <algorithm>
#include <optional>

#include "models/tables/day_fractions.hpp"
#include "models/tables/error.hpp"
#include "models/tables/guessed_column.hpp"
#include "models/tables/text.hpp"

namespace simwarp::tables {
namespace {

/// Words under a header are more of it if they have words beside them, and no times.
bool continues_header(Table::Row row, std::size_t column) {
  const auto is_word = [&](std::size_t at) {
    return !row[at].empty() && !starts_like_number(row[at]) && !is_missing_value(row[at]);
  };
  const bool has_left = column > 1 && !row[column - 1].empty();
  return is_word(column) && !is_duration(row[column + 1]) && !(column > 0 && is_duration(row[column - 1])) &&
         (has_left || (column > 0 && is_word(column + 1)));
}

/// Moves `place` past a row of units and further rows of the header, and gives the column's notation.
Notation pass_header(const Table& table, ColumnPlace& place, Notation notation, TimeColumn& found) {
  if (place.first_row == 0) return notation;
  const Table::Row header = table[place.first_row - 1];
  const std::string_view title = header[place.column];
  notation = with_unit_of(header, place.column, notation);
  // In a list, the last row of words is taken for the header, though it may be the units under it.
  if (!header.above(place.column).empty() && (header.size() == 1 || units_row(header, notation)))
    notation = with_unit_in(title, notation).value_or(notation);
  // Or it is a first value that cannot be read, such as "about 5", and the unit stands above it.
  const bool may_be_value = std::ranges::any_of(title, is_digit) || title.starts_with("\xEF\xBC");
  if (Notation above = notation; may_be_value && notation.naming == Notation::Naming::usual) {
    strip_time_unit(header.above(place.column), above);
    if (above.unit != notation.unit && header.size() == 1) {
      refuse(
          "row {}: {} is not a duration, and the header above it names a unit; mend it, or put the unit in "
          "this row",
          header.number(), quote(title));
    }
  }
  for (const std::size_t end = std::min(table.size(), place.first_row + most_header_rows);
       place.first_row < end; ++place.first_row) {
    const Table::Row row = table[place.first_row];
    const std::string_view cell = row[place.column];
    const auto with_unit = with_unit_in(cell, notation);
    if (cell.empty() || is_missing_value(cell)) {
      if (!units_row(row, notation)) break;
    } else if (with_unit && (row.size() == 1 || units_row(row, notation))) {
      notation = *with_unit;
    } else if (continues_header(row, place.column)) {
      found.warnings.push_back(
          fmt::format("row {} ({}) is taken for a part of the header", row.number(), quote(cell)));
    } else {
      break;
    }
  }
  return notation;
}

TimeColumn read_column(const Table& table, Notation usual, Micros unit, ColumnPlace place) {
  usual.unit = unit;
  TimeColumn found;
  const Notation notation = found.notation = pass_header(table, place, usual, found);
  DayFractions fractions(notation);
  bool has_totals = false;
  LeftOut dashes;
  for (std::size_t index = place.first_row; index < table.size(); ++index) {
    const Table::Row row = table[index];
    const std::string_view cell = row[place.column];
    check_width(row, place);
    if (cell.empty()) continue;
    if (is_row_of_totals(row, place.column)) {
      if (!std::exchange(has_totals, true)) {
        found.warnings.push_back(fmt::format("rows of totals, such as row {} ({}), are left out",
                                             row.number(), row.filled_cells().front()));
      }
    } else if (is_dash(cell)) {
      dashes.add(row);
    } else {
      found.times.push_back(at_place([&] { return fmt::format("row {}", row.number()); },
                                     [&] { return parse_duration(cell, notation); }));
      found.rows.push_back(row.number());
      found.has_bare_numbers = found.has_bare_numbers || is_bare_number(cell);
      fractions.add(cell);
    }
  }
  if (found.times.size() > limits::measured_times) refuse_more_rows_than(limits::measured_times);
  fractions.check();
  dashes.report(found, "a dash for a time");
  return found;
}

/// The columns that hold durations, and how many the fullest has. A number in a title or a note does not
/// count.
std::pair<std::vector<std::size_t>, int> columns_of_durations(const Table& top) {
  std::vector<int> counts(1);
  for (std::size_t index = 0; index < top.size(); ++index) {
    const Table::Row row = top[index];
    counts.resize(std::max(counts.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      counts[column] += is_duration(row[column]) ? 1 : 0;
  }
  const int most = *std::max_element(counts.begin(), counts.end());
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < counts.size(); ++column) {
    if (most > 0 && counts[column] >= std::min(most, 2)) columns.push_back(column);
  }
  return {columns, most};
}

/// A row such as "2025 trials" is a title if words follow it, and otherwise a bad value.
std::size_t first_value_row(const Table& top, std::size_t column) {
  std::size_t first = 0;
  for (std::size_t index = 0; index < top.size(); ++index) {
    const std::string_view cell = top[index][column];
    if (is_duration(cell) || is_missing_value(cell)) break;
    if (!cell.empty() && !starts_like_number(cell)) first = index + 1;
  }
  return first;
}

ColumnPlace find_only_column(std::string_view text, char separator, TimesFor purpose) {
  const Table top = Table::preview(text, separator);
  const std::vector<std::size_t> columns = columns_of_durations(top).first;
  const std::size_t column = columns.empty() ? 0 : columns.back();
  const std::size_t first = first_value_row(top, column);
  if (first == top.size()) return {separator, first, column, 0};
  const Table::Row header = top[first > 0 ? first - 1 : 0];
  if (columns.size() > 1) {
    refuse("it has several columns of numbers ({}); {}", list_of(header.filled_cells(), 8),
           how_to_name_column(purpose));
  }
  // Under "car,time", the row "1,5" is two cells.
  if (separator != ',' && first > 0 && header.size() == 1 && header[0].find(',') != std::string_view::npos) {
    return find_only_column(text, ',', purpose);
  }
  const ColumnPlace place{separator, first, column, first > 0 ? header.size() : column + 1};
  if (!columns.empty()) check_guessed_column(top, place, purpose);
  return place;
}

}  // namespace

bool is_summary_label(std::string_view cell) {
  static constexpr std::array<std::string_view, 11> words{
      "total", "totals", "grand total", "sum", "mean", "average", "avg", "median", "min", "max", "sd"};
  return is_one_of(cell, words);
}

bool is_row_of_totals(Table::Row row, std::size_t column) {
  std::size_t first = 0;
  while (first < column && row[first].empty()) ++first;
  return first < column && is_summary_label(row[first]);
}

void LeftOut::report(TimeColumn& found, std::string_view fault) const {
  if (rows_ == 1) found.warnings.push_back(fmt::format("1 row with {} is left out (row {})", fault, first_));
  if (rows_ > 1)
    found.warnings.push_back(
        fmt::format("{} rows with {} are left out (the first is row {})", rows_, fault, first_));
}

TimeColumn read_time_list(std::string_view text, Micros unit, TimesFor purpose) {
  char best = separators_of_times.front();
  int most = 0;
  for (const char separator : separators_of_times) {
    if (text.find(separator) == std::string_view::npos && separator != best) continue;
    if (const int count = columns_of_durations(Table::preview(text, separator)).second; count > most) {
      best = separator;
      most = count;
    }
  }
  const ColumnPlace place = find_only_column(text, best, purpose);
  const Table table = Table::read(text, place.separator, limits::measured_times);
  TimeColumn found = read_column(table, table.notation(), unit, place);
  if (found.times.empty()) refuse("it holds no times; write one duration a row, such as 90 or 1.5min");
  if (place.first_row > 1) {
    const Table::Row header = table[place.first_row - 1];
    if (place.first_row > 2 || !with_unit_in(header[place.column], {})) {
      found.warnings.push_back(
          fmt::format("row {} ({}) is taken for the header, and what is above it for a title",
                      header.number(), quote(header[place.column])));
    }
  }
  return found;
}

TimeTable::TimeTable(std::string text) : text_(std::move(text)) {
  for (const char separator : separators_of_times) previews_[separator] = Table::preview(text_, separator);
}

std::optional<ColumnPlace> TimeTable::find(std::string_view name) const {
  std::optional<ColumnPlace> place;
  for (const char separator : separators_of_times) {
    const auto candidate = find_column(previews_.at(separator), separator, name);
    if (candidate && (!place || candidate->width > place->width)) place = candidate;
  }
  return place;
}

Table::Row TimeTable::header_at(const ColumnPlace& place) const {
  return previews_.at(place.separator)[place.first_row - 1];
}

std::optional<std::pair<char, Table::Row>> TimeTable::likely_header() const {
  std::optional<std::pair<char, Table::Row>> header;
  std::size_t widest = 0;
  for (const auto& [separator, top] : previews_) {
    for (std::size_t index = 0; index < top.size(); ++index) {
      const std::vector<std::string_view> cells = top[index].filled_cells();
      if (cells.size() <= widest || starts_like_number(cells.back())) continue;
      widest = cells.size();
      header.emplace(separator, top[index]);
    }
  }
  return header;
}

void TimeTable::refuse_missing(std::string_view name, std::string_view advice) const {
  const auto header = likely_header();
  refuse("it has no column {}; it has {}{}", quote(name),
         header ? list_of(header->second.filled_cells()) : "none", advice);
}

TimeTable::Split& TimeTable::split_at(char separator) {
  Split& split = splits_[separator];
  if (split.table.size() == 0) {
    split.table = Table::read(text_, separator, limits::measured_times);
    split.notation = split.table.notation();
  }
  return split;
}

TimeColumn TimeTable::column(std::string_view name, Micros unit) {
  const auto place = find(name);
  if (!place) refuse_missing(name);
  const Split& split = split_at(place->separator);
  TimeColumn found = read_column(split.table, split.notation, unit, *place);
  if (found.times.empty()) refuse("its column {} holds no times", quote(name));
  return found;
}

}  // namespace simwarp::tables
