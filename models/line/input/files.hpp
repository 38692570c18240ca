// Reads the files of one plant, each once, and keeps their fingerprint and the warnings that they gave.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "models/line/distribution.hpp"
#include "models/line/input/measured_times.hpp"

namespace simwarp::line {

class Files {
 public:
  /// The whole file as UTF-8, without a byte-order mark.
  std::string read(const std::string& path, std::size_t most_bytes);

  /// The durations in a file, or in its column of that name. `unit` is for bare numbers under a header with
  /// none.
  MeasuredTimes measured_times(const std::string& path, const std::string& column, Micros unit = second);

  void warn(std::string warning) { warnings_.push_back(std::move(warning)); }
  const std::vector<std::string>& warnings() const { return warnings_; }

  const std::vector<std::string>& paths() const { return paths_; }

  /// A hash of the contents of every file read so far, but not of their paths.
  std::uint64_t fingerprint() const { return fingerprint_; }

 private:
  std::map<std::tuple<std::string, std::string, Micros>, MeasuredTimes> times_;
  std::map<std::string, TimeTable> wide_tables_;
  std::vector<std::string> paths_;
  std::vector<std::string> warnings_;
  std::uint64_t fingerprint_ = 0;
  std::size_t bytes_ = 0;
};

/// The path of `name`, which `file` mentions.
std::string path_beside(const std::string& file, std::string_view name);

/// The file as it is, for a format that need not be UTF-8 throughout.
std::string read_bytes(const std::string& path, std::size_t most_bytes);

}  // namespace simwarp::line
