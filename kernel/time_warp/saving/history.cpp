#include <simwarp/detail/kernel/time_warp/saving/history.hpp>

#include <simwarp/detail/kernel/time_warp/policy/rules.hpp>

#include <algorithm>

namespace simwarp::detail {

bool History::is_worth_saving(std::uint32_t slot, std::size_t size) const {
  const Trail& trail = trails_[slot];
  const double quiet_steps =
      std::max<double>(trail.steps_between_rollbacks, trail.steps - trail.rolled_back_at);
  return rules::saving_pays(size, costs.copy_seconds(size), quiet_steps, costs.wait_seconds);
}

void History::save(std::uint32_t slot, const Lp& lp, std::size_t size) {
  Trail& trail = trails_[slot];
  const bool is_pooled = size > largest_in_log;
  std::byte* const place = step_log.reserve(sizeof(Snapshot) + (is_pooled ? 0 : size));
  const ImagePool::Image image = is_pooled ? images_.take(size) : ImagePool::Image{place + sizeof(Snapshot)};
  auto* snapshot = new (place) Snapshot{{trail.last, nullptr, 0, true},    lp.last_step, trail.snapshot,
                                        has_past(trail) ? trail.epoch : 0, image,        trail.steps};
  if (is_pooled) pooled_.push_back({snapshot, step_log.epoch()});
  lp.heap.save(image.bytes);
  if (trail.epoch != step_log.epoch() && size > rules::negligible_snapshot) {
    opening_bytes_ += size;
    opening_bytes_in_log_ += is_pooled ? 0 : size;
  }
  trail.last = trail.snapshot = snapshot;
  trail.epoch = step_log.epoch();
  plan_snapshot(trail, trail.steps, size);
}

void History::free_snapshots(Snapshot* newest) {
  for (Snapshot* snapshot = newest; snapshot->image.bytes != nullptr; snapshot = snapshot->earlier) {
    images_.give_back(snapshot->image);
    if (!step_log.holds(snapshot->earlier_epoch)) return;
  }
}

void History::collect_fossils(Stamp gvt) {
  for (; passed_by_gvt_ < pooled_.size(); ++passed_by_gvt_) {
    const Snapshot& snapshot = *pooled_[passed_by_gvt_].snapshot;
    if (snapshot.image.bytes == nullptr) continue;
    if (!(snapshot.last_step.stamp() < gvt)) break;
    if (step_log.holds(snapshot.earlier_epoch)) free_snapshots(snapshot.earlier);
  }
  const std::uint64_t first_needed = step_log.first_needed_epoch(gvt);
  for (; !pooled_.empty() && pooled_.front().epoch < first_needed; pooled_.pop_front()) {
    images_.give_back(pooled_.front().snapshot->image);
    passed_by_gvt_ -= std::min<std::size_t>(passed_by_gvt_, 1);
  }
  step_log.free_before(first_needed);
}

void History::plan_snapshot(Trail& trail, std::uint32_t last_at, std::size_t size) const {
  const bool has_been_rolled_back = trail.steps_between_rollbacks > 0;
  // An LP that has seen no rollback goes by its rank, or each would learn at length that they are rare.
  const double expected =
      has_been_rolled_back ? trail.steps_between_rollbacks : 2 * costs.steps_between_rollbacks;
  const double interval = rules::snapshot_interval(
      costs.copy_seconds(size) / costs.step_seconds,
      std::max<double>(expected, trail.steps - trail.rolled_back_at), has_been_rolled_back);
  trail.snapshot_due_at =
      last_at + std::max(1 + static_cast<std::uint32_t>(std::min(interval, 1e9)), trail.steps - last_at);
}

bool History::roll_back(std::uint32_t slot, Lp& lp, const Key& key, Undone& undone) {
  if (trails_.empty() || !has_past(slot)) return false;
  Trail& trail = trails_[slot];
  Snapshot* base = trail.snapshot;
  std::uint64_t epoch = trail.epoch;
  for (; !(base->last_step < key); base = base->earlier) {
    epoch = base->earlier_epoch;
    if (!step_log.holds(epoch)) return false;
  }

  for (; trail.last != base; trail.last = trail.last->previous) {
    Entry& step = *trail.last;
    if (step.is_snapshot) {
      images_.give_back(static_cast<Snapshot&>(step).image);
      continue;
    }
    const Key its_key = step.key();
    if (its_key < key) break;
    for (std::uint32_t sent = step.sent; sent-- > 0;)
      undone.sent.push_back({step.events()[sent], its_key.depth});
    if (step.input == nullptr) continue;
    Event& input = undone.inputs.emplace_back(*step.input);
    if (input.is_long()) input.set_payload(input.payload());  // the step log keeps its own
  }
  to_coast_.clear();
  for (Entry* step = trail.last; step != base; step = step->previous) {
    if (step->input != nullptr) to_coast_.push_back(step->input);
  }

  lp.heap.restore(base->image.bytes);
  const std::uint32_t coasted = coast_forward(lp, key.time);
  context.heaps->limit_idle_pages();
  const auto quiet_steps = static_cast<float>(trail.steps - trail.rolled_back_at + 1);
  trail.steps_between_rollbacks = trail.steps_between_rollbacks > 0
                                      ? 0.75F * trail.steps_between_rollbacks + 0.25F * quiet_steps
                                      : quiet_steps;
  undone.steps += trail.steps - (base->steps + coasted);
  undone.coasted += coasted;
  trail.rolled_back_at = trail.steps = base->steps + coasted;
  trail.snapshot = base;
  trail.epoch = epoch;
  const std::size_t size = lp.heap.image_size();
  plan_snapshot(trail, base->steps, size);
  if (!is_worth_saving(slot, size)) trail.snapshot_due_at = trail.steps;
  return true;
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

void History::free_all() {
  trails_ = std::vector<Trail>();
  close_epoch();
  collect_fossils({forever, 0});
  images_.free_spares();
}

void History::close_epoch() {
  step_log.close_epoch();
  opening_bytes_ = opening_bytes_in_log_ = 0;
  last_sent_ = nullptr;
}

}  // namespace simwarp::detail
