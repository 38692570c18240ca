// Tells how far long work has come and how long it may still take.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/experiment.hpp>

#include <cstdint>
#include <iosfwd>
#include <string>

namespace simwarp::detail {

/// Times are wall seconds on any one clock. Short work shows nothing.
class ProgressDisplay {
 public:
  ProgressDisplay(Progress style, std::ostream& out, double now);
  ~ProgressDisplay() { clear(); }
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  void announce(std::string stage, std::uint64_t runs_to_follow);
  void expect(std::uint64_t runs) { expected_ += runs; }
  void count_run(bool resumed) { ++(resumed ? resumed_ : done_); }

  /// `under_way` is the share of a run that is not counted yet.
  void show(double now, double under_way);

  /// Leaves the terminal's line free for other text.
  void clear();

 private:
  Progress style_;
  std::ostream& out_;
  double started_;
  double next_showing_;
  bool line_in_use_ = false;
  std::string stage_;
  std::uint64_t expected_ = 0;
  std::uint64_t to_follow_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t resumed_ = 0;
};

}  // namespace simwarp::detail
