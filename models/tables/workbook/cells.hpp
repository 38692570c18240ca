// Turns the typed values of a workbook into the text that a table would hold.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "models/tables/units.hpp"

namespace simwarp::tables {

/// What a number format says about the meaning of a number. How it rounds is left aside.
struct CellFormat {
  enum class Kind : std::uint8_t { number, percentage, time, date, date_and_time };

  /// Of a code such as `0.0%`, `[h]:mm` or `0 "min"`.
  static CellFormat of_code(std::string_view code);
  /// Of the formats that .xlsx knows by number.
  static CellFormat built_in(std::uint32_t id);
  /// Of a plain number that is shown as this text, such as "5 min" or "010".
  static CellFormat shown_as(std::string_view text);

  Kind kind = Kind::number;
  std::string before{}, after{};  // the number: a unit of time, %, or text that is no known unit
  std::size_t digits = 0;         // to which zeros in front fill a whole number
};

/// Where dates count from, in days since 1970.
inline constexpr int usual_day_zero = -25'569;  // 1899-12-30
inline constexpr int day_zero_of_1904 = -24'107;

/// Times and dates are in days.
std::string text_of_cell(double value, const CellFormat& format, int day_zero = usual_day_zero);

/// The same for a date or a time that is stored as ISO 8601 text. Other text stays as it is.
std::string text_of_iso_cell(std::string_view text, CellFormat format);

/// Refuses a workbook in which this is not a number.
double stored_number(std::string_view text);

/// Such as "B7". Both count from 0.
std::string cell_address(std::uint64_t row, std::uint64_t column);

/// What stands for a cell with this error, or with none for a formula that was never calculated. A table can
/// then be read as long as nothing uses the cell.
std::string faulty_cell(std::string_view address, std::string_view error);
bool is_faulty_cell(std::string_view text);
/// Refuses such a cell, and says how to mend it.
void check_cell(std::string_view text);

}  // namespace simwarp::tables
