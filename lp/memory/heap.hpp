// An LP's private heap, and the one unsafe trick of simwarp: undoing a step by copying that heap back.
//
// While an LP runs, operator new allocates here. So its objects, coroutine frames and event list, and the
// allocator's own books, are all bytes in a few chunks. An image is a copy of the used bytes. Restoring it to
// the same addresses makes every pointer right again, and no constructor or destructor needs to run.
//
// A freed block goes on the list for its size. A step that leaves much on those lists ends with a trim, which
// joins neighbouring blocks into gaps. A gap serves any size, is part of no image, and needs no pages.
#pragma once

#include <simwarp/detail/lp/memory/context.hpp>
#include <simwarp/detail/lp/memory/heap_map.hpp>
#include <simwarp/detail/lp/memory/prefetch.hpp>
#include <simwarp/detail/lp/memory/region.hpp>
#include <simwarp/detail/lp/memory/size_class.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace simwarp::detail {

class Heap {
 public:
  using Span = Region::Span;
  using Extent = detail::Extent;

  /// Both open a first chunk, and return the room for the heap's owner, whose first member is the Heap.
  static Span open();
  static Span reopen(const Extent& first);

  Heap(std::size_t owner_size, std::size_t room);

  /// Cuts the first chunk down to what the LP's construction used, and `headroom` for its first steps. No
  /// other heap may grow before this.
  void close_first_chunk(std::size_t headroom = 0);

  void* allocate(std::size_t bytes) {
    if (bytes > largest_block) [[unlikely]]
      refuse();
    return take(list_for(std::max(bytes + sizeof(Header), smallest_block), false));
  }
  void* allocate(std::size_t bytes, std::size_t alignment);
  void deallocate(void* block) noexcept {
    const Header header = header_of(block);
    give(static_cast<std::byte*>(block) - header.shift, header.list);
  }

  /// A bare block has no header, as whoever frees it knows its size.
  void* allocate_bare(std::size_t bytes) { return take(list_for(bytes, true)); }
  void deallocate_bare(void* block, std::size_t bytes) noexcept { give(block, list_for(bytes, true)); }

  void end_step() {
    if (allowance_ < 0 || has_grown_) [[unlikely]]
      tidy();
  }

  /// From now on blocks stay as they are when they are freed.
  void stop_freeing();

  /// The free block that is likely to be taken next, if there is one.
  Span next_block() const {
    if (recent_ == nullptr) return {};
    return {static_cast<std::byte*>(recent_), size_in(recent_list_) - header_in(recent_list_)};
  }

  // For prefetching, where an address that is not mapped would cost a page walk.
  const void* next_block_or_self() const { return recent_ != nullptr ? recent_ : this; }
  [[gnu::always_inline]] void prefetch_free_lists() const {
    if (lists_ != nullptr) prefetch_lines<2>(lists_);
  }

  /// The runs of used bytes, in rising order.
  template <class Visit>
  void for_each_span(Visit visit) const {
    const std::span<const Extent> all = extents();
    if (all.empty()) return visit(Span{first_byte(), static_cast<std::size_t>(top_ - first_byte())});
    for (const Extent& extent : all) {
      const bool is_current = &extent == &all[current_];
      visit(Span{extent.begin, is_current ? static_cast<std::size_t>(top_ - extent.begin) : extent.used});
    }
  }

  /// An image is a row of spans, each followed by its bytes, and then the extents.
  std::size_t image_size() const {
    std::size_t size = sizeof(Span) + extents().size_bytes();
    for_each_span([&](Span span) { size += sizeof span + span.size; });
    return size;
  }
  void save(std::byte* image) const;
  void restore(const std::byte* image);

  /// Replaces `listed` by what another process must know of the heap.
  void list_extents(std::vector<Extent>& listed) const;

  /// Makes those of another process a heap here. Their bytes must be in place.
  static void adopt(std::span<const Extent> listed);

  /// See HeapAccount::start_afresh() and HeapMap::discard().
  void count_again();
  void discard();

  /// Adds all its chunks to `owned`, with those that only undone steps have used.
  void list_owned(std::vector<Span>& owned) const;

  void fill_free_blocks(std::uint8_t byte);

 private:
  /// Stands before a heap, outside every image.
  struct alignas(grain) Preface {
    HeapMap* map;          // none while the first chunk is all
    std::size_t capacity;  // of the first chunk; 0 while it is open
  };

