#include "models/tables/workbook/sheet.hpp"

#include <algorithm>
#include <map>

#include "models/tables/error.hpp"
#include "models/tables/table.hpp"
#include "models/tables/text.hpp"
#include "models/tables/units.hpp"
#include "models/tables/workbook/archive.hpp"

namespace simwarp::tables {
namespace {

std::string sheet_too_large(std::size_t most_bytes) {
  return fmt::format("as text the sheet is larger than {} MB, which is the limit", most_bytes >> 20U);
}

}  // namespace

void Sheet::begin_row(std::uint64_t row, std::uint32_t repeats) {
  if (row < row_ + row_repeats_) refuse_damaged_workbook(fmt::format("row {} is out of order", row + 1));
  row_ = row;
  row_repeats_ = repeats;
  next_column_ = 0;
}

bool Sheet::is_within_limits(std::uint64_t end_column, std::size_t bytes, std::uint32_t repeats) {
  if (end_column > limits::columns) {
    fault_ = fmt::format("row {} has more than {} columns, which is the limit", row_ + 1, limits::columns);
  } else if (row_ + row_repeats_ > limits::measured_times) {
    fault_ = fmt::format("it has more than {} rows, which is the limit", limits::measured_times);
  } else {
    unfolded_cells_ += (end_column - next_column_) * row_repeats_;
    unfolded_bytes_ += std::uint64_t{bytes} * repeats * row_repeats_;
    if (unfolded_cells_ > limits::cells)
      fault_ = fmt::format("it has more than {} cells, which is the limit", limits::cells);
    if (unfolded_bytes_ > limits::table_bytes) fault_ = sheet_too_large(limits::table_bytes);
  }
  return fault_.empty();
}

void Sheet::add(std::uint64_t column, std::string_view text, std::uint32_t repeats) {
  text = trim(text);
  if (text.empty() || repeats == 0 || !fault_.empty()) return;
  if (column < next_column_ || row_repeats_ == 0)
    refuse_damaged_workbook(fmt::format("the cells of row {} are out of order", row_ + 1));
  if (!is_within_limits(column + repeats, text.size(), repeats)) return;
  if (next_column_ == 0)
    rows_.push_back(
        {static_cast<std::uint32_t>(row_), row_repeats_, static_cast<std::uint32_t>(cells_.size())});
  next_column_ = column + repeats;
  text_ += text;
  cells_.push_back({static_cast<std::uint32_t>(text_.size()), static_cast<std::uint16_t>(column),
                    static_cast<std::uint16_t>(repeats)});
}

void Sheet::merge_down(std::uint64_t row, std::uint64_t column, std::uint64_t last_row) {
  if (last_row > row) merges_.push_back({row, column, last_row});
}

std::string Sheet::written(std::size_t cell) const {
  const std::size_t start = cell == 0 ? 0 : cells_[cell - 1].text_end;
  std::string text = text_.substr(start, cells_[cell].text_end - start);
  if (text.find_first_of(",;|\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string Sheet::as_table(std::size_t most_bytes) const {
  if (!fault_.empty()) refuse("{}", fault_);
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> last_rows;
  for (const Merge& merge : merges_) last_rows[{merge.row, merge.column}] = merge.last_row;
  std::map<std::size_t, std::pair<std::uint64_t, std::size_t>> reaching_down;  // last row and cell, by column

  std::string table;
  std::uint64_t lines = 0;
  std::vector<std::string> line;
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    const Row& row = rows_[index];
    const auto place = [&](std::size_t column, std::size_t cell) {
      line.resize(std::max(line.size(), column + 1));
      line[column] = written(cell);
    };
    line.clear();
    const std::size_t end = index + 1 < rows_.size() ? rows_[index + 1].first_cell : cells_.size();
    for (std::size_t cell = row.first_cell; cell < end; ++cell) {
      const std::size_t column = cells_[cell].column;
      for (std::size_t repeat = 0; repeat < cells_[cell].repeats; ++repeat) place(column + repeat, cell);
      if (const auto merge = last_rows.find({row.index, column}); merge != last_rows.end())
        reaching_down[column] = {merge->second, cell};
    }
    std::erase_if(reaching_down, [&](const auto& entry) { return entry.second.first < row.index; });
    for (const auto& [column, merge] : reaching_down) place(column, merge.second);

    table.append(row.index - lines, '\n');
    const std::size_t start = table.size();
    for (const std::string& cell : line) table.append(cell).push_back('\t');
    table.back() = '\n';
    const std::size_t size = table.size() - start;
    if (start + size * row.repeats > most_bytes) refuse("{}", sheet_too_large(most_bytes));
    for (std::uint32_t repeat = 1; repeat < row.repeats; ++repeat) table.append(table, start, size);
    lines = std::uint64_t{row.index} + row.repeats;
  }
  return table.append(end_of_sheet);
}

}  // namespace simwarp::tables
