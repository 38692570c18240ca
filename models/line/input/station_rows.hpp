// Finds the header of a station table, and makes stations of the rows below it.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "models/line/plant/columns.hpp"
#include "models/tables/table.hpp"

namespace simwarp::line {

/// Routes may give the times instead.
enum class Cycles : std::uint8_t { required, optional };

struct HeaderPlace {
  char separator = ',';
  std::size_t row = 0;
  std::size_t known_columns = 0;
};

/// The header is the row, and the separator the one, that give the most known columns.
HeaderPlace find_header(std::string_view text, const HeaderMap& headers = {});

struct TableForm {
  HeaderPlace place;
  Notation notation;
};

class StationRows {
 public:
  /// The table must outlive it, and reach at least to the row below the header.
  StationRows(const Table& table, const TableForm& form, const std::string& file, Files& files, Cycles cycles,
              const HeaderMap& headers = {});

  /// For rows that are read out of turn, with closed files.
  StationRows(const StationRows& first, Files& files);

  /// Below the header and its units.
  std::size_t first_row() const { return first_row_; }

  TimeReader& times() { return times_; }

  /// For rows that are known to take from the row above.
  void ignore_from() { ignores_from_ = true; }

  /// A comment, a row with nothing but notes, or the header once more at the top of a page.
  bool is_no_station(Table::Row row);

  /// `Total` or the like, where it stands below the last station.
  bool is_summary(Table::Row row);

  Station read(Table::Row row);

 private:
  void read_header(const std::vector<Notation>& notations, Cycles cycles, const HeaderMap& headers);
  std::string_view cell_under(std::string_view key, Table::Row row) const;
  void warn_once(Table::Row row, std::string_view text);
  bool is_comment(Table::Row row);

  Table::Row header_;
  std::size_t first_row_ = 0;
  char separator_;
  std::string_view file_;
  Files& files_;
  std::set<std::string_view> warned_of_;
  TimeReader times_;
  std::vector<std::optional<Column>> columns_;
  bool ignores_from_ = false;
  std::string joined_;
};

}  // namespace simwarp::line
