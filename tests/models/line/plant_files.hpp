// Plants for tests, written to a scratch folder and loaded as a user's would be.
#pragma once

#include <map>
#include <string>

#include "models/line/loading/load.hpp"

namespace simwarp::line::testing {

using NamedFiles = std::map<std::string, std::string>;

class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& text) const;
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// `table` is line.csv. A `study` goes on from the [line] table that names it.
LoadedPlant load_files(const std::string& table, const std::string& study = "", const NamedFiles& more = {});

/// The message, or "accepted".
std::string refusal_of(const std::string& table, const std::string& study = "", const NamedFiles& more = {});

}  // namespace simwarp::line::testing
