// The small changes that might raise a plant's output.
#pragma once

#include <cstdint>
#include <functional>

#include "models/line/input/all_stations.hpp"
#include "models/line/layout/whole_flow.hpp"
#include "models/line/questions/findings.hpp"

namespace simwarp::line {

/// 10% off one time, or one more of something.
struct Lever {
  enum class Kind : std::uint8_t {
    // Of a station, with all the steps at it.
    cycle,
    setup,
    repair,
    service,
    travel,
    place_after,
    place_before,
    batch_place,
    drift,
    // Of one step, at a station that has others too.
    step_cycle,
    step_setup,
    step_travel,
    // Of a pace, a crew, a kind of carriers, the line, a fleet or a stock.
    takt,
    worker,
    carrier,
    way_back,
    pallet,
    walk,
    vehicle,
    drive,
    bin,
  };

  Kind kind;
  std::uint32_t owner = 0;    // among all stations, Flow::steps(), or the plant's others of its kind
  std::uint32_t part = none;  // among a station's services, or a crew's shifts
};

class Levers {
 public:
  using Visit = std::function<void(Lever)>;

  /// The plant must outlive it.
  explicit Levers(const Plant& plant) : plant_(plant), stations_(plant), held_(plant), flow_(plant, held_) {}

  const WholeFlow& flow() const { return flow_; }

  /// All that the plant has, but for the stations' cycles.
  void for_each_beside_cycles(const Visit& visit) const;

  /// In a copy of the plant.
  void pull(Lever lever, Plant& changed) const;

  /// False where the changed plant would be refused, as when a batch outgrows its carriers.
  bool can_pull(Lever lever) const;

  /// With the names filled in, and no estimates. The name is a field that --set takes.
  LeverGain describe(Lever lever) const;

 private:
  void add_station(std::uint32_t index, const Visit& visit) const;
  void pull_at_station(Lever lever, Plant& changed) const;
  Step& step_in(Plant& changed, std::uint32_t step) const;
  LeverGain describe_step(std::uint32_t step, std::string_view key, std::string change) const;

  const Plant& plant_;
  AllStations stations_;
  Flow held_;
  WholeFlow flow_;
};

}  // namespace simwarp::line
