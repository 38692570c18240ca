#include <simwarp/detail/kernel/frontend/experiment/figure_table.hpp>

#include <simwarp/detail/kernel/frontend/experiment/long_text.hpp>
#include <simwarp/detail/kernel/frontend/experiment/spool.hpp>
#include <simwarp/detail/lp/base/errors.hpp>

#include <algorithm>
#include <cstring>

namespace simwarp::detail {
namespace {

struct PieceHeader {
  std::uint64_t rows, columns, first_row;
};

}  // namespace

FigureTable::FigureTable(std::size_t rows, std::size_t columns) : columns_(columns) {
  if (columns == 0) throw Error("a table of figures needs at least one column");
  pages_ = std::make_shared<SpoolPages>(rows, columns * sizeof(double));
}

std::size_t FigureTable::rows() const { return pages_ ? pages_->size() : 0; }

std::span<const double> FigureTable::row(std::size_t index) const {
  if (!pages_) throw Error("an empty table of figures has no rows");
  return {static_cast<const double*>(pages_->find(index, false)), columns_};
}

std::span<double> FigureTable::edit_row(std::size_t index) {
  if (!pages_) throw Error("an empty table of figures has no rows");
  return {static_cast<double*>(pages_->find(index, true)), columns_};
}

void for_each_piece_of(const FigureTable& table, const std::function<void(std::string&&)>& take) {
  for (std::size_t row = 0; row < table.rows();) {
    const PieceHeader header{table.rows(), table.columns(), row};
    std::string piece(reinterpret_cast<const char*>(&header), sizeof header);
    for (; row < table.rows() && piece.size() < LongText::piece_size; ++row)
      piece.append(reinterpret_cast<const char*>(table.row(row).data()), table.columns() * sizeof(double));
    take(std::move(piece));
  }
}

void add_piece_to(FigureTable& table, std::string_view piece) {
  PieceHeader header{};
  piece.remove_prefix(piece.copy(reinterpret_cast<char*>(&header), sizeof header));
  if (header.first_row == 0) table = {header.rows, header.columns};
  for (std::size_t row = header.first_row; !piece.empty(); ++row) {
    const std::span<double> figures = table.edit_row(row);
    piece.remove_prefix(piece.copy(reinterpret_cast<char*>(figures.data()), figures.size_bytes()));
  }
}

void EstimateTable::add(const FigureTable& run) {
  if (run.rows() == 0) return;
  if (rows() == 0) {
    only_run_ = run;
    columns_ = run.columns();
    return;
  }
  if (run.rows() != rows() || run.columns() != columns_)
    throw Error("the runs of a scenario must give tables of one shape");
  const FigureTable first = std::exchange(only_run_, {});
  if (!estimates_) estimates_ = std::make_shared<SpoolPages>(run.rows(), columns_ * sizeof(Estimate));
  for (std::size_t index = 0; index < run.rows(); ++index) {
    auto* const estimates = static_cast<Estimate*>(estimates_->find(index, true));
    for (const FigureTable* table : {&first, &run}) {
      if (table->rows() == 0) continue;
      for (Estimate* estimate = estimates; const double figure : table->row(index)) estimate++->add(figure);
    }
  }
}

std::size_t EstimateTable::rows() const { return estimates_ ? estimates_->size() : only_run_.rows(); }

std::vector<Estimate> EstimateTable::row(std::size_t index) const {
  if (estimates_) {
    const auto* const first = static_cast<const Estimate*>(estimates_->find(index, false));
    return {first, first + columns_};
  }
  std::vector<Estimate> estimates(columns_);
  for (auto estimate = estimates.begin(); const double figure : only_run_.row(index)) estimate++->add(figure);
  return estimates;
}

}  // namespace simwarp::detail
