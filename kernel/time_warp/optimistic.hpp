// One rank of the optimistic engine: the turn that it repeats, and the agreements that end or restart a run.
#pragma once

#include <simwarp/detail/kernel/checkpoint/checkpoints.hpp>
#include <simwarp/detail/kernel/population/handover.hpp>
#include <simwarp/detail/kernel/population/run_end.hpp>
#include <simwarp/detail/kernel/substrate/model/outcome.hpp>
#include <simwarp/detail/kernel/substrate/transport/transport.hpp>
#include <simwarp/detail/kernel/time_warp/balance/placement_search.hpp>
#include <simwarp/detail/kernel/time_warp/commit/closing_output.hpp>
#include <simwarp/detail/kernel/time_warp/commit/output_merger.hpp>
#include <simwarp/detail/kernel/time_warp/migration.hpp>
#include <simwarp/detail/kernel/time_warp/pacing/payoff.hpp>
#include <simwarp/detail/kernel/time_warp/saving/restore_point.hpp>
#include <simwarp/detail/kernel/time_warp/speculator.hpp>

#include <optional>

namespace simwarp::detail {

class OptimisticEngine {
 public:
  /// `watch` may be null. Only a rank that is alone can take over the LPs of `run`.
  OptimisticEngine(const Model& model, const Options& options, Transport& transport, Watch* watch,
                   Tuning tuning, Handover run);

  /// A little of everything, without ever blocking. Returns false when the run is over on all ranks.
  bool turn();

  /// On the first rank, if the run has been given up for the sequential engine, or is handed back to it.
  std::optional<Handover> handover();

  /// Has the results on the first rank only.
  Outcome outcome();

  const Placement& placement() const { return population_->placement; }

  /// Stops the run as interrupt() does.
  void interrupt() { interrupted_ = true; }

  // For the tests' network, which charges for work and checks every GVT.
  const RankProfile& profile() const { return seen_.profile; }
  Stamp gvt() const { return gvt_; }
  std::uint64_t rounds() const { return rounds_; }
  Method method() const { return strategy_.tactics().method; }
  Stamp earliest_pending();

 private:
  friend class Aggregator;

  /// All ranks pass through these together, moving on at the end of a GVT round.
  enum class Stage : std::uint8_t {
    starting,  // the LPs do not exist yet
    running,
    draining,    // nobody takes a step, so after this round no message is in flight
    exchanging,  // what the ranks have to tell each other about the purpose of that is on its way
    resuming,    // the purpose is served, and after this round all know it
    settling,    // GVT has passed the end; one more round tells whether anything was left
    finishing,   // finish() runs, and its output goes to the first rank
    reporting,   // that is done, or the run has failed; the last parcels are on their way
    over,
  };

  /// Why the ranks drain. For the first four they make a cut: all steps up to one time, and none after it.
  enum class Purpose : std::uint8_t {
    restore_point,
    checkpoint,
    hand_back,
    move,
    go_back,
    new_placement,
    give_up
  };

  /// To stop at one time, all ranks pause for a round and learn how far any has got without saving.
  enum class Halt : std::uint8_t { none, pausing, agreed };

  struct TurnTiming {
    double undoing_before;
    double undoing = 0;
    std::optional<double> mail_began;
  };

  // The turn: optimistic.cpp
  void take_turn();
  std::uint32_t process_events();
  void begin_mail(std::uint32_t steps, TurnTiming& timing);
  void end_mail(std::uint32_t steps, const TurnTiming& timing);
  void account_for(std::uint32_t steps, double seconds, double undoing_seconds);
  void send_mail(bool is_voting);
  void take_standing(int rank, Standing standing, bool is_null);
  void take_event(const Event& event);
  void take_parcel(int rank, Parcel kind, std::string_view bytes);

