#include <simwarp/detail/lp/memory/heap.hpp>

#include <simwarp/detail/lp/memory/heap_trim.hpp>

#include <algorithm>
#include <cstring>
#include <new>

namespace simwarp::detail {
namespace {

/// What a heap may have on its free lists for so many bytes that it holds.
std::ptrdiff_t allowance_for(std::size_t bytes) { return static_cast<std::ptrdiff_t>(bytes / 4); }

}  // namespace

Heap::Span Heap::open() {
  constexpr std::size_t room_for_owner = 1024;
  if (!Region::make_room(room_for_owner)) throw std::bad_alloc();
  auto* const begin = reinterpret_cast<std::byte*>(new (Region::free_begin()) Preface{} + 1);
  return {begin, static_cast<std::size_t>(Region::free_end() - begin)};
}

Heap::Span Heap::reopen(const Extent& first) {
  new (first.begin - sizeof(Preface)) Preface{nullptr, first.capacity};
  context.heaps->bytes += first.capacity;
  return {first.begin, first.capacity};
}

Heap::Heap(std::size_t owner_size, std::size_t room)
    : top_(first_byte() + owner_size),
      limit_(first_byte() + room),
      allowance_(context.heaps->least_allowance) {}

void Heap::close_first_chunk(std::size_t headroom) {
  // Behind a larger LP, nothing lies near its head anyway.
  constexpr std::size_t near = 16 << 10;
  const auto built = static_cast<std::size_t>(top_ - first_byte());
  const std::size_t used = std::max(built, std::min(built + headroom, near));
  Region::take(sizeof(Preface) + used);
  limit_ = first_byte() + used;
  preface().capacity = used;
  context.heaps->bytes += used;
  allowance_ += allowance_for(used);
  end_step();
}

void Heap::refuse() { throw std::bad_alloc(); }

void* Heap::allocate(std::size_t bytes, std::size_t alignment) {
  if (alignment <= grain) return allocate(bytes);
  if (bytes > largest_block) refuse();
  auto* carved = static_cast<std::byte*>(allocate(bytes + alignment));
  const std::size_t shift = alignment - reinterpret_cast<std::uintptr_t>(carved) % alignment;
  header_of(carved + shift) = {header_of(carved).list, static_cast<std::uint32_t>(shift)};
  return carved + shift;
}

// All but the link of its free list.
void Heap::fill(void* block, unsigned list, std::uint8_t byte) noexcept {
  std::memset(static_cast<std::byte*>(block) + sizeof(void*), byte,
              size_in(list) - header_in(list) - sizeof(void*));
}

void Heap::fill_free_blocks(std::uint8_t byte) {
  for_each_free_block([byte](void* block, unsigned list) { fill(block, list, byte); });
}

void* Heap::carve(unsigned list) {
  const std::size_t size = size_in(list);
  const std::size_t header = header_in(list);
  const auto crumb = [&] { return (reinterpret_cast<std::uintptr_t>(top_) + header) % grain; };
  if (crumb() + size > static_cast<std::size_t>(limit_ - top_)) grow(size);
  if (crumb() > 0) {
    link_of(top_) = std::exchange(crumbs_, top_);
    top_ += sizeof(void*);
  }
  void* const block = std::exchange(top_, top_ + size) + header;
  if (header > 0) header_of(block) = {list, 0};
  return block;
}

HeapMap& Heap::map() {
  Preface& before = preface();
  if (before.map == nullptr) {
    HeapMap& made = context.heaps->maps.emplace_back();
    made.extents = {{first_byte(), before.capacity, before.capacity}};
    before.map = &made;
    context.heaps->bytes -= before.capacity;
    made.recount();
  }
  return *before.map;
}

void Heap::grow(std::size_t block_size) {
  const std::size_t bytes = sizeof(void*) + block_size;  // with a crumb
  if (preface().capacity == 0) {
    const auto wanted = static_cast<std::size_t>(top_ - first_byte()) + bytes;
    context.heaps->require_room(wanted);
    if (!Region::make_room(sizeof(Preface) + wanted)) refuse();
    limit_ = Region::free_end();
    return;
  }
  // Large heaps grow by a small share, as huge pages make the unused rest of a chunk resident too.
  constexpr std::size_t smallest_window = 256;
  std::size_t size = 0;
  for_each_span([&](Span span) { size += span.size; });
  const std::size_t share = std::max({smallest_window, std::min<std::size_t>(size / 8, 4096), size / 64});
  const std::size_t wanted =
      grain + std::max(share / block_size, std::size_t{1}) * block_size;  // more are likely
  context.heaps->require_room(wanted);

  const OutsideHeap not_to_be_abandoned;
  std::vector<Extent>& all = map().extents;
  all[current_].used = static_cast<std::size_t>(top_ - all[current_].begin);
  limit_ = top_;
  has_grown_ = true;
  auto found = std::ranges::find_if(all, [&](const Extent& extent) { return extent.gap().size >= bytes; });
  if (found == all.end()) {
    map().add_chunk(wanted);
    found = all.end() - 1;
  }
  const std::size_t window = std::min(wanted, found->gap().size);
  current_ = static_cast<std::uint32_t>(found - all.begin());
  top_ = found->gap().begin;
  limit_ = top_ + window;
  found->used += window;
  allowance_ += allowance_for(window);
  map().recount();
}

void Heap::stop_freeing() {
  is_closing_ = true;
  recent_list_ = no_list;
  recent_ = nullptr;
}

void Heap::give_in_general(void* block, unsigned list) noexcept {
  if (is_closing_) return;
  // A constructor's temporaries mostly go in the reverse of the order that they came.
  if (auto* const slot = static_cast<std::byte*>(block) - header_in(list);
      slot + size_in(list) == top_ && preface().capacity == 0) {
    top_ = slot;
    return;
  }
  try {
    while (recent_ != nullptr && recent_list_ >= list_count()) widen_lists(recent_list_);
  } catch (const std::bad_alloc&) {
    return;  // the block is lost
  }
  if (recent_ != nullptr) lists_[recent_list_] = recent_;
  recent_ = list < list_count() ? std::exchange(lists_[list], nullptr) : nullptr;
  recent_list_ = static_cast<std::uint16_t>(list);
  give(block, list);
}

void Heap::widen_lists(unsigned list) {
  const unsigned count = list / lists_in_group * lists_in_group + lists_in_group;
  const unsigned old_count = list_count();
  auto** const wider = static_cast<void**>(allocate_bare(count * sizeof(void*)));
  std::fill(std::copy_n(lists_, old_count, wider), wider + count, nullptr);
  void** const old = std::exchange(lists_, wider);
  list_groups_ = static_cast<std::uint8_t>(count / lists_in_group);
  if (old_count > 0) deallocate_bare(old, old_count * sizeof(void*));
}

void Heap::tidy() {
  const OutsideHeap not_to_be_abandoned;
  if (allowance_ < 0) {
    Trim(*this).run();
    // What stays on the lists must not bring the next trim on.
    allowance_ = context.heaps->least_allowance + allowance_for(map().counted_bytes());
    context.heaps->limit_idle_pages();
  }
  map().end_step();
  has_grown_ = false;
}

void Heap::save(std::byte* image) const {
  const auto add = [&image](Span mark, const void* bytes, std::size_t size) {
    std::memcpy(image, &mark, sizeof mark);
    image = std::copy_n(static_cast<const std::byte*>(bytes), size, image + sizeof mark);
  };
  for_each_span([&](Span span) { add(span, span.begin, span.size); });
  add({nullptr, extents().size()}, extents().data(), extents().size_bytes());
}

void Heap::restore(const std::byte* image) {
  Span span{};
  for (;; image += span.size) {
    std::memcpy(&span, std::exchange(image, image + sizeof span), sizeof span);
    if (span.begin == nullptr) break;
    std::memcpy(span.begin, image, span.size);
  }
  HeapMap* const kept = preface().map;
  if (kept == nullptr) return;
  kept->extents.assign(std::max<std::size_t>(span.size, 1),
                       {first_byte(), preface().capacity, preface().capacity});
  std::memcpy(kept->extents.data(), image, span.size * sizeof(Extent));
  kept->end_step();
  kept->recount();
}

void Heap::list_extents(std::vector<Extent>& listed) const {
  const std::span<const Extent> all = extents();
  listed.assign(all.begin(), all.end());
  if (all.empty()) listed.push_back({first_byte(), preface().capacity, preface().capacity});
  listed[current_].used = static_cast<std::size_t>(top_ - listed[current_].begin);
}

void Heap::adopt(std::span<const Extent> listed) {
  const Span first = reopen(listed.front());
  Heap& heap = *std::launder(reinterpret_cast<Heap*>(first.begin));
  if (listed.size() == 1 && heap.limit_ == listed.front().end()) return;
  HeapMap& map = heap.map();
  map.extents.assign(listed.begin(), listed.end());
  map.extents[heap.current_].used = static_cast<std::size_t>(heap.limit_ - listed[heap.current_].begin);
  for (const Extent& extent : listed.subspan(1)) map.chunks.push_back({extent.begin, extent.capacity});
  map.recount();
}

void Heap::count_again() {
  HeapMap*& kept = preface().map;
  if (kept == nullptr) {
    context.heaps->bytes += preface().capacity;
  } else {
    kept = &context.heaps->maps.emplace_back(std::move(*kept));
    kept->count_again();
  }
}

void Heap::discard() {
  if (preface().map == nullptr) {
    context.heaps->bytes -= preface().capacity;
  } else {
    std::exchange(preface().map, nullptr)->discard();
    context.heaps->maps.pop_back();
  }
}

void Heap::list_owned(std::vector<Span>& owned) const {
  owned.push_back({first_byte() - sizeof(Preface), sizeof(Preface) + preface().capacity});
  if (const HeapMap* kept = preface().map)
    owned.insert(owned.end(), kept->chunks.begin(), kept->chunks.end());
}

}  // namespace simwarp::detail
