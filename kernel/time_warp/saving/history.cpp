#include <simwarp/detail/kernel/time_warp/saving/history.hpp>

#include <algorithm>
#include <cmath>

namespace simwarp::detail {
namespace {

constexpr std::size_t smallest_guarded_for_memory = std::size_t{64} << 10;
constexpr double guard_seconds = 4 * PageGuard::fault_seconds;  // for the pages that every step writes to
constexpr std::size_t largest_in_log = 512;

}  // namespace

Key History::Entry::key() {
  if (kind == message) return events()[sent].key;
  return Key::of_notices(events()->key.sent_at, events()->key.sender);
}

std::size_t History::snapshot_size(const Lp& lp) const {
  const std::size_t size = lp.heap.image_size();
  return costs.guards_for_memory ? std::min(size, smallest_guarded_for_memory) : size;
}

std::size_t History::save(std::uint32_t slot, const Lp& lp) {
  std::size_t size = lp.heap.image_size();
  PageGuard* const guard = choose_guard(slot, size);
  spans_.clear();
  if (guard != nullptr) {
    lp.heap.for_each_span([&](Heap::Span span) {
      const Heap::Span covered = guard->cover(span);
      if (covered.size == 0) return spans_.push_back(span);
      const auto before = static_cast<std::size_t>(covered.begin - span.begin);
      spans_.push_back({span.begin, before});
      spans_.push_back({covered.begin + covered.size, span.size - before - covered.size});
      size += sizeof span - covered.size;
    });
  }

  Trail& trail = trails_[slot];
  const bool is_pooled = size > largest_in_log;
  auto* snapshot = new (step_log.reserve(sizeof(Snapshot) + (is_pooled ? 0 : size)))
      Snapshot{{trail.last, Entry::snapshot, 0},
               lp.last_step,
               trail.snapshot,
               trail.epoch,
               {},
               nullptr,
               trail.steps,
               guard == nullptr};
  if (is_pooled) {
    free_superseded(*snapshot);
    pooled_.push_back({snapshot, step_log.epoch()});
    snapshot->image = images_.take(size);
  } else {
    snapshot->image.bytes = reinterpret_cast<std::byte*>(snapshot + 1);
  }
  if (guard == nullptr) {
    lp.heap.save(snapshot->image.bytes);
  } else {
    std::byte* end = snapshot->image.bytes;
    for (const Heap::Span span : spans_) end = Heap::add_to_image(end, span);
    lp.heap.end_image(end);
    guard->watch(snapshot->pages);
  }
  if (trail.epoch != step_log.epoch() && is_pooled) opening_bytes_ += size;
  trail.last = trail.snapshot = snapshot;
  trail.epoch = step_log.epoch();
  plan_snapshot(trail, trail.steps, costs.copy_seconds(size) + (guard != nullptr ? guard_seconds : 0));
  return size;
}

// No rollback goes past the last snapshot before GVT.
void History::free_superseded(Snapshot& newest) {
  Snapshot* snapshot = &newest;
  while (step_log.holds(snapshot->earlier_epoch) && !(snapshot->last_step.stamp() < gvt_))
    snapshot = snapshot->earlier;
  while (step_log.holds(std::exchange(snapshot->earlier_epoch, 0))) {
    snapshot = snapshot->earlier;
    images_.give_back(snapshot->image);
  }
}

void History::collect_fossils(Stamp gvt) {
  gvt_ = gvt;
  const std::uint64_t first_needed = step_log.first_needed_epoch(gvt);
  for (; !pooled_.empty() && pooled_.front().epoch < first_needed; pooled_.pop_front())
    images_.give_back(pooled_.front().snapshot->image);
  step_log.free_before(first_needed);
}

// A guard pays while the steps between two snapshots write to few of the LP's pages.
PageGuard* History::choose_guard(std::uint32_t slot, std::size_t size) {
  if (size < (costs.guards_for_memory ? smallest_guarded_for_memory : smallest_guarded)) {
    if (!guards_.empty()) guards_.erase(slot);
    return nullptr;
  }
  LargeLp& large = guards_.try_emplace(slot, step_log).first->second;
  const std::uint32_t steps = trails_[slot].steps;
  const double interval =
      std::max(static_cast<std::int32_t>(steps - std::exchange(large.saved_at, steps)), 1);
  if (large.is_guarded) {
    page_faults += large.guard.faults();
    large.faults_per_step = static_cast<double>(large.guard.faults()) / interval;
  } else {
    large.faults_per_step *= 0.99;  // so that a guard gets another try
  }
  large.is_guarded =
      costs.guards_for_memory ||
      guard_seconds + large.faults_per_step * interval * PageGuard::fault_seconds < costs.copy_seconds(size);
  if (!large.is_guarded) large.guard.lift();
  return large.is_guarded ? &large.guard : nullptr;
}

void History::look_away(std::uint32_t slot) {
  if (const auto large = guards_.find(slot); large != guards_.end()) large->second.guard.look_away();
}

// Saving costs cost / interval a step, and coasting interval / 2 a rollback; the square root balances them.
void History::plan_snapshot(Trail& trail, std::uint32_t last_at, double seconds) const {
  const double cost = seconds / costs.step_seconds;
  // An LP that has seen no rollback goes by its rank, or each would learn at length that they are rare.
  const double expected =
      trail.steps_between_rollbacks > 0 ? trail.steps_between_rollbacks : 2 * costs.steps_between_rollbacks;
  const double quiet_steps = std::max<double>(expected, trail.steps - trail.rolled_back_at);
  const double interval = std::min({std::sqrt(2 * cost * quiet_steps), 200 * cost, 1e9});
  trail.snapshot_due_at = last_at + std::max(1 + static_cast<std::uint32_t>(interval), trail.steps - last_at);
}

bool History::roll_back(std::uint32_t slot, Lp& lp, const Key& key, Undone& undone) {
  if (trails_.empty()) return false;
  Trail& trail = trails_[slot];
  passed_.clear();
  to_coast_.clear();
  std::uint64_t epoch = trail.epoch;
  Entry* last_kept = nullptr;
  for (Entry* entry = trail.last;; entry = entry->previous) {
    if (!step_log.holds(epoch)) return false;
    if (entry->kind == Entry::snapshot) {
      Snapshot& snapshot = *passed_.emplace_back(static_cast<Snapshot*>(entry));
      if (snapshot.last_step < key) break;
      epoch = snapshot.earlier_epoch;
    } else if (last_kept != nullptr || entry->key() < key) {
      if (last_kept == nullptr) last_kept = entry;
      if (entry->kind == Entry::message) to_coast_.push_back(entry->events() + entry->sent);
    }
  }
  Snapshot& base = *passed_.back();
  if (last_kept == nullptr) last_kept = &base;

  for (; trail.last != last_kept; trail.last = trail.last->previous) {
    Entry& step = *trail.last;
    if (step.kind == Entry::snapshot) continue;
    const std::uint32_t depth = step.key().depth;
    for (std::uint32_t sent = step.sent; sent-- > 0;) undone.sent.push_back({step.events()[sent], depth});
    if (step.kind != Entry::message) continue;
    Event& input = undone.inputs.emplace_back(step.events()[step.sent]);
    if (input.is_long()) input.set_payload(input.payload());  // the step log keeps its own
  }

  restore(slot, lp);
  for (Snapshot* later : std::span(passed_).first(passed_.size() - 1)) images_.give_back(later->image);
  trail.snapshot = &base;
  const std::uint32_t coasted = coast_forward(lp, key.time);
  context.heaps->limit_idle_pages();
  const auto quiet_steps = static_cast<float>(trail.steps - trail.rolled_back_at + 1);
  trail.steps_between_rollbacks = trail.steps_between_rollbacks > 0
                                      ? 0.75F * trail.steps_between_rollbacks + 0.25F * quiet_steps
                                      : quiet_steps;
  undone.steps += trail.steps - (base.steps + coasted);
  undone.coasted += coasted;
  trail.rolled_back_at = trail.steps = base.steps + coasted;
  trail.epoch = epoch;
  plan_snapshot(trail, base.steps, costs.copy_seconds(lp.heap.image_size()));
  // Coasting wrote only to pages that the base has saved, but no guard watches for it any more.
  if (!base.is_whole) trail.snapshot_due_at = trail.steps;
  return true;
}

// Pages hold what changed after their snapshot, so each snapshot leads back to the one before. A whole one
// makes all later ones needless.
void History::restore(std::uint32_t slot, Lp& lp) {
  const auto found = guards_.empty() ? guards_.end() : guards_.find(slot);
  LargeLp* const large = found != guards_.end() ? &found->second : nullptr;
  std::size_t first = passed_.size() - 1;
  while (first > 0 && !passed_[first]->is_whole) --first;
  if (large != nullptr) {
    large->guard.look_away();
    if (passed_[first]->is_whole) large->guard.lift();
  }
  for (Snapshot* snapshot : std::span(passed_).subspan(first)) {
    PageGuard::restore(snapshot->pages);
    lp.heap.restore(snapshot->image.bytes);
  }
}

// What these steps sent the first time still stands, so what they send now is dropped.
std::uint32_t History::coast_forward(Lp& lp, Time until) {
  Outbox& outbox = context.run->outbox;
  std::uint32_t steps = 0;
  const auto run_notices = [&](Time time) {
    for (; lp.next_notice() <= time; ++steps) {
      lp.wake();
      if (outbox.size() > 0 || !outbox.effects.empty()) outbox.discard();
    }
  };
  for (auto input = to_coast_.rbegin(); input != to_coast_.rend(); ++input, ++steps) {
    run_notices((*input)->key.time);
    lp.deliver(**input);
    outbox.discard();
  }
  run_notices(until);
  return steps;
}

// Every epoch costs a snapshot of each LP that runs in it, which is nothing only for the smallest LPs.
bool History::epoch_is_ripe() const {
  constexpr std::size_t smallest_epoch = std::size_t{256} << 10;
  constexpr std::size_t ample = std::size_t{16} << 20;
  return step_log.bytes_of_open_epoch() >=
         std::max({smallest_epoch, std::min(8 * opening_bytes_, ample), opening_bytes_ / 4});
}

void History::free_all() {
  guards_.clear();
  trails_ = std::vector<Trail>();
  close_epoch();
  collect_fossils({forever, 0});
  gvt_ = {};
  free_spares();
}

void History::close_epoch() {
  step_log.close_epoch();
  opening_bytes_ = 0;
}

}  // namespace simwarp::detail
