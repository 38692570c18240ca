#include <simwarp/detail/lp/process/far_notices.hpp>

#include <simwarp/detail/lp/memory/heap.hpp>

#include <algorithm>
#include <new>

namespace simwarp::detail {
namespace {

Time due(const Process* process) { return SequencingSet::time_of(*process); }

/// Into the order of a sequencing set's array, with the earliest last. Spreading them over cells by their
/// times leaves little for an insertion sort to do.
void sort_block(std::span<Process* const> processes, Notice* sorted) {
  constexpr std::size_t cell_count = 2 * FarNotices::block_size - 1;
  const std::size_t count = processes.size();
  std::array<Time, FarNotices::block_size> times;
  for (const Process* process : processes) SequencingSet::prefetch_time_of(*process);
  Time low = forever, high = 0;
  for (std::size_t place = 0; place < count; ++place) {
    times[place] = due(processes[place]);
    low = std::min(low, times[place]);
    high = std::max(high, times[place]);
  }

  std::array<std::uint8_t, FarNotices::block_size> cells{};
  std::array<std::uint8_t, cell_count + 1> starts{};
  const double scale = cell_count / (high - low);
  for (std::size_t place = 0; place < count; ++place) {
    if (scale > 0 && scale < forever) cells[place] = static_cast<std::uint8_t>((high - times[place]) * scale);
    ++starts[cells[place]];
  }
  std::uint8_t sum = 0;
  for (std::uint8_t& start : starts) sum = static_cast<std::uint8_t>(sum + std::exchange(start, sum));
  for (std::size_t place = count; place-- > 0;)
    sorted[starts[cells[place]]++] = {times[place], processes[place]};

  for (Notice* next = sorted + 1; next < sorted + count; ++next) {
    const Notice moving = *next;
    Notice* slot = next;
    for (; slot != sorted && slot[-1].time < moving.time; --slot) *slot = slot[-1];
    *slot = moving;
  }
}

void copy_processes(std::span<const Notice> notices, Process** processes) {
  std::transform(notices.rbegin(), notices.rend(), processes,
                 [](const Notice& notice) { return notice.process; });
}

}  // namespace

FarNotices::~FarNotices() {
  while (!empty()) drop(blocks_.size() - 1);
}

void FarNotices::add_earliest(std::span<const Notice> notices) {
  auto* const items = new (new_bare(sizeof(Items))) Items;
  blocks_.push_back({notices.back().time, items, static_cast<std::uint32_t>(notices.size()), false});
  copy_processes(notices, items->data());
}

std::uint32_t FarNotices::take_earliest(Notice* notices) {
  const std::uint32_t count = blocks_.back().size;
  sort_block(blocks_.back().notices(), notices);
  drop(blocks_.size() - 1);
  return count;
}

// Without branches, which the times would mispredict at every other turn.
std::size_t FarNotices::block_for(Time time, bool prior) const {
  const auto is_later = [&](std::size_t block) {
    return static_cast<std::size_t>(prior ? blocks_[block].floor >= time : blocks_[block].floor > time);
  };
  std::size_t first = 0;
  for (std::size_t size = blocks_.size(); size > 1; size -= size / 2)
    first += size / 2 * is_later(first + size / 2);
  return first + is_later(first);
}

void FarNotices::insert(Process& process, Time time, bool prior) {
  std::size_t block = block_for(time, prior);
  if (blocks_[block].size == block_size) [[unlikely]] {
    split(block);
    block = block_for(time, prior);
  }
  put({block, prior ? 0 : blocks_[block].size}, process);
}

void FarNotices::insert_beside(Process& process, const Process& neighbour, bool behind) {
  Place place = find(neighbour);
  if (blocks_[place.block].size == block_size) {
    split(place.block);
    place = find(neighbour);
  }
  put({place.block, place.item + (behind ? 1 : 0)}, process);
}

void FarNotices::put(Place place, Process& process) {
  Block& block = blocks_[place.block];
  if (block.is_indexed) [[unlikely]]
    index_.emplace(&process, block.items);
  Process** const items = block.items->data();
  if (place.item < block.size)
    std::copy_backward(items + place.item, items + block.size, items + block.size + 1);
  items[place.item] = &process;
  ++block.size;
}

void FarNotices::remove(const Process& process) {
  const Place place = find(process);
  Block& block = blocks_[place.block];
  if (block.is_indexed) index_.erase(&process);
  std::ranges::copy(block.notices().subspan(place.item + 1), block.items->data() + place.item);
  if (--block.size == 0) drop(place.block);
}

FarNotices::Place FarNotices::find(const Process& process) {
  const auto indexed = index_.find(&process);
  const Items* const known = indexed != index_.end() ? indexed->second : nullptr;
  for (std::size_t place = block_for(due(&process), false), missed = 0;; ++place) {
    Block& block = blocks_[place];
    if (known != nullptr ? block.items != known : block.is_indexed) continue;
    const std::span<Process*> notices = block.notices();
    if (const auto found = std::ranges::find(notices, &process); found != notices.end())
      return {place, static_cast<std::uint32_t>(found - notices.begin())};
    if (++missed <= 2) continue;
    for (const Process* other : notices) index_.emplace(other, block.items);
    block.is_indexed = true;
  }
}

Process* FarNotices::successor(const Process* process) {
  const Place place = process != nullptr ? find(*process) : Place{blocks_.size(), 0};
  std::array<Notice, block_size> sorted;
  if (process != nullptr) {
    sort_block(blocks_[place.block].notices(), sorted.data());
    const auto own = std::ranges::find(sorted, process, &Notice::process);
    if (own != sorted.begin()) return own[-1].process;
  }
  return place.block == 0 ? nullptr : *std::ranges::min_element(blocks_[place.block - 1].notices(), {}, due);
}

void FarNotices::split(std::size_t block) {
  constexpr std::uint32_t half = block_size / 2;
  std::array<Notice, block_size> sorted;
  sort_block(blocks_[block].notices(), sorted.data());
  unindex(blocks_[block]);
  auto* const items = new (new_bare(sizeof(Items))) Items;
  blocks_.insert(blocks_.begin() + static_cast<std::ptrdiff_t>(block),
                 {sorted[half - 1].time, items, half, false});
  copy_processes(std::span(sorted).first(half), items->data());
  copy_processes(std::span(sorted).last(half), blocks_[block + 1].items->data());
  blocks_[block + 1].size = half;
}

void FarNotices::drop(std::size_t block) {
  unindex(blocks_[block]);
  delete_bare(blocks_[block].items, sizeof(Items));
  blocks_.erase(blocks_.begin() + static_cast<std::ptrdiff_t>(block));
}

void FarNotices::unindex(Block& block) {
  if (!std::exchange(block.is_indexed, false)) return;
  for (const Process* process : block.notices()) index_.erase(process);
}

}  // namespace simwarp::detail
