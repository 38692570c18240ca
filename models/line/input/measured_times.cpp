#include "models/line/input/measured_times.hpp"

#include <algorithm>
#include <optional>

#include "models/line/input/error.hpp"
#include "models/line/input/table.hpp"
#include "models/line/input/text.hpp"

namespace simwarp::line {
namespace {

/// The unit of "time (min)", "time_ms" or "minutes". A column that is only called "h" or "d" names none.
Notation with_unit_of(std::string_view header, Notation notation) {
  if (strip_unit(header, notation) != header) return notation;
  const std::string_view last_word = header.substr(header.find_last_of(" _") + 1);
  if (last_word == "s" || last_word.size() > (last_word == header ? 3U : 1U))
    notation.unit = unit_named(last_word).value_or(notation.unit);
  return notation;
}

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

/// What programs write where a value is missing. At the top of a list it must not pass for a header.
bool is_missing_value(std::string_view cell) {
  static constexpr std::array<std::string_view, 11> words{"nan",  "inf", "infinity", "na",   "n/a",   "null",
                                                          "none", "-",   "?",        "#n/a", "#name?"};
  return is_one_of(cell, words) || (cell.starts_with('#') && cell.ends_with('!'));
}

// Commas come late, so that a single column keeps them as decimal marks.
constexpr std::array<char, 4> separators_of_times{'\t', ';', ',', '|'};

struct ColumnPlace {
  char separator;
  std::size_t first_row;  // of the values; the header, if there is one, is the row before
  std::size_t column;
  std::size_t width;  // of the header
};

TimeColumn read_column(const Table& table, Notation usual, Micros unit, const ColumnPlace& place) {
  usual.unit = unit;
  const Notation notation =
      with_unit_of(place.first_row > 0 ? table[place.first_row - 1][place.column] : "", usual);
  TimeColumn found;
  for (std::size_t index = place.first_row; index < table.size(); ++index) {
    const Table::Row row = table[index];
    const std::string_view cell = row[place.column];
    if (row.size() > place.width && place.separator == ',' && is_duration(row[row.size() - 1])) {
      refuse("row {} has more cells than the header; put a value with a decimal comma in quotes",
             row.number());
    }
    if (cell.empty()) continue;
    if (place.column > 0 && is_summary_label(row[0])) {
      if (found.warnings.empty()) {
        found.warnings.push_back(
            fmt::format("rows of totals, such as row {} ({}), are left out", row.number(), row[0]));
      }
      continue;
    }
    found.times.push_back(at_place([&] { return fmt::format("row {}", row.number()); },
                                   [&] { return parse_duration(cell, notation); }));
  }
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

ColumnPlace find_only_column(std::string_view text, char separator) {
  const Table top = Table::preview(text, separator);
  const std::vector<std::size_t> columns = columns_of_durations(top).first;
  const std::size_t column = columns.empty() ? 0 : columns.back();
  const std::size_t first = first_value_row(top, column);
  if (first == top.size()) return {separator, first, column, 0};
  const Table::Row header = top[first > 0 ? first - 1 : 0];
  if (columns.size() > 1) {
    refuse("it has several columns of numbers ({}); name one, as in samples(file, column)",
           list_of(header.filled_cells(), 8));
  }
  // Under "car,time", the row "1,5" is two cells.
  if (separator != ',' && first > 0 && header.size() == 1 && header[0].find(',') != std::string_view::npos) {
    return find_only_column(text, ',');
  }
  return {separator, first, column, first > 0 ? header.size() : column + 1};
}

std::optional<ColumnPlace> find_column(const Table& top, char separator, std::string_view name) {
  const std::string key = key_of(name);
  std::optional<ColumnPlace> found;
  for (std::size_t index = 0; index < top.size(); ++index) {
    const Table::Row row = top[index];
    std::vector<std::size_t> exact;
    std::vector<std::size_t> alike;
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (row[column].size() > limits::name_bytes) continue;
      Notation ignored;
      if (row[column] == name) exact.push_back(column);
      if (key_of(row[column]) == key || key_of(strip_unit(row[column], ignored)) == key)
        alike.push_back(column);
    }
    const std::vector<std::size_t>& matches = exact.empty() ? alike : exact;
    // Further down, a number is a value and no column's name.
    if (matches.empty() && row.size() > 1 && is_duration(name)) break;
    if (matches.empty()) continue;
    if (matches.size() > 1) refuse("row {} has two columns called {}; rename one", row.number(), quote(name));
    found = ColumnPlace{separator, index + 1, matches.front(), row.size()};
    if (row.size() > 1) break;  // a row of one cell may be a title
  }
  return found;
}

[[noreturn]] void refuse_missing_column(const std::map<char, Table>& previews, std::string_view name) {
  std::string columns = "none";
  std::size_t widest = 0;
  for (const auto& [separator, top] : previews) {
    for (std::size_t index = 0; index < top.size(); ++index) {
      const std::vector<std::string_view> cells = top[index].filled_cells();
      if (cells.size() <= widest || starts_like_number(cells.back())) continue;
      widest = cells.size();
      columns = list_of(cells);
    }
  }
  refuse("it has no column {}; it has {}", quote(name), columns);
}

}  // namespace

bool is_summary_label(std::string_view cell) {
  static constexpr std::array<std::string_view, 11> words{
      "total", "totals", "grand total", "sum", "mean", "average", "avg", "median", "min", "max", "sd"};
  return is_one_of(cell, words);
}

TimeColumn read_time_list(std::string_view text, Micros unit) {
  char best = separators_of_times.front();
  int most = 0;
  for (const char separator : separators_of_times) {
    if (text.find(separator) == std::string_view::npos && separator != best) continue;
    if (const int count = columns_of_durations(Table::preview(text, separator)).second; count > most) {
      best = separator;
      most = count;
    }
  }
  const ColumnPlace place = find_only_column(text, best);
  const Table table = Table::read(text, place.separator, limits::measured_times);
  TimeColumn found = read_column(table, table.notation(), unit, place);
  if (found.times.empty()) refuse("it holds no times; write one duration a row, such as 90 or 1.5min");
  if (place.first_row > 1) {
    const Table::Row header = table[place.first_row - 1];
    found.warnings.push_back(
        fmt::format("row {} ({}) is taken for the header, and what is above it for a title", header.number(),
                    quote(header[place.column])));
  }
  return found;
}

TimeTable::TimeTable(std::string text) : text_(std::move(text)) {
  for (const char separator : separators_of_times) previews_[separator] = Table::preview(text_, separator);
}

TimeColumn TimeTable::column(std::string_view name, Micros unit) {
  std::optional<ColumnPlace> place;
  for (const char separator : separators_of_times) {
    const auto candidate = find_column(previews_[separator], separator, name);
    if (candidate && (!place || candidate->width > place->width)) place = candidate;
  }
  if (!place) refuse_missing_column(previews_, name);
  auto& [table, notation] = tables_[place->separator];
  if (table.size() == 0) {
    table = Table::read(text_, place->separator, limits::measured_times);
    notation = table.notation();
  }
  TimeColumn found = read_column(table, notation, unit, *place);
  if (found.times.empty()) refuse("its column {} holds no times", quote(name));
  return found;
}

}  // namespace simwarp::line
