// Turns the sections' records into a run's figures. It lives outside the LPs, and sees only what is
// committed.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <simwarp/simwarp.hpp>
#include <vector>

#include "models/line/floor/records.hpp"
#include "models/line/layout/whole_flow.hpp"
#include "models/line/results/deadlock.hpp"
#include "models/line/results/lead_times.hpp"
#include "models/line/results/run.hpp"
#include "models/line/results/topic_gatherer.hpp"

namespace simwarp::line {

class Gatherer {
 public:
  /// Signs up for the records of `model`.
  Gatherer(const Layout& layout, const RunSettings& settings, Micros bin_width, Model& model);
  Gatherer(const Gatherer&) = delete;
  Gatherer& operator=(const Gatherer&) = delete;

  /// Empty on a rank that got no records.
  Figures figures(Micros end, bool was_interrupted) &&;

 private:
  template <class... Records>
  void sign_up(Model& model);
  void prepare();

  void take(const ProductLeft& record);
  void take(const StateInterval& record);
  void take(const CellRecord& record);
  void take(const BufferRecord& record);
  void take(const PalletAwaited& record) { last_.supplies[record.station].awaits_pallet = true; }
  void take(const LevelChange& record);
  void take(const OperationDone& record);
  void take(const NeedMet& record);
  void take(const SourceRecord& record);
  void take(const CrewWait& record);
  void take(const PoolRecord& record);
  void take(const InventoryRecord& record);
  void take(const SectionRecord& record);
  void take(const BinRecord& record);
  void take(const QueueRecord& record);
  void take(const PaceStop& record);
  void take(const FleetRecord& record);
  void take(const PartHeld& record) { last_.parts.push_back(record); }
  void take(const Halt& record) { last_.halts.push_back(record); }
  void take(const PartWanted& record) { last_.wanted[record.station] = record; }
  void take(const Wait& record) { last_.waits.push_back(record); }
  void take(const CarrierHeld& record) { last_.carriers.push_back(record); }
  void take(const NeedDeclined& record) { last_.needs_declined[record.need] = true; }
  void take(const UnfilledBatch& record) { unfilled_batches_.push_back(record.station); }
  template <class Record>
  void take(const Record& record) {
    topics_->take(record);
  }

  void keep(std::uint32_t position, const StationFigures& station);

  void close_stations(Micros end);
  void close_resources();
  void close_timeline(Micros end);
  void close_gantt();
  void warn_of_growth(const std::string& queue, double at_end, double area, double passed, Micros last_empty);
  void warn_of_window();
  void warn_of_unfilled_batches(Micros end);

  const Layout& layout_;
  const Plant& plant_;
  const RunSettings& settings_;
  const Micros bin_width_;
  const WholeFlow& flow_;
  Micros window_ = 0;
  Micros last_left_ = 0;

  Figures figures_;  // until they are closed, shares and means are still times and areas
  Trial::Table stations_;
  Spool<std::uint32_t> machines_;
  LastState last_;
  std::optional<TopicGatherer> topics_;
  std::vector<QueueRecord> queues_;
  std::map<std::pair<std::uint32_t, bool>, std::size_t> opening_levels_;  // their places among the levels
  std::vector<std::uint32_t> unfilled_batches_;
  Percentiles lead_times_;
  std::vector<Percentiles> product_lead_times_;
  Area wip_area_ = 0;
  std::vector<double> left_in_bin_;
  std::map<std::uint32_t, std::vector<Area>> bin_areas_;  // by stock, or `none` for wip
  std::vector<BufferRecord> endless_buffers_;             // only those that may be growing
  std::vector<std::uint64_t> arrivals_;
  std::vector<PoolRecord> pools_;
  std::vector<InventoryRecord> inventories_;
  std::map<std::uint32_t, FleetRecord> fleets_;
};

}  // namespace simwarp::line
