// Takes a rank's steps optimistically, and undoes them when a straggler or an anti-message says so.
#pragma once

#include <simwarp/detail/kernel/population/population.hpp>
#include <simwarp/detail/kernel/population/watch.hpp>
#include <simwarp/detail/kernel/substrate/placement/traffic.hpp>
#include <simwarp/detail/kernel/time_warp/balance/load_sample.hpp>
#include <simwarp/detail/kernel/time_warp/cancellation/lazy_cancellation.hpp>
#include <simwarp/detail/kernel/time_warp/commit/held_output.hpp>
#include <simwarp/detail/kernel/time_warp/mail/aggregator.hpp>
#include <simwarp/detail/kernel/time_warp/pacing/block_sweep.hpp>
#include <simwarp/detail/kernel/time_warp/pacing/budget.hpp>
#include <simwarp/detail/kernel/time_warp/pacing/delay_watch.hpp>
#include <simwarp/detail/kernel/time_warp/pacing/shelter.hpp>
#include <simwarp/detail/kernel/time_warp/pacing/strategy.hpp>
#include <simwarp/detail/kernel/time_warp/pacing/throttle.hpp>
#include <simwarp/detail/kernel/time_warp/saving/history.hpp>

#include <optional>

namespace simwarp::detail {

/// What a rank has seen of the model and of its own work. It outlasts a restart.
struct Findings {
  DelayWatch between_ranks;
  DelayWatch between_lps;
  TrafficSample traffic{0};
  LoadSample load;
  double busy_seconds = 0;         // on steps and their mail
  double undoing_seconds = 0;      // on saving and rollback
  Stamp suspect_step{forever, 0};  // the earliest that was abandoned; it waits until it is certain
  RankProfile profile;
};

class Speculator {
 public:
  struct Surroundings {
    const Model& model;
    const Tuning& tuning;
    Transport& transport;
    Aggregator& aggregator;
    Pulse& pulse;
    Findings& seen;
    bool ranks_are_far;
  };

  /// No step before `start` is still to be taken.
  Speculator(const Surroundings& surroundings, Population& population, Budget allowed, Time start);

  void create_lps();
  void follow(const Tactics& tactics);

  /// Takes up to a burst of steps, as far as `last_time`, the throttle and the budget allow. Returns how
  /// many.
  std::uint32_t take_steps(Time last_time);

  /// Takes over the payload.
  void receive(const Event& event) { sweep_ ? sweep_->push(event) : population_.queue.push(event); }

  /// No step still to be taken here comes before this. It first settles what is to be cancelled.
  gvt::Point next_step();

  /// The same, without settling anything.
  gvt::Point first_pending();

  /// What to tell other ranks, given the time of next_step().
  Standing standing(Time next_time, Time last_time) const;

  /// No message before this can still arrive from another rank.
  void raise_safe_point(Stamp safe) { safe_ = std::max(safe_, safe); }
  Stamp safe_point() const { return safe_; }

  /// Nothing before this can be undone, whatever has been guessed.
  void note_certain(Stamp certain) { certain_ = std::max(certain_, certain); }

  /// Collects the fossils, and returns the effects before `gvt`.
  std::vector<Effect> commit(Stamp gvt);

  /// Sends the anti-messages that lazy cancellation holds back.
  void cancel_all_undone();

  /// Undoes everything later, for good: nobody is told.
  void return_to(Time last_time);

  /// Leaves the population with all its pending work, and its memory unprotected.
  void stand_down();

  /// A step that was not saved had to be undone. No more are taken.
  bool cannot_undo() const { return cannot_undo_; }

  /// That step was one that had to be abandoned.
  bool has_lost_lp() const { return has_lost_lp_; }

  /// Whether steps have gone unsaved because their LPs lie far from other ranks.
  bool has_sheltered() const { return has_sheltered_; }

