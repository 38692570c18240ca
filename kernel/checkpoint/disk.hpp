// Files that must outlast a kill or a power cut.
#pragma once

#include <simwarp/detail/kernel/checkpoint/cargo.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace simwarp::detail {

using Path = std::filesystem::path;

/// With the folders that lead to it, if `mode` writes. Throws Error.
File open_file(const Path& path, const char* mode);

/// Returns when the disk has all that was written. Throws Error.
void put_on_disk(std::FILE* file, const Path& path);

/// The same for the names in a folder, where the file system can.
void put_folder_on_disk(const Path& path);

/// The file appears whole or not at all. Throws Error.
void write_whole_file(const Path& path, std::string_view bytes);

/// Empty if it cannot be read.
std::string read_whole_file(const Path& path);

}  // namespace simwarp::detail
