#include "models/tables/headers.hpp"

#include <algorithm>

#include "models/tables/error.hpp"
#include "models/tables/synonyms.hpp"
#include "models/tables/text.hpp"
#include "models/tables/time_columns.hpp"
#include "models/tables/workbook/cells.hpp"

namespace simwarp::tables {

std::string_view known_key(std::string_view typed, std::span<const std::string_view> known) {
  const std::string key = key_of(typed);
  const auto found = std::find_if(known.begin(), known.end(), [&](auto name) { return key_of(name) == key; });
  return found == known.end() ? std::string_view() : *found;
}

std::string_view key_in_header(std::string_view header, std::span<const std::string_view> known,
                               HoldsOf holds, Notation& notation) {
  const std::string_view key = known_key(strip_unit(header, notation), known);
  if (!key.empty()) return key;
  Notation of_words = notation;
  const std::string_view of_time = known_key(strip_time_unit(header, of_words), known);
  // "Due Week" holds the number of a week, and no duration.
  const bool counts_days = lower(header).ends_with("week") || lower(header).ends_with("day");
  if (holds(of_time) == Holds::other || (holds(of_time) == Holds::moment && counts_days)) return {};
  notation = of_words;
  return of_time;
}

void heed_other_headers(Table::Row header, std::size_t column, Holds holds, Notation& notation) {
  if (holds == Holds::time && with_unit_of(header, column, {}).naming == Notation::Naming::in_doubt)
    notation.naming = Notation::Naming::in_doubt;
}

std::string hint_for(std::string_view header, std::span<const std::string_view> known) {
  const std::string_view stem = trim(header.substr(0, header.find_first_of(".([")));
  std::string_view meant = meant_by(stem, known);
  if (meant.empty()) meant = resembled(stem, known);
  return meant.empty() ? "" : fmt::format("; did you mean '{}'?", meant);
}

std::string parse_name(std::string_view text) {
  text = trim(text);
  check_cell(text);
  if (text.empty()) refuse("the name is empty");
  if (text.size() > limits::name_bytes)
    refuse("{} is too long; the limit is {} bytes", quote(text), limits::name_bytes);
  return std::string(text);
}

}  // namespace simwarp::tables
