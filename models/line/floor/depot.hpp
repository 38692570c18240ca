// Sends the vehicles of one fleet to the calls for bins and for rides, in the order that those came.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <simwarp/toolkit.hpp>
#include <vector>

#include "models/line/floor/level_account.hpp"
#include "models/line/floor/section.hpp"
#include "models/line/floor/variates.hpp"
#include "models/line/floor/vehicle.hpp"

namespace simwarp::line {

class Depot final : public Provider, public Process {
 public:
  Depot(Section& home, std::uint32_t index);

  /// For bins; the call is their stock.
  void request(const Request& request, std::uint32_t call) override;
  void request_ride(Part part, std::uint32_t from);
  void note_unloaded(Part part);
  void review() override;
  void report() override;

  // For its vehicles.
  /// The vehicle stays until the part has a place.
  void unload(Vehicle& vehicle, const Recipe& next);
  void take_back(Vehicle& vehicle);
  void account(Vehicle::Duty duty, Micros since);
  Micros draw_drive(std::uint32_t from, std::uint32_t to);
  Micros draw_handling() { return handlings_.draw(); }
  Micros draw_life() { return fleet.mtbf ? std::max(lives_.draw(), 1.0) : never; }
  Micros draw_repair() { return repairs_.draw(); }

  Section& section;
  const Fleet& fleet;
  const Transport::Drives& drives;
  const Shift* shift = nullptr;

 private:
  struct BinCall {
    std::uint64_t ticket;
    std::uint32_t stock;
  };
  struct RideCall {
    std::uint64_t ticket;
    Part part;
    std::uint32_t from;
  };

  Task body() override;
  Task await_shift();
  void note_calls();
  bool is_time_for_bins();
  Vehicle& take_nearest(std::uint32_t place) {
    return static_cast<Vehicle&>(free_.take_nearest(drives.ways, place));
  }

  std::uint32_t index_;
  Variates drive_times_, handlings_, lives_, repairs_;
  std::vector<std::unique_ptr<Vehicle>> vehicles_;
  Parking free_;
  std::multimap<std::uint64_t, Vehicle*> unloading_;  // by the number of the part
  Fifo<BinCall> bins_;
  Fifo<RideCall> rides_;
  std::uint64_t calls_ = 0;
  Micros left_out_at_ = never;  // the last tour
  bool is_tour_due_ = false;
  bool awaits_shift_ = false;
  std::array<Micros, 4> time_in_{};  // by duty
  LevelAccount waiting_;
  Micros last_empty_ = 0;
};

}  // namespace simwarp::line
