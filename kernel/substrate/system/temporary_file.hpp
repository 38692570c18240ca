// Files in TMPDIR that have no name, and so go with the process.
#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>

namespace simwarp::detail {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Null if it cannot be made.
File open_temporary_file();

/// Writing past this limit would end the process with a signal.
bool is_within_file_size_limit(std::size_t bytes);

}  // namespace simwarp::detail
