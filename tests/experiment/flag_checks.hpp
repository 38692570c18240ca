// What must hold for any text given to the parsers of flags and of the journal. The seeded test and the
// fuzzer share it. A broken rule is a std::logic_error.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/journal_line.hpp>
#include <simwarp/detail/kernel/frontend/experiment/sweep.hpp>
#include <simwarp/detail/kernel/frontend/program/flags.hpp>
#include <simwarp/detail/kernel/frontend/program/values.hpp>

#include <cmath>
#include <set>
#include <stdexcept>
#include <string>

namespace simwarp::testing {

/// Returns how many of the parsers took the text.
inline int check_flag_parsers(std::string_view text) {
  int taken = 0;
  const auto holds_unless_refused = [&](const char* rule, const auto& check) {
    try {
      if (!check()) throw std::logic_error(std::string(rule) + ": " + std::string(text));
      ++taken;
    } catch (const InputError&) {
    }
  };
  holds_unless_refused("a size is above 0", [&] { return detail::parse_size(text) > 0; });
  holds_unless_refused("a wall time is above 0", [&] { return detail::parse_wall_time(text) > 0; });
  holds_unless_refused("a share is below 1",
                       [&] { return std::abs(detail::parse_share(text) - 0.5) <= 0.5; });
  holds_unless_refused("a count is in range",
                       [&] { return std::abs(detail::parse_integer(text, -9, 9)) <= 9; });
  holds_unless_refused("an axis has a name and distinct values", [&] {
    const Axis axis = parse_axis(text);
    const std::set<std::string> distinct(axis.values.begin(), axis.values.end());
    return !axis.name.empty() && !distinct.empty() && !distinct.contains("") &&
           distinct.size() == axis.values.size();
  });
  // Sealed, so that the text gets past the checksum.
  if (const auto entry = detail::from_journal_line(detail::sealed_journal_line(text))) {
    holds_unless_refused("a journal's line can be written and read again", [&] {
      const std::string line = detail::to_journal_line(*entry);
      const auto again = detail::from_journal_line(line);
      return line.find('\n') == std::string::npos && again && detail::to_journal_line(*again) == line;
    });
  }
  return taken;
}

}  // namespace simwarp::testing
