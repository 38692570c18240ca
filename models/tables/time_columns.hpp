// Finds a column in a table of times, and tells the kinds of its cells apart.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "models/tables/unit_words.hpp"

namespace simwarp::tables {

// Commas come late, so that a single column keeps them as decimal marks.
inline constexpr std::array<char, 4> separators_of_times{'\t', ';', ',', '|'};

inline constexpr std::size_t most_header_rows = 3;

struct ColumnPlace {
  char separator;
  std::size_t first_row;  // of the values; the header, if there is one, is the row before
  std::size_t column;
  std::size_t width;  // of the header
};

bool starts_like_number(std::string_view cell);
bool is_duration(std::string_view cell);
/// In any letter case, and with or without a colon.
bool is_one_of(std::string_view cell, std::span<const std::string_view> words);
/// `-` and the like, which people type where there is no value.
bool is_dash(std::string_view cell);
/// What programs write where a value is missing. At the top of a list it must not pass for a header.
bool is_missing_value(std::string_view cell);

/// The cell of the row that is called `name`, in any letter case and with any unit. Refuses two of them.
std::optional<std::size_t> column_called(Table::Row row, std::string_view name);

/// Looks for the header in the first rows of a table. `weld/manual` is the column `manual` of a second
/// header row, among those under `weld`.
std::optional<ColumnPlace> find_column(const Table& top, char separator, std::string_view name);

/// Refuses a name such as that `weld`, which is not one column's.
void check_not_a_group(const Table& top, const ColumnPlace& place);

/// Refuses a row that an unquoted decimal comma has made too long.
void check_width(Table::Row row, const ColumnPlace& place);

}  // namespace simwarp::tables
