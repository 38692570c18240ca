// The one range of addresses from which all LP heaps of this process take their chunks.
#pragma once

#include <cstddef>
#include <cstdint>

namespace simwarp::detail {

class Region {
 public:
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

  static bool contains(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(begin_) < size_;
  }

  /// Chunks come in rising order of address, each on a cache line. Throws std::bad_alloc.
  static std::byte* take(std::size_t bytes);

  /// The free part, which one caller may fill before it knows how much to take.
  static std::byte* free_begin() { return begin_ + used_; }
  static std::byte* free_end() { return begin_ + size_; }

 private:
  static void reserve();

  static inline std::byte* begin_ = nullptr;
  static inline std::size_t size_ = 0;
  static inline std::size_t used_ = 0;
};

}  // namespace simwarp::detail
