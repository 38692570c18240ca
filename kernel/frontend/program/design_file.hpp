// The file that --design names for any model: CSV with a header of flags, and a row for each scenario.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/sweep.hpp>

#include <string>

namespace simwarp::detail {

/// Throws InputError, whose message leaves the path to the caller.
Sweep::Design read_design_file(const std::string& path);

}  // namespace simwarp::detail
