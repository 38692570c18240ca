// Model time and LP ids.
#pragma once

#include <cstdint>
#include <limits>

namespace simwarp {

using Time = double;

/// LPs are numbered from 0. Wide and signed, so that a wrong id reaches its check unchanged.
using LpId = std::int64_t;

inline constexpr Time forever = std::numeric_limits<Time>::infinity();

}  // namespace simwarp
