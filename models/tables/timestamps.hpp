// Reads dates and times of day as people, databases and spreadsheets write them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "models/tables/units.hpp"

namespace simwarp::tables {

/// How a file may mean a date such as 3/2/2026 or 26/03/12: a bit for each reading that is still possible.
enum class DateOrder : std::uint8_t {
  impossible = 0,
  day_first = 1,
  month_first = 2,
  year_first = 4,
  unknown = 7
};

inline DateOrder operator&(DateOrder a, DateOrder b) {
  return static_cast<DateOrder>(static_cast<unsigned>(a) & static_cast<unsigned>(b));
}

/// Each of those on its own.
std::vector<DateOrder> readings_in(DateOrder order);

/// Whether it starts with a day, a month and a year in some order. It may still be no valid date.
bool looks_like_date(std::string_view text);

/// The readings that fit all dates, as only one does 13/2/2026. Cells that are no dates are passed over, and
/// cells that rule out all readings are refused.
DateOrder date_order_of(const std::vector<std::string_view>& cells);

/// The same for one cell.
DateOrder date_order_in(std::string_view text);

struct Timestamp {
  Micros universal() const { return on_clock - zone.value_or(0); }
  /// Zones count only if both have one. Otherwise both are taken to be on one clock.
  Micros since(const Timestamp& earlier) const {
    return zone && earlier.zone ? universal() - earlier.universal() : on_clock - earlier.on_clock;
  }

  Micros on_clock = 0;         // since 1970-01-01 00:00, as written
  std::optional<Micros> zone;  // how far that clock is ahead of UTC
};

/// A date (2026-03-02, 02.03.2026, 3/2/2026, 2 Mar 2026), and optionally a time (06:00, 6:00:30.5 PM) and a
/// zone (Z, +01, +01:00). Refuses a date that the possible readings differ on.
Timestamp read_timestamp(std::string_view text, DateOrder order = DateOrder::unknown);

/// A time of day without a date, such as 06:00, 6:00:30.5 or 6:00 PM; nothing if it is not one.
std::optional<Micros> clock_time_in(std::string_view text);

}  // namespace simwarp::tables
