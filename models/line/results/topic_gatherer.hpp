// Gathers the figures of the topics, and the delivery times.
#pragma once

#include <cstdint>
#include <simwarp/toolkit.hpp>
#include <unordered_map>
#include <vector>

#include "models/line/floor/records.hpp"
#include "models/line/topics.hpp"

namespace simwarp::line {

class TopicGatherer {
 public:
  explicit TopicGatherer(const Layout& layout);

  void take(const ProductLeft& record);
  void take(const PalletWait& record) { waits_[record.number] = {record.released, 1}; }
  void take(const CopiesChanged& record);
  void take(const StepRecord& record);
  void take(const PaceRecord& record);
  void take(const CrewShiftRecord& record);
  /// Of carriers.
  void take(const PoolRecord& record);

  /// `figures` has its totals and its lead time already.
  void close(Figures& figures, Micros end) &&;

 private:
  struct Waited {
    Micros released;
    std::int64_t inside;
  };

  double& at(Topic topic, std::size_t row, std::size_t figure);
  Micros on_in_window(const Shift& shift, Micros end) const;
  void close_orders(Figures& figures, Micros end);

  const Layout& layout_;
  const Plant& plant_;
  std::vector<std::vector<double>> topics_;  // until they are closed, shares are still times and areas
  std::size_t shifts_, days_;
  Micros first_midnight_;
  std::unordered_map<std::uint64_t, Waited> waits_;
  bool has_own_delivery_times_;  // or they are the lead times
  Percentiles delivery_times_;
};

}  // namespace simwarp::line
