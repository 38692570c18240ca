// All that a run has printed, recorded and traced. A later job passes it to its collector again, so that the
// model's on_record functions and the files end up as in an unbroken run, with no code for saving them.
#pragma once

#include <simwarp/detail/kernel/checkpoint/manifest.hpp>

#include <functional>
#include <string>
#include <vector>

namespace simwarp::detail {

class OutputLog {
 public:
  explicit OutputLog(Path path) : path_(std::move(path)) {}

  /// Whether the file still begins so.
  bool holds(Prefix prefix) const;

  /// Passes on the effects in `prefix`. What is added then replaces the rest. Throws Error.
  void replay(Prefix prefix, const std::function<void(const Effect&)>& take);

  /// A disk that is full for a while does no harm.
  void add(const Effect& effect);

  /// Puts all that was added on the disk. Throws Error.
  Prefix secure();

 private:
  void read(Prefix prefix, const std::function<void(std::string_view)>& take_block) const;
  void close_block();
  void write_blocks();

  Path path_;
  std::vector<Effect> open_block_;
  std::size_t open_bytes_ = 0;
  std::string unwritten_;
  Prefix closed_;  // with what is unwritten
  bool has_gap_ = false;
};

}  // namespace simwarp::detail
