#include "models/line/input/guessed_column.hpp"

#include <algorithm>
#include <set>

#include "models/line/input/error.hpp"
#include "models/line/input/text.hpp"
#include "models/line/input/timestamps.hpp"

namespace simwarp::line {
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
  return std::any_of(own.begin(), own.end(), [&](std::string_view word) { return is_one_of(word, words); });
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
      has_unit = with_unit_of(title, no_unit).unit > 0 ||
                 with_unit_in(header[place.column], no_unit).value_or(no_unit).unit > 0;
    }
    double last = 0;
    for (std::size_t index = place.first_row; index < top.size(); ++index) {
      const Table::Row row = top[index];
      const std::string_view cell = row[place.column];
      if (!is_duration(cell) || is_row_of_totals(row, place.column)) continue;
      has_unit = has_unit || cell.find_first_not_of("0123456789., 'eE+-") != std::string_view::npos;
      const Micros value = parse_duration(cell, {.trusts_comma = true});
      is_rising = is_rising && value >= std::exchange(last, value);
      for (std::size_t column = 0; column < row.size(); ++column) {
        if (column == place.column || row[column].empty()) continue;
        others.insert(column);
        has_dates = has_dates || looks_like_date(row[column]) || clock_time_in(row[column]);
      }
    }
  }

  std::vector<std::string_view> names;
  std::string_view title;
  std::set<std::size_t> others;
  bool has_unit = false;
  bool has_dates = false;
  bool is_rising = true;
};

}  // namespace

void check_guessed_column(const Table& top, const ColumnPlace& place, TimesFor purpose,
                          std::vector<std::string>& warnings) {
  const GuessEvidence seen(top, place);
  if (seen.others.empty()) return;
  const std::string_view title = seen.title;
  const bool says_arrival =
      header_has_word(title, {"at", "arrival", "arrivals", "arrive", "arrives", "arrived", "release",
                              "released", "eta", "when", "ankunft"});
  const bool says_time = says_arrival || seen.has_unit ||
                         header_has_word(title, {"t", "time", "times", "start", "offset", "zeit"});
  const bool is_count =
      header_has_word(title, {"qty", "quantity", "quantities", "amount", "count", "pcs", "pieces", "units",
                              "size", "priority", "menge", "anzahl", "stückzahl"});
  const auto refuse_guess = [&] {
    refuse("it has several columns{}, and nothing says that {} the times; {}",
           seen.names.empty() ? "" : " (" + list_of(seen.names, 8) + ")",
           title.empty() ? fmt::format("column {} holds", place.column + 1) : quote(title) + " holds",
           how_to_name_column(purpose));
  };
  if (is_count && !seen.has_unit && !header_has_word(title, {"time", "times", "cycle"})) refuse_guess();
  if (purpose == TimesFor::samples || says_arrival) return;
  if (seen.has_dates || header_has_word(title, {"due", "deadline", "cycle", "duration", "lead"}))
    refuse_guess();
  if (says_time) return;
  const bool names_orders = std::any_of(seen.names.begin(), seen.names.end(), [](std::string_view name) {
    return header_has_word(name, {"order", "orders", "product", "article", "material", "sku", "auftrag"});
  });
  if (names_orders || (seen.others.size() > 1 && (!seen.is_rising || title.empty()))) refuse_guess();
  warnings.push_back(fmt::format(
      "its only column of numbers{} is taken for the times of arrival; a header such as 'time' confirms that",
      title.empty() ? "" : ", " + quote(title) + ","));
}

std::string_view how_to_name_column(TimesFor purpose) {
  if (purpose == TimesFor::samples) return "name one, as in samples(file, column)";
  return R"(for a list of orders write file = "..." in place of at, or name the column with column = "...")";
}

}  // namespace simwarp::line
