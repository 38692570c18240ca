// Many runs of a model, spread over the ranks. What comes back never depends on how they were spread.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/estimate.hpp>
#include <simwarp/detail/kernel/frontend/experiment/trial.hpp>
#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace simwarp {

/// One alternative. Replication r of every scenario draws the same random numbers.
struct Scenario {
  /// It labels errors and finds runs in the journal, so scenarios that differ need different names.
  std::string name;

  /// Called for each run, on each rank that takes part in it.
  std::function<Trial(std::uint64_t replication)> prepare;

  /// A DeadlockError then marks this scenario, and the experiment goes on.
  bool may_deadlock = false;

  /// The first run of a call always takes place on the first rank. With this the journal keeps its records,
  /// whatever Trial::records_only_feed_measure says, and a later job passes them to the trial again.
  bool watched = false;

  /// For figures without names that are not in the first scenario's order: for each, the place of the first
  /// scenario's figure that it is compared with, or `unpaired`. If empty, they are paired place by place.
  std::vector<std::size_t> counterparts;
  static constexpr std::size_t unpaired = std::numeric_limits<std::size_t>::max();

  /// The same for a row of Trial::measure_table, asked on the first rank. If null, rows pair by place.
  std::function<std::size_t(std::size_t row)> counterpart_of_row;

  /// For a model that once kept the table's figures among its values: takes them out of a run from a journal
  /// that has no table.
  std::function<Trial::Table(Measurements&)> upgrade;

  /// The places of the figures whose value in each run goes to Estimates::kept.
  std::vector<std::size_t> kept;
};

enum class Progress : std::uint8_t { off, lines, terminal };

struct Plan {
  /// For every run, but the wall limit is that of the whole experiment, and only the first run is traced
  /// and inspected.
  Options options;

  std::uint64_t replications = 1;

  /// Above 0: replications are added until the interval of one figure is within this share of its mean.
  double precision = 0;

  /// That figure, as `figure` or `subject.figure`. Empty stands for the first plain figure or mean.
  std::string precision_of;

  /// The same for figures without names, as a place among the first scenario's. A scenario that has no
  /// counterpart of it is judged by its first figure.
  std::size_t precision_place = 0;

  /// A file that keeps finished runs, and all that they depend on besides seed and scenario name. A journal
  /// that was begun with another `input` is refused.
  std::string journal;
  std::string input;

  /// Shown on standard error.
  Progress progress = Progress::off;

  /// A folder in which runs are saved: this many wall seconds apart, and when they are stopped early. An
  /// experiment with the same `input` goes on from there. Without a `journal`, one is kept there too.
  std::string checkpoint;
  double checkpoint_every = 600;

  /// What a run under way depends on besides `input`, such as which reports it gathers figures for.
  std::string checkpoint_input;

  /// The files behind the lines of `input` that begin with "file", to name the one that has changed.
  std::vector<std::string> input_files;

  /// Roughly what the LPs of one run take. Mode::automatic then gives a run enough ranks to hold them.
  std::size_t model_bytes = 0;

  /// Flags that this command line gives with the value that was once their default. A journal that was begun
  /// without some of them is of the same input.
  std::vector<std::string> former_defaults;

  /// The flags that only shape reports. They may decide which records a model takes.
  std::string report_input;

  /// A promise that these flags only move Model::end, and change nothing that an LP does before it. A
  /// checkpointed run then goes on when they change.
  std::vector<std::string> end_flags;
};

/// The replications of one scenario.
struct Estimates {
  using Table = detail::EstimateTable;

  /// Throws Error if there is no such figure.
  const Estimate& estimate(std::string_view figure) const { return estimate({}, figure); }
  const Estimate& estimate(std::string_view subject, std::string_view figure) const;

  std::uint64_t replications = 0;
  std::vector<FigureName> names;
  std::vector<Estimate> values;
  std::vector<Estimate> differences;  // this scenario less the first, run by run; empty for the first
  std::vector<double> first_figure;   // in each replication, for pairing any two scenarios
  std::string deadlock;               // if not empty, there are no estimates

