// The one range of addresses from which all LP heaps of this process take their chunks.
//
// Where LPs may change ranks, all processes map the same range, and each takes chunks only from its own
// stripes of it. At first a rank has one wide stripe. An LP's chunks must lie in rising order, so after LPs
// have moved, all ranks go on above the highest chunk, in stripes that double in width.
#pragma once

#include <simwarp/detail/lp/base/own_variables.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace simwarp::detail {

class Region {
 public:
  struct Span {
    std::byte* begin;
    std::size_t size;
  };

  /// While one exists, runs that other threads start wait.
  class Turn {
   public:
    Turn();
    ~Turn();
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
  };

  /// Keeps the region in use. When the last lease ends, the next run gets the same memory.
  class Lease {
   public:
    Lease();
    ~Lease();
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

   private:
    Turn turn_;
  };

  /// Maps the range that all processes have alike, before the first lease. Returns false if that is refused.
  static bool map_common_range();

  /// Says which stripes the next leases get. Returns false if they would hold less than `bytes`, and the
  /// ranks' chunks will then overlap.
  static bool divide(int rank, int ranks, std::size_t bytes);

  /// What has been taken so far outlives the run, since the program may still point into it.
  static void keep_for_good();

  static bool contains(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(begin_) < size_;
  }

  static const void* first_byte() { return begin_; }

  /// Chunks come in rising order of address, each on a cache line. Throws std::bad_alloc.
  static std::byte* take(std::size_t bytes);

  /// Undoes the take() of `chunk` down to its first `kept` bytes, if it was the last. Returns whether it was.
  static bool give_back(Span chunk, std::size_t kept = 0);

  /// Lets the system have the whole pages within `unused`. Their addresses stay with their owner.
  static void release_pages(Span unused);

  /// The free part of the stripe, which one caller may fill before it knows how much to take.
  static std::byte* free_begin() { return begin_ + next_; }
  static std::byte* free_end() { return begin_ + std::min(end_, writable_); }

  /// Whether the machine has that much at all.
  static bool could_give(std::size_t bytes);

  /// Moves free_end() to at least `bytes` past free_begin(), if it can.
  static bool make_room(std::size_t bytes);

  /// An offset that no chunk of this process has passed.
  static std::size_t top() { return next_; }

  /// Whether there is room for many more chunks above the highest top() of all ranks.
  static bool has_room_above(std::size_t top) { return top < size_ / 4 * 3; }

  /// All ranks must call it with that same figure, before any takes another chunk.
  static void continue_above(std::size_t top);

  /// Gives back the pages that none of `kept` touches, unless another lease may be using them.
  static void keep_only(std::vector<Span> kept);

  /// Before another process's chunks are written to: the pages that they mostly fill may be huge.
  static void prepare_for(std::vector<Span> chunks);

 private:
  static void reserve();
  static void open_stripe(std::size_t first, std::size_t width);

  static inline std::byte* begin_ = nullptr;
  static inline std::size_t size_ = 0;
  static inline std::size_t writable_ = 0;  // strict overcommit and ulimit -d count this part as taken
  static inline std::size_t next_ = 0;
  static inline std::size_t highest_ = 0;  // pages that have been given back may be resident up to here
  static inline std::size_t end_ = 0;
  static const OwnVariables own_variables_;
};

}  // namespace simwarp::detail
