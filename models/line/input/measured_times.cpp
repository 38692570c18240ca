#include "models/line/input/measured_times.hpp"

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
  if (last_word.size() > (last_word == header ? 3U : 1U))
    notation.unit = unit_named(last_word).value_or(second);
  return notation;
}

Micros duration_in_row(Table::Row row, std::string_view cell, const Notation& notation) {
  return at_place([&] { return fmt::format("row {}", row.number()); },
                  [&] { return parse_duration(cell, notation); });
}

/// A list is read without taking commas for separators, so the padding of a spreadsheet is still in its
/// cells.
std::string_view without_padding(std::string_view cell) {
  while (cell.ends_with(',')) cell.remove_suffix(1);
  while (cell.starts_with(',')) cell.remove_prefix(1);
  cell = trim(cell);
  return cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"') ? cell.substr(1, cell.size() - 2)
                                                                         : cell;
}

std::string_view last_cell(Table::Row row) { return without_padding(row[row.size() - 1]); }

bool starts_like_number(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("+-.");
  return first != std::string_view::npos && is_digit(cell[first]);
}

/// The index of the first row of values. A row such as "2025 trials" is a title if words follow it, and
/// otherwise a bad value, which must not pass for a header.
std::size_t first_value_row(const Table& table) {
  std::size_t first = 0;
  for (std::size_t index = 0; index < table.size(); ++index) {
    const std::string_view cell = last_cell(table[index]);
    if (cell.empty()) continue;
    if (!starts_like_number(cell)) {
      first = index + 1;
    } else if (cell.find_first_not_of("0123456789+-.,:") == std::string_view::npos ||
               unit_named(cell.substr(cell.find_last_of("0123456789") + 1))) {
      break;
    }
  }
  return first;
}

[[noreturn]] void refuse_wide(Table::Row row) {
  refuse("row {} has several columns ({}); name one, as in samples(file, column)", row.number(),
         list_of(row.filled_cells(), 8));
}

struct ColumnPlace {
  char separator;
  std::size_t row, column, width;
};

std::optional<ColumnPlace> find_column(std::string_view text, char separator, std::string_view name) {
  const Table top = Table::preview(text, separator);
  const std::string key = key_of(name);
  std::optional<ColumnPlace> found;
  for (std::size_t index = 0; index < top.size(); ++index) {
    const Table::Row row = top[index];
    std::vector<std::size_t> exact;
    std::vector<std::size_t> alike;
    for (std::size_t column = 0; column < row.size(); ++column) {
      Notation ignored;
      if (row[column] == name) exact.push_back(column);
      if (key_of(row[column]) == key || key_of(strip_unit(row[column], ignored)) == key)
        alike.push_back(column);
    }
    const std::vector<std::size_t>& matches = exact.empty() ? alike : exact;
    if (matches.empty()) continue;
    if (matches.size() > 1) refuse("row {} has two columns called {}; rename one", row.number(), quote(name));
    found = ColumnPlace{separator, index, matches.front(), row.size()};
    if (row.size() > 1) break;  // a row of one cell may be a title
  }
  return found;
}

[[noreturn]] void refuse_missing_column(std::string_view text, std::string_view name) {
  std::string columns = "none";
  std::size_t widest = 0;
  for (const char separator : separators) {
    const Table top = Table::preview(text, separator);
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

std::vector<Micros> read_time_list(std::string_view text) {
  const char separator = text.find(';') == std::string_view::npos ? '\t' : ';';
  const Table table = Table::read(text, separator, limits::measured_times);
  const std::size_t first = first_value_row(table);
  Notation notation = table.notation();
  bool header_has_comma = false;
  if (first > 0) {
    const std::string_view header = last_cell(table[first - 1]);
    notation = with_unit_of(header, notation);
    header_has_comma = header.find(',') != std::string_view::npos;
  }
  std::vector<Micros> times;
  for (std::size_t index = first; index < table.size(); ++index) {
    const Table::Row row = table[index];
    const std::string_view cell = last_cell(row);
    if (row.size() > 1 && row.filled_cells().size() > 1) refuse_wide(row);
    if (header_has_comma && cell.find(',') != std::string_view::npos) refuse_wide(table[first - 1]);
    if (!cell.empty()) times.push_back(duration_in_row(row, cell, notation));
  }
  if (times.empty()) {
    if (first > 0 && header_has_comma) refuse_wide(table[0]);
    refuse("it holds no times; write one duration a row, such as 90 or 1.5min");
  }
  return times;
}

std::vector<Micros> read_time_column(std::string_view text, std::string_view column) {
  std::optional<ColumnPlace> place;
  for (const char separator : {'\t', ';', ',', '|'}) {  // a single column keeps its decimal commas
    const auto found = find_column(text, separator, column);
    if (found && (!place || found->width > place->width)) place = found;
  }
  if (!place) refuse_missing_column(text, column);

  const Table table = Table::read(text, place->separator, limits::measured_times);
  const Notation notation = with_unit_of(table[place->row][place->column], table.notation());
  std::vector<Micros> times;
  for (std::size_t index = place->row + 1; index < table.size(); ++index) {
    const Table::Row row = table[index];
    if (row.size() > place->width && place->separator == ',' && is_digit(row[row.size() - 1].front())) {
      refuse("row {} has more cells than the header; put a value with a decimal comma in quotes",
             row.number());
    }
    if (!row[place->column].empty()) times.push_back(duration_in_row(row, row[place->column], notation));
  }
  if (times.empty()) refuse("its column {} holds no times", quote(column));
  return times;
}

}  // namespace simwarp::line
