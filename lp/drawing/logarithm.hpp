// The logarithm of a basic drawing. With no special cases it is short enough to inline, and unlike the C
// library's it has no branch to mispredict and rounds alike on every processor. It is good to 15 digits.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <numbers>

namespace simwarp::detail {

/// The upper edge of one of 128 equal slices of [1/2, 1).
struct LogSlice {
  double log_of_edge;
  double share_of_last_bit;  // 2^-53 / edge
};

extern const std::array<LogSlice, 128> log_slices;

/// For 2^-1022 <= unit < 1. All three terms are negative, so nothing cancels.
inline double log_of_unit(double unit) {
  constexpr int bits_in_slice = 45;
  const auto bits = std::bit_cast<std::int64_t>(unit);
  const LogSlice& slice = log_slices[static_cast<std::size_t>(bits >> bits_in_slice) % log_slices.size()];
  const auto halvings = static_cast<double>((bits >> 52) - 1022);
  const double x = static_cast<double>(bits | -(std::int64_t{1} << bits_in_slice)) * slice.share_of_last_bit;
  const double x2 = x * x;
  const double rest = (x * (1.0 / 3) - 0.5) + x2 * ((x * 0.2 - 0.25) - x2 * (1.0 / 6));
  return ((halvings * std::numbers::ln2 + slice.log_of_edge) + x) + x2 * rest;
}

}  // namespace simwarp::detail