  /// Of Trial::measure_table. Only the first rank has them.
  Table table, table_of_differences;

  /// Like `first_figure`, for each of Scenario::kept.
  std::vector<std::vector<double>> kept;
};

/// All the runs so far, added up.
struct RunLedger {
  std::uint64_t runs = 0;
  std::uint64_t runs_resumed = 0;  // of those, from the journal
  std::uint64_t digest = 0;        // of a single run, its own
  LpId lps = 0;                    // of the largest run
  Mode mode = Mode::sequential;    // optimistic if any run was
  int ranks_per_run = 1;           // at most
  int side_by_side = 1;            // runs at a time, at most
  std::uint64_t events_committed = 0;
  std::uint64_t events_rolled_back = 0;
  std::uint64_t anti_messages = 0;
  std::uint64_t gvt_rounds = 0;
  std::uint64_t dropped_messages = 0;
  std::vector<RankProfile> ranks;
  std::vector<std::string> notes;  // the first few of Results::notes

  /// Some figure was still not precise enough after 100,000 replications.
  bool precision_missed = false;

  /// Of the first run that replicate() or compare() made: how and when it ended, and the mains that it left
  /// waiting.
  Ending ending = Ending::end_time;
  Time end_time = 0;
  std::vector<LpId> waiting_mains;

  /// After interrupt() or the wall limit: the time that the first unfinished run had reached. Like
  /// `end_time`, it is multiplied by Model::time_scale.
  std::optional<Time> stopped_at;

  /// The time of the checkpoint, for the first run that went on from one. It is multiplied in the same way.
  std::optional<Time> restarted_at;

  /// The first of each kind, from Results::warnings.
  std::vector<std::string> warnings;

  /// Like `waiting_mains`: the LP of each other process that was left waiting.
  std::vector<LpId> waiting_processes;

  /// Of the first run, if the options asked for it.
  std::optional<Results::Parallelism> parallelism;
};

/// Every function but ledger() is collective, and gives all ranks the same answer or the same exception.
class Experiment {
 public:
  explicit Experiment(Plan plan, Cluster cluster = {});
  ~Experiment();
  Experiment(const Experiment&) = delete;
  Experiment& operator=(const Experiment&) = delete;

  /// If stopped early, it covers the replications that were finished, or else the first as far as it got.
  Estimates replicate(const Scenario& scenario);

  /// The same for several scenarios, with paired differences from the first.
  std::vector<Estimates> compare(const std::vector<Scenario>& scenarios);

  /// Gets the estimates so far and their count of replications, and returns the count to go on to.
  using MoreReplications = std::function<std::uint64_t(const std::vector<Estimates>&, std::uint64_t done)>;

  /// The same, for as long as `more` asks for more. It is called on the first rank, in place of the plan's
  /// precision.
  std::vector<Estimates> compare(const std::vector<Scenario>& scenarios, const MoreReplications& more);

  struct Run {
    const Scenario* scenario;
    std::uint64_t replication;
  };

  /// replicate() and compare() count from 0 and never come this far, so pilots and searches count from here.
  static constexpr std::uint64_t fresh_replications = std::uint64_t{1} << 32;

  /// For searches: the figures of each run, none for a deadlock. If stopped early, it gives fewer runs. These
  /// runs neither print nor trace.
  std::vector<Measurements> run(const std::vector<Run>& runs);

  /// The same, and on the first rank it adds the runs' tables to `table`.
  std::vector<Measurements> run(const std::vector<Run>& runs, Estimates::Table& table);

  /// Names the work at hand in the progress display, and says how many runs are likely to follow it.
  void announce(std::string stage, std::uint64_t runs_to_follow = 0);

  const Plan& plan() const;
  const RunLedger& ledger() const;

 private:
  std::vector<Measurements> run_into(const std::vector<Run>& runs, Estimates::Table* table);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace simwarp
