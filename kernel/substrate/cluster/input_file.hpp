// A file of which each rank needs only parts, but may need any of them hours later.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>

#include <cstdint>
#include <memory>
#include <string>

namespace simwarp {

/// The first rank reads it once, and each machine keeps a copy in TMPDIR, so later changes do not show. A
/// rank that cannot have the copy reads the file itself. Copies of the object share the open file.
class InputFile {
 public:
  /// Collective. Throws InputError.
  InputFile(const Cluster& cluster, const std::string& path);

  std::int64_t size() const;

  /// Fewer bytes at the end of the file. Without a copy, it throws InputError if the file has changed.
  std::string read(std::int64_t offset, std::int64_t bytes) const;

 private:
  struct Source;
  std::shared_ptr<Source> source_;
};

}  // namespace simwarp
