// Picking by sequence. The gates tell such a station of each part that may come to it, and whoever loses one
// or sends it elsewhere says so.
#pragma once

#include <cstdint>
#include <set>

#include "models/line/floor/section.hpp"

namespace simwarp::line {

/// What one station knows.
class Sequencer {
 public:
  void expect(Serial serial) {
    if (serial > last_) expected_.insert(serial);
  }
  void forget(Serial serial) { expected_.erase(serial); }

  bool is_next(Serial serial) const { return expected_.empty() || serial <= *expected_.begin(); }
  /// Only while some part is not the next.
  Serial awaited() const { return *expected_.begin(); }
  /// Those before it are passed over.
  void note_taken(Serial serial) {
    last_ = std::max(last_, serial);
    expected_.erase(expected_.begin(), expected_.upper_bound(serial));
  }

 private:
  std::set<Serial> expected_;
  Serial last_;
};

// Nodes are those of the PartGraph.
void announce(Section& section, Part part, std::uint32_t node);
/// The part leaves its way at `node`. It goes on at the station `taker`, unless that is `none`.
void call_off(Section& section, Part part, std::uint32_t node, std::uint32_t taker = none);
/// The part leaves out a step.
void call_off_step(Section& section, Part part, const Recipe& step);

}  // namespace simwarp::line
