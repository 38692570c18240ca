#include "models/tables/time_columns.hpp"

#include <algorithm>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"
#include "models/tables/workbook/cells.hpp"

namespace simwarp::tables {
namespace {

std::optional<ColumnPlace> find_plain_column(const Table& top, char separator, std::string_view name) {
  std::optional<ColumnPlace> found;
  for (std::size_t index = 0; index < top.size(); ++index) {
    const Table::Row row = top[index];
    const auto column = column_called(row, name);
    // Further down, a number is a value and no column's name.
    if (!column && row.size() > 1 && is_duration(name)) break;
    if (!column) continue;
    found = ColumnPlace{separator, index + 1, *column, row.size()};
    if (row.size() > 1) break;  // a row of one cell may be a title
  }
  return found;
}

std::optional<ColumnPlace> find_column_under(const Table& top, const ColumnPlace& group,
                                             std::string_view name) {
  const Table::Row header = top[group.first_row - 1];
  const std::string key = key_of(name);
  for (std::size_t index = group.first_row; index < std::min(top.size(), group.first_row + most_header_rows);
       ++index) {
    const Table::Row row = top[index];
    for (std::size_t column = group.column; column < row.size(); ++column) {
      if (column > group.column && !header[column].empty()) break;
      Notation ignored;
      if (key_of(row[column]) == key || key_of(strip_time_unit(row[column], ignored)) == key)
        return ColumnPlace{group.separator, index + 1, column, std::max(row.size(), header.size())};
    }
  }
  return std::nullopt;
}

}  // namespace

bool starts_like_number(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("+-.");
  return first != std::string_view::npos && is_digit(cell[first]);
}

bool is_duration(std::string_view cell) {
  if (!starts_like_number(cell) || cell.ends_with(',')) return false;
  try {
    parse_duration(cell, {.trusts_comma = true});
    return true;
  } catch (const InputError&) {
    return false;
  }
}

bool is_one_of(std::string_view cell, std::span<const std::string_view> words) {
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return std::find(words.begin(), words.end(), lower(cell)) != words.end();
}

bool is_dash(std::string_view cell) { return cell == "-" || cell == "--" || cell == "–" || cell == "—"; }

bool is_missing_value(std::string_view cell) {
  static constexpr std::array<std::string_view, 11> words{"nan",  "inf", "infinity", "na",   "n/a",   "null",
                                                          "none", "nat", "?",        "#n/a", "#name?"};
  return is_one_of(cell, words) || is_dash(cell) || (cell.starts_with('#') && cell.ends_with('!')) ||
         is_faulty_cell(cell);
}

std::optional<std::size_t> column_called(Table::Row row, std::string_view name) {
  const std::string key = key_of(name);
  std::vector<std::size_t> exact;
  std::vector<std::size_t> alike;
  std::vector<std::size_t> with_word_of_unit;
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (row[column].empty() || row[column].size() > limits::name_bytes) continue;
    Notation ignored;
    if (row[column] == name) exact.push_back(column);
    if (key_of(row[column]) == key || key_of(strip_unit(row[column], ignored)) == key)
      alike.push_back(column);
    if (key_of(strip_time_unit(row[column], ignored)) == key) with_word_of_unit.push_back(column);
  }
  const std::vector<std::size_t>& matches = !exact.empty()   ? exact
                                            : !alike.empty() ? alike
                                                             : with_word_of_unit;
  if (matches.size() > 1) refuse("row {} has two columns called {}; rename one", row.number(), quote(name));
  return matches.empty() ? std::nullopt : std::optional(matches.front());
}

std::optional<ColumnPlace> find_column(const Table& top, char separator, std::string_view name) {
  if (const auto place = find_plain_column(top, separator, name)) return place;
  const std::size_t slash = name.rfind('/');
  if (slash == std::string_view::npos || slash == 0 || slash + 1 == name.size()) return std::nullopt;
  const auto group = find_plain_column(top, separator, trim(name.substr(0, slash)));
  return group ? find_column_under(top, *group, trim(name.substr(slash + 1))) : std::nullopt;
}

void check_not_a_group(const Table& top, const ColumnPlace& place) {
  const Table::Row header = top[place.first_row - 1];
  const std::size_t column = place.column;
  if (!header[column + 1].empty()) return;
  const auto is_title = [](std::string_view cell) {
    return !starts_like_number(cell) && !is_missing_value(cell) && !with_unit_in(cell, {});
  };
  for (std::size_t index = place.first_row; index < std::min(top.size(), place.first_row + most_header_rows);
       ++index) {
    const Table::Row row = top[index];
    if (!is_title(row[column]) || !is_title(row[column + 1])) continue;
    refuse("{0} stands above several columns; write such as {1}/{2} or {1}/{3}", quote(header[column]),
           printable(header[column]), printable(row[column]), printable(row[column + 1]));
  }
}

void check_width(Table::Row row, const ColumnPlace& place) {
  if (row.size() > place.width && place.separator == ',' && is_duration(row[row.size() - 1]))
    refuse("row {} has more cells than the header; put a value with a decimal comma in quotes", row.number());
}

}  // namespace simwarp::tables
