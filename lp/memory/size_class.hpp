// The sizes to which blocks are rounded up: a grain apart at first, and then four to each doubling.
#pragma once

#include <bit>
#include <cstddef>

namespace simwarp::detail {

inline constexpr std::size_t grain = 16;
inline constexpr unsigned linear_classes = 32;
inline constexpr std::size_t largest_linear = linear_classes * grain;

constexpr std::size_t rounded_up(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}

/// `bytes` must not be 0.
constexpr unsigned class_of_size(std::size_t bytes) {
  const std::size_t last = bytes - 1;
  if (last < largest_linear) return static_cast<unsigned>(last / grain);
  const auto doubling = static_cast<unsigned>(std::bit_width(last / largest_linear)) - 1;
  return linear_classes + 4 * doubling + static_cast<unsigned>((last >> doubling) / (largest_linear / 4) - 4);
}

constexpr std::size_t size_of_class(unsigned size_class) {
  if (size_class < linear_classes) return (size_class + 1) * grain;
  const unsigned step = size_class - linear_classes;
  return (largest_linear / 4 * (5 + step % 4)) << (step / 4);
}

}  // namespace simwarp::detail
