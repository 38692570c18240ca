// Takes a rank's steps optimistically: as far as lookahead, throttle and memory allow, and saved if need be.
// A new one is made after every cut, when nothing is left to undo.
#pragma once

#include <simwarp/detail/kernel/population/stepping.hpp>
#include <simwarp/detail/kernel/time_warp/policy/budget.hpp>
#include <simwarp/detail/kernel/time_warp/stepping/undoer.hpp>

namespace simwarp::detail {

class Speculator {
 public:
  explicit Speculator(Rank& rank);

  void create_lps();

  /// Takes up to a burst of steps, none after `last_time`. Returns how many.
  std::uint32_t take_burst(Time last_time);

  /// What to tell other ranks, given the time of the next step.
  Announcement announcement(Time next_time) const;

  void add_to(Vote& own) const;

  /// Collects the fossils, and returns the effects before `bound` that have not been reported, packed.
  std::string commit(Stamp bound, const Survey& survey);

  bool needs_gvt() const;
  bool is_short_of_memory() const { return rounds_short_of_memory_ > 0; }

  /// Whether steps have gone unsaved because their LPs lie far from other ranks.
  bool has_spared_interior() const { return has_spared_interior_; }

  Undoer undoer;

 private:
  template <bool Logs>
  class Hooks;

  static constexpr int rounds_to_remember = 64;  // that a step has waited

  Time last_time_to_go() const;
  Stamp burst_limit(Time last_time) const;
  std::uint32_t burst_length() const;
  void tend_step_log();
  std::uint32_t run(bool logs, std::uint32_t most);
  std::uint32_t run_and_sample(bool logs);

  void route(std::span<Event> kept);
  void route_kept() { route(population_.outbox().take_kept()); }
  void note_talk(Readings& seen, const Key& key) const;
  void spread_broadcasts();
  void enter_effects(std::uint32_t slot, const Key& step);
  bool is_spared(std::uint32_t slot, const Lp& lp);
  bool save(std::uint32_t slot, const Lp& lp);

  Stamp running_stamp() const;
  std::uint32_t running_slot() const;
  bool running_step_is_saved() const { return logs_ && undoer.history.has_snapshot(running_slot()); }
  bool running_step_is_certain() const;
  bool must_abandon(Mishap why, std::size_t bytes) const;
  void recover(StepGuard::Abandoned& step);
  void end_with_crash(StepGuard::Abandoned& step);

  Rank& rank_;
  Population& population_;
  const Tactics& tactics_;
  const Bounds& bounds_;
  Budget budget_;
  StepGuard guard_{[this](Mishap why, std::size_t bytes) { return must_abandon(why, bytes); }};

  // Of the present burst.
  Burst burst_;
  Stamp limit_;
  Stamp latest_;
  std::size_t sent_bytes_ = 0;
  std::size_t may_send_ = 0;
  std::size_t log_allowance_ = 0;
  bool logs_ = false;
  bool is_sampling_ = false;

  std::uint32_t steps_until_timed_ = 0;
  int rounds_waiting_ = 0;
  int rounds_short_of_memory_ = 0;
  bool takes_turns_ = false;  // for the room for snapshots
  bool has_spared_interior_ = false;
  bool has_guessed_ = false;
  bool has_lost_lp_ = false;
};

}  // namespace simwarp::detail
