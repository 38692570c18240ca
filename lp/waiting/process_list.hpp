// Describes the processes of a traced LP: what each waits for, since when, and what it holds.
#pragma once

#include <string>
#include <vector>

namespace simwarp::detail {

/// A line for each living process of the running LP, and for each inbox that holds messages.
std::vector<std::string> list_processes();

}  // namespace simwarp::detail
