// Reads durations as people write them: 90, 1.5 min, 1h 30min or 0:01:30.
#pragma once

#include <simwarp/detail/lp/base/errors.hpp>

#include <functional>
#include <optional>
#include <string_view>

namespace simwarp {

/// Its text goes on after the duration, as in "'5m' has an unknown unit".
class DurationError : public InputError {
 public:
  using InputError::InputError;
};

struct DurationSyntax {
  /// Of a number that names none, in microseconds.
  double unit = 1e6;

  /// Whether minutes and seconds of a clock time may be 60 or more, as batch systems allow.
  bool clock_may_overflow = false;

  /// Takes a number off the front of `rest`. The default reads it as C does.
  std::function<std::optional<double>(std::string_view& rest, bool is_in_clock_time)> take_number;

  /// The default takes off spaces.
  std::string_view (*trim)(std::string_view) = nullptr;
};

/// Throws DurationError.
double parse_microseconds(std::string_view text, const DurationSyntax& syntax = {});

/// For `us`, `ms`, `s`, `min`, `h`, `d` and their longer names, in any case.
std::optional<double> microseconds_in(std::string_view unit);

}  // namespace simwarp
