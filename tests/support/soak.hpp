// The seeds of a randomised test. SIMWARP_SOAK=N runs N times as many, and SIMWARP_FIRST_SEED moves them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

namespace simwarp::testing {

inline std::vector<std::uint64_t> seeds(std::size_t usual) {
  const auto setting = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::stod(value) : 1.0;
  };
  const double count = static_cast<double>(usual) * setting("SIMWARP_SOAK");
  std::vector<std::uint64_t> all(std::max<std::size_t>(1, static_cast<std::size_t>(count)));
  std::iota(all.begin(), all.end(), static_cast<std::uint64_t>(setting("SIMWARP_FIRST_SEED")));
  return all;
}

}  // namespace simwarp::testing
