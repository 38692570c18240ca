// A text file that no rank reads whole, such as a table with a line for each LP.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>

#include <cstdint>
#include <memory>
#include <string>

namespace simwarp {

/// Lines count from 0, and those with nothing but blanks do not count. Any line end will do, and a byte-order
/// mark is dropped. Copies share the open file, and are for one thread.
class InputLines {
 public:
  /// Collective: each rank counts the lines in its share of the file, which all must be able to read. Throws
  /// InputError.
  InputLines(const Cluster& cluster, const std::string& path);

  std::int64_t size() const;

  /// Reads it from the file, without its line end. Rising numbers are fastest.
  std::string operator[](std::int64_t line) const;

 private:
  class Reader;
  std::shared_ptr<Reader> reader_;
};

}  // namespace simwarp
