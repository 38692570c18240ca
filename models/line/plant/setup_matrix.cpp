#include "models/line/plant/setup_matrix.hpp"

#include <algorithm>
#include <set>

#include "models/line/plant/time_reader.hpp"
#include "models/tables/error.hpp"
#include "models/tables/keyed_table.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

struct MatrixPlace {
  char separator = ',';
  std::size_t header = 0;
  std::size_t corner = 0;  // the column of the rows' names
  std::size_t shared_names = 0;
};

bool is_any(std::string_view name) { return name == "*" || lower(name) == "any"; }

/// Every time begins with a digit or has brackets.
bool is_remark(std::string_view cell) {
  return cell.find_first_of(".0123456789") != 0 && !cell.ends_with(')');
}

/// The header is the row whose names come again, most often, at the left of the rows below it.
MatrixPlace find_matrix(std::string_view text) {
  MatrixPlace best;
  for (const char separator : separators) {
    const Table top = Table::preview(text, separator);
    for (std::size_t header = 0; header + 1 < top.size(); ++header) {
      std::size_t corner = 0;
      while (top[header + 1][corner].empty()) ++corner;
      std::set<std::string> names;
      for (std::size_t column = corner + 1; column < top[header].size(); ++column)
        names.insert(lower(top[header][column]));
      names.erase("");
      std::size_t shared = 0;
      for (std::size_t row = header + 1; row < top.size() && !names.empty(); ++row)
        shared += names.contains(lower(top[row][corner])) || is_any(top[row][corner]) ? 1U : 0U;
      if (shared > best.shared_names) best = {separator, header, corner, shared};
    }
  }
  if (best.shared_names == 0)
    refuse("found no header; write the names both above the columns and left of the rows, under from,A,B");
  return best;
}

void add_new_name(std::vector<std::string>& names, std::string_view cell) {
  std::string name = is_any(cell) ? "*" : parse_name(cell);
  if (std::ranges::find(names, name) != names.end()) refuse("{} is there twice", quote(cell));
  if (names.size() == limits::columns) refuse_more_rows_than(limits::columns);
  names.push_back(std::move(name));
}

SetupMatrix matrix_in(const std::string& file, Micros unit, Files& files) {
  const std::string text = files.read(file, limits::table_bytes, "setup");
  const MatrixPlace place = find_matrix(text);
  const Table table = Table::read(text, place.separator, limits::columns);
  const Table::Row header = table[place.header];
  Notation notation = table.notation();
  notation.unit = unit;
  strip_time_unit(header[place.corner], notation);

  SetupMatrix matrix{.file = file};
  at_place([&] { return fmt::format("row {}", header.number()); },
           [&] {
             for (std::size_t column = place.corner + 1; column < header.size(); ++column)
               add_new_name(matrix.after, header[column]);
           });
  TimeReader times(file, files);
  std::set<std::string> products{"*"};
  for (std::size_t index = place.header + 1; index < table.size(); ++index)
    products.insert(lower(table[index][place.corner]));
  std::string joined;
  for (std::size_t index = place.header + 1; index < table.size(); ++index) {
    const Table::Row row = table[index];
    if (row[0].starts_with("# ")) continue;
    at_place([&] { return fmt::format("row {}", row.number()); },
             [&] { add_new_name(matrix.before, row[place.corner]); });
    std::size_t next = place.corner + 1;
    for (const std::string& after : matrix.after) {
      const std::string_view cell = take_time_cell(row, next, place.separator, joined);
      const bool is_blank = cell.empty() || cell == "-" || lower(cell) == "x" ||
                            (!products.contains(lower(after)) && is_remark(cell));
      matrix.times.push_back(at_place(
          [&] {
            return fmt::format("row {} ({}), {}", row.number(), printable(matrix.before.back()),
                               printable(after));
          },
          [&] { return is_blank ? Distribution() : times.time(cell, Plain::fixed, notation); }));
    }
    if (next < row.size())
      refuse("row {}: {} stands beyond the header's last column", row.number(), quote(row[row.size() - 1]));
  }
  return matrix;
}

}  // namespace

SetupMatrix read_setup_matrix(const std::string& file, Micros unit, Files& files) {
  return at_place([&] { return printable(file); }, [&] { return matrix_in(file, unit, files); });
}

}  // namespace simwarp::line
