#include <simwarp/detail/kernel/time_warp/pacing/block_sweep.hpp>

namespace simwarp::detail {
namespace {

constexpr auto comes_later = [](const Event& a, const Event& b) { return b < a; };

}  // namespace

BlockSweep::BlockSweep(Population& population, const std::vector<std::uint32_t>& block_of_slot)
    : population_(population), first_later_notice_(forever), blocks_(1) {
  for (const std::uint32_t block : block_of_slot) {
    const auto slot = static_cast<std::uint32_t>(members_.size());
    if (block >= blocks_.size()) blocks_.resize(block + 1);
    blocks_[block].slots.push_back(slot);
    members_.push_back({forever, block});
    set_notice(slot, population.lp_in(slot).next_notice());
  }
  opened_ = blocks_.size();
}

BlockSweep::~BlockSweep() {
  open_all_blocks();
  population_.queue.push(std::span(next_, end_));
  population_.queue.push(heap_);
  for (std::uint32_t slot = 0; slot < members_.size(); ++slot)
    population_.wakes.set(slot, members_[slot].notice);
}

void BlockSweep::open_window(Time end) {
  first_waiting_ = first_closed();
  window_start_ = first_waiting_.time;
  window_end_ = end;
  opened_ = 0;
  first_later_notice_ = forever;
  next_ = end_ = nullptr;
  for (Block& block : blocks_) block.messages.clear();
  for (EventQueue& queue = population_.queue; queue.top().key.time < end;) {
    __builtin_prefetch(&queue.upcoming(EventQueue::horizon));
    const Event& event = queue.pop();
    Block& block = blocks_[members_[population_.placement.slot_of(event.key.target)].block];
    block.messages.push_back(event);
    ++block.sorted;
    bytes_ += sizeof event + event.long_size();
  }
}

bool BlockSweep::open_next_block() {
  if (all_blocks_are_open()) return false;
  Block& block = blocks_[opened_++];
  for (const Event& event : std::span(block.messages).subspan(block.sorted)) push_heap(event);
  next_ = block.messages.data();
  end_ = next_ + std::exchange(block.sorted, 0);
  open_notices(block);
  return true;
}

bool BlockSweep::open_all_blocks() {
  if (all_blocks_are_open()) return false;
  while (!all_blocks_are_open()) {
    for (const Event& event : std::span(next_, end_)) push_heap(event);
    open_next_block();
  }
  return true;
}

void BlockSweep::open_notices(const Block& block) {
  if (!has_notices_) return;
  for (const std::uint32_t slot : block.slots) {
    const Time notice = members_[slot].notice;
    if (notice < window_end_) {
      population_.wakes.set(slot, notice);
    } else {
      first_later_notice_ = std::min(first_later_notice_, notice);
    }
  }
}

Stamp BlockSweep::first_closed() {
  if (!all_blocks_are_open()) return first_waiting_;
  return std::min({first_later_notice_, 0}, population_.queue.top().key.stamp());
}

void BlockSweep::push_into_window(const Event& event) {
  bytes_ += sizeof event + event.long_size();
  const std::uint32_t block = members_[population_.placement.slot_of(event.key.target)].block;
  if (event.key.time < open_until(block)) return push_heap(event);
  blocks_[block].messages.push_back(event);
  first_waiting_ = std::min(first_waiting_, event.key.stamp());
}

void BlockSweep::push_heap(const Event& event) {
  heap_.push_back(event);
  if (heap_.size() > 1) std::push_heap(heap_.begin(), heap_.end(), comes_later);
}

const Event& BlockSweep::pop_heap() {
  taken_from_heap_ = heap_.front();
  if (heap_.size() > 1) std::pop_heap(heap_.begin(), heap_.end(), comes_later);
  heap_.pop_back();
  return taken_from_heap_;
}

}  // namespace simwarp::detail
