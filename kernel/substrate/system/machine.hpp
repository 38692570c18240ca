// What the engines ask of the machine: its clock and its memory.
#pragma once

#include <simwarp/detail/kernel/substrate/model/model.hpp>

#include <chrono>
#include <cstddef>

namespace simwarp::detail {

inline double wall_clock() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// The limit in `options`, or else a rank's share of what the machine or the job's control group allows.
std::size_t memory_limit(const Options& options, int ranks_on_this_machine);

}  // namespace simwarp::detail
