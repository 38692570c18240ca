// How many replications it takes to reach a precision. The rule sees only figures, never ranks or clocks.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/summing.hpp>

#include <cstdint>
#include <vector>

namespace simwarp::detail {

/// With fewer, an interval that is narrow by luck ends the runs too often.
inline constexpr std::uint64_t least_for_precision = 10;
inline constexpr std::uint64_t most_for_precision = 100'000;

/// The count to go on to, or `done` if every scenario is precise enough. Throws InputError if the figure that
/// the plan names is in none of them.
std::uint64_t replications_wanted(const Plan& plan, const Summaries& summaries, std::uint64_t done);

}  // namespace simwarp::detail
