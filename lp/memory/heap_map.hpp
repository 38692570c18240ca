// Where the bytes of an LP's heap lie, and what all the heaps of an engine take together.
//
// Maps are kept outside the heaps. The extents are part of an LP's state, and go into its images. Which
// chunks it owns is not undone: that list rises in address and is searched first fit, so a replay gets the
// very same addresses, and pointers compare alike on any rank.
#pragma once

#include <simwarp/detail/lp/memory/region.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

namespace simwarp::detail {

/// A stretch of a chunk: blocks, and then a gap whose bytes mean nothing.
struct Extent {
  Region::Span gap() const { return {begin + used, capacity - used}; }
  std::byte* end() const { return begin + capacity; }

  std::byte* begin;
  std::size_t used;
  std::size_t capacity;
};

class HeapMap {
 public:
  /// Adds an empty extent above all others. Throws std::bad_alloc.
  void add_chunk(std::size_t bytes);

  /// Removes the empty extents at the end. A chunk that was taken in this step goes back to the region, for
  /// the next LP. An older one stays reserved, as a rollback may write to it.
  void drop_empty_chunks();

  /// The chunks that were taken in this step may now be part of a snapshot.
  void end_step() { fresh_chunks_ = 0; }

  /// Brings the account up to date with the extents.
  void recount();
  std::size_t counted_bytes() const { return counted_; }

  /// Lets the system have the pages of the gaps and of the chunks that are not in use.
  void release_idle_pages();

  /// After HeapAccount::start_afresh().
  void count_again() const;

  /// Takes a heap that has never ended a step off the account, and gives its chunks back.
  void discard();

  /// In rising order. Those of one chunk touch each other, and those of two never do.
  std::vector<Extent> extents;

  /// All that the heap has taken after its first chunk.
  std::vector<Region::Span> chunks;

 private:
  std::vector<Region::Span>::iterator first_spare_chunk();
  void set_resident(std::size_t bytes);

  std::size_t fresh_chunks_ = 0;
  std::size_t counted_ = 0;
  std::size_t resident_ = 0;  // the most that was counted since pages were last released
};

/// Of the LPs of one engine.
struct HeapAccount {
  /// Before a step takes `more` bytes. The engine may abandon the step, and it then does not return.
  void require_room(std::size_t more) const {
    if (bytes + more > ceiling) [[unlikely]]
      when_full(more);
  }

  /// Forgets all heaps. Those that stay must be counted again while the returned maps still exist.
  std::deque<HeapMap> start_afresh();

  void release_idle_pages();

  /// The same, but only once they are worth the faults of getting some of them back.
  void limit_idle_pages();

  std::size_t bytes = 0;
  std::size_t idle_bytes = 0;  // that the heaps have had, and no longer use
  std::size_t ceiling = SIZE_MAX;
  void (*when_full)(std::size_t more) = nullptr;

  // These two are the same on all ranks, as addresses depend on them.
  std::ptrdiff_t least_allowance = 0;  // of freed bytes that any heap may keep for itself
  std::size_t headroom = 0;            // behind an LP that has processes, so that new ones lie next to it

  std::optional<std::uint32_t> constructing;  // the LP whose constructor is running
  std::deque<HeapMap> maps;
};

}  // namespace simwarp::detail
