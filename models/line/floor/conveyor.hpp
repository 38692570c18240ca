// The travel through a buffer. A part sets out when it has a place there.
#pragma once

#include <cstdint>
#include <simwarp/toolkit.hpp>

#include "models/line/plant/limits.hpp"

namespace simwarp::line {

class Buffer;

class Conveyor : public Process {
 public:
  Conveyor(Buffer& buffer, Micros travel) : buffer_(buffer), travel_(travel) {}

  void put_on();

 private:
  Task body() override;

  Buffer& buffer_;
  Micros travel_;
  Fifo<Micros> arrivals_;
};

}  // namespace simwarp::line
