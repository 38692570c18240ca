// Gathers the figures of the topics, and the delivery times.
#pragma once

#include <cstdint>
#include <simwarp/toolkit.hpp>
#include <unordered_map>
#include <vector>

#include "models/line/floor/records.hpp"
#include "models/line/results/leaving_order.hpp"
#include "models/line/results/topics.hpp"

namespace simwarp::line {

class TopicGatherer {
 public:
  explicit TopicGatherer(const Layout& layout);

  void take(const ProductLeft& record);
  void take(const OrderPartUsed& record) { count_for_order(record.number, record.time); }
  void take(const PalletWait& record) { waits_[record.number] = {record.released, 1}; }
  void take(const CopiesChanged& record);
  void take(const StepRecord& record);
  void take(const PaceRecord& record);
  void take(const CrewShiftRecord& record);
  /// Of carriers and of crews.
  void take(const PoolRecord& record);
  void take(const InventoryRecord& record) { at(Topic::stock_waits, record.stock, 0) = record.starved; }
  void take(const PaceStop& record);
  void take(const StockStop& record);
  void take(const FleetRecord& record);

  /// `figures` has its totals and its lead time already. `is_for_good` says that an order which is open at
  /// the end will never be finished.
  void close(Figures& figures, Micros end, bool is_for_good) &&;

 private:
  struct Waited {
    Micros released;
    std::int64_t inside;
  };

  double& at(Topic topic, std::size_t row, std::size_t figure);
  Micros on_in_window(const Shift& shift, Micros end) const;
  void count_for_order(std::uint64_t part_number, Micros time);
  void close_vehicles(Micros end);
  void close_orders(Figures& figures, Micros end, bool is_for_good);
  void warn_of_orders(Figures& figures, std::size_t open, std::size_t first_open, Micros end) const;

  const Layout& layout_;
  const Plant& plant_;
  std::vector<std::vector<double>> topics_;  // until they are closed, shares are still times and areas
  std::size_t shifts_, days_;
  Micros first_midnight_;
  Micros last_release_;
  Micros last_progress_ = 0, longest_pause_ = 0;  // of the orders
  std::unordered_map<std::uint64_t, Waited> waits_;
  bool has_own_delivery_times_;  // or they are the lead times
  Percentiles delivery_times_;
  LeavingOrder leaving_order_;
  double in_sequence_ = 0;
  std::vector<std::uint32_t> paced_;
  std::vector<StockOfPace> stocks_of_paces_;
};

}  // namespace simwarp::line
