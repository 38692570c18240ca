// One rank of the optimistic engine: the turn that it repeats, and its way through the states of states.hpp.
#pragma once

#include <simwarp/detail/kernel/time_warp/commit/closing_output.hpp>
#include <simwarp/detail/kernel/time_warp/commit/output_merger.hpp>
#include <simwarp/detail/kernel/time_warp/cuts/census_taking.hpp>
#include <simwarp/detail/kernel/time_warp/cuts/checkpointing.hpp>
#include <simwarp/detail/kernel/time_warp/cuts/move.hpp>
#include <simwarp/detail/kernel/time_warp/rank/timekeeper.hpp>
#include <simwarp/detail/kernel/time_warp/stepping/speculator.hpp>

#include <optional>

namespace simwarp::detail {

class OptimisticEngine {
 public:
  /// `watch` may be null.
  OptimisticEngine(const Model& model, const Options& options, Transport& transport, Watch* watch,
                   Tuning tuning, Handover run);

  /// A little of everything, without ever blocking. Returns false when the run is over on all ranks.
  bool turn();

  /// On the first rank, if the run has been given up for the sequential engine.
  std::optional<Handover> handover();

  /// Has the results on the first rank only.
  Outcome outcome();

  /// Stops the run as interrupt() does.
  void interrupt() { interrupted_ = true; }

  // The tests' network charges for work and checks every GVT.
  const Rank& rank() const { return rank_; }
  std::uint64_t rounds() const { return rounds_; }
  Stamp earliest_pending();

 private:
  friend class Aggregator;

  /// The ranks leave the run to the sequential engine once they have drained.
  struct GivingUp final : CutTask {
    bool keeps_lps() const override { return false; }
  };

  void take_turn();
  std::uint32_t process_events();
  void send_mail(bool is_voting);
  void take_announcement(int sender, Announcement announcement, bool is_null);
  void take_event(const Event& event);
  void take_broadcast(int rank, const Event& event);
  void take_parcel(int sender, Parcel kind, std::string_view bytes);

  void advance_gvt();
  bool round_is_due() const;
  void vote();
  Survey survey() const;
  void conclude_round(const Vote& sum);
  void advance_state(const Vote& sum);
  void commit(const Vote& sum);
  void steer(const Vote& sum);
  void begin_cut(CutTask& task);
  void begin_census();
  void reach_end();
  void advance_cut(const Vote& sum);
  void resume(const CutTask::Cut& cut);
  void go_back(const Vote& sum);
  void begin_speculating();
  void finish_lps(const Vote& sum);
  void report(Parcel kind, std::string_view bytes);
  void fail();

  /// Of the steps that may be taken for now.
  Time last_time() const { return std::min(rank_.end.time, rank_.census.next_time()); }

  bool is_speculating() const;
  bool wants_events() const;

  Watch* watch_;
  Pulse unwatched_;
  Rank rank_;
  Timekeeper time_{rank_};
  std::optional<Speculator> speculator_;
  std::optional<OutputMerger> merger_;  // on the first rank
  ClosingOutput closing_output_;
  Balancer balancer_{rank_};

  RestorePoint restore_point_{rank_};
  GoingBack going_back_{restore_point_};
  Checkpointing checkpointing_{rank_, restore_point_};
  Move move_{rank_, balancer_};
  CensusTaking census_taking_{rank_, [this](const CensusFigures& all) { return merger_->hold_census(all); }};
  GivingUp giving_up_;

  State state_ = State::building;
  CutTask* task_ = nullptr;               // null while the ranks pause for an interrupt
  CutTask* task_after_census_ = nullptr;  // whose cut lies at the same instant
  Time cut_time_ = 0;
  bool failed_ = false;  // this rank then takes no more steps, but votes until all have heard of it
  bool interrupted_ = false;
  bool is_idle_ = false;
  bool has_noted_memory_ = false;
  bool has_saved_end_ = false;
  std::uint64_t steps_given_up_ = 0;

  Time next_time_ = 0;
  Announcement announced_;
  std::vector<Time> promises_;  // by rank, if they are near

  std::uint64_t rounds_ = 0;
  std::uint64_t steps_since_round_ = 0;
  bool some_rank_waits_for_gvt_ = false;
  const double started_;
  double voted_at_ = time_.now();
  double progress_shown_at_ = time_.now();
};

}  // namespace simwarp::detail
