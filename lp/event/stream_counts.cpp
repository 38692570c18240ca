#include <simwarp/detail/lp/event/stream_counts.hpp>

#include <simwarp/detail/lp/memory/context.hpp>

#include <algorithm>
#include <utility>

namespace simwarp::detail {

StreamCounts::Slot& StreamCounts::slot_of(std::uint64_t name) {
  for (std::size_t place = name;; ++place) {
    Slot& slot = slots_[place & (slots_.size() - 1)];
    if (slot.count == 0 || slot.name == name) return slot;
  }
}

std::uint64_t StreamCounts::add(std::uint64_t name) {
  if (4 * (names_ + 1) > 3 * slots_.size()) {
    const std::size_t size = std::max<std::size_t>(2 * slots_.size(), 4);
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size))) {
      if (slot.count > 0) slot_of(slot.name) = slot;
    }
  }
  Slot& slot = slot_of(name);
  names_ += slot.count == 0 ? 1 : 0;
  slot.name = name;
  return slot.count++;
}

void StreamCounts::clear() {
  // The next user probably needs as many.
  if (slots_.size() > 4 * names_ + 4) slots_.clear();
  std::ranges::fill(slots_, Slot());
  names_ = 0;
}

void ConstructorStreams::begin(std::uint32_t lp) {
  lp_ = lp;
  names_.clear();
  counts_.clear();
}

std::uint64_t ConstructorStreams::add(std::uint64_t name) {
  const OutsideHeap outside;
  names_.push_back(name);
  return counts_.add(name);
}

void ConstructorStreams::end() {
  if (names_.empty()) return;
  std::ranges::sort(names_);
  const auto next = groups_.upper_bound(lp_);
  if (next != groups_.begin()) {
    Group& group = std::prev(next)->second;
    if (group.last_lp + 1 == lp_ && group.names == names_) ++group.last_lp;
    if (group.last_lp >= lp_) return;
  }
  groups_.emplace_hint(next, lp_, Group{lp_, names_});
  constexpr std::size_t of_node = 96;
  bytes_ += of_node + names_.size() * sizeof(std::uint64_t);
}

std::uint64_t ConstructorStreams::count(std::uint32_t lp, std::uint64_t name) const {
  const auto next = groups_.upper_bound(lp);
  if (next == groups_.begin() || std::prev(next)->second.last_lp < lp) return 0;
  return std::ranges::equal_range(std::prev(next)->second.names, name).size();
}

}  // namespace simwarp::detail
