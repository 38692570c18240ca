#include "models/tables/unit_words.hpp"

#include <algorithm>
#include <simwarp/experiments.hpp>
#include <utility>

#include "models/tables/text.hpp"

namespace simwarp::tables {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }

// These take words in lower case.

bool counts_things(std::string_view word) {
  return is_among(word, {"unit", "units", "part", "parts", "pc", "pcs",   "piece", "pieces", "ea",    "each",
                         "item", "items", "stk",  "stück", "st", "cycle", "job",   "lot",    "batch", "op"});
}

/// What people write under a column that holds no time and no share.
bool is_unit_of_no_time(std::string_view word) {
  return (counts_things(word) && !is_among(word, {"st", "cycle", "job", "lot", "batch", "op"})) ||
         is_among(word, {"",          "-",     "--",       "–",        "—",        "/",         "#",
                         "n/a",       "none",  "place",    "places",   "slots",    "pallets",   "count",
                         "number",    "no",    "qty",      "machines", "people",   "persons",   "workers",
                         "operators", "text",  "name",     "id",       "date",     "time",      "timestamp",
                         "datetime",  "share", "fraction", "h:mm:ss",  "hh:mm:ss", "yyyy-mm-dd"}) ||
         std::ranges::any_of(std::array{"$", "€", "£", "¥", "eur", "usd"},
                             [&](std::string_view money) { return word.substr(0, word.find('/')) == money; });
}

/// Beyond the names that a duration may have, those that only headers and formats use.
std::optional<Micros> span_named(std::string_view word) {
  if (is_among(word, {"millis", "millisec", "msecs"})) return second / 1000;
  if (is_among(word, {"sek", "sekunden", "segundos", "secondes"})) return second;
  if (is_among(word, {"minuten", "minutos"})) return minute;
  if (is_among(word, {"stunden", "horas", "heures"})) return hour;
  if (is_among(word, {"tage", "dias", "días", "jours"})) return day;
  if (is_among(word, {"wk", "wks", "wochen"})) return week;
  return microseconds_in(word);
}

/// Minutes, metres or months; hours in German, or a deviation; and spans of no fixed length.
bool is_unclear_unit(std::string_view word) {
  return is_among(word, {"m", "std", "ns", "shifts", "months", "years", "tmu"});
}

/// "Day Shift" and "Second Pass" name no unit, but "Days Down" does.
bool is_unit_anywhere(std::string_view word) {
  return word.size() > 1 && span_named(word) &&
         !is_among(word, {"second", "minute", "hour", "day", "week", "wk", "us", "hr"});
}

/// Split at marks, and where a capital follows a small letter.
std::vector<std::string_view> words_of_header(std::string_view header) {
  std::vector<std::string_view> words;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= header.size(); ++at) {
    const bool is_mark = at == header.size() ||
                         std::string_view(" \t\r\n_-./,:()[]").find(header[at]) != std::string_view::npos;
    const bool is_hump =
        !is_mark && at > 0 && is_capital(header[at]) && header[at - 1] >= 'a' && header[at - 1] <= 'z';
    if (!is_mark && !is_hump) continue;
    if (at > start) words.push_back(header.substr(start, at - start));
    start = is_mark ? at + 1 : at;
  }
  return words;
}

/// From the start of one word to the end of another.
std::string_view text_over(std::span<const std::string_view> words) {
  return words.empty() ? std::string_view() : std::string_view(words.front().begin(), words.back().end());
}

void name_unit(Notation& notation, Micros unit) {
  notation.unit = unit;
  notation.naming = Notation::Naming::named;
}

}  // namespace

std::string_view name_of_unit(Micros unit) {
  for (const std::string_view name : {"weeks", "days", "hours", "minutes", "seconds", "milliseconds"}) {
    if (microseconds_in(name) == unit) return name;
  }
  return "microseconds";
}

bool names_times(std::string_view header) {
  const std::string text = lower(header);
  return std::ranges::any_of(std::array{"time", "dur",   "cycle",   "down",    "repair", "setup",   "mtt",
                                        "mtbf", "wait",  "travel",  "service", "attend", "release", "due",
                                        "zeit", "dauer", "elapsed", "stop",    "outage", "lead",    "delay"},
                             [&](const char* word) { return text.find(word) != std::string::npos; });
}

std::optional<Notation> with_unit_in(std::string_view text, Notation notation) {
  if (text.size() > limits::name_bytes) return std::nullopt;
  if ((text.starts_with('[') && text.ends_with(']')) || (text.starts_with('(') && text.ends_with(')')))
    text = trim(text.substr(1, text.size() - 2));
  const std::string lowered = lower(text);
  const auto without_stop = [](std::string_view word) {
    word = trim(word);
    return word.substr(0, word.size() - (word.ends_with('.') || word.ends_with(':') ? 1 : 0));
  };
  std::string_view word = without_stop(lowered);
  if (word.starts_with("in ")) word.remove_prefix(3);
  if (is_unit_of_no_time(word)) return notation;
  if (is_among(word, {"%", "percent", "per cent"})) {
    notation.percent = true;
    return notation;
  }
  for (const std::string_view per : {"/", " per ", " pro ", " each"}) {
    const std::size_t at = word.find(per);
    if (at == std::string_view::npos) continue;
    if (const auto what = trim(word.substr(at + per.size())); counts_things(what) || is_unit_of_no_time(what))
      word = without_stop(word.substr(0, at));
  }
  const auto unit = span_named(word);
  if (!unit) return std::nullopt;
  name_unit(notation, *unit);
  return notation;
}

