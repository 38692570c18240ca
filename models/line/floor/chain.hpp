// A conveyor whose parts all move together. It stands while one is at its end, and none can then be put on.
#pragma once

#include <cstdint>
#include <simwarp/toolkit.hpp>

#include "models/line/plant/plant.hpp"

namespace simwarp::line {

class Buffer;

inline bool has_chain(const Station& station) {
  return !station.details->accumulates && station.details->travel > 0;
}

class Chain : public Process {
 public:
  /// The parts that the station starts with are at its end.
  Chain(Buffer& buffer, const Station& station);

  /// In the instant in which it comes to a stand it still takes parts, whichever happened first.
  bool has_room() const {
    return arrivals_.size() + at_end_ < places_ && (!stands() || stands_since_ == time());
  }
  bool stands() const { return at_end_ > 0; }
  void put_on();
  void take_off();

 private:
  Task body() override;
  Micros running_time() const { return (stands() ? stands_since_ : time()) - stood_; }

  Buffer& buffer_;
  Micros travel_;
  std::uint32_t places_, at_end_;
  Micros stands_since_ = 0;
  Micros stood_ = 0;       // before then
  Fifo<Micros> arrivals_;  // in running time
};

}  // namespace simwarp::line
