// How much this process has read from files.
#pragma once

#include <cstdint>
#include <fstream>
#include <string>

namespace simwarp::testing {

inline std::int64_t bytes_read_so_far() {
  std::string name;
  std::int64_t bytes = 0;
  std::ifstream("/proc/self/io") >> name >> bytes;
  return bytes;
}

}  // namespace simwarp::testing
