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

class Kit;
class Picker;

/// What a station does without if it takes from a plain input, and needs nothing but time.
struct Extras {
  Variates setup;
  Random rework, scrap;
  std::vector<std::optional<Variates>> product_cycles;  // by product, or empty
  std::uint64_t scrapped = 0, reworked = 0;
  std::uint64_t batched = 0;                  // parts beyond the first of each operation
  std::array<Micros, state_count> time_in{};  // but for the states that the Cell has itself
  const Shift* shift = nullptr;
  Kit* kit = nullptr;                  // if it is in this section
  Picker* picker = nullptr;            // in place of an intake
  std::uint32_t first_machine = none;  // its slot
  bool loads_in_turn = false;
  bool passes_over_down_machines = false;  // its kit does
};

class Cell {
 public:
  Cell(Section& home, std::uint32_t its_position, const AllStations& stations)
      : Cell(home, its_position, stations[its_position], stations.is_folded(its_position)) {}
  void connect();
  Surroundings surroundings(const Machine& machine) const;

  /// If it is folded, see UnfoldedStations for what this lacks.
  const Station& station() const {
    return is_folded ? section.unfolded().at(position) : section.layout.plant.stations[index];
  }
  std::string_view name() const { return is_folded ? section.unfolded().name_at(position) : station().name; }
  const Flow::Node& node() const { return section.layout.flow.node(index); }
  std::span<const Flow::StockNeed> stock_needs() const { return section.layout.flow.stock_needs(index); }
  const Shift* shift() const { return extras ? extras->shift : nullptr; }
  /// Machines that differ, as by their setups, get the parts of a plain input only at the end of an instant.
  bool loads_in_turn() const { return extras && extras->loads_in_turn; }
  Picker* picker() const { return extras ? extras->picker : nullptr; }

  Micros& time_in(State state) {
    static constexpr std::array<std::uint8_t, state_count> places{4, 0, 1, 2, 4, 4, 3, 4};
    const auto number = static_cast<std::size_t>(state);
    return places[number] < usual_time_in_.size() ? usual_time_in_[places[number]] : extras->time_in[number];
  }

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
  // All in eight bytes, as a larger cell makes every snapshot larger.
  static_assert(limits::stations < 1U << 24U);
  const std::uint32_t index : 24;  // in the Flow
  const bool is_folded : 1;
  bool is_plain : 1 = false;  // an operation needs nothing but its time, unless the machine fails
  bool in_gantt : 1 = false;
  bool ages : 1 = false;  // it fails by the working clock
  bool fails_on_calendar : 1 = false;
  const std::uint32_t position : 24;
  bool is_detailed = false;       // its account needs a shift or services, or goes in the Gantt chart
  Buffer* plain_input = nullptr;  // if it has one, and that is in this section

 private:
  Cell(Section& home, std::uint32_t its_position, const Station& described, bool was_folded);

  Machine& first_starved() {
    require_awaited(!starved_.empty());
    return plain_input == nullptr && extras && extras->passes_over_down_machines ? starved_.pop_first_up()
                                                                                 : starved_.pop();
  }
  void unload_elsewhere(Part part);
  void ask_otherwise(Machine& machine);

  std::array<Micros, 4> usual_time_in_{};  // down, blocked, starved and busy
  Buffer* buffer_ = nullptr;               // if it is in this section
  std::int64_t room_;  // free places in the buffer; below 0, the machines that are blocked
  std::uint64_t operations_ = 0;
  MachineLine starved_;
  MachineLine blocked_;
  BatchedVariates cycle_;

 public:
  std::unique_ptr<Extras> extras;
  Wear wear;
};

}  // namespace simwarp::line
