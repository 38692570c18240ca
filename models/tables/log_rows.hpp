// Picks the rows of an event log that meet a query's conditions, and reads the moments in them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "models/tables/measured_times.hpp"
#include "models/tables/time_query.hpp"
#include "models/tables/timestamps.hpp"

namespace simwarp::tables {

struct LogMoment {
  enum class Kind : std::uint8_t { date, time_of_day, number };

  Timestamp stamp;
  Kind kind = Kind::number;
};

class LogRows {
 public:
  /// `place` is that of any column. Refuses conditions that no row meets.
  LogRows(TimeTable& source, const ColumnPlace& place, const std::vector<RowCondition>& conditions,
          Micros unit);

  const std::vector<Table::Row>& rows() const { return rows_; }
  Table::Row header() const { return header_; }
  /// Refuses a name that the header lacks.
  std::size_t column(std::string_view name) const;

  /// What all rows of these columns prove, the ones that were not picked included.
  DateOrder date_order(std::initializer_list<std::size_t> columns) const;

  /// Both give nothing for a gap.
  std::optional<LogMoment> moment(Table::Row row, std::size_t column, DateOrder order) const;
  std::optional<Micros> duration(Table::Row row, std::size_t column) const;

  const Notation& notation(std::size_t column) const { return notations_.at(column); }
  /// Refuses a column of times that have lost their format.
  void check_format(std::size_t column) const;

  /// Adds a warning for each value of a condition that no row has, as it may be mistyped.
  TimeColumn with_warnings(TimeColumn found) const;

  /// "a, b and c", for a message: what the picked rows have in that column.
  std::string values_in(std::size_t column) const;

 private:
  std::vector<const std::vector<std::uint32_t>*> rows_with(std::size_t column,
                                                           const RowCondition::Value& value) const;
  void check_cells_under(std::size_t column) const;
  std::vector<std::uint32_t> candidates(const std::vector<RowCondition>& conditions) const;
  bool is_record(Table::Row row) const;
  [[noreturn]] void refuse_no_match(const std::vector<RowCondition>& conditions);

  TimeTable::Split& split_;
  ColumnPlace place_;
  std::size_t header_end_;
  Table::Row header_;                // its last row, if it has several
  std::vector<Notation> notations_;  // by column

  std::vector<Table::Row> rows_;
  std::vector<RowCondition> conditions_;
};

}  // namespace simwarp::tables
