#include "models/tables/text.hpp"

#include <algorithm>
#include <array>
#include <simwarp/experiments.hpp>

namespace simwarp::tables {
namespace {

// No-break, narrow no-break and zero-width space.
constexpr std::array<std::string_view, 3> wide_spaces{"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x8B"};

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// Whether at most `edits` insertions, deletions, changes and swaps turn one into the other.
bool within_edits(std::string_view a, std::string_view b, int edits) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  if (a.empty() || b.empty()) return a.size() + b.size() <= static_cast<std::size_t>(edits);
  if (edits == 0) return false;
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return within_edits(a.substr(1), b, edits - 1) || within_edits(a, b.substr(1), edits - 1) ||
         within_edits(a.substr(1), b.substr(1), edits - 1) ||
         (swapped && within_edits(a.substr(2), b.substr(2), edits - 1));
}

/// "cycletime" and "buffersize" are `stem` with a word that adds nothing; "shiftnotes" is not.
bool is_stem_with_filler(std::string_view key, std::string_view stem) {
  static constexpr std::array<std::string_view, 24> fillers{
      "",        "s",        "time",    "times", "size",   "rate",     "share",   "count",
      "places",  "capacity", "percent", "pct",   "level",  "sec",      "seconds", "min",
      "minutes", "h",        "hours",   "num",   "number", "numberof", "no",      "n"};
  const auto is_filler = [](std::string_view word) {
    return std::find(fillers.begin(), fillers.end(), word) != fillers.end();
  };
  return (key.starts_with(stem) && is_filler(key.substr(stem.size()))) ||
         (key.ends_with(stem) && is_filler(key.substr(0, key.size() - stem.size())));
}

}  // namespace

std::string_view trim(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    if (text.empty() || (is_ascii(text.front()) && is_ascii(text.back()))) break;
    before = text.size();
    for (const std::string_view space : wide_spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const std::size_t end = text.find(separator);
    pieces.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::string printable(std::string_view text) { return without_control_characters(text); }

std::string quote(std::string_view text) {
  std::size_t end = 80;
  if (text.size() <= end) return "'" + printable(text) + "'";
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80) --end;  // not inside a character
  return "'" + printable(text.substr(0, end)) + "...'";
}

std::string key_of(std::string_view header) {
  std::string key = lower(header);
  for (const std::string_view space : wide_spaces) {
    for (std::size_t at = key.find(space); at != std::string::npos; at = key.find(space, at)) {
      key.replace(at, space.size(), space.size(), ' ');
    }
  }
  const std::string_view words = trim(key);
  std::string joined;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const char c = words[at];
    const bool is_sign =
        c == '-' && (at == 0 || at + 1 == words.size() ||
                     (is_digit(words[at + 1]) && (is_space(words[at - 1]) || words[at - 1] == '_')));
    if (is_sign || !(is_space(c) || c == '_' || c == '-')) joined += c;
  }
  return joined;
}

bool is_slip_for(std::string_view typed, std::string_view known) {
  return known.size() > 2 && within_edits(typed, known, known.size() < 9 ? 1 : 2);
}

std::string_view resembled(std::string_view header, std::span<const std::string_view> known) {
  const std::string key = key_of(header);
  for (const std::string_view name : known) {
    if (is_slip_for(key, key_of(name)) || is_stem_with_filler(key, key_of(name))) return name;
  }
  for (const std::string_view name : known) {
    const std::string_view first_word = name.substr(0, name.find('_'));
    if (is_stem_with_filler(key, first_word) || (first_word.size() > 5 && is_slip_for(key, first_word)))
      return name;
  }
  return {};
}

std::string list_of(std::span<const std::string_view> names, std::size_t most, std::size_t unlisted) {
  const std::size_t shown = std::min(names.size(), most);
  const std::size_t all = names.size() + unlisted;
  std::string list;
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) list += i + 1 == all ? " and " : ", ";
    list += printable(names[i].substr(0, 200));
  }
  if (all > shown) list += " and " + std::to_string(all - shown) + " more";
  return list;
}

}  // namespace simwarp::tables
