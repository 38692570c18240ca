// The end of a paced line, where finished parts that have been moved out are handed on one by one.
#pragma once

#include <cstdint>
#include <simwarp/toolkit.hpp>

#include "models/line/floor/outlet.hpp"

namespace simwarp::line {

class LineExit : public Process {
 public:
  explicit LineExit(Cell& last) : last_(last) {}

  void add(Part part, const Recipe* recipe);
  /// The part that had none has found a place.
  void has_room() { room_.signal(); }

  bool is_clear() const { return leaving_.empty(); }
  auto until_clear() {
    return cleared_.wait_until([this] { return is_clear(); });
  }

  /// Adds its parts to the standing of the last station, and returns how many they are.
  std::uint64_t report(Standing& standing) const;

 private:
  Task body() override;

  Cell& last_;
  Fifo<Departure> leaving_;
  Condition room_, cleared_;
};

}  // namespace simwarp::line