  bool needs_gvt() const;
  bool is_short_of_memory() const { return rounds_short_of_memory_ > 0; }
  std::size_t model_bytes() const { return population_.bytes() + (sweep_ ? sweep_->bytes() : 0); }
  const HeldOutput& held_output() const { return held_output_; }

  Throttle throttle;
  Budget budget;

 private:
  static constexpr int rounds_to_remember = 64;  // that memory was short

  // The steps: speculator.cpp
  std::uint32_t run_burst(bool logs, Stamp limit, std::uint32_t burst);
  std::uint32_t run_sampled_burst(bool logs, Stamp limit, std::uint32_t burst);
  template <bool Logs, class Messages>
  void run_burst(Messages& messages, Stamp limit, std::uint32_t burst);
  template <bool Logs, class Messages>
  bool take_step(Messages& messages, std::uint32_t slot, Lp& lp, Stamp stamp, bool is_message);
  template <class Messages>
  void route_kept(Messages& messages, std::span<Event> kept);
  void route_kept();
  bool is_sheltered(std::uint32_t slot, const Lp& lp);
  bool save(std::uint32_t slot, const Lp& lp);
  void enter_effects(const Lp& lp);

  // How far they may go: burst.cpp
  Stamp burst_limit(Time last_time, bool may_send);
  std::uint32_t burst_length() const;
  void open_window_if_due(Time last_time);
  bool blocks_are_outdated() const;
  void begin_sweep();
  void tend_step_log();
  void note_short_of_memory(std::size_t snapshot_size);
  std::size_t held_bytes() const { return history_.bytes() + held_output_.bytes(); }

  // Undoing them: rollback.cpp
  const Event& first_open_message() { return sweep_ ? sweep_->top() : population_.queue.top(); }
  const Event& pop_message() { return sweep_ ? sweep_->pop() : population_.queue.pop(); }
  gvt::Point first_open_step();
  void annihilate();
  void roll_back(std::uint32_t slot, const Key& key);
  void undo(std::uint32_t slot, const Key& key);
  void cancel_overdue(Stamp next_step);
  void send_anti_messages();

  // Steps that cannot be finished: abandon.cpp
  Stamp running_stamp() const;
  std::uint32_t running_slot() const;
  bool running_step_is_certain() const;
  bool must_abandon(Mishap why, std::size_t bytes) const;
  void recover(StepGuard::Abandoned step);

  /// Not in locals, which an abandoned step would lose.
  struct Burst {
    const Event* message = nullptr;  // of the running step
    std::uint32_t taken = 0;
    Stamp latest;
    bool logs = false;
  };

  const Model& model_;
  const Tuning& tuning_;
  Transport& transport_;
  Aggregator& aggregator_;
  Pulse& pulse_;
  Findings& seen_;
  RankProfile& profile_;
  Population& population_;

  Tactics tactics_;
  Stamp gvt_;
  Stamp safe_;
  Stamp certain_;
  Burst burst_;
  Stamp unsaved_until_;  // in this burst
  std::uint32_t edition_ = 1;
  std::uint32_t steps_until_timed_ = 0;
  std::size_t sent_bytes_ = 0;  // in this burst
  std::size_t may_send_ = 0;
  std::size_t log_allowance_ = 0;
  int rounds_short_of_memory_ = 0;
  int rounds_waited_ = 0;
  bool takes_turns_ = false;
  bool cannot_undo_ = false;
  bool has_sheltered_ = false;
  bool has_guessed_ = false;
  bool has_lost_lp_ = false;

  StepGuard guard_{[this](Mishap why, std::size_t bytes) { return must_abandon(why, bytes); }};
  History history_;
  LazyCancellation lazy_;
  HeldOutput held_output_;
  Shelter shelter_;
  Undone undone_;
  std::optional<BlockSweep> sweep_;
  std::vector<std::uint32_t> block_of_slot_;
  std::size_t bytes_when_blocked_ = 0;
  std::size_t talks_when_blocked_ = 0;
};

}  // namespace simwarp::detail
