// Reads measured times from the text of a file.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "models/tables/table.hpp"
#include "models/tables/time_columns.hpp"
#include "models/tables/timestamps.hpp"
#include "models/tables/units.hpp"

namespace simwarp::tables {

/// When the times of a log began, which says how much of each lies in a shift.
struct Beginnings {
  std::vector<Timestamp> stamps;  // one for each time
  bool have_dates = true;         // or they are times of day
};

struct TimeColumn {
  std::vector<Micros> times;
  std::vector<std::uint32_t> rows;     // one for each time
  std::vector<Beginnings> beginnings;  // for each reading of the dates; none without timestamps
  Notation notation;                   // of its bare numbers, if it has any
  bool has_bare_numbers = false;
  std::vector<std::string> warnings;  // about rows that were left out
};

/// Whether it is a number without a unit.
inline bool is_bare_number(std::string_view cell) {
  return cell.find_first_not_of("0123456789., 'eE+-") == std::string_view::npos;
}

/// Counts the rows that are left out for one reason.
class LeftOut {
 public:
  void add(std::uint32_t row) { first_ = rows_++ == 0 ? row : std::min(first_, row); }
  void add(Table::Row row) { add(row.number()); }
  void report(TimeColumn& found, std::string_view fault) const;

 private:
  std::size_t rows_ = 0;
  std::uint32_t first_ = 0;
};

/// `Total`, `Mean` and the like.
bool is_summary_label(std::string_view cell);
/// Whether it starts with such a label, to the left of `column`.
bool is_row_of_totals(Table::Row row, std::size_t column);

enum class TimesFor : std::uint8_t { samples, arrivals };

/// One duration a row, under an optional title and header. Other columns may hold labels and notes. `unit` is
/// that of bare numbers, unless the header names another.
TimeColumn read_time_list(std::string_view text, Micros unit = second, TimesFor purpose = TimesFor::samples);

/// An event log, or a table with a column of times for each of many stations. It is split into cells only
/// once, and keeps what it learns about its columns.
class TimeTable {
 public:
  struct Split {
    Table table;
    Notation notation;
    std::map<std::size_t, std::map<std::string, std::vector<std::uint32_t>, std::less<>>> rows_by_value;
    std::set<std::size_t> checked_columns;
    std::map<std::size_t, std::vector<std::string_view>> proofs_of_date_order;
  };

  explicit TimeTable(std::string text);
  TimeTable(const TimeTable&) = delete;
  TimeTable& operator=(const TimeTable&) = delete;

  /// The filled cells under the header `name`.
  TimeColumn column(std::string_view name, Micros unit = second);

  std::string_view text() const { return text_; }
  std::optional<ColumnPlace> find(std::string_view name) const;
  Table::Row header_at(const ColumnPlace& place) const;
  /// The widest row of words near the top, and its separator.
  std::optional<std::pair<char, Table::Row>> likely_header() const;
  const Table& preview(char separator) const { return previews_.at(separator); }
  [[noreturn]] void refuse_missing(std::string_view name, std::string_view advice = {}) const;
  Split& split_at(char separator);

 private:
  std::string text_;
  std::map<char, Table> previews_;  // by separator
  std::map<char, Split> splits_;
};

}  // namespace simwarp::tables
