// Adds runs, in their fixed order, to the summaries of scenarios and to the ledger of the experiment.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/job.hpp>

#include <map>
#include <vector>

namespace simwarp {

template <class Archive>
void serialize(Archive& archive, Estimates& summary, unsigned /*version*/) {
  archive& summary.replications& summary.names& summary.values& summary.differences& summary.deadlock;
  archive& summary.first_figure& summary.kept;
}

template <class Archive>
void serialize(Archive& archive, RunLedger& ledger, unsigned /*version*/) {
  archive& ledger.runs& ledger.runs_resumed& ledger.digest& ledger.lps& ledger.mode;
  archive& ledger.ranks_per_run& ledger.side_by_side& ledger.events_committed& ledger.events_rolled_back;
  archive& ledger.anti_messages& ledger.gvt_rounds& ledger.dropped_messages& ledger.ranks& ledger.notes;
  archive& ledger.ending& ledger.end_time& ledger.waiting_mains& ledger.precision_missed;
  archive& ledger.stopped_at& ledger.restarted_at& ledger.warnings& ledger.waiting_processes;
  archive& ledger.parallelism;
}

namespace detail {

void add_to_ledger(RunLedger& ledger, const JobResult& result, bool opens_report);

/// Takes replication 0 of every scenario in turn, then replication 1, and so on.
class Summaries {
 public:
  explicit Summaries(const std::vector<Scenario>& scenarios)
      : scenarios_(scenarios),
        summaries_(scenarios.size()),
        places_(scenarios.size()),
        likeness_(scenarios.size()) {}

  void add(std::size_t scenario, JobResult&& result);

  const std::vector<Scenario>& scenarios() const { return scenarios_; }
  const std::vector<Estimates>& all() const { return summaries_; }

  /// Whether the scenario has had several replications, and all gave the same.
  bool are_alike(std::size_t scenario) const;

  std::vector<Estimates> take() { return std::move(summaries_); }

 private:
  std::size_t place_of(std::size_t scenario, const Measurements& figures, std::size_t figure);
  double in_baseline(std::size_t scenario, const Measurements& figures, std::size_t figure) const;
  FigureTable differences_from_baseline(std::size_t scenario, const FigureTable& table) const;

  const std::vector<Scenario>& scenarios_;
  std::vector<Estimates> summaries_;
  std::vector<std::map<FigureName, std::size_t>> places_;
  std::vector<std::optional<std::uint64_t>> likeness_;  // a hash of each run, as long as all have the same
  std::vector<double> baseline_;  // the first scenario's latest run, in the order of its summary
  FigureTable baseline_table_;
};

}  // namespace detail
}  // namespace simwarp
