#include <simwarp/detail/lp/memory/heap_map.hpp>

#include <simwarp/detail/lp/memory/context.hpp>
#include <simwarp/detail/lp/memory/size_class.hpp>

#include <algorithm>

namespace simwarp::detail {

std::vector<Region::Span>::iterator HeapMap::first_spare_chunk() {
  return std::ranges::lower_bound(chunks, extents.back().end(), {}, &Region::Span::begin);
}

void HeapMap::add_chunk(std::size_t bytes) {
  const std::size_t size = bytes + grain;  // so that it touches no other
  auto chunk = std::find_if(first_spare_chunk(), chunks.end(),
                            [&](const Region::Span& spare) { return spare.size >= size; });
  if (chunk == chunks.end()) {
    chunk = chunks.insert(chunk, {Region::take(size), size});
    ++fresh_chunks_;
  }
  // Not the chunk's size, which undone steps may have chosen.
  extents.push_back({chunk->begin + grain, 0, bytes});
}

void HeapMap::drop_empty_chunks() {
  while (extents.back().used == 0) extents.pop_back();
  std::size_t returned = 0;
  for (; fresh_chunks_ > 0 && chunks.back().begin >= extents.back().end(); --fresh_chunks_) {
    if (!Region::give_back(chunks.back())) break;
    returned += chunks.back().size + sizeof(Extent);
    chunks.pop_back();
  }
  recount();
  set_resident(std::max(resident_, counted_ + returned) - returned);
}

void HeapMap::recount() {
  std::size_t bytes = 0;
  for (const Extent& extent : extents) bytes += sizeof extent + extent.used;
  context.heaps->bytes += bytes - counted_;
  context.heaps->idle_bytes += counted_ - bytes;
  counted_ = bytes;
  set_resident(std::max(resident_, bytes));
}

void HeapMap::set_resident(std::size_t bytes) {
  context.heaps->idle_bytes += bytes - std::exchange(resident_, bytes);
}

void HeapMap::release_idle_pages() {
  if (resident_ == counted_) return;
  set_resident(counted_);
  // Small chunks hold a whole page only together with their neighbours.
  Region::Span run{};
  const auto add = [&](Region::Span unused) {
    constexpr std::size_t most_between_chunks = 64 + grain;
    if (run.size > 0 && unused.begin < run.begin + run.size + most_between_chunks &&
        run.begin < unused.begin) {
      run.size = static_cast<std::size_t>(unused.begin - run.begin) + unused.size;
    } else if (const Region::Span ended = std::exchange(run, unused); ended.size > 0) {
      Region::release_pages(ended);
    }
  };
  for (const Extent& extent : extents) {
    if (extent.used > 0) add({});
    add(extent.gap());
  }
  std::for_each(first_spare_chunk(), chunks.end(), add);
  add({});
}

void HeapMap::count_again() const {
  context.heaps->bytes += counted_;
  context.heaps->idle_bytes += resident_ - counted_;
}

void HeapMap::discard() {
  extents.resize(1);
  drop_empty_chunks();
  context.heaps->bytes -= counted_;
  set_resident(counted_);
}

std::deque<HeapMap> HeapAccount::start_afresh() {
  bytes = idle_bytes = 0;
  return std::exchange(maps, {});
}

void HeapAccount::release_idle_pages() {
  for (HeapMap& map : maps) map.release_idle_pages();
}

void HeapAccount::limit_idle_pages() {
  constexpr std::size_t always_kept = std::size_t{16} << 20;
  if (idle_bytes > std::max(always_kept, bytes)) release_idle_pages();
}

}  // namespace simwarp::detail
