// What the parts of the optimistic engine share on one rank. All of it outlasts a cut.
#pragma once

#include <simwarp/detail/kernel/checkpoint/checkpoints.hpp>
#include <simwarp/detail/kernel/population/census_clock.hpp>
#include <simwarp/detail/kernel/population/run_end.hpp>
#include <simwarp/detail/kernel/population/watch.hpp>
#include <simwarp/detail/kernel/time_warp/mail/aggregator.hpp>
#include <simwarp/detail/kernel/time_warp/policy/delay_watch.hpp>
#include <simwarp/detail/kernel/time_warp/policy/interior.hpp>
#include <simwarp/detail/kernel/time_warp/policy/load_sample.hpp>
#include <simwarp/detail/kernel/time_warp/policy/strategy.hpp>
#include <simwarp/detail/kernel/time_warp/policy/throttle.hpp>
#include <simwarp/detail/kernel/time_warp/rank/states.hpp>

#include <functional>
#include <map>

namespace simwarp::detail {

/// What a rank has seen of the model and of its own work.
struct Readings {
  DelayWatch between_ranks;
  Time shortest_between_lps = forever;  // of the delays
  TrafficSample traffic{0};
  LoadSample load;
  double busy_seconds = 0;      // on steps, their mail and their output
  double stepping_seconds = 0;  // on steps alone
  double undoing_seconds = 0;   // on saving and rollback
  double memory_seconds = 0;    // while short of memory
  double quickest_round = 1e-3;
  Stamp suspect_step{forever, 0};  // the earliest that was abandoned; it waits until it is certain
};

struct Rank {
  Rank(const Model& its_model, const Options& its_options, Transport& its_transport, Pulse& its_pulse,
       Tuning its_tuning, Handover& run);

  const Placement& placement() const { return population->placement; }
  bool is_first() const { return transport.rank() == 0; }
  bool has_checkpoint() const { return checkpoints != nullptr && checkpoints->last(); }

  /// The population is as it was at `time`, or is about to be built.
  void begin_at(Time time);

  /// Sends a broadcast, or its anti-message, to the LPs of all ranks. It frees the payload.
  void spread(const Event& broadcast);

  /// For the report. Only the first rank's count.
  void add_note(std::string note) { notes.push_back(std::move(note)); }

  const Model& model;
  const Options& options;
  const Tuning tuning;
  Transport& transport;
  Pulse& pulse;
  Checkpoints* const checkpoints;  // may be null
  const bool is_near;              // to all others, which then exchange promises after every burst
  const std::size_t memory_limit;

  RankProfile profile;
  gvt::Counter counter;
  Aggregator aggregator;
  std::map<Parcel, std::function<void(int sender, std::string_view bytes)>> parcel_takers;
  std::unique_ptr<Population> population;

  Bounds bounds;
  Time start_time = 0;  // from which the steps are counted
  RunEnd end{model};
  CensusClock census{model, 0};
  bool has_heeded_interrupt = false;

  Readings seen;
  Strategy strategy;
  Throttle throttle;
  Interior interior;
  std::vector<std::string> notes;
};

}  // namespace simwarp::detail
