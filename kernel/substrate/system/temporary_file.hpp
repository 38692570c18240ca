// Files in TMPDIR that have no name, and so go with the process.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>

namespace simwarp::detail {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Null if it cannot be made.
File open_temporary_file();

/// By which another process of this machine finds a file while it is open here.
struct FileLink {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& path& inode;
  }

  std::string path;
  std::uint64_t inode = 0;
};

FileLink link_to(std::FILE* file);
/// For reading. Null if the link is empty, or leads nowhere for this process.
File open_linked(const FileLink& link);

/// Writing past this limit would end the process with a signal.
bool is_within_file_size_limit(std::size_t bytes);

}  // namespace simwarp::detail