  // GVT rounds, committing and the end: rounds.cpp
  bool round_is_due(double clock) const;
  void advance_gvt(double clock);
  void vote(double clock);
  void conclude_round(const Vote& sum);
  void commit(const Vote& sum);
  void begin_finishing(const Vote& sum);
  void go_on_finishing(const Vote& sum);
  void report(Parcel kind, std::string_view bytes);
  void fail();

  // Changes of course: steering.cpp
  Survey survey(double clock) const;
  void steer(const Vote& sum);
  bool restore_point_is_due(const Survey& survey, double progress) const;
  void begin_cut(Purpose purpose);
  void advance_cut(const Vote& sum);
  void drain_for(Purpose purpose);
  void go_back(const Vote& sum);
  void add_note(std::string note);

  // What the ranks do while they stand still: pause.cpp
  void end_draining(const Vote& sum);
  void end_exchanging(const Vote& sum);
  void end_resuming(const Vote& sum);
  void take_checkpoint_parcel(int rank, Parcel kind, std::string_view bytes);
  void commit_checkpoint();
  void go_on_after_move(const Survey& survey);
  void restart(Placement where);
  void begin_speculating(Time start);
  Time time_to_go_back_to() const;
  bool has_checkpoint() const { return checkpoints_ != nullptr && checkpoints_->last(); }

  bool is_working() const { return stage_ == Stage::running && !failed_; }
  bool is_pausing() const { return interrupt_halt_ == Halt::pausing || cut_halt_ == Halt::pausing; }
  bool has_future() const;

  const Model& model_;
  const Options& options_;
  const Tuning tuning_;
  Transport& transport_;
  Watch* watch_;
  Pulse unwatched_;
  Pulse& pulse_;
  const bool exchanges_promises_;
  const std::size_t memory_limit_;
  Findings seen_;
  gvt::Counter counter_;
  Aggregator aggregator_;
  std::unique_ptr<Population> population_;
  std::optional<Speculator> speculator_;
  std::optional<OutputMerger> merger_;
  ClosingOutput closing_output_;

  Strategy strategy_;
  Payoff payoff_;
  PlacementSearch placement_search_;
  Migration migration_;
  Checkpoints* const checkpoints_;   // may be null
  std::map<int, PartReport> parts_;  // on the first rank
  std::optional<Manifest> new_checkpoint_;
  std::optional<RestorePoint> restore_point_;
  bool restore_point_is_lost_ = false;
  double restore_point_made_at_ = 0;  // forever once one has been lost
  Time cut_time_ = 0;
  Time start_time_ = 0;  // from which the steps are counted
  std::optional<Time> distrust_until_;
  std::vector<std::string> notes_;
  std::uint64_t steps_given_up_ = 0;
  std::uint64_t rounds_swept_ = 0;
  const std::uint64_t earlier_rounds_;
  bool has_noted_memory_ = false;

  Stage stage_ = Stage::starting;
  Purpose purpose_ = Purpose::restore_point;
  Halt interrupt_halt_ = Halt::none;
  Halt cut_halt_ = Halt::none;
  bool stops_at_checkpoint_ = false;
  bool leaves_run_ = false;  // to the sequential engine
  bool failed_ = false;
  bool is_waiting_ = false;
  bool some_rank_waits_for_gvt_ = false;
  bool interrupted_ = false;
  RunEnd end_{model_};
  Stamp gvt_;
  LpId gvt_holder_ = -1;
  Stamp reported_until_;
  Time next_time_ = 0;
  Standing announced_;
  std::vector<Time> promises_;  // by rank
  std::uint64_t rounds_ = 0;
  std::uint64_t steps_since_round_ = 0;
  std::uint64_t working_turns_ = 0;

  const double started_;
  double turn_began_;
  double worked_at_;
  double voted_at_;
  double progress_shown_at_;
  double quickest_round_ = 1e-3;
  double mail_share_ = 0;  // of a turn with steps
  double stepping_seconds_ = 0;
  double idle_seconds_ = 0;
  double memory_seconds_ = 0;
};

}  // namespace simwarp::detail
