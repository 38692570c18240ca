#include <simwarp/detail/kernel/frontend/experiment/experiment.hpp>

#include <simwarp/detail/kernel/frontend/experiment/dispatcher.hpp>
#include <simwarp/detail/kernel/frontend/experiment/journal_migrations.hpp>
#include <simwarp/detail/kernel/frontend/experiment/precision.hpp>
#include <simwarp/detail/kernel/frontend/experiment/summing.hpp>
#include <simwarp/detail/kernel/substrate/cluster/likeness.hpp>
#include <simwarp/detail/kernel/substrate/system/fixed_addresses.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <set>

namespace simwarp {
namespace {

using Phase = detail::InputArena::Phase;

void require_distinct_names(const std::vector<Scenario>& scenarios) {
  std::set<std::string_view> names;
  for (const Scenario& scenario : scenarios) {
    if (!names.insert(scenario.name).second)
      throw InputError("two scenarios are named '" + scenario.name + "'");
  }
}

/// A line for each thing that decides what the trace holds.
std::string trace_flags(const Options& options) {
  if (options.trace == nullptr) return {};
  const Options::TraceFilter& filter = options.trace_filter;
  std::string lines = "--trace";
  if (!filter.lps.empty()) lines += fmt::format("\n--trace-lp {}", fmt::join(filter.lps, ","));
  if (filter.from > 0) lines += fmt::format("\n--trace-from {}", filter.from);
  if (filter.until < forever) lines += fmt::format("\n--trace-until {}", filter.until);
  return lines;
}

}  // namespace

struct Experiment::State {
  State(Plan given_plan, Cluster given_cluster)
      : plan(std::move(given_plan)),
        cluster(std::move(given_cluster)),
        mailbox(cluster),
        shared{.progress = {plan.progress, std::cerr, detail::wall_clock()},
               .output = plan.options.output != nullptr ? *plan.options.output : std::cout,
               .deadline = detail::wall_clock() + plan.options.wall_limit,
               .trace = plan.options.trace,
               .shows_warnings = plan.options.shows_warnings,
               .memory_limit = detail::memory_limit(plan.options, 1)} {
    shared.ledger.ranks.resize(cluster.size());
  }

  void find_least_ranks() {
    const std::size_t limit = detail::memory_limit(plan.options, detail::ranks_on_this_machine(cluster));
    least_ranks = detail::ranks_to_hold(plan.model_bytes, limit, cluster.size());
    cluster.broadcast(least_ranks);
  }

  // At once, too, as a job that is killed prints no report.
  void warn(const std::string& text) {
    shared.progress.clear();
    std::cerr << "warning: " + text + '\n';
    shared.ledger.notes.push_back(text);
  }

  void open_checkpoints() {
    if (plan.checkpoint.empty()) return;
    cluster.together([&] {
      if (plan.options.system_allocator)
        throw InputError("a checkpoint cannot hold LPs that use the system allocator");
      if (const std::string_view reason = detail::why_addresses_vary(); !reason.empty())
        throw InputError("checkpoints need fixed addresses, but " + std::string(reason));
      if (cluster.rank() != 0) return;
      const std::string input =
          fmt::format("{}{}a processor whose maths rounds as {:016x}\n--seed {}{}", plan.input,
                      plan.checkpoint_input, detail::maths_fingerprint(), plan.options.seed,
                      plan.options.trace != nullptr ? '\n' + trace_flags(plan.options) : "");
      const detail::CheckpointFolder& folder =
          shared.checkpoints.emplace(plan.checkpoint, input, plan.input_files, plan.end_flags);
      checkpoints = folder.place(plan.checkpoint_every);
      if (!folder.note().empty()) warn(folder.note());
    });
    cluster.broadcast(checkpoints);
  }

  void open_journal() {
    cluster.together([&] {
      if (cluster.rank() != 0 || (plan.journal.empty() && !shared.checkpoints)) return;
      const bool is_in_folder = plan.journal.empty();
      shared.journal.emplace(detail::ResumeJournal::Settings{
          .path = is_in_folder ? shared.checkpoints->journal() : plan.journal,
          .spellings_of_input = detail::spellings_of_input(plan),
          .reports = plan.checkpoint_input + plan.report_input + trace_flags(plan.options),
          .forerunners =
              is_in_folder ? shared.checkpoints->journals_of_other_builds() : std::vector<std::string>(),
          .warn = [this](const std::string& text) { warn(text); }});
    });
  }

