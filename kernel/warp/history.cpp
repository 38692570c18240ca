#include <simwarp/kernel/warp/history.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace simwarp::detail {
namespace {

constexpr auto later_first = [](const auto& a, const auto& b) { return b.by < a.by; };

/// An LP that was once busy must not keep the room for it.
template <class Log>
void trim_log(Log& log) {
  if (log.capacity() > 4 * log.size() + 64) log.shrink_to_fit();
}

}  // namespace

Archive::Image Archive::take_image(std::size_t size) {
  const auto fitting = std::find_if(spare.rbegin(), spare.rend(), [&](const Image& image) {
    return image.capacity >= size && image.capacity <= 2 * size;
  });
  if (fitting != spare.rend()) {
    Image image = std::move(*fitting);
    spare.erase(std::next(fitting).base());
    return image;
  }
  // Few sizes, so that malloc can use a freed image again, and finds it without a long search.
  const std::size_t grain = std::max<std::size_t>(std::bit_floor(size) / 8, 1);
  const std::size_t capacity = (size / grain + 1) * grain;
  Image image{std::make_unique_for_overwrite<std::byte[]>(capacity), capacity};
  bytes += capacity;
  return image;
}

// A few are kept, since malloc would hand large blocks back to the system and fault them in again.
void Archive::give_back(Image image) {
  constexpr std::size_t most_spare = 4;
  spare.push_back(std::move(image));
  if (spare.size() <= most_spare) return;
  bytes -= spare.front().capacity;
  spare.erase(spare.begin());
}

void History::save(const Lp& lp) {
  Archive::Image image = archive_.take_image(lp.heap.image_size());
  lp.heap.save(image.bytes.get());
  snapshots_.push_back({lp.last_step, steps_, inputs_.size(), std::move(image)});
  ++archive_.snapshots_taken;
  // Only a newer snapshot lets the log go, so it must not outgrow the state by much.
  log_room_ = static_cast<std::ptrdiff_t>(1024 + snapshots_.back().image.capacity / 2);
  plan_snapshot();
}

// Saving costs cost / interval a step, and replay interval / 2 a rollback; the square root balances them.
void History::plan_snapshot() {
  recent_steps_ += static_cast<double>(steps_ - std::exchange(steps_counted_, steps_));
  const double cost = archive_.copy_cost(snapshots_.back().image.capacity);
  // An LP that has seen little goes by its rank, or each would learn at length that rollbacks are rare.
  constexpr double borrowed_steps = 16;
  const double rollbacks_per_step =
      (recent_rollbacks_ + borrowed_steps * archive_.rollbacks_per_step) / (recent_steps_ + borrowed_steps);
  const double interval = std::min(std::sqrt(2 * cost / rollbacks_per_step), 200 * cost);
  due_at_ = snapshots_.back().steps + 1 + static_cast<std::uint64_t>(interval);
  recent_rollbacks_ = recent_rollbacks_ > 1e-6 ? 0.97 * recent_rollbacks_ : 0;  // denormals are slow
  recent_steps_ *= 0.97;
}

void History::log_messages(const Lp& lp, const Event* message, Outbox& outbox, std::uint32_t edition) {
  std::size_t bytes = outbox.size() * sizeof(Sent);
  for (const Event& event : outbox) {
    sent_.push_back({event, steps_, lp.last_step.depth});
    sent_.back().message.edition = edition;
  }
  if (message != nullptr) {
    inputs_.push_back(*message);
    bytes += sizeof(Event) + message->long_size();
  }
  archive_.bytes += bytes;
  log_room_ -= static_cast<std::ptrdiff_t>(bytes);
  if (log_room_ < 0) due_at_ = 0;
}

void History::roll_back(Lp& lp, const Key& key, Undone& undone) {
  while (snapshots_.size() > 1 && !(snapshots_.back().last_step < key)) {
    archive_.give_back(std::move(snapshots_.back().image));
    snapshots_.pop_back();
  }
  const Snapshot& snapshot = snapshots_.back();
  for (; inputs_.size() > snapshot.inputs && !(inputs_.back().key < key); inputs_.pop_back()) {
    archive_.bytes -= sizeof(Event) + inputs_.back().long_size();
    undone.inputs.push_back(inputs_.back());
  }

  const std::uint64_t steps_before = std::exchange(steps_, snapshot.steps);
  Heap::restore(snapshot.image.bytes.get());
  const bool reaches_back_far_enough = snapshot.last_step < key;
  if (reaches_back_far_enough) replay(lp, snapshot.inputs, key.time);
  for (; !sent_.empty() && sent_.back().step >= steps_; sent_.pop_back()) doubted_.push_back(sent_.back());
  undone.steps += steps_before - steps_;
  undone.replayed += steps_ - snapshot.steps;
  undone.restored_bytes += snapshot.image.capacity;

  recent_rollbacks_ += 1;
  recent_steps_ += static_cast<double>(steps_before - steps_counted_);
  steps_counted_ = steps_;
  plan_snapshot();
  if (!reaches_back_far_enough) clear();
}

