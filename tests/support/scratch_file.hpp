// A file that lasts as long as a test needs it.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace simwarp::testing {

struct ScratchFile {
  explicit ScratchFile(const std::string& text) { std::ofstream(path, std::ios::binary) << text; }
  ~ScratchFile() { unlink(path.c_str()); }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  static inline int made = 0;
  const std::string path = std::filesystem::temp_directory_path() /
                           ("simwarp-test-" + std::to_string(getpid()) + "-" + std::to_string(made++));
};

}  // namespace simwarp::testing
