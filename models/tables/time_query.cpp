#include "models/tables/time_query.hpp"

#include <algorithm>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::tables {
namespace {

std::vector<std::string_view> split_outside_quotes(std::string_view text, char separator) {
  const std::string masked = with_quotes_masked(text);
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(masked.find(separator, start), text.size());
    pieces.push_back(trim(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

bool is_query_clause(std::string_view piece) {
  const std::string masked = lower(with_quotes_masked(piece));
  return masked.find('=') != std::string::npos || masked.starts_with("per ") || masked.starts_with("at ");
}

bool names_shift(std::string_view piece) {
  const std::size_t equals = piece.find('=');
  return equals != std::string_view::npos && lower(trim(piece.substr(0, equals))) == "within";
}

RowCondition parse_row_condition(std::string_view text) {
  const std::string masked = with_quotes_masked(text);
  const std::size_t equals = masked.find('=');
  if (equals == 0 || equals == std::string::npos || masked[equals - 1] == '<' || masked[equals - 1] == '>')
    refuse("{} is not a condition; write one such as station = press, or status != scrap", quote(text));
  RowCondition condition;
  condition.text = text;
  condition.is_negated = masked[equals - 1] == '!';
  condition.column = without_quotes(trim(text.substr(0, equals - (condition.is_negated ? 1 : 0))));
  const std::size_t start = equals + (masked[equals + 1] == '=' ? 2 : 1);
  for (std::string_view value : split_outside_quotes(text.substr(start), '|')) {
    if (value.empty()) refuse("{} lacks a value; write '' for an empty cell", quote(text));
    const bool is_prefix = value.ends_with('*');
    if (is_prefix) value.remove_suffix(1);
    condition.values.push_back({lower(without_quotes(value)), is_prefix});
  }
  return condition;
}

}  // namespace

bool RowCondition::holds_for(std::string_view cell) const {
  const std::string lowered = lower(cell);
  return is_negated != std::any_of(values.begin(), values.end(), [&](const Value& value) {
           return value.is_prefix ? lowered.starts_with(value.text) : lowered == value.text;
         });
}

TimeQuery::TimeQuery(const std::vector<std::string_view>& pieces) {
  // A lone piece is a column's name, whatever it looks like.
  auto named = std::find_if_not(pieces.begin(), pieces.end(), is_query_clause);
  if (named == pieces.end()) named = std::find_if_not(pieces.begin(), pieces.end(), names_shift);
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
    text.append(text.empty() ? "" : ", ").append(*piece);
    const std::string masked = lower(with_quotes_masked(*piece));
    const bool has_equals = masked.find('=') != std::string::npos;
    if (piece == named) {
      times = without_quotes(*piece);
    } else if (names_shift(*piece)) {
      if (!within.empty()) refuse("within is there twice");
      within = without_quotes(trim(piece->substr(piece->find('=') + 1)));
      if (within.empty()) refuse("within lacks a value; write the name of a shift, or always");
    } else if (!has_equals && masked.starts_with("per ")) {
      for (const std::string_view column : split_outside_quotes(piece->substr(4), '+'))
        per.emplace_back(without_quotes(column));
    } else if (!has_equals && masked.starts_with("at ") && at.empty()) {
      at = without_quotes(trim(piece->substr(3)));
    } else {
      conditions.push_back(parse_row_condition(*piece));
    }
  }
  if (!at.empty() && per.empty())
    refuse("'at {}' needs 'per', with the column that names the part", printable(at));
  if (times.empty() && !has_clauses() && within.empty()) text.clear();
}

TimeQuery TimeQuery::parse(std::string_view text) { return TimeQuery(split_outside_quotes(text, ',')); }

std::vector<std::pair<std::string, std::string>> TimeQuery::differences() const {
  std::vector<std::pair<std::string, std::string>> ways;
  if (times.size() > 1000) return ways;
  const std::string_view all = times;
  const std::string masked = with_quotes_masked(all);
  // Spreadsheets turn a dash between spaces into a longer one.
  for (const std::string_view minus : {" - ", "–", "−", "-"}) {
    for (std::size_t place = masked.find(minus); place != std::string::npos;
         place = masked.find(minus, place + 1)) {
      const std::string_view later = without_quotes(trim(all.substr(0, place)));
      const std::string_view earlier = without_quotes(trim(all.substr(place + minus.size())));
      if (!later.empty() && !earlier.empty()) ways.emplace_back(later, earlier);
    }
  }
  return ways;
}

std::string with_quotes_masked(std::string_view text) {
  std::string masked(text);
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool starts_word =
        at == 0 || std::string_view(" ,;=|+-").find(text[at - 1]) != std::string_view::npos;
    if (!starts_word || (text[at] != '"' && text[at] != '\'')) continue;
    const std::size_t end = text.find(text[at], at + 1);
    if (end == std::string_view::npos) continue;
    masked.replace(at + 1, end - at - 1, end - at - 1, 'x');
    at = end;
  }
  return masked;
}

std::string_view without_quotes(std::string_view text) {
  if (text.size() < 2 || text.front() != text.back() || (text.front() != '"' && text.front() != '\''))
    return text;
  const std::string_view inside = text.substr(1, text.size() - 2);
  // 'end time' - 'start time' is two quotes.
  const std::size_t inner = inside.find(text.front());
  const bool is_two = inner != inside.rfind(text.front()) && trim(inside.substr(inner + 1)).starts_with('-');
  return is_two ? text : inside;
}

}  // namespace simwarp::tables
