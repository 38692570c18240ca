#include <simwarp/detail/kernel/time_warp/commit/held_output.hpp>

namespace simwarp::detail {
namespace {

gvt::Point point_of_effect(const Effect& effect) {
  return {effect.stamp.time, effect.stamp.depth, effect.lp};
}

}  // namespace

void HeldOutput::enter(const Key& step, std::vector<Effect>& effects) {
  std::vector<Entry>& entries = by_lp_[step.target];
  for (Effect& effect : effects) {
    effect.stamp = step.stamp();
    if (auto* index = index_for(effect)) index->insert(point_of_effect(effect));
    bytes_ += sizeof(Entry) + effect.bytes.size();
    entries.push_back({step, std::move(effect)});
  }
  effects.clear();
}

void HeldOutput::roll_back(const Key& key) {
  if (by_lp_.empty()) return;
  const auto found = by_lp_.find(key.target);
  if (found == by_lp_.end()) return;
  for (auto& entries = found->second; !entries.empty() && !(entries.back().step < key); entries.pop_back()) {
    strike(entries.back().effect);
  }
}

std::vector<Effect> HeldOutput::commit(Stamp bound) {
  std::vector<Effect> committed;
  for (auto lp = by_lp_.begin(); lp != by_lp_.end();) {
    std::vector<Entry>& entries = lp->second;
    auto entry = entries.begin();
    for (; entry != entries.end() && entry->effect.stamp < bound; ++entry) {
      strike(entry->effect);
      committed.push_back(std::move(entry->effect));
    }
    entries.erase(entries.begin(), entry);
    lp = entries.empty() ? by_lp_.erase(lp) : std::next(lp);
  }
  return committed;
}

std::multiset<gvt::Point>* HeldOutput::index_for(const Effect& effect) {
  if (effect.kind == Effect::Kind::stop) return &stops_;
  return effect.kind == Effect::Kind::error ? &errors_ : nullptr;
}

void HeldOutput::strike(const Effect& effect) {
  if (auto* index = index_for(effect)) index->erase(index->find(point_of_effect(effect)));
  bytes_ -= sizeof(Entry) + effect.bytes.size();
}

}  // namespace simwarp::detail
