#include "models/tables/toml_values.hpp"

#include <algorithm>
#include <sstream>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"
#include "models/tables/units.hpp"

namespace simwarp::tables {
namespace {

/// The position of the last character of the string or comment that starts at `start`.
std::size_t end_of_literal(std::string_view text, std::size_t start) {
  if (text[start] == '#') return std::min(text.find('\n', start), text.size()) - 1;
  const std::string three(3, text[start]);
  const std::string_view closer = std::string_view(three).substr(0, text.substr(start, 3) == three ? 3 : 1);
  for (std::size_t i = start + closer.size(); i < text.size(); ++i) {
    if (text[i] == '\\' && text[start] == '"') {
      ++i;
    } else if (text.substr(i).starts_with(closer)) {
      return closer.size() == 1 ? i : std::min(text.find_first_not_of(text[start], i), text.size()) - 1;
    }
  }
  return text.size();
}

/// toml++ limits the nesting of values, but recurses without limit on a key with many dots.
void check_key_depth(std::string_view text) {
  std::size_t dots = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '#' || c == '"' || c == '\'') i = end_of_literal(text, i);
    if (c == '\n' || c == ',' || c == '=') dots = 0;
    if (c == '.' && ++dots >= limits::study_nesting) {
      refuse("line {}: a key is nested more than {} deep, which is the limit",
             std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(i), '\n') + 1,
             limits::study_nesting);
    }
  }
}

}  // namespace

toml::table parse_toml(std::string_view text) {
  check_key_depth(text);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    for (std::size_t skipped = 1; skipped < line; ++skipped) text.remove_prefix(text.find('\n') + 1);
    text = trim(text.substr(0, text.find('\n')));
    refuse("line {}: {} is not valid TOML ({}); {}", line, quote(text), printable(error.description()),
           text.starts_with("cycle.")
               ? R"(beside a plain cycle the key goes in quotes, as in "cycle.B" = "20s")"
               : R"(text and durations go in quotes, as in length = "8h")");
  }
}

std::string text_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return std::string(trim(text->get()));
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* time = node.as_time()) {
    const toml::time& clock = time->get();
    return fmt::format("{}:{:02}:{:02}.{:09}", clock.hour, clock.minute, clock.second, clock.nanosecond);
  }
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  if (node.is_date()) return (std::ostringstream() << node.as_date()->get()).str();
  if (node.is_date_time()) return (std::ostringstream() << node.as_date_time()->get()).str();
  refuse("expected a number, or text in quotes");
}

std::string text_of_list(const toml::node& node) {
  if (!node.is_array()) return text_of(node);
  std::string text;
  for (const toml::node& item : *node.as_array()) text += (text.empty() ? "" : ", ") + text_of(item);
  return text;
}

}  // namespace simwarp::tables
