// What the machines of a station share beyond their Cell, unless it is a plain one with a plain input.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "models/line/floor/outlet.hpp"
#include "models/line/floor/variates.hpp"

namespace simwarp::line {

class Intake;
class PacedLine;

struct Tooling {
  struct OfStep {
    const Cell* next;  // of the step after it, if that is in this section
    Variates cycle;
    StepRecord account;
    Variates travel;
  };

  Tooling(Cell& cell, const Station& station);
  ~Tooling();

  void connect(const Section& section);

  /// Adds its counts to the station's.
  void report(CellRecord& figures) const;

  std::unique_ptr<Intake> intake;
  const Shift* shift = nullptr;
  PacedLine* line = nullptr;
  std::uint32_t place_in_line = 0;
  bool has_short_cuts = false;
  bool is_caller = false;
  std::int64_t load = 0;                      // see Dispatcher; parts on their way, waiting and in work
  bool is_answered_in_turn = false;           // see Claimant
  std::uint32_t jobs = 0;                     // that its machines have been given
  std::unique_ptr<const Recipe> recipe;       // off the routes
  std::vector<OfStep> steps;                  // on them, by Recipe::place
  std::uint64_t carriers_taken = 0;           // a bit for each
  std::array<Micros, state_count> time_in{};  // but for the states that the Cell has itself
  Outlet outlet;

  Variates setup, attend;
  Random rework, scrap;
  std::vector<std::optional<Variates>> product_cycles;  // by product, or empty
  std::vector<Variates> services;
  std::uint64_t scrapped = 0, reworked = 0;
  std::uint64_t batched = 0;  // parts beyond the first of each operation
};

}  // namespace simwarp::line
