// A shelf of the input arena for blocks of all sizes, on which one thread at a time makes pieces of input.
// What lies where depends only on the pieces of that lane, and so not on the number of threads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace simwarp::detail {

class Lane {
 public:
  /// Null if its addresses are used up.
  void* allocate(std::size_t bytes, std::size_t alignment);

  /// Only the thread that works on the lane may have the place used again.
  void deallocate(void* block, bool may_reuse);

  /// Adds the runs of bytes that are in use and not sealed, and returns the fingerprint with those blocks.
  std::uint64_t add_live(std::vector<std::span<std::byte>>& live) const;

  /// The blocks before `end` stay for good.
  void seal(std::size_t end, std::uint64_t their_fingerprint);

  std::byte* begin = nullptr;
  std::size_t capacity = 0;
  std::size_t sealed = 0;  // like the next two, in bytes from `begin`
  std::size_t top = 0;
  std::size_t mapped = 0;
  std::uint64_t fingerprint = 0;  // of the places and sizes of the sealed blocks

 private:
  struct Header {
    std::uint64_t size : 63;  // of what follows
    std::uint64_t is_live : 1;
    Header* next_free;
  };

  static constexpr unsigned reused_classes = 64;

  Header* append(std::size_t size);

  std::array<Header*, reused_classes> free_{};
};

/// For addresses that the input arena has reserved. False if the system refuses the memory.
bool map_at(std::byte* wanted, std::size_t size);

}  // namespace simwarp::detail
