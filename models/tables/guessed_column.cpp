#include "models/tables/guessed_column.hpp"

#include <algorithm>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"
#include "models/tables/timestamps.hpp"

namespace simwarp::tables {
namespace {

/// Whether one of `words` is a whole word of the header, as `qty` is of "Order_Qty" and "OrderQty".
bool header_has_word(std::string_view header, std::initializer_list<std::string_view> words) {
  std::string spaced;
  for (std::size_t at = 0; at < header.size(); ++at) {
    const char c = header[at];
    if (at > 0 && c >= 'A' && c <= 'Z' && header[at - 1] >= 'a' && header[at - 1] <= 'z') spaced += ' ';
    spaced += std::string_view("_-./()[]:").find(c) == std::string_view::npos ? c : ' ';
  }
  const std::vector<std::string_view> own = split(spaced, ' ');
  return std::any_of(own.begin(), own.end(), [&](std::string_view word) {
    return is_one_of(word, {words.begin(), words.size()});
  });
}

/// What the first rows say about the guessed column and those beside it.
struct GuessEvidence {
  GuessEvidence(const Table& top, const ColumnPlace& place) {
    if (place.first_row > 0) {
      const Table::Row header = top[place.first_row - 1];
      const bool is_units = place.first_row > 1 && header.size() > 1 && units_row(header, {});
      const Table::Row named = is_units ? top[place.first_row - 2] : header;
      names = named.filled_cells();
      title = named[place.column];
      const Notation no_unit{.unit = 0};
      has_unit = with_unit_of(named, place.column, no_unit).unit > 0 ||
                 with_unit_in(header[place.column], no_unit).value_or(no_unit).unit > 0;
    }
    for (std::size_t index = place.first_row; index < top.size(); ++index) {
      const Table::Row row = top[index];
      const std::string_view cell = row[place.column];
      if (!(is_duration(cell) || looks_like_date(cell)) || is_row_of_totals(row, place.column)) continue;
      has_unit = has_unit || !is_bare_number(cell);
      for (std::size_t column = 0; column < row.size(); ++column) {
        if (column == place.column || row[column].empty()) continue;
        has_others = true;
        has_other_dates = has_other_dates || looks_like_date(row[column]) || clock_time_in(row[column]);
      }
    }
  }

  bool is_of_quantities() const {
    return !has_unit && !header_has_word(title, {"time", "times", "cycle"}) &&
           header_has_word(title, {"qty", "quantity", "quantities", "amount", "count", "pcs", "pieces",
                                   "units", "size", "priority", "menge", "anzahl", "stückzahl"});
  }

  /// "time" will do, but not "due time" or "setup time".
  bool is_of_arrivals() const {
    if (header_has_word(title, {"arrival", "arrivals", "arrive", "arrives", "arrived", "release", "released",
                                "eta", "ankunft"})) {
      return true;
    }
    static constexpr auto plain = std::to_array<std::string_view>(
        {"at", "t", "time", "times", "timestamp", "when", "date", "datetime", "zeit", "zeitstempel"});
    Notation ignored;
    return !has_other_dates && is_one_of(key_of(strip_time_unit(title, ignored)), plain);
  }

  std::vector<std::string_view> names;
  std::string_view title;
  bool has_unit = false;
  bool has_others = false;
  bool has_other_dates = false;
};

}  // namespace

void check_guessed_column(const Table& top, const ColumnPlace& place, TimesFor purpose) {
  const GuessEvidence seen(top, place);
  if (!seen.has_others) return;
  if (!seen.is_of_quantities() && (purpose == TimesFor::samples || seen.is_of_arrivals())) return;
  refuse("it has several columns{}, and nothing says that {} holds the times; {}",
         seen.names.empty() ? "" : " (" + list_of(seen.names, 8) + ")",
         seen.title.empty() ? fmt::format("column {}", place.column + 1) : quote(seen.title),
         how_to_name_column(purpose));
}

std::string_view how_to_name_column(TimesFor purpose) {
  if (purpose == TimesFor::samples) return "name one, as in samples(file, column)";
  return R"(for a list of orders write file = "..." in place of at, or name the column with column = "...")";
}

}  // namespace simwarp::tables
