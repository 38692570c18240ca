#include "models/line/plant/cell_values.hpp"

#include <algorithm>
#include <array>

#include "models/line/plant/from.hpp"
#include "models/tables/error.hpp"
#include "models/tables/headers.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line::cell {
namespace {

std::string_view without_minus(std::string_view text) {
  for (const std::string_view minus : {"-", "−", "–"}) {
    if (text.starts_with(minus)) return trim(text.substr(minus.size()));
  }
  return text;
}

bool is_no(const std::string& word) { return word == "no" || word == "none" || word == "false"; }

}  // namespace

std::string name(const Entry& entry) { return parse_name(entry.value); }

std::string name_or_none(const Entry& entry) { return lower(entry.value) == "none" ? "" : name(entry); }

Micros duration(const Entry& entry) { return parse_duration(entry.value, entry.notation); }

Micros duration_or_never(const Entry& entry) { return lower(entry.value) == "inf" ? never : duration(entry); }

Distribution time(const Entry& entry) { return entry.times.time(entry.value, Plain::fixed, entry.notation); }

Distribution random_time(const Entry& entry) {
  return entry.times.time(entry.value, Plain::exponential, entry.notation);
}

double share(const Entry& entry) { return parse_share(entry.value, entry.notation); }

double share_below_all(const Entry& entry) {
  const double read = share(entry);
  if (read == 1) refuse("with {} no part is ever done; write a share below 100%", quote(entry.value));
  return read;
}

std::uint32_t places(const Entry& entry) { return parse_limit(entry.value, 0, entry.notation); }

bool yes(const Entry& entry) {
  const std::string word = lower(entry.value);
  if (word != "yes" && word != "true" && !is_no(word)) refuse("{} must be yes or no", quote(entry.value));
  return !is_no(word);
}

Match match(const Entry& entry) {
  const std::string word = lower(entry.value);
  if (word == "product" || word == "true") return Match::product;
  if (word != "part" && !is_no(word)) refuse("{} must be product, part or no", quote(entry.value));
  return word == "part" ? Match::part : Match::nothing;
}

std::vector<Term> terms(const Entry& entry) { return parse_from(entry.value); }

CrewDemand crew(const Entry& entry) { return parse_crew_demand(entry.value); }

FailureClock clock(const Entry& entry) {
  const std::string word = lower(entry.value);
  if (word != "working" && word != "calendar")
    refuse("{} is not a clock; write working or calendar", quote(entry.value));
  return word == "working" ? FailureClock::working : FailureClock::calendar;
}

std::vector<Pick> pick(const Entry& entry) {
  static constexpr auto rules = std::to_array<std::string_view>(
      {"fifo", "priority", "due", "shortest", "least_slack", "same_product", "sequence"});
  std::string list(entry.value);
  std::erase_if(list, [](char c) { return c == '[' || c == ']' || c == '"' || c == '\''; });
  std::ranges::replace_if(
      list, [](char c) { return c == ';' || c == '+' || c == '|' || c == '>'; }, ',');
  std::vector<Pick> picks;
  const auto is_rule = [&](std::string_view text) { return !known_key(without_minus(text), rules).empty(); };
  for (std::string_view piece : split(list, ',')) {
    for (const std::string_view word : is_rule(piece) ? std::vector{piece} : split(piece, ' ')) {
      if (word.empty()) continue;
      const std::string_view name = without_minus(word);
      const auto rule = std::ranges::find(rules, known_key(name, rules));
      if (rule == rules.end())
        refuse("{} is not a rule; there are {}{}", quote(word), list_of(rules), hint_for(name, rules));
      const Pick pick{static_cast<Pick::By>(rule - rules.begin()), name.size() < word.size()};
      if (std::ranges::find(picks, pick.by, &Pick::by) == picks.end()) picks.push_back(pick);
    }
  }
  if (const auto by_sequence = std::ranges::find(picks, Pick::By::sequence, &Pick::by);
      by_sequence != picks.end()) {
    if (by_sequence != picks.begin() || by_sequence->is_reversed)
      refuse("sequence leaves no choice, so it comes after no other rule, and cannot be reversed");
    picks.resize(1);
  }
  // No two parts have waited equally long, so nothing after that counts.
  const auto by_waiting = std::ranges::find(picks, Pick::By::fifo, &Pick::by);
  picks.erase(by_waiting + (by_waiting != picks.end() && by_waiting->is_reversed ? 1 : 0), picks.end());
  return picks;
}

BatchSize batch(const Entry& entry) {
  const std::string_view value = entry.value;
  const auto parts = [&](std::string_view text) {
    return static_cast<std::uint32_t>(parse_count(trim(text), 1, limits::batch, entry.notation));
  };
  for (const std::string_view mark : {"..", "-", "–"}) {
    const std::size_t at = value.find(mark);
    if (at == std::string_view::npos || at == 0) continue;
    const BatchSize size{parts(value.substr(0, at)), parts(value.substr(at + mark.size()))};
    if (size.least > size.most) refuse("{} must go from the least to the most, as in 2..4", quote(value));
    return size;
  }
  return {parts(value), parts(value)};
}

}  // namespace simwarp::line::cell
