// What a machine does for one operation: it draws stock, takes carriers, calls its workers, changes over,
// works, and sorts out what is to be reworked or scrapped.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "models/line/floor/claims.hpp"
#include "models/line/floor/crew_call.hpp"
#include "models/line/floor/outlet.hpp"
#include "models/line/floor/upkeep.hpp"

namespace simwarp::line {

struct Tooling;

class Routine {
 public:
  Routine(Machine& machine, const Station& station);

  /// With no recipe, the part only passes through. One that comes back needs no stock.
  void begin(std::span<const Waiting> parts, const Recipe* recipe, bool is_rework);
  Task run();
  // On the short cut: the workers have come, and the cycle is over.
  void start_cycle();
  void end_cycle();
  /// When run() is over: offers the next finished part.
  void hand_on();
  /// The one that it has offered has a place. Returns whether that was the last.
  bool note_part_gone();

  bool can_run() const { return !machine_.is_down() && !(upkeep_ && upkeep_->holds_up()); }
  bool is_operating() const { return is_operating_; }
  void look_for_service() const {
    if (upkeep_) upkeep_->look();
  }
  std::uint32_t set_up_for() const { return set_up_for_; }
  bool must_change_over(const Recipe& next, Part part) const;

  const CrewCall& workers() const { return workers_; }
  /// What it waits for, if that may never come.
  std::optional<Wait> uncertain_wait() const;
  /// Its line has a helper for it, who takes over as soon as the work can go on.
  void call_helper() { workers_.rouse(); }
  const Part* part_in_hand() const;
  Awaited awaited() const;

  /// Adds the machine to `standing`, and returns how many parts it holds.
  std::uint64_t report(Standing& standing) const;

 private:
  bool can_cut_short() const;
  bool must_set_up() const;
  void note_setup();
  void conclude();
  void claim_stock();
  Task take_carriers();

  bool is_helped() const;
  bool is_up_and_on_shift() const;
  bool can_begin_work() const { return (workers_.is_here() || is_helped()) && is_up_and_on_shift(); }
  Switch wait_for_workers();
  void call_workers();
  void release_workers();
  Task await_repair();
  Task work(State state, Micros span);
  Micros account_for_work(Micros begun, Micros stretch, Micros end, bool ages);

  Micros draw_setup();
  Micros draw_cycle();
  Micros draw_attended();
  bool draw(Random& random, double share, std::uint64_t& count) const;
  void sort_out();
  void account_for(const Waiting& each);

  Machine& machine_;
  Cell& cell_;
  Tooling& tooling_;
  const Recipe* recipe_ = nullptr;
  boost::container::small_vector<Waiting, 1> load_;
  Micros loaded_at_ = 0;
  Micros began_at_ = 0;   // the cycle
  Micros cycle_ = never;  // if it was drawn for a short cut that could not be taken
  Micros left_to_helper_ = 0;
  std::uint32_t job_ = 0;
  std::uint32_t set_up_for_ = none;
  bool is_set_up_ = false;
  bool is_rework_ = false;
  bool is_operating_ = false;
  bool needs_workers_ = false;  // work goes on only while they are there
  std::unique_ptr<Upkeep> upkeep_;
  CrewCall workers_;
  Departure departure_;
  std::unique_ptr<Claims> claims_;
};

}  // namespace simwarp::line
