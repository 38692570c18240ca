// What the machines of one station share: their random streams, their queues and their account.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "models/line/floor/machine.hpp"
#include "models/line/floor/section.hpp"
#include "models/line/floor/tooling.hpp"
#include "models/line/floor/variates.hpp"

namespace simwarp::line {

class SharedBays;

class Cell {
 public:
  Cell(Section& home, std::uint32_t its_position, const Station& station);
  void connect(SharedBays& bays);
  Surroundings surroundings(const Machine& machine) const;

  std::string_view name() const { return section.descriptions.name(section.layout.cells[position].slot); }
  const Shift* shift() const { return tooling ? tooling->shift : nullptr; }
  /// Null if its machines take straight from a buffer.
  Intake* intake() const { return tooling ? tooling->intake.get() : nullptr; }

  Micros& time_in(State state) {
    static constexpr std::array<std::uint8_t, state_count> places{4, 0, 1, 2, 4, 4, 3, 4};
    const auto number = static_cast<std::size_t>(state);
    return places[number] < usual_time_in_.size() ? usual_time_in_[places[number]] : tooling->time_in[number];
  }

  /// Puts a free machine in line for parts.
  inline void ask_for_parts(Machine& machine);
  /// Gives a part of the plain input to the first machine in that line.
  inline void load(Part part);

  /// Offers a finished part downstream at once. Returns whether there is room for it.
  inline bool offer(Part part);
  /// The machine is free again at the next part_taken() that is its turn.
  inline void block(Machine& machine);
  inline void unload(Machine& machine, Part part);
  inline void part_taken();

  void count_operation() { operations_ += time() > section.warmup ? 1U : 0U; }
  Micros draw_cycle() { return cycle_.draw(); }

  /// Records the station's figures, and returns how many parts its machines hold.
  std::uint64_t report(std::span<const std::unique_ptr<Machine>> machines);

  Section& section;
  const std::uint32_t position;
  bool is_plain = false;     // an operation needs nothing but its time, unless the machine fails
  bool is_detailed = false;  // its account needs a shift or services, or somebody watches it
  bool ages = false;         // it fails by the working clock
  bool fails_on_calendar = false;
  Buffer* plain_input = nullptr;
  std::unique_ptr<Tooling> tooling;  // null for a plain station with a plain input

 private:
  void offer_elsewhere(Part part);
  void ask_intake(Machine& machine);
  void tell_paced_line();

  std::array<Micros, 4> usual_time_in_{};  // down, blocked, starved and busy
  std::uint64_t operations_ = 0;
  Buffer* buffer_ = nullptr;  // if it is in this section
  std::int64_t room_;         // free places in the buffer; below 0, the machines that are blocked
  MachineLine starved_;
  MachineLine blocked_;
  BatchedVariates cycle_;

 public:
  Wear wear;
};

}  // namespace simwarp::line
