// An LP's private heap, and the one unsafe trick of simwarp: undoing a step by copying that heap back.
//
// While an LP runs, operator new allocates here. So its objects, coroutine frames and event list, and the
// allocator's own books, are all bytes in a few chunks. An image is a copy of the used bytes. Restoring it to
// the same addresses makes every pointer right again, and no constructor or destructor needs to run.
//
// Which chunks an LP owns is not undone. The list only grows, in rising order of address, and is searched
// first fit, so a replay gets the very same addresses and pointers compare alike on any rank.
#pragma once

#include <simwarp/detail/lp/memory/prefetch.hpp>
#include <simwarp/detail/lp/memory/region.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace simwarp::detail {

class Heap {
 public:
  /// A run of used bytes. Every chunk but the first opens with the span of the one before it.
  using Span = Region::Span;

  /// A chunk in use, as another process must know it.
  struct Extent {
    std::byte* begin;
    std::size_t used;
    std::size_t capacity;
  };

  /// Both open a first chunk, and return the room for the heap's owner, whose first member is the Heap.
  static Span open();
  static Span reopen(const Extent& first);

  Heap(std::size_t owner_size, std::size_t room);

  /// Cuts the first chunk down to what the LP's construction used. No other heap may grow before this.
  void close_first_chunk();

  void* allocate(std::size_t bytes);
  void* allocate(std::size_t bytes, std::size_t alignment);
  void deallocate(void* block) noexcept;

  [[gnu::always_inline]] void prefetch_free_lists() const { prefetch_bytes(free_, 128); }

  /// From the last chunk to the first.
  template <class Visit>
  void for_each_span(Visit visit) const {
    for (Span span{begin_, used_of_chunk()};; std::memcpy(&span, span.begin, sizeof span)) {
      visit(span);
      if (span.begin == reinterpret_cast<const std::byte*>(this)) return;
    }
  }

  /// An image is a row of spans, each followed by its bytes, and then an empty span. Returns the new end.
  static std::byte* add_to_image(std::byte* end, Span span) {
    std::memcpy(end, &span, sizeof span);
    if (span.size > 0) std::memcpy(end + sizeof span, span.begin, span.size);
    return end + sizeof span + span.size;
  }

  std::size_t image_size() const {
    std::size_t size = sizeof(Span);
    for_each_span([&](Span span) { size += sizeof span + span.size; });
    return size;
  }
  void save(std::byte* image) const;
  static void restore(const std::byte* image);

  /// Replaces `extents` by the chunks in use, from the first to the last.
  void list_extents(std::vector<Extent>& extents) const;

  /// Makes those of another process chunks of a heap here. Their bytes must be in place.
  static void adopt(std::span<const Extent> extents);

  /// Adds all its chunks to `owned`, with their headers, and with those that only undone steps have used.
  void list_owned(std::vector<Span>& owned);

  /// What it has added to the HeapAccount.
  std::size_t counted_bytes();

  /// After a rollback: takes the chunks that only undone steps have used off the account.
  void release_spare_chunks();

  void fill_free_blocks(std::uint8_t byte);

 private:
  struct FreeLists;

  std::size_t used_of_chunk() const { return static_cast<std::size_t>(top_ - begin_); }
  void* carve(unsigned size_class);
  void grow(std::size_t bytes);
  bool widen_free_lists(unsigned size_class) noexcept;

  std::byte* begin_;  // of the chunk in use
  std::byte* top_;
  std::byte* limit_;
  FreeLists* free_ = nullptr;  // made at the first delete, which many small LPs never reach
};

}  // namespace simwarp::detail