bool History::confirm(const Lp& lp, Outbox& outbox) {
  std::size_t repeats = 0;
  for (const Event& event : outbox) {
    if (doubted_.empty()) break;
    const Sent& before = doubted_.back();
    if (event.key != before.message.key || event.type != before.message.type || event.is_long() ||
        before.message.is_long() || event.payload() != before.message.payload())
      break;
    if (empty()) {
      archive_.bytes -= sizeof(Sent);
    } else {
      sent_.push_back({before.message, steps_, lp.last_step.depth});
    }
    doubted_.pop_back();
    ++repeats;
  }
  outbox.drop_first(repeats);
  return outbox.size() == 0;
}

void History::cancel_doubted(Undone& undone) {
  for (const Sent& sent : doubted_) undone.cancel(sent.message.key, sent.message.edition);
  archive_.bytes -= doubted_.size() * sizeof(Sent);
  doubted_.clear();
}

// What these steps sent the first time still stands, so what they send now is dropped.
void History::replay(Lp& lp, std::size_t first_input, Time until) {
  Outbox& outbox = context.run->outbox;
  const auto run_notices = [&](Time time) {
    for (; lp.next_notice() <= time; ++steps_) {
      lp.wake();
      if (outbox.size() > 0 || !outbox.effects.empty()) outbox.discard();
    }
  };
  for (std::size_t input = first_input; input < inputs_.size(); ++input, ++steps_) {
    run_notices(inputs_[input].key.time);
    lp.deliver(inputs_[input]);
    outbox.discard();
  }
  run_notices(until);
}

void History::collect_fossils(Stamp gvt) {
  std::size_t base = 0;
  while (base + 1 < snapshots_.size() && snapshots_[base + 1].last_step.stamp() < gvt) ++base;
  if (base > 0) forget_before(base);
}

void History::clear() {
  forget_before(snapshots_.size());
  due_at_ = 0;
}

void History::forget_before(std::size_t snapshot) {
  const bool all = snapshot == snapshots_.size();
  const std::size_t inputs = all ? inputs_.size() : snapshots_[snapshot].inputs;
  const std::uint64_t steps = all ? steps_ : snapshots_[snapshot].steps;
  for (std::size_t input = 0; input < inputs; ++input) {
    archive_.bytes -= sizeof(Event) + inputs_[input].long_size();
    inputs_[input].free_payload();
  }
  inputs_.erase(inputs_.begin(), inputs_.begin() + static_cast<std::ptrdiff_t>(inputs));
  const auto kept =
      std::partition_point(sent_.begin(), sent_.end(), [&](const Sent& sent) { return sent.step < steps; });
  archive_.bytes -= static_cast<std::size_t>(kept - sent_.begin()) * sizeof(Sent);
  sent_.erase(sent_.begin(), kept);
  for (std::size_t old = 0; old < snapshot; ++old) archive_.give_back(std::move(snapshots_[old].image));
  snapshots_.erase(snapshots_.begin(), snapshots_.begin() + static_cast<std::ptrdiff_t>(snapshot));
  for (Snapshot& later : snapshots_) later.inputs -= inputs;
  trim_log(inputs_);
  trim_log(sent_);
  trim_log(doubted_);
  trim_log(snapshots_);
}

History& Histories::make(std::uint32_t slot) {
  by_slot_.resize(slots_);
  return *(by_slot_[slot] = std::make_unique<History>(archive));
}

void Histories::save(std::uint32_t slot, const Lp& lp) {
  History& history = of(slot);
  if (!std::exchange(history.listed, true)) in_use_.push_back(slot);
  if (!history.empty()) {
    superseded_.push_back({lp.last_step.stamp(), &history});
    std::push_heap(superseded_.begin(), superseded_.end(), later_first);
  }
  history.save(lp);
}

void Histories::watch_doubts(History& history) {
  deadlines_.push_back({history.doubt_deadline(), &history});
  std::push_heap(deadlines_.begin(), deadlines_.end(), later_first);
  first_deadline_ = deadlines_.front().by;
}

History* Histories::next_overdue(Stamp next_step) {
  while (may_be_overdue(next_step)) {
    History& history = *deadlines_.front().history;
    std::pop_heap(deadlines_.begin(), deadlines_.end(), later_first);
    deadlines_.pop_back();
    first_deadline_ = deadlines_.empty() ? Stamp::end_of(forever) : deadlines_.front().by;
    if (!history.has_doubts()) continue;
    if (!(next_step < history.doubt_deadline())) return &history;
    watch_doubts(history);
  }
  return nullptr;
}

void Histories::collect_fossils(Stamp gvt) {
  for (; !superseded_.empty() && superseded_.front().by < gvt; superseded_.pop_back()) {
    superseded_.front().history->collect_fossils(gvt);
    std::pop_heap(superseded_.begin(), superseded_.end(), later_first);
  }
}

}  // namespace simwarp::detail