  void carry_out(const detail::JobBatch& batch) {
    RunLedger& ledger = shared.ledger;
    if (batch.size == 0 || ledger.stopped_at) return;
    is_unfinished = true;
    std::unique_ptr<Trial> first_trial;
    cluster.together([&] {
      for (std::uint64_t job = 0; shared.journal && job < batch.size; ++job)
        shared.journal->learn_takers(batch.run(job));
      if (!detail::depends_on_model(plan.options, cluster.size(), batch.size)) return;
      first_trial = detail::prepare_trial(batch.run(0));
    });
    const detail::Arrangement arrangement =
        detail::arrange(plan.options, cluster.size(), batch.size,
                        first_trial ? detail::useful_ranks(*first_trial) : 1, least_ranks);
    if (cluster.rank() >= arrangement.ranks_per_run) first_trial.reset();
    ledger.ranks_per_run = std::max(ledger.ranks_per_run, arrangement.ranks_per_run);
    ledger.side_by_side = std::max(ledger.side_by_side, arrangement.groups);

    Options options = plan.options;
    options.wall_limit = shared.deadline - detail::wall_clock();
    options.trace = shared.trace;
    if (has_opened_report) options.inspection = {};
    // A run cannot see the ranks of other groups, with which it shares the machine.
    if (arrangement.groups > 1)
      options.memory_limit = detail::memory_limit(options, detail::ranks_on_this_machine(cluster));
    const detail::RunSetting setting{checkpoints, batch.size > 1 || ledger.runs > 0 || plan.precision > 0};
    detail::JobRunner runner(batch, options, group_of(arrangement.ranks_per_run), setting,
                             std::move(first_trial));

    detail::Fault fault;
    if (cluster.rank() == 0) {
      fault = detail::Dispatcher(batch, arrangement, shared, runner, mailbox).run();
    } else {
      work_for_dispatcher(runner, mailbox);
    }
    if (batch.opens_report) shared.trace = nullptr;
    has_opened_report = has_opened_report || batch.opens_report;
    if (shared.journal && shared.journal->checks_passed() > 0 && !std::exchange(has_noted_checks, true))
      ledger.notes.emplace_back(
          "The journal is of another build. One run of each scenario was repeated, and agreed.");
    detail::agree(cluster, fault).throw_if_any();
    is_unfinished = false;
    cluster.broadcast(ledger);
  }

  /// Collective.
  void note_alike_replications(const detail::Summaries& summaries) {
    std::string note;
    for (std::size_t place = 0; place < summaries.all().size() && note.empty() && !has_noted_likeness;
         ++place) {
      if (!summaries.are_alike(place)) continue;
      const std::string& name = summaries.scenarios()[place].name;
      note = fmt::format(
          "All {} replications{} were alike, so their intervals say nothing. If the model is meant to be "
          "random, "
          "draw from a stream, which follows the seed and the replication.",
          summaries.all()[place].replications, name.empty() ? "" : " of " + name);
    }
    cluster.broadcast(note);
    if (note.empty()) return;
    has_noted_likeness = true;
    shared.ledger.notes.push_back(std::move(note));
  }

  Cluster group_of(int size) {
    if (size == cluster.size()) return cluster;
    if (size == 1) return {};
    if (!groups.contains(size)) groups[size] = detail::split(cluster, cluster.rank() / size);
    return groups[size];
  }

  /// Collective. 0 if there are to be no more.
  std::uint64_t next_target(const detail::Summaries& summaries, std::uint64_t done,
                            const MoreReplications& more) {
    if ((plan.precision == 0 && !more) || shared.ledger.stopped_at) return 0;
    std::uint64_t wanted = 0;
    cluster.together([&] {
      if (cluster.rank() == 0)
        wanted = more ? more(summaries.all(), done) : detail::replications_wanted(plan, summaries, done);
    });
    cluster.broadcast(wanted);
    if (wanted > done && done >= detail::most_for_precision) shared.ledger.precision_missed = true;
    return std::min(wanted, detail::most_for_precision);
  }

