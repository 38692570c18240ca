// Loads tasks from a file of any of the known kinds, and checks them.
#pragma once

#include <simwarp/experiments.hpp>
#include <span>
#include <string>
#include <vector>

#include "models/balancing/tasks.hpp"
#include "models/tables/header_map.hpp"

namespace simwarp::balancing {

struct LoadedTasks {
  TaskList list;
  std::vector<std::string> warnings;
  std::vector<std::string> files;
};

/// `mix` is as for --mix, or empty, `changes` as for --set, and `headers` as for --column. Throws InputError.
LoadedTasks load_tasks(const std::string& file, const std::string& mix = "",
                       std::span<const simwarp::Assignment> changes = {},
                       const tables::HeaderMap& headers = {});

}  // namespace simwarp::balancing