std::optional<std::vector<Notation>> units_row(Table::Row row, const Notation& usual) {
  // A row of one bare word, such as `d` or `parts`, in the first column is more likely a name.
  if (row.size() == 1 && !row[0].starts_with('[') && !row[0].starts_with('(')) return std::nullopt;
  std::vector<Notation> notations;
  bool has_unit = false;
  for (std::size_t column = 0; column < row.size(); ++column) {
    const auto notation = with_unit_in(row[column], usual);
    // A header's cell may be merged with the one below it.
    if (!notation && row[column] != row.above(column)) return std::nullopt;
    has_unit = has_unit || (notation && !row[column].empty());
    notations.push_back(notation.value_or(usual));
  }
  if (!has_unit) return std::nullopt;
  return notations;
}

std::string_view strip_unit(std::string_view header, Notation& notation) {
  if (header.ends_with('%')) {
    notation.percent = true;
    return trim(header.substr(0, header.size() - 1));
  }
  using Brackets = std::pair<std::string_view, std::string_view>;
  static constexpr auto all = std::to_array<Brackets>({{"(", ")"}, {"[", "]"}, {"（", "）"}});
  const auto brackets =
      std::ranges::find_if(all, [&](Brackets each) { return header.ends_with(each.second); });
  const std::size_t open = brackets == all.end() ? std::string_view::npos : header.rfind(brackets->first);
  if (open == std::string_view::npos) return header;
  const std::size_t first = open + brackets->first.size();
  const auto shown =
      with_unit_in(trim(header.substr(first, header.size() - brackets->second.size() - first)), {});
  if (!shown || *shown == Notation()) return header;
  shown->percent ? void(notation.percent = true) : name_unit(notation, shown->unit);
  return trim(header.substr(0, open));
}

std::string_view strip_time_unit(std::string_view header, Notation& notation) {
  if (const std::string_view name = strip_unit(header, notation); name != header) return name;
  if (header.size() > limits::name_bytes) return header;
  const std::vector<std::string_view> all = words_of_header(header);
  std::span<const std::string_view> words = all;
  const auto from_end = [&](std::size_t back) {
    return back < words.size() ? lower(words[words.size() - 1 - back]) : std::string();
  };
  const auto doubt = [&] {
    notation.naming = Notation::Naming::in_doubt;
    return header;
  };
  if (words.empty()) return header;
  if (counts_things(from_end(0)) && words.size() > 1) {  // "min/pc", "seconds per part"
    const std::size_t fewer = from_end(1) == "per" ? 2 : 1;
    if (span_named(from_end(fewer))) words = words.first(words.size() - fewer);
  }
  const std::string last = from_end(0);
  const bool is_of_time = names_times(header);
  if (words.size() > 1 && is_unclear_unit(last) &&
      (is_of_time || header.ends_with(')') || header.ends_with(']')))
    return doubt();

  // A lone letter is as likely a label, as in "Line D", and "HR" or "US" may be one too.
  const bool may_be_label = last.size() == 1 || is_among(last, {"us", "hr"});
  const bool is_label =
      may_be_label && last != "s" && !is_of_time && (all.size() == 1 || is_capital(words.back().front()));
  Micros unit = is_label ? 0 : span_named(last).value_or(0);
  std::span<const std::string_view> name = words.first(words.size() - (unit > 0 ? 1 : 0));
  if (unit > 0 && (from_end(1) == "per" || (counts_things(from_end(1)) && !is_of_time && last.size() == 1)))
    return doubt();  // a rate
  if (unit > 0 && from_end(1) == "in") name = name.first(name.size() - 1);
  bool follows_number = false;  // as in "3 days of trials"
  for (const std::string_view word : std::span(name)) {
    if (std::exchange(follows_number, is_digit(word.front()))) continue;
    const std::string lowered = lower(word);
    if (lowered == "min" && unit > 0) continue;  // the least
    if (lowered == "min") return doubt();
    if (!is_unit_anywhere(lowered)) continue;
    if (unit > 0 && unit != span_named(lowered) && is_unit_anywhere(last)) return doubt();
    unit = span_named(lowered).value_or(0);
    if (word.data() == words.front().data()) name = name.subspan(1);
  }
  if (unit == 0) return header;
  name_unit(notation, unit);
  return name.empty() ? header : text_over(name);
}

Notation with_unit_of(Table::Row header, std::size_t column, Notation notation) {
  const std::string_view title = header[column];
  const Notation unnamed = notation;
  if (strip_unit(title, notation) != title) return notation;
  strip_time_unit(title, notation);
  const std::vector<std::string_view> own =
      notation == unnamed ? std::vector<std::string_view>() : words_of_header(title);
  for (std::size_t other = 0; other < header.size() && !own.empty(); ++other) {
    if (header[other].size() != title.size()) continue;
    const std::vector<std::string_view> words = words_of_header(header[other]);
    if (words.size() != own.size() || !std::equal(own.begin(), own.end() - 1, words.begin())) continue;
    const std::string last = lower(words.back());
    if (last == "max" && lower(own.back()) == "min") notation.naming = Notation::Naming::in_doubt;
    if (last.size() == 1 && !span_named(last) && last != "m") return unnamed;
  }
  return notation;
}

}  // namespace simwarp::tables
