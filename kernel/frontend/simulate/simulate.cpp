#include <simwarp/detail/kernel/frontend/simulate/simulate.hpp>

#include <simwarp/detail/kernel/frontend/simulate/conduct.hpp>
#include <simwarp/detail/kernel/sequential/inspection/inspector.hpp>
#include <simwarp/detail/kernel/sequential/sequential.hpp>
#include <simwarp/detail/kernel/substrate/cluster/lifetime.hpp>
#include <simwarp/detail/kernel/substrate/cluster/likeness.hpp>
#include <simwarp/detail/kernel/substrate/model/outcome.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>
#include <simwarp/detail/kernel/substrate/transport/mpi_transport.hpp>
#include <simwarp/detail/kernel/time_warp/optimistic.hpp>
#include <simwarp/detail/lp/memory/routing.hpp>
#include <simwarp/detail/lp/memory/run_arena.hpp>

#include <fmt/format.h>

#include <cmath>
#include <optional>

namespace simwarp {
namespace {

void check_what_is_looked_at(const Model& model, const Options& options) {
  const auto require_lp = [&](std::string_view flag, LpId lp) {
    if (lp < 0 || lp >= model.lps)
      throw InputError(fmt::format("{}: there is no LP {}; the LPs are 0 to {}", flag, lp, model.lps - 1));
  };
  const auto require_time = [&](std::string_view flag, Time time) {
    if (!(time >= 0 && time < forever))
      throw InputError(fmt::format("{}: the time must be finite, and 0 or more", flag));
    if (detail::earliest_shown_as(time, model) > model.end)
      throw InputError(
          fmt::format("{}: time {} is after the end, {:.15g}", flag, time, model.end * model.time_scale));
  };
  const auto require_point = [&](std::string_view flag, Options::Point point) {
    require_lp(flag, point.lp);
    require_time(flag, point.time);
  };
  if (const Options::TraceFilter& filter = options.trace_filter; options.trace != nullptr) {
    for (const LpId lp : filter.lps) require_lp("--trace-lp", lp);
    require_time("--trace-from", filter.from);
    if (!(filter.until >= filter.from)) throw InputError("--trace-until must not be before --trace-from");
  }
  const Options::Inspection& inspection = options.inspection;
  if (inspection.why) require_point("--why", *inspection.why);
  if (inspection.break_at) require_point("--break-at", *inspection.break_at);
  for (const Options::Point dump : inspection.dumps) require_point("--dump", dump);
}

void check_settings(const Model& model, const Options& options, bool optimistic) {
  constexpr LpId most_lps = 1'000'000'000;
  const auto require = [](bool holds, std::string_view rule) {
    if (!holds) throw InputError(std::string(rule));
  };
  require(detail::context.lp == nullptr, "simulate cannot be called from inside an LP");
  require(model.lps >= 0 && model.lps <= most_lps,
          fmt::format("a model has 0 to {} LPs, not {}", most_lps, model.lps));
  require(model.lps == 0 || model.make != nullptr, "the model has no factory: set Model::make");
  require(model.end >= 0, "the end time must be 0 or more");
  require(model.warmup >= 0, "the warm-up must be 0 or more");
  require(model.series_interval >= 0, "the interval of the series must be 0 or more");
  if (model.series_interval > 0 && model.end < forever)
    detail::SeriesPool::require_few(model.end / model.series_interval);
  require(model.lookahead >= 0 && std::isfinite(model.lookahead),
          "the lookahead must be finite, and 0 or more");
  require(model.graph.loads.empty() || std::ssize(model.graph.loads) == model.lps,
          "the model's graph needs one load for each LP");
  require(model.graph.loads.empty() || !model.neighbourhood,
          "give the model a graph or a neighbourhood, not both");
  for (const detail::CensusFunction& function : detail::CensusFunctions::of(model)) {
    require(function.period > 0 && std::isfinite(function.period) && function.call,
            "Model::every needs a finite period above 0, and a function");
  }
  check_what_is_looked_at(model, options);
  const bool undoes = optimistic || options.check_rollback;
  require(!(undoes && options.system_allocator),
          "the system allocator cannot roll back: run sequentially, without the rollback check");
  require(!undoes || detail::allocations_are_routed(),
          "rollback needs simwarp's operator new, which a tool or another library has replaced");
}

/// Returns nothing on the first rank if the run is given up, and leaves it in `run`.
std::optional<detail::Outcome> run_optimistic(const Model& model, const Options& options,
                                              const Cluster& cluster, detail::Watch& watch,
                                              std::optional<detail::Handover>& run, detail::Tuning tuning) {
  const std::unique_ptr<detail::Transport> transport = detail::make_mpi_transport(cluster);
  detail::Allotment allotment = detail::allot_together(model, cluster);
  std::optional<detail::OptimisticEngine> engine;
  cluster.together([&] {
    const std::size_t bytes = detail::memory_limit(options, transport->ranks_on_this_machine());
    if (detail::Region::divide(cluster.rank(), cluster.size(), bytes)) {
      tuning.addresses = detail::Addresses::fixed;
    } else if (run->checkpoints != nullptr) {
      throw InputError(
          "checkpoints need all ranks' memory limits together to stay below 16 TB: see --memory-limit");
    }
    run->placement.emplace(model, std::exchange(allotment, {}), cluster.rank(), cluster.size());
    engine.emplace(model, options, *transport, &watch, tuning, std::move(*run));
  });
  std::uint64_t first_placement = engine->rank().placement().fingerprint();
  cluster.broadcast(first_placement);
  cluster.together([&] {
    if (engine->rank().placement().fingerprint() != first_placement) {
      throw Error("the ranks disagree on where the LPs go: each needs the same model, and the same METIS");
    }
  });
  while (engine->turn()) {
  }
  std::optional<detail::Handover> given_up = engine->handover();
  if (!given_up) return engine->outcome();
  run.emplace(std::move(*given_up));
  return std::nullopt;
}

detail::Outcome run_on_many_ranks(const Model& model, const Options& options, const Cluster& cluster,
                                  detail::Checkpoints* checkpoints, detail::Tuning tuning) {
  detail::require_like_ranks(cluster);
  const double started = detail::wall_clock();
  std::optional<detail::Handover> run({{model, options}, started});
  std::optional<detail::Watch> watch;
  cluster.together([&] {
    watch.emplace(model, options, cluster.rank());
    if (checkpoints != nullptr) checkpoints->begin(*run, cluster.rank());
  });
  std::optional<detail::Outcome> outcome = run_optimistic(model, options, cluster, *watch, run, tuning);
  if (!outcome) outcome = detail::run_sequential(model, options, *watch, *run, true);
  bool is_over = outcome.has_value();
  cluster.broadcast(is_over);
  if (is_over) return std::move(*outcome);

  if (cluster.rank() != 0)
    run.emplace(detail::Handover{.collector{model, options}, .started = started, .checkpoints = checkpoints});
  run->profile = {.events_rolled_back = run->profile.events_rolled_back + run->profile.events_committed};
  cluster.broadcast(run->reported_until);
  if (checkpoints != nullptr) checkpoints->follow_first_rank(cluster);
  tuning.may_give_up = false;
  return *run_optimistic(model, options, cluster, *watch, run, tuning);
}

detail::Outcome run_on_one_rank(const Model& model, const Options& options,
                                detail::Checkpoints* checkpoints) {
  if (options.inspection.break_at && !detail::is_being_debugged())
    throw InputError("--break-at needs a debugger: start the program under `gdb --args`");
  detail::Handover run{{model, options}, detail::wall_clock()};
  detail::Watch watch(model, options);
  if (checkpoints != nullptr) checkpoints->begin(run, 0);
  return *detail::run_sequential(model, options, watch, run);
}

}  // namespace

Results simulate(const Model& model, const Options& options, const Cluster& cluster) {
  Results results = detail::conduct(model, options, cluster, {});
  if (options.shows_warnings && cluster.rank() == 0) {
    for (const std::string& warning : results.warnings) fmt::print(stderr, "warning: {}\n", warning);
  }
  return results;
}

// It has a frame of its own, as those above it are watched for changes.
[[gnu::noinline]] Results detail::conduct(const Model& model, const Options& given, const Cluster& cluster,
                                          const RunSetting& setting, Tuning tuning) {
  const InputArena::Scope in_kernel(InputArena::Phase::kernel);
  const InputArena::Freeze input_stays;
  const CollectiveWork collective;
  Options options = given;
  if (given.on_progress) {
    options.on_progress = [&given](Time time) {
      const RunArena::Use for_model(false);
      given.on_progress(time);
    };
  }
  if (options.inspection.is_wanted()) options.mode = Mode::sequential;
  const bool optimistic = options.mode == Mode::optimistic ||
                          (options.mode == Mode::automatic && cluster.size() > 1 && model.lps > 1);
  check_settings(model, options, optimistic && cluster.size() > 1);

  std::optional<Checkpoints> kept;
  CheckpointPlace place = setting.checkpoints;
  place.is_only_run = !setting.is_one_of_many;
  Checkpoints* const checkpoints = place.folder.empty() ? nullptr : &kept.emplace(place, model, cluster);
  const bool is_parallel = optimistic && cluster.size() > 1;
  const auto run_alone = [&](const Options& chosen, Checkpoints* saved) -> Outcome {
    try {
      return cluster.rank() == 0 ? run_on_one_rank(model, chosen, saved) : Outcome();
    } catch (...) {  // the other ranks are waiting
      return {{}, Failure::from_current_exception()};
    }
  };
  const auto attempt = [&](const Options& chosen) {
    return is_parallel ? run_on_many_ranks(model, chosen, cluster, checkpoints, tuning)
                       : run_alone(chosen, checkpoints);
  };
  const auto from_start = [&](Options chosen) {
    chosen.mode = Mode::sequential;
    return run_alone(chosen, nullptr);
  };
  const void* const lowest_frame =
      std::max<const void*>(__builtin_dwarf_cfa(), InputArena::stack_boundary(), std::less());
  Outcome ended;
  {
    const RunArena::Use for_kernel(true);
    ended =
        IsolatedRun{options, cluster, setting, is_parallel, lowest_frame, attempt, from_start}.carry_out();
  }
  Outcome outcome = std::as_const(ended);  // out of the run's arena, as a later model may point to it
  if (options.mode == Mode::optimistic && !is_parallel) outcome.results.mode = Mode::optimistic;
  if (options.inspection.is_wanted() && given.mode != Mode::sequential && cluster.size() > 1)
    outcome.results.notes.emplace_back("The run that was inspected was made on the sequential engine.");
  cluster.broadcast(outcome);
  return std::move(outcome).results_or_throw();
}

}  // namespace simwarp
