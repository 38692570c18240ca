#include <simwarp/detail/kernel/substrate/system/machine.hpp>

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace simwarp::detail {
namespace {

// Batch systems put a job's limit on its control group (version 2), or on one above it.
std::size_t available_memory() {
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::")) continue;
    for (std::string path = line.substr(3) + '/'; !path.empty();) {
      path.erase(path.rfind('/'));
      if (std::size_t most = 0; std::ifstream("/sys/fs/cgroup" + path + "/memory.max") >> most) {
        bytes = std::min(bytes, most);
      }
    }
  }
  return bytes;
}

}  // namespace

std::size_t memory_limit(const Options& options, int ranks_on_this_machine) {
  static const std::size_t available = available_memory();
  if (options.memory_limit > 0) return options.memory_limit;
  return available / 10 * 8 / static_cast<std::size_t>(ranks_on_this_machine);
}

}  // namespace simwarp::detail
