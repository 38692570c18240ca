// Reads a table whose columns have known names, such as routes or orders, as spreadsheets save it and as
// people type it.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/tables/files.hpp"
#include "models/tables/header_map.hpp"
#include "models/tables/headers.hpp"
#include "models/tables/table.hpp"

namespace simwarp::tables {

/// The cell at `next`, which moves on. A distribution that was typed without quotes has been split at its
/// commas, and is joined again in `joined`.
std::string_view take_time_cell(Table::Row row, std::size_t& next, char separator, std::string& joined);

class KeyedTable {
 public:
  static constexpr std::string_view hint_key = "hint";

  struct Form {
    std::span<const std::string_view> keys;
    std::span<const std::string_view> required;
    std::span<const std::string_view> by_meaning;  // keys for which another word will do
    std::size_t most_records;
    std::string_view example;  // of a header
    std::string_view sheet;    // that is read of a workbook, unless another is named
    HoldsOf holds = [](std::string_view /*key*/) { return Holds::other; };
    std::string_view hinted = {};  // if no column has this key, one that means it is passed on as `hint_key`
  };

  struct Cell {
    std::string_view key;
    std::string value;
    Notation notation;
  };

  /// Errors, here and below, leave the file's name to the caller.
  KeyedTable(const std::string& file, const Form& form, Files& files, const HeaderMap& headers = {});

  /// Calls `read` with the number and the filled cells of each row that is no comment or repeated header.
  void for_each_row(const std::function<void(std::uint32_t, const std::vector<Cell>&)>& read) const;

 private:
  void read_header(const std::string& file, const Form& form, Files& files,
                   const std::vector<std::string>& titles);

  Table table_;
  HoldsOf holds_;
  char separator_ = ',';
  std::size_t header_ = 0;
  std::size_t first_row_ = 0;
  std::vector<Cell> columns_;  // with no key if it is none of ours
};

}  // namespace simwarp::tables
