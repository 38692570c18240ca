// The small, fixed hash functions behind digests and stream keys. Changing one changes users' results.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace simwarp::detail {

inline constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;

/// The output function of SplitMix64: every bit of the result depends on every bit of `x`.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// One multiplication, as it runs in every step; a digest is scrambled once, at the end.
constexpr std::uint64_t fold(std::uint64_t hash, std::uint64_t value) {
  return (std::rotl(hash, 23) ^ value) * golden_ratio + 1;
}

constexpr std::uint64_t fold_text(std::uint64_t hash, std::string_view text) {
  for (const char letter : text) hash = fold(hash, static_cast<unsigned char>(letter));
  return scramble(hash + text.size());
}

}  // namespace simwarp::detail
