#include <simwarp/detail/kernel/substrate/queue/wake_queue.hpp>

namespace simwarp::detail {

void WakeQueue::set_in_general(Entry entry) {
  if (nodes_.empty()) [[unlikely]] {
    if (entry.time == no_notice) return;  // models without processes never pay for the tree
    build();
  }
  if (const std::uint32_t leaf = leaves_[entry.slot()]; leaf != in_row) {
    if (nodes_[leaf].time == entry.time) return;
    if (row_.back() < entry) return put_in_leaf(leaf, entry);
    put_in_leaf(leaf, row_.back());
    leaves_[entry.slot()] = in_row;
    return put_in_row(horizon - 1, entry);
  }
  std::size_t place = 0;
  while (row_[place].slot() != entry.slot()) ++place;
  if (entry < root_) return put_in_row(place, entry);
  for (; place + 1 < horizon; ++place) row_[place] = row_[place + 1];
  swap_with_root(entry);
}

void WakeQueue::put_in_row(std::size_t free_place, Entry entry) {
  for (; free_place > 0 && entry < row_[free_place - 1]; --free_place)
    row_[free_place] = row_[free_place - 1];
  for (; free_place + 1 < horizon && row_[free_place + 1] < entry; ++free_place)
    row_[free_place] = row_[free_place + 1];
  row_[free_place] = entry;
}

// Slots beyond the real ones fill the row and the tree, and never have a notice.
void WakeQueue::build() {
  const std::size_t leaves = std::bit_ceil(std::max<std::size_t>(slots_, horizon + 2) - horizon);
  nodes_.resize(2 * leaves);
  leaves_.assign(horizon + leaves, in_row);
  for (std::uint64_t slot = 0; slot < horizon; ++slot) row_[slot] = {no_notice, slot << 32};
  for (std::uint64_t leaf = leaves; leaf < 2 * leaves; ++leaf) {
    const std::uint64_t slot = leaf - leaves + horizon;
    nodes_[leaf] = {no_notice, slot << 32 | leaf};
    leaves_[slot] = static_cast<std::uint32_t>(leaf);
  }
  for (std::size_t place = leaves - 1; place > 0; --place)
    nodes_[place] = std::min(nodes_[2 * place], nodes_[2 * place + 1]);
  root_ = nodes_[1];
}

}  // namespace simwarp::detail
