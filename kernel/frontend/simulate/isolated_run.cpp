#include <simwarp/detail/kernel/frontend/simulate/isolated_run.hpp>

#include <simwarp/detail/kernel/population/isolation/isolation_guard.hpp>
#include <simwarp/detail/kernel/population/outlet.hpp>
#include <simwarp/detail/kernel/population/step_text.hpp>
#include <simwarp/detail/kernel/substrate/cluster/agreement.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>
#include <simwarp/detail/lp/memory/run_arena.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace simwarp::detail {
namespace {

/// Why the sequential engine may not simply give the answer. Empty if it may.
std::string_view objection_to_breach(const IsolatedRun& run) {
  if (run.setting.is_one_of_many) return "Other runs would inherit that, depending on how they are spread";
  if (!run.setting.checkpoints.folder.empty()) return "No checkpoint holds that";
  if (run.options.check_rollback || (run.is_parallel && run.options.mode == Mode::optimistic))
    return "No rollback undoes that";
  return {};
}

std::string account_of(const Breach& breach) {
  return fmt::format("{}the model {}", breach.culprit.empty() ? "" : breach.culprit + ": ", breach.deed);
}

Outcome refusal(const Breach& breach, std::string_view objection) {
  return {
      {},
      {Failure::Kind::model,
       fmt::format("{}. {}. Keep state in the LP, draw from a stream, and pass results on with record(); or "
                   "make a single run with --mode sequential",
                   account_of(breach), objection)}};
}

Options with_pauses(const Options& given) {
  Options options = given;
  options.on_progress = [&given](Time time) {
    const IsolationGuard::Pause pause;
    IsolationGuard::require_intact();
    if (IsolationGuard* guard = IsolationGuard::current()) guard->note_committed(time);
    const RunArena::Use for_model(false);
    if (given.on_progress) given.on_progress(time);
  };
  return options;
}

/// What still waits in the outlet came before any failure.
Outcome flushed(Outcome outcome, Outlet& outlet) {
  try {
    outlet.flush();
  } catch (...) {
    if (!outcome.failure) outcome.failure = Failure::from_current_exception();
  }
  return outcome;
}

/// Collective. The earliest, on all ranks, which have then put back what they could.
std::optional<Breach> agree_on_breach(IsolationGuard& guard, const Cluster& cluster) {
  const std::optional<Breach> own = guard.verdict();
  if (!agree(cluster, own ? Fault{Fault::Kind::model, {}} : Fault())) return {};
  const bool is_undone = guard.undo();
  Breach told = own.value_or(Breach{.clean_until = forever});
  told.is_undone = is_undone;
  const std::vector<Breach> all = cluster.gather_all(told);
  Breach earliest = std::ranges::min(all, {}, &Breach::clean_until);
  earliest.is_undone = all.front().is_undone;
  return earliest;
}

Outcome run_again(const IsolatedRun& run, const Options& options, const Breach& first, Outlet& outlet) {
  const std::string_view objection = objection_to_breach(run);
  if (!first.is_undone) return refusal(first, objection.empty() ? "That could not be undone" : objection);
  outlet.start_again();
  IsolationGuard guard({run.lowest_frame, run.is_parallel, first.clean_until, objection.empty()});
  Outcome outcome = flushed(run.from_start(options), outlet);
  const std::optional<Breach> found = guard.verdict();
  if (found && !objection.empty()) {
    guard.undo();
    return refusal(*found, objection);
  }
  const std::string account = account_of(found.value_or(first));
  if (outcome.failure.kind == Failure::Kind::other)
    outcome.failure.text += fmt::format(" (the run was made on one rank, because {})", account);
  outcome.results.notes.push_back(
      fmt::format("The run was made again from a clean start, on the sequential engine ({}).", account));
  return outcome;
}

}  // namespace

Outcome IsolatedRun::carry_out() const {
  const HeldStreams held_streams;
  Outlet outlet(options, cluster.rank() == 0 && !setting.is_shown_later);
  const Outlet::Use by_all_starts(outlet);
  if (setting.is_unwatched || !can_watch_variables() || (!is_parallel && objection_to_breach(*this).empty()))
    return flushed(attempt(options), outlet);

  const double started = wall_clock();
  Options pausing = with_pauses(options);
  Outcome outcome;
  std::optional<Breach> breach;
  {
    IsolationGuard guard({lowest_frame, is_parallel});
    outcome = flushed(attempt(pausing), outlet);
    breach = agree_on_breach(guard, cluster);
  }
  // The rollback check has its own account of the step.
  if (!breach || cluster.rank() != 0 ||
      (options.check_rollback && outcome.failure.kind == Failure::Kind::model))
    return outcome;
  pausing.wall_limit -= wall_clock() - started;
  return run_again(*this, pausing, *breach, outlet);
}

}  // namespace simwarp::detail
