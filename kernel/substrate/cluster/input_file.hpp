// A file of which each rank reads only the parts that it needs, and may need them again hours later.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>

#include <cstdint>
#include <memory>
#include <string>

namespace simwarp {

/// A rank keeps a copy in TMPDIR of what it has read, and reads that from then on, even if the file is
/// changed. Copies share the open file, and are for one thread.
class InputFile {
 public:
  /// Collective: all must be able to read it. Throws InputError.
  InputFile(const Cluster& cluster, const std::string& path);

  std::int64_t size() const;

  /// Fewer bytes at the end of the file. Throws InputError for a part that is first read after a change.
  std::string read(std::int64_t offset, std::int64_t bytes) const;

 private:
  class Pages;
  std::shared_ptr<Pages> pages_;
};

}  // namespace simwarp
