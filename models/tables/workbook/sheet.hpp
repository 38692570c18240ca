// Collects the cells of one sheet, and gives them as the text of a table.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace simwarp::tables {

/// Repeats stay folded until the text is asked for, and only then is a sheet past the limits refused. So one
/// that nobody uses costs little and does no harm. Rows and columns count from 0.
class Sheet {
 public:
  /// Rows come from top to bottom, and their cells from left to right.
  void begin_row(std::uint64_t row, std::uint32_t repeats = 1);
  void add(std::uint64_t column, std::string_view text, std::uint32_t repeats = 1);
  /// The cell reaches down to `last_row`, and so has its value in those rows too, unless they are empty.
  void merge_down(std::uint64_t row, std::uint64_t column, std::uint64_t last_row);

  bool is_past_limits() const { return !fault_.empty(); }
  bool is_filled() const { return !cells_.empty() || is_past_limits(); }
  std::size_t stored_bytes() const { return text_.size() + cells_.size() * sizeof(Cell); }

  /// With a line for every row. Tabs separate, since a comma could be taken for a decimal mark.
  std::string as_table(std::size_t most_bytes) const;

 private:
  struct Cell {
    std::uint32_t text_end;
    std::uint16_t column;
    std::uint16_t repeats;
  };
  struct Row {
    std::uint32_t index, repeats, first_cell;
  };
  struct Merge {
    std::uint64_t row, column, last_row;
  };

  bool is_within_limits(std::uint64_t end_column, std::size_t bytes, std::uint32_t repeats);
  std::string written(std::size_t cell) const;

  std::string text_;
  std::vector<Cell> cells_;
  std::vector<Row> rows_;
  std::vector<Merge> merges_;
  std::uint64_t row_ = 0;
  std::uint32_t row_repeats_ = 0;
  std::uint64_t next_column_ = 0;
  std::uint64_t unfolded_cells_ = 0;
  std::uint64_t unfolded_bytes_ = 0;
  std::string fault_;
};

}  // namespace simwarp::tables
