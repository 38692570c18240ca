// One rank of the optimistic engine: the turn that it repeats, and the agreements that end a run.
#pragma once

#include <simwarp/kernel/engine/outcome.hpp>
#include <simwarp/kernel/transport/transport.hpp>
#include <simwarp/kernel/warp/front_desk.hpp>
#include <simwarp/kernel/warp/speculator.hpp>

#include <optional>

namespace simwarp::detail {

class OptimisticEngine {
 public:
  /// `watch` may be null.
  OptimisticEngine(const Model& model, const Options& options, Transport& transport, Watch* watch);

  /// A little of everything, without ever blocking. Returns false when the run is over on all ranks.
  bool turn();

  /// Has the results on the first rank only.
  Outcome outcome();

  const Placement& placement() const { return population_.placement; }

  /// Stops the run as interrupt() does.
  void interrupt() { interrupted_ = true; }

  // For the tests' network, which charges for work and checks every GVT.
  const RankProfile& profile() const { return profile_; }
  Stamp gvt() const { return gvt_; }
  Stamp earliest_pending();

 private:
  friend class PostOffice;

  /// All ranks pass through these together, moving on at the end of a GVT round.
  enum class Stage : std::uint8_t {
    starting,  // the LPs do not exist yet
    running,
    settling,   // GVT has passed the end; one more round tells whether anything was left
    reporting,  // finish() has run, or the run has failed; the last parcels are on their way
    over,
  };

  /// After an interrupt all ranks pause for a round, to learn how far any has got without saving.
  enum class Halt : std::uint8_t { none, pausing, agreed };

  void take_turn();
  void take_clock(int rank, Time time) { throttle_.note_clock(rank, time); }
  void take_event(const Event& event);
  void take_parcel(int rank, Parcel kind, std::string_view bytes) { desk_->take_parcel(rank, kind, bytes); }

  bool round_is_due(double clock) const;
  void advance_gvt(double clock);
  void vote(double clock);
  void conclude_round(const Vote& sum);
  void commit(const Vote& sum);
  void end_at(Time time, Ending ending);
  void finish(const Vote& sum);
  void report(Parcel kind, std::string_view bytes);
  void fail();

  bool is_working() const { return stage_ == Stage::running && !failed_; }

  const Model& model_;
  const Options& options_;
  Transport& transport_;
  Watch* watch_;
  Pulse unwatched_;
  Pulse& pulse_;
  RankProfile profile_;
  gvt::Counter counter_;
  Throttle throttle_;
  Population population_;
  PostOffice post_;
  Speculator speculator_;
  std::optional<FrontDesk> desk_;

  Stage stage_ = Stage::starting;
  Halt halt_ = Halt::none;
  bool failed_ = false;
  bool interrupted_ = false;
  Ending ending_ = Ending::end_time;
  Time last_time_;
  Stamp gvt_;
  Stamp reported_until_{-forever, 0};
  Stamp safe_;  // no message before this can still arrive anywhere
  Time next_time_ = 0;
  std::uint64_t rounds_ = 0;
  std::uint64_t steps_since_round_ = 0;

  const double started_;
  double turn_began_;
  double worked_at_;
  double voted_at_;
  double progress_shown_at_;
};

}  // namespace simwarp::detail
