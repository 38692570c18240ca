// Ends a run that goes on until its last order is finished, or can never be.
#pragma once

#include <cstdint>
#include <simwarp/simwarp.hpp>
#include <vector>

#include "models/line/layout/layout.hpp"

namespace simwarp::line {

/// There is one in a plant. It hears of every finished part of an order.
class OrderLedger : public Process {
 public:
  explicit OrderLedger(const Layout& layout);

  void count_finished(std::uint64_t part_number);

 private:
  Task body() override;

  const Layout& layout_;
  std::vector<std::uint32_t> lacking_;  // by order
  std::size_t open_orders_ = 0;
  Micros last_progress_;
};

}  // namespace simwarp::line
