// Figures that are too many to hold, such as some for each of a million stations. They lie in TMPDIR.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/estimate.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace simwarp::detail {

class SpoolPages;

/// Known to users as Trial::Table. Copies share the figures, which start as 0. It is fastest row by row.
class FigureTable {
 public:
  FigureTable() = default;
  FigureTable(std::size_t rows, std::size_t columns);

  std::size_t rows() const;
  std::size_t columns() const { return columns_; }

  /// Both are valid until the next call, and throw Error for a row beyond the end.
  std::span<const double> row(std::size_t index) const;
  std::span<double> edit_row(std::size_t index);

 private:
  std::shared_ptr<SpoolPages> pages_;
  std::size_t columns_ = 0;
};

/// A piece is stored in journals: the table's rows and columns, its own first row, and then its figures, each
/// in eight bytes.
void for_each_piece_of(const FigureTable& table, const std::function<void(std::string&&)>& take);
void add_piece_to(FigureTable& table, std::string_view piece);

/// Known to users as Estimates::Table: an estimate for each figure of the tables of several runs.
class EstimateTable {
 public:
  /// Throws Error for a table of another shape than those before.
  void add(const FigureTable& run);

  std::size_t rows() const;
  std::vector<Estimate> row(std::size_t index) const;

 private:
  FigureTable only_run_;  // a third the size of estimates
  std::shared_ptr<SpoolPages> estimates_;
  std::size_t columns_ = 0;
};

}  // namespace simwarp::detail
