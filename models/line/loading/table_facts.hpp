// What a plant's other files mean for the survey of its station table.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace simwarp::line {

struct TableFacts {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& path& route_file& products& names_used& fingerprint;
  }

  std::string path;  // empty unless it is a long text file
  std::string route_file;
  std::vector<std::string> products;
  std::vector<std::uint64_t> names_used;  // their keys
  std::uint64_t fingerprint = 0;          // of the files before it
};

/// It throws no InputError, but leaves that to the loading.
TableFacts facts_of_table(const std::string& plant_file);

}  // namespace simwarp::line
