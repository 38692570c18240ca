#include <simwarp/kernel/experiment/experiment.hpp>

#include <simwarp/kernel/experiment/summing.hpp>

#include <iostream>

namespace simwarp {

struct Experiment::State {
  Plan plan;
  Cluster cluster;
  Ledger ledger;
};

Experiment::Experiment(Plan plan, Cluster cluster)
    : state_(std::make_unique<State>(State{std::move(plan), std::move(cluster)})) {
  state_->ledger.ranks.resize(state_->cluster.size());
}

Experiment::~Experiment() = default;

Estimates Experiment::replicate(const Scenario& scenario) {
  auto& [plan, cluster, ledger] = *state_;
  Options options = plan.options;
  if (options.output == nullptr) options.output = &std::cout;
  detail::Summaries summaries(1);
  for (std::uint64_t replication = 0; replication < plan.replications && !ledger.stopped_at; ++replication) {
    detail::JobResult result = detail::run_job({&scenario, replication}, options, cluster);
    options.trace = nullptr;
    detail::agree(cluster, result.fault).throw_if_any();
    if (result.was_cut_short()) ledger.stopped_at = result.results.end_time;
    if (ledger.stopped_at && replication > 0) break;
    detail::add_to_ledger(ledger, result);
    summaries.add(0, std::move(result));
  }
  Estimates summary = std::move(summaries.take().front());
  cluster.broadcast(summary);
  return summary;
}

const Plan& Experiment::plan() const { return state_->plan; }

const Ledger& Experiment::ledger() const { return state_->ledger; }

}  // namespace simwarp
