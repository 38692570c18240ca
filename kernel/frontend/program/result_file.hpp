// A file that appears whole or not at all, and replaces an older one only then.
#pragma once

#include <cstdint>
#include <ostream>
#include <streambuf>
#include <string>
#include <vector>

namespace simwarp::detail {

/// Devices, pipes and standard output cannot be replaced, so they are written directly.
class ResultFile : private std::streambuf {
 public:
  enum class Kind : std::uint8_t {
    whole,
    growing,  // it replaces the older file with its first lines, and stays after a failure, in whole lines
  };

  /// Throws InputError if the path cannot be written. `-` stands for standard output.
  explicit ResultFile(std::string path, Kind kind = Kind::whole);
  ~ResultFile() override;
  ResultFile(const ResultFile&) = delete;
  ResultFile& operator=(const ResultFile&) = delete;

  /// A write that fails throws Error.
  std::ostream& stream() { return stream_; }

  bool is_standard_output() const { return standard_output_; }

  /// Whether publish() would replace the file at `path`.
  bool replaces(const std::string& path) const;

  /// Puts all bytes on the disk. Nothing is left to go wrong for want of space after this.
  void finish();
  void publish();

 private:
  int_type overflow(int_type letter) override;
  int sync() override;
  void write_buffer(const char* end);
  bool open_temporary();
  void discard();
  std::string complaint() const;

  std::string path_;
  Kind kind_;
  std::string target_;  // with links followed; empty if written directly
  std::string temporary_;
  int descriptor_ = -1;
  bool standard_output_ = false;
  std::vector<char> buffer_;
  std::ostream stream_{this};
};

}  // namespace simwarp::detail