  /// Stands before a block that is not bare, as operator delete is not always told the size.
  struct Header {
    std::uint32_t list;
    std::uint32_t shift;  // how far an over-aligned block lies from the one that was carved
  };

  class Trim;

  static constexpr std::size_t smallest_block = 2 * grain;  // so that short vectors share one list
  static constexpr std::size_t largest_block = std::size_t{1} << 46;
  static constexpr unsigned lists_in_group = 8;
  static constexpr std::uint16_t no_list = UINT16_MAX;

  // Each size class has two free lists: the even one for blocks with headers, and the odd one for bare ones.
  static constexpr unsigned list_for(std::size_t bytes, bool is_bare) {
    return 2 * class_of_size(bytes) + (is_bare ? 1 : 0);
  }
  static constexpr std::size_t size_in(unsigned list) { return size_of_class(list / 2); }
  static constexpr std::size_t header_in(unsigned list) { return list % 2 == 0 ? sizeof(Header) : 0; }
  static Header& header_of(void* block) { return static_cast<Header*>(block)[-1]; }
  static void*& link_of(void* block) { return *static_cast<void**>(block); }

  [[gnu::always_inline]] void* take(unsigned list) {
    void** const head = list == recent_list_ ? &recent_ : list < list_count() ? lists_ + list : nullptr;
    if (head == nullptr || *head == nullptr) [[unlikely]]
      return carve(list);
    void* const block = std::exchange(*head, link_of(*head));
    allowance_ += static_cast<std::ptrdiff_t>(size_in(list));
    if (context.poison != 0) [[unlikely]]
      fill(block, list, 0);
    return block;
  }

  [[gnu::always_inline]] void give(void* block, unsigned list) noexcept {
    if (list != recent_list_) {
      if (std::max<unsigned>(list, recent_list_) >= list_count()) [[unlikely]]
        return give_in_general(block, list);
      lists_[recent_list_] = std::exchange(recent_, std::exchange(lists_[list], nullptr));
      recent_list_ = static_cast<std::uint16_t>(list);
    }
    link_of(block) = std::exchange(recent_, block);
    allowance_ -= static_cast<std::ptrdiff_t>(size_in(list));
    if (context.poison != 0) [[unlikely]]
      fill(block, list, context.poison);
  }

  [[noreturn]] static void refuse();
  static void fill(void* block, unsigned list, std::uint8_t byte) noexcept;

  std::byte* first_byte() const { return reinterpret_cast<std::byte*>(const_cast<Heap*>(this)); }
  Preface& preface() const { return reinterpret_cast<Preface*>(first_byte())[-1]; }
  std::span<const Extent> extents() const {
    return preface().map != nullptr ? preface().map->extents : std::span<const Extent>();
  }
  HeapMap& map();
  unsigned list_count() const { return list_groups_ * lists_in_group; }

  template <class Visit>
  void for_each_free_block(Visit visit) const {
    for (void* block = recent_; block != nullptr; block = link_of(block)) visit(block, recent_list_);
    for (unsigned list = 0; list < list_count(); ++list) {
      for (void* block = lists_[list]; block != nullptr; block = link_of(block)) visit(block, list);
    }
  }

  void* carve(unsigned list);
  void grow(std::size_t bytes);
  void give_in_general(void* block, unsigned list) noexcept;
  void widen_lists(unsigned list);
  void tidy();

  // Blocks are carved from the window between these, which the current extent counts as used.
  std::byte* top_;
  std::byte* limit_;
  void* crumbs_ = nullptr;  // a list of the single words that alignment leaves between blocks

  // The list of the block that was freed last lies here. Many LPs never need the others.
  void* recent_ = nullptr;
  void** lists_ = nullptr;

  std::ptrdiff_t allowance_;  // what may still be freed without a trim
  std::uint32_t current_ = 0;
  std::uint16_t recent_list_ = no_list;
  std::uint8_t list_groups_ = 0;
  bool has_grown_ : 1 = false;  // in this step
  bool is_closing_ : 1 = false;
};

/// For a class's operators new and delete. Outside a heap they are the global ones.
inline void* new_bare(std::size_t bytes) {
  Heap* const heap = context.heap;
  return heap != nullptr ? heap->allocate_bare(bytes) : ::operator new(bytes);
}

inline void delete_bare(void* block, std::size_t bytes) noexcept {
  Heap* const heap = context.heap;
  heap != nullptr&& Region::contains(block) ? heap->deallocate_bare(block, bytes) : ::operator delete(block);
}

}  // namespace simwarp::detail