  Plan plan;
  Cluster cluster;
  detail::Mailbox mailbox;
  detail::ExperimentState shared;
  std::map<int, Cluster> groups;
  detail::CheckpointPlace checkpoints;
  int least_ranks = 1;  // of a run
  bool has_opened_report = false;
  bool has_noted_checks = false;
  bool has_noted_likeness = false;
  bool is_unfinished = true;  // no batch has been done, or the last has failed
};

const Estimate& Estimates::estimate(std::string_view subject, std::string_view figure) const {
  for (std::size_t place = 0; place < names.size(); ++place) {
    if (names[place].subject == subject && names[place].figure == figure) return values[place];
  }
  throw Error("there is no figure '" + std::string(subject) + (subject.empty() ? "" : ".") +
              std::string(figure) + "'");
}

Experiment::Experiment(Plan plan, Cluster cluster) {
  const detail::InputArena::Scope in_kernel(Phase::kernel);
  cluster.together([&] {
    if (plan.replications == 0) throw InputError("an experiment needs at least one replication");
    if (plan.precision < 0 || plan.precision >= 1) throw InputError("the precision must be a share below 1");
    if (plan.options.inspection.is_wanted() && !(plan.journal.empty() && plan.checkpoint.empty())) {
      throw InputError(
          "--why, --dump, --break-at and --parallelism follow a run from time 0, so leave out --resume and "
          "--checkpoint");
    }
  });
  detail::require_like_ranks(cluster);
  state_ = std::make_unique<State>(std::move(plan), std::move(cluster));
  state_->find_least_ranks();
  state_->open_checkpoints();
  state_->open_journal();
}

Experiment::~Experiment() {
  detail::ExperimentState& shared = state_->shared;
  if (shared.checkpoints && !state_->is_unfinished && !shared.ledger.stopped_at &&
      std::uncaught_exceptions() == 0 && shared.journal->secure())
    shared.checkpoints->remove_all_runs();
}

Estimates Experiment::replicate(const Scenario& scenario) { return std::move(compare({scenario}).front()); }

std::vector<Estimates> Experiment::compare(const std::vector<Scenario>& scenarios) {
  return compare(scenarios, nullptr);
}

std::vector<Estimates> Experiment::compare(const std::vector<Scenario>& scenarios,
                                           const MoreReplications& more) {
  const detail::InputArena::Scope in_kernel(Phase::kernel);
  require_distinct_names(scenarios);
  const Plan& plan = state_->plan;
  const std::size_t count = scenarios.size();
  detail::Summaries summaries(scenarios);
  std::uint64_t target = std::max(plan.replications, plan.precision > 0 ? detail::least_for_precision : 1);
  for (std::uint64_t done = 0; done < target; target = state_->next_target(summaries, done, more)) {
    state_->carry_out({
        .size = (target - done) * count,
        .run =
            [&](std::uint64_t job) {
              return Run{&scenarios[job % count], done + job / count};
            },
        .take = [&](std::uint64_t job,
                    detail::JobResult&& result) { summaries.add(job % count, std::move(result)); },
        .prints = true,
        .opens_report = done == 0,
    });
    done = target;
  }
  state_->note_alike_replications(summaries);
  std::vector<Estimates> all = summaries.take();
  state_->cluster.broadcast(all);  // without the tables
  return all;
}

std::vector<Measurements> Experiment::run(const std::vector<Run>& runs) { return run_into(runs, nullptr); }

std::vector<Measurements> Experiment::run(const std::vector<Run>& runs, Estimates::Table& table) {
  return run_into(runs, &table);
}

std::vector<Measurements> Experiment::run_into(const std::vector<Run>& runs, Estimates::Table* table) {
  const detail::InputArena::Scope in_kernel(Phase::kernel);
  std::vector<Measurements> all;
  state_->carry_out({
      .size = runs.size(),
      .run = [&](std::uint64_t job) { return runs[job]; },
      .take =
          [&](std::uint64_t /*job*/, detail::JobResult&& result) {
            all.push_back(result.fault ? Measurements() : std::move(result.figures));
            if (table != nullptr) table->add(result.table);
          },
  });
  state_->cluster.broadcast(all);
  return all;
}

void Experiment::announce(std::string stage, std::uint64_t runs_to_follow) {
  const detail::InputArena::Scope in_kernel(Phase::kernel);
  state_->shared.progress.announce(std::move(stage), runs_to_follow);
}

const Plan& Experiment::plan() const { return state_->plan; }

const RunLedger& Experiment::ledger() const { return state_->shared.ledger; }

}  // namespace simwarp
