#include <simwarp/detail/kernel/population/population.hpp>

#include <simwarp/detail/kernel/population/library_calls.hpp>
#include <simwarp/detail/lp/memory/wipe_stack.hpp>
#include <simwarp/detail/lp/process/trace.hpp>

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <sstream>

namespace simwarp::detail {
namespace {

// Reports show times to 15 digits, and a time that was copied from one must find its instant.
constexpr double rounding_of_shown_times = 6e-15;

[[noreturn]] void refuse_size(std::size_t limit) {
  throw Error(
      fmt::format("the model itself does not fit in the memory limit of {:.4g} MB a rank: its LPs and "
                  "pending messages need more. Raise --memory-limit or use more ranks; "
                  "--mode optimistic gives each run all of them",
                  static_cast<double>(limit) / 1e6));
}

void examine_if_suspect(const Lp& lp) {
  if (IsolationGuard::has_suspects()) IsolationGuard::examine(lp);
}

TraceScope scope_of_trace(const Model& model, const Options& options) {
  const Options::TraceFilter& filter = options.trace_filter;
  TraceScope scope{options.trace != nullptr, filter.lps, earliest_shown_as(filter.from, model),
                   latest_shown_as(filter.until, model)};
  std::ranges::sort(scope.lps);
  return scope;
}

}  // namespace

Time earliest_shown_as(Time shown, const Model& model) {
  return shown / model.time_scale * (1 - rounding_of_shown_times);
}

Time latest_shown_as(Time shown, const Model& model) {
  return shown / model.time_scale * (1 + rounding_of_shown_times);
}

Population::Population(const Model& model, const Options& options, Placement where)
    : placement(std::move(where)), wakes(placement.size()), model_(model) {
  run_.lps = model.lps;
  run_.heaps.when_full = StepGuard::consider_memory;
  // A model with few LPs is spared the trimming of what would not matter.
  run_.heaps.least_allowance = std::max<LpId>((LpId{16} << 20) / std::max<LpId>(model.lps, 1), 2048);
  const auto headroom = static_cast<std::size_t>((LpId{8} << 20) / std::max<LpId>(model.lps, 1));
  run_.heaps.headroom = headroom < 256 ? 0 : headroom / grain * grain;
  run_.end = model.end;
  run_.series_interval = model.series_interval;
  run_.warmup = model.warmup;
  run_.lookahead = model.lookahead;
  run_.time_scale = model.time_scale;
  run_.seed = options.seed;
  run_.replication = options.replication;
  run_.system_allocator = options.system_allocator;
  run_.trace_within(scope_of_trace(model, options));
  // A named locale builds its tables at their first use, which must not be in an LP's heap.
  std::ostringstream() << 0.5;
  find_library_calls();
  if (!options.check_rollback) return;
  check_ = std::make_unique<RollbackCheck>();
  outside_pointers_.ignore_present_ones();
}

Population::~Population() {
  make_current();
  outbox().discard();
  // The LPs of a void run may be in any state.
  if (!IsolationGuard::run_is_void()) {
    const IsolationGuard::LifeCycle destructors;
    for (Lp* lp : lps_) {
      if (lp != nullptr && std::ranges::count(forsaken_, lp) == 0) destroy(*lp);
    }
  }
  if (IsolationGuard::has_forgiven()) Region::keep_for_good();
  context.run = nullptr;
  context.heaps = nullptr;
}

// Nothing commits what a destructor writes, so only a sequential run can show it in order.
void Population::destroy(Lp& lp) {
  lp.destroy();
  examine_if_suspect(lp);
  Outlet* const outlet = Outlet::in_use();
  for (const Effect& effect : outbox().effects) {
    const auto channel = static_cast<Outlet::Channel>(effect.type);
    if (effect.kind != Effect::Kind::line || channel == Outlet::Channel::printed || outlet == nullptr)
      continue;
    if (!IsolationGuard::forbids_late_text(lp)) outlet->keep(channel, effect.bytes);
  }
  outbox().discard();
}

void Population::create_lps(std::size_t limit, const std::function<void(const Lp&)>& after_each) {
  make_current();
  set_ceiling(limit);
  lps_.reserve(std::min<std::size_t>(placement.size(), limit / sizeof(Lp)));
  const IsolationGuard::LifeCycle constructors;
  StepGuard guard(StepGuard::only_at_limits);
  const auto abandoned = guard.run([&] {
    wipe_stack<depth_of_mpi>();
    const std::size_t top_before = Region::top() - run_.heaps.bytes;
    for (std::uint32_t slot = 0; slot < placement.size(); ++slot) {
      const Lp& lp = *lps_.emplace_back(Lp::create(placement.lp_in(slot), model_.make));
      wakes.set(slot, lp.next_notice());
      around_chunk_ = std::min<std::size_t>((Region::top() - run_.heaps.bytes - top_before) / (slot + 1), 80);
      examine_if_suspect(lp);
      after_each(lp);
      require_fit(limit);
      queue.top();  // lets the calendar take shape while it fills
    }
  });
  if (abandoned) give_up(*abandoned, limit);
  begin_prefetching();
}

void Population::remember_those_made() {
  if (lps_.empty()) return;
  was_made_here_.resize(static_cast<std::size_t>(model_.lps));
  for (std::uint32_t slot = 0; slot < lps_.size(); ++slot) was_made_here_[placement.lp_in(slot)] = true;
}

void Population::place_anew(Placement where) {
  prefetcher_.turn(false, run_);
  remember_those_made();
  std::vector<Lp*> staying(where.size());
  wakes.reset(where.size());
  for (std::uint32_t slot = 0; slot < lps_.size(); ++slot) {
    const std::uint32_t id = placement.lp_in(slot);
    if (!where.holds(id)) continue;
    staying[where.slot_of(id)] = lps_[slot];
    wakes.set(where.slot_of(id), lps_[slot]->next_notice());
  }
  std::erase_if(lps_, [&](const Lp* lp) { return where.holds(lp->id()); });
  if (!lps_.empty()) queue.remove_if([&](const Event& event) { return !where.holds(event.key.target); });
  for (Lp* lp : lps_) note_restored(*lp);
  lps_ = std::move(staying);
  make_current();
  bytes_left_behind_ += run_.heaps.bytes + run_.heaps.idle_bytes;
  const std::deque<HeapMap> former_maps = run_.heaps.start_afresh();
  for (Lp* lp : lps_) {
    if (lp != nullptr) lp->heap.count_again();
  }
  bytes_left_behind_ -= run_.heaps.bytes + run_.heaps.idle_bytes;
  placement = std::move(where);
}

void Population::abandon(Placement where) {
  prefetcher_.turn(false, run_);
  remember_those_made();
  bytes_left_behind_ += run_.heaps.bytes + run_.heaps.idle_bytes;
  run_.heaps.start_afresh();
  queue.clear();
  wakes.reset(where.size());
  lps_.assign(where.size(), nullptr);
  placement = std::move(where);
}

void Population::expect(std::uint32_t lp, const Heap::Extent& first_chunk) {
  make_current();
  const IsolationGuard::LifeCycle constructor;
  if (was_made_here_.empty() || !was_made_here_[lp]) Lp::rehearse(lp, model_.make, Heap::reopen(first_chunk));
}

void Population::admit(std::span<const Heap::Extent> chunks) {
  Heap::adopt(chunks);
  Lp* const lp = std::launder(reinterpret_cast<Lp*>(chunks.front().begin));
  const std::uint32_t slot = placement.slot_of(lp->id());
  lps_[slot] = lp;
  note_restored(*lp);
  wakes.set(slot, lp->next_notice());
  queue.top();  // lets the calendar take shape while it fills
}

void Population::begin_prefetching() {
  constexpr std::size_t fits_first_cache = std::size_t{32} << 10;
  prefetcher_.turn(run_.heaps.bytes > fits_first_cache, run_);
}

void Population::require_all_admitted() {
  if (std::ranges::count(lps_, nullptr) > 0) throw Error("an LP was lost on its way to this rank");
  begin_prefetching();
  // Giving pages back breaks up huge ones, so it waits until there are many.
  if (bytes_left_behind_ < std::max(run_.heaps.bytes / 4, std::size_t{8} << 20)) return;
  bytes_left_behind_ = 0;
  std::vector<Heap::Span> kept;
  for (Lp* lp : lps_) lp->heap.list_owned(kept);
  Region::keep_only(std::move(kept));
}

void Population::rehearse(std::uint32_t lp) {
  make_current();
  const IsolationGuard::LifeCycle constructor;
  Lp::rehearse(lp, model_.make, Heap::open());
}

void Population::finish_lp(std::uint32_t slot, Time end_time) {
  Lp& lp = lp_in(slot);
  if (check_) {
    check_->run(lp, [&] { lp.finish(end_time); });
  } else {
    lp.finish(end_time);
  }
  examine_if_suspect(lp);
}

void Population::watched_step(Lp& lp, const Event* message) {
  if (!watches_steps()) {
    // Processes may have made a model large that began small.
    if (!prefetcher_.is_on()) begin_prefetching();
    steps_until_watched_ = prefetcher_.sample(lp, message);
    return;
  }
  const auto step = [&] {
    if (message != nullptr && run_.trace) trace_receipt(lp, *message);
    message != nullptr ? lp.deliver(*message) : lp.wake();
    if (check_) outside_pointers_.require_no_owner(lps_);
  };
  if (observer_ != nullptr) observer_->before_step(lp, message);
  check_ ? check_->run(lp, step) : step();
  examine_if_suspect(lp);
  if (observer_ != nullptr) observer_->after_step(lp);
}

void Population::queue_for_all(const Event& broadcast) {
  for (std::uint32_t slot = 0; slot < placement.size(); ++slot) {
    Event copy = broadcast;
    copy.key.target = placement.lp_in(slot);
    copy.set_payload(broadcast.payload());
    queue.push(copy);
  }
  broadcast.free_payload();
}

std::size_t Population::bytes_of_books() const {
  constexpr std::size_t of_grown_heap = sizeof(HeapMap) + 144;  // with its two lists, and a second chunk
  constexpr std::size_t around_message = 5;                     // in the calendar's blocks
  return lps_.capacity() * sizeof(void*) + lps_.size() * around_chunk_ +
         run_.heaps.maps.size() * of_grown_heap + queue.size() * around_message + wakes.bytes() +
         run_.streams_of_constructors.bytes();
}

void Population::require_fit(std::size_t limit, std::size_t leeway) {
  const std::size_t idle = run_.heaps.idle_bytes;
  if (bytes() + idle > limit && idle > limit / 16) run_.heaps.release_idle_pages();
  if (bytes() > limit && bytes() - limit > leeway) refuse_size(limit);
}

void Population::give_up(const StepGuard::Abandoned& step, std::size_t limit) {
  forsake(step.lp);
  if (step.why == Mishap::memory) refuse_size(limit);
  give_up_instant(step.lp->now());
}

void Population::give_up_instant(Time time) {
  throw Error(fmt::format("the run was to stop, but stood still at time {}, so there are no results",
                          show_time(time)));
}

Time Population::latest_step() const {
  Time latest = 0;
  for (const Lp* lp : lps_) latest = std::max(latest, lp != nullptr ? lp->now() : 0);
  return latest;
}

RankTotals Population::totals(RankProfile profile) {
  RankTotals totals;
  const std::optional<LpId> pointed_into = check_ ? outside_pointers_.find(lps_) : std::nullopt;
  if (check_ && (pointed_into || outside_pointers_.has_new_one())) {
    throw ModelError(
        fmt::format("{}the model keeps state outside its LP, where no rollback reaches it: "
                    "a global, static or thread_local variable points into the LP",
                    pointed_into ? fmt::format("LP {}: ", *pointed_into) : ""));
  }
  IsolationGuard::require_intact();
  // Such as a global vector that steps have filled, and that the program reads after the run.
  if (IsolationGuard::current() == nullptr && outside_pointers_.find_at_end(lps_)) Region::keep_for_good();
  for (const Lp* lp : lps_) {
    totals.digest += scramble(fold(scramble(lp->digest), lp->id()));
    if (lp->scheduler == nullptr) continue;
    totals.dropped_messages += lp->scheduler->dropped_messages;
    if (lp->scheduler->main_is_waiting()) totals.waiting_mains.push_back(lp->id());
    if (lp->next_notice() == forever)
      totals.waiting_processes.insert(totals.waiting_processes.end(), lp->scheduler->waiting_processes(),
                                      lp->id());
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  profile.lps = lps_.size();
  profile.keep_worst_senders();
  profile.peak_memory_bytes = static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
  totals.profile = std::move(profile);
  return totals;
}

}  // namespace simwarp::detail
