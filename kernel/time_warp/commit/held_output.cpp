#include <simwarp/detail/kernel/time_warp/commit/held_output.hpp>

#include <algorithm>
#include <utility>

namespace simwarp::detail {
namespace {

gvt::Point point_of_effect(const Effect& effect) {
  return {effect.stamp.time, effect.stamp.depth, effect.lp};
}

}  // namespace

void HeldOutput::enter(std::uint32_t slot, const Key& step, std::vector<Effect>& effects) {
  last_of_.resize(slots_);
  for (Effect& effect : effects) {
    effect.stamp = step.stamp();
    if (auto* index = index_for(effect)) index->insert(point_of_effect(effect));
    bytes_ += sizeof(Entry) + effect.bytes.size();
    entries_.push_back(
        {step, std::exchange(last_of_[slot], dropped_ + entries_.size() + 1), std::move(effect), true});
  }
  effects.clear();
}

void HeldOutput::roll_back(std::uint32_t slot, const Key& key) {
  while (!entries_.empty() && last_of_[slot] > dropped_) {
    Entry& entry = entries_[last_of_[slot] - dropped_ - 1];
    if (entry.step < key) return;
    strike(entry);
    last_of_[slot] = entry.previous;
  }
}

std::string HeldOutput::commit(Stamp reported, Stamp bound) {
  due_.clear();
  for (Entry& entry : entries_) {
    if (entry.is_held && entry.effect.stamp < bound) due_.push_back(&entry);
  }
  const auto order = [](const Entry* entry) { return point_of_effect(entry->effect); };
  if (!std::ranges::is_sorted(due_, {}, order)) std::ranges::stable_sort(due_, {}, order);
  std::string packed;
  for (Entry* entry : due_) {
    if (!(entry->effect.stamp < reported)) pack(entry->effect, packed);
    strike(*entry);
  }
  const auto first_held = std::ranges::find_if(entries_, &Entry::is_held);
  dropped_ += static_cast<std::uint64_t>(first_held - entries_.begin());
  entries_.erase(entries_.begin(), first_held);
  return packed;
}

std::multiset<gvt::Point>* HeldOutput::index_for(const Effect& effect) {
  if (effect.kind == Effect::Kind::stop) return &stops_;
  return effect.kind == Effect::Kind::error ? &errors_ : nullptr;
}

void HeldOutput::strike(Entry& entry) {
  if (auto* index = index_for(entry.effect)) index->erase(index->find(point_of_effect(entry.effect)));
  bytes_ -= sizeof(Entry) + std::string(std::move(entry.effect.bytes)).size();
  entry.is_held = false;
}

}  // namespace simwarp::detail
