// Splits CSV text into rows and cells.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/tables/values.hpp"

namespace simwarp::tables {

inline constexpr std::array<char, 4> separators{',', ';', '\t', '|'};

/// The empty row that ends the text of a workbook's sheet. Its numbers were stored as such and are written
/// with points, which says nothing of what the user means by a comma.
inline constexpr std::string_view end_of_sheet = "\f\n";

/// The rows that hold anything, with trimmed cells, stored end to end so that a million rows stay small.
/// A long text is split in pieces, which may be read side by side.
class Table {
  struct Piece;

 public:
  class Row {
   public:
    /// One without cells.
    Row() = default;

    /// As a spreadsheet counts: from 1, empty rows included.
    std::uint32_t number() const { return number_; }
    /// Up to the last cell that is not empty.
    std::size_t size() const { return size_; }
    /// Empty past the end.
    std::string_view operator[](std::size_t column) const;
    std::vector<std::string_view> filled_cells() const;
    /// The cell of the nearest row above that holds anything.
    std::string_view above(std::size_t column) const;

   private:
    friend class Table;
    Row(const Table& table, const Piece& piece, std::size_t index);

    const Table* table_ = nullptr;
    const Piece* piece_ = nullptr;
    std::uint32_t index_ = 0, number_ = 0, first_ = 0, size_ = 0;
  };

  /// Refuses a quote that is never closed. It gives up on a text with far more than `most_records` rows; the
  /// exact count is for the caller, who can tell records from titles and comments.
  static Table read(std::string_view text, char separator, std::size_t most_records,
                    std::size_t most_cells = limits::cells);
  static std::size_t rows_for(std::size_t records) { return records + records / 4 + 20'000; }
  /// Only the first rows, and whatever their faults: enough to look for a header.
  static Table preview(std::string_view text, char separator);
  /// Where each of those ends in the text, with its line end.
  static std::vector<std::uint32_t> preview_row_ends(std::string_view text, char separator);

  struct Block;
  /// Whole lines from anywhere in a text. Nothing if they end inside quotes.
  static std::optional<Block> read_block(std::string_view text, char separator);

  std::size_t size() const {
    return pieces_.empty() ? 0 : pieces_.back().rows_before + pieces_.back().rows.size();
  }
  Row operator[](std::size_t index) const;

  /// What its numbers show of the decimal mark.
  struct Marks {
    Marks& operator|=(const Marks& other);

    bool points = false, commas = false;  // as such a mark
    bool has_any_comma = false;
    bool shows_points = false;
    bool is_sheet = false;
  };
  Marks marks() const;
  Notation notation() const;

 private:
  class Builder;
  struct RowStart {
    std::uint32_t number, first_cell;
  };

  struct Piece {
    std::string_view cell(std::size_t index) const;

    std::size_t rows_before = 0;       // that hold anything
    std::uint32_t numbers_before = 0;  // all of them
    std::string text;
    std::vector<std::uint32_t> cell_ends;
    std::vector<RowStart> rows;
  };

  bool shows_points(const Piece& piece) const;
  bool any_piece(const std::function<bool(const Piece&)>& holds) const;

  char separator_ = ',';
  bool is_sheet_ = false;
  std::vector<Piece> pieces_;
};

struct Table::Block {
  Table table;
  std::vector<std::uint32_t> row_ends;  // in the text; each is that of a line
  std::uint32_t all_rows = 0;           // with the empty ones
};

[[noreturn]] void refuse_more_rows_than(std::size_t most_records);

/// Which decimal marks can be trusted, going by the separator and by the numbers in a table.
Notation notation_for(Table::Marks marks, char separator);

}  // namespace simwarp::tables
