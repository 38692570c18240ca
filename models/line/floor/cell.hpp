// What the machines of one station share: their random streams, their queues and their account.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "models/line/floor/machine.hpp"
#include "models/line/floor/section.hpp"
#include "models/line/floor/variates.hpp"

namespace simwarp::line {

class Picker;

/// Only for a station that fails.
struct Wear {
  Variates mtbf, mttr;
  bool on_calendar;
};

/// Only for a picked station, or one with setups, times by product, rework or scrap.
struct Extras {
  Variates setup;
  Random rework, scrap;
  std::vector<std::optional<Variates>> product_cycles;  // by product, or empty
  std::uint64_t scrapped = 0, reworked = 0;
  std::uint64_t batched = 0;  // parts beyond the first of each operation
};

class Cell {
 public:
  Cell(Section& home, std::uint32_t station_index);
  void connect();
  Surroundings surroundings() const;

  const Station& station() const { return section.layout.plant.stations[index]; }
  const Flow::Node& node() const { return section.layout.flow.node(index); }
  std::span<const Flow::StockNeed> stock_needs() const { return section.layout.flow.stock_needs(index); }

  /// Puts a free machine in line for parts.
  inline void ask_for_parts(Machine& machine);
  /// Gives a part to the first machine in that line.
  inline void load(Part part);
  void load_rework(Part part) { first_starved().load_rework(part); }

  /// Offers a finished part downstream at once. Its machine stays blocked until there is room for it.
  inline void unload(Machine& machine, Part part);
  inline void part_taken();

  void count_operation() { operations_ += time() > section.warmup ? 1U : 0U; }
  Micros draw_plain_cycle() { return cycle_.draw(); }
  Micros draw_cycle(Part part);
  bool draw_rework(double share);
  bool draw_scrap(double share);

  /// Records the station's figures, and returns how many parts its machines hold.
  std::uint64_t report(std::span<const std::unique_ptr<Machine>> machines);

  Section& section;
  const std::uint32_t index;
  bool is_plain = false;     // an operation needs nothing but its time, unless the machine fails
  bool is_detailed = false;  // its account needs a shift or services, or goes in the Gantt chart
  bool in_gantt = false;
  Buffer* plain_input = nullptr;  // if its intake is plain, and in this section
  std::array<Micros, state_count> time_in{};

 private:
  Machine& first_starved() {
    require_awaited(!starved_.empty());
    return starved_.pop();
  }
  void unload_elsewhere(Part part);
  void ask_elsewhere(Machine& machine);

  Intake* intake_ = nullptr;  // these two are null if they are in another section
  Buffer* buffer_ = nullptr;
  std::int64_t room_;  // free places in the buffer; below 0, the machines that are blocked
  std::uint64_t operations_ = 0;
  MachineLine starved_;
  MachineLine blocked_;
  BatchedVariates cycle_;

 public:
  std::unique_ptr<Wear> wear;
  std::unique_ptr<Extras> extras;
  const Shift* shift = nullptr;
  Picker* picker = nullptr;            // in place of an intake
  std::uint32_t first_machine = none;  // its slot
};

}  // namespace simwarp::line
