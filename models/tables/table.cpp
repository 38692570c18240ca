#include "models/tables/table.hpp"

#include <algorithm>
#include <atomic>
#include <simwarp/input.hpp>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::tables {

std::string_view Table::Piece::cell(std::size_t index) const {
  const std::uint32_t start = index == 0 ? 0 : cell_ends[index - 1];
  return std::string_view(text).substr(start, cell_ends[index] - start);
}

Table::Row::Row(const Table& table, const Piece& piece, std::size_t index)
    : table_(&table), piece_(&piece), index_(static_cast<std::uint32_t>(index)) {
  const std::size_t place = index - piece.rows_before;
  const std::size_t end =
      place + 1 < piece.rows.size() ? piece.rows[place + 1].first_cell : piece.cell_ends.size();
  number_ = piece.numbers_before + piece.rows[place].number;
  first_ = piece.rows[place].first_cell;
  size_ = static_cast<std::uint32_t>(end - first_);
}

Table::Row Table::operator[](std::size_t index) const {
  return {*this, *std::prev(std::ranges::upper_bound(pieces_, index, {}, &Piece::rows_before)), index};
}

std::string_view Table::Row::operator[](std::size_t column) const {
  return column < size_ ? piece_->cell(first_ + column) : std::string_view();
}

std::string_view Table::Row::above(std::size_t column) const {
  return index_ == 0 ? std::string_view() : (*table_)[index_ - 1][column];
}

std::vector<std::string_view> Table::Row::filled_cells() const {
  std::vector<std::string_view> cells;
  for (std::size_t column = 0; column < size_; ++column) {
    if (!(*this)[column].empty()) cells.push_back((*this)[column]);
  }
  return cells;
}

bool Table::any_piece(const std::function<bool(const Piece&)>& holds) const {
  std::atomic<bool> found = false;
  for_each_piece(pieces_.size(), [&](std::size_t piece) {
    if (holds(pieces_[piece])) found = true;
  });
  return found;
}

Table::Marks Table::marks() const {
  const auto has_mark = [&](char mark) {
    return any_piece([mark](const Piece& piece) {
      if (piece.text.find(mark) == std::string::npos) return false;
      for (std::size_t index = 0; index < piece.cell_ends.size(); ++index) {
        if (decimal_mark_in(piece.cell(index)) == mark) return true;
      }
      return false;
    });
  };
  return {.points = has_mark('.'),
          .commas = has_mark(','),
          .has_any_comma =
              any_piece([](const Piece& piece) { return piece.text.find(',') != std::string::npos; }),
          .shows_points = any_piece([this](const Piece& piece) { return shows_points(piece); }),
          .is_sheet = is_sheet_};
}

Table::Marks& Table::Marks::operator|=(const Marks& other) {
  for (const auto mark :
       {&Marks::points, &Marks::commas, &Marks::has_any_comma, &Marks::shows_points, &Marks::is_sheet})
    this->*mark = this->*mark || other.*mark;
  return *this;
}

Notation Table::notation() const { return notation_for(marks(), separator_); }

Notation notation_for(Table::Marks marks, char separator) {
  auto& [points, commas, has_any_comma, shows_points, is_sheet] = marks;
  if (is_sheet) return {.trusts_point = true, .trusts_comma = commas};
  // Without any comma, nothing depends on it.
  const bool comma_groups = !commas && has_any_comma && shows_points;
  // Spreadsheets separate with semicolons where the comma is the decimal mark.
  if (!points && !commas) (separator == ';' ? commas : points) = true;
  const bool trusts_comma = !points;
  return {.trusts_point = !commas || (points && separator == ','),
          .trusts_comma = trusts_comma,
          .comma_groups = comma_groups && !trusts_comma,
          .comma_groups_counts = !commas && separator == ','};
}

bool Table::shows_points(const Piece& piece) const {
  for (std::size_t place = 0; place < piece.rows.size(); ++place) {
    const Row row(*this, piece, piece.rows_before + place);
    // Where the separator allows decimal commas, a station called 1.1 must not speak against them.
    std::size_t first = 0;
    while (row[first].empty()) ++first;
    if (separator_ != ',' && first + 1 < row.size()) ++first;
    for (std::size_t column = first; column < row.size(); ++column) {
      const std::string_view cell = row[column];
      const bool may_show = cell.find('.') != std::string_view::npos || cell.find(',') != cell.rfind(',');
      if (may_show && shows_decimal_point(cell)) return true;
    }
  }
  return false;
}

}  // namespace simwarp::tables
