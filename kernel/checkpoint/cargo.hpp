// LPs with their pending messages, as bytes: on their way to another rank, or in a file.
//
// Each is one record: a header, its chunks' extents, their bytes, its messages with their payloads, and a
// checksum. The bytes go back to the very addresses that they came from.
#pragma once

#include <simwarp/detail/kernel/population/population.hpp>
#include <simwarp/detail/kernel/substrate/system/byte_hash.hpp>
#include <simwarp/detail/kernel/substrate/system/temporary_file.hpp>

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace simwarp::detail {

/// A population's pending messages by target. It holds until the queue changes.
class MessageIndex {
 public:
  explicit MessageIndex(const Population& population);

  std::span<const Event* const> of(std::uint32_t slot) const {
    return std::span(events_).subspan(starts_[slot], starts_[slot + 1] - starts_[slot]);
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<const Event*> events_;
};

/// A failure to write shows in the file's error flag.
class CargoWriter {
 public:
  explicit CargoWriter(std::FILE* file) : file_(file) {}

  void write(const Lp& lp, std::span<const Event* const> messages);

  std::uint64_t bytes() const { return bytes_; }
  std::uint64_t checksum() const { return checksum_; }

 private:
  void put(const void* bytes, std::size_t size);

  std::FILE* file_;
  ByteHash hash_;
  std::vector<Heap::Extent> extents_;
  std::uint64_t bytes_ = 0;
  std::uint64_t checksum_ = 0;
};

/// It reads `size` bytes from the start of a file, and throws Error if they are not those that were written.
class CargoReader {
 public:
  CargoReader(std::FILE* file, std::uint64_t size) : file_(file), size_(size) {}

  /// Gives the population those LPs that its placement has on this rank.
  void unload(Population& population);

  /// Adds the chunks that unload() would fill.
  void list_chunks(const Placement& placement, std::vector<Heap::Span>& chunks);

  /// Reads everything, and returns the writer's checksum.
  std::uint64_t verify();

 private:
  struct Header;
  friend class CargoWriter;

  template <class Visit>
  void for_each_record(Visit visit);
  void get(void* bytes, std::size_t size);
  void get_extents(const Header& header);
  std::uint64_t check_record();

  std::FILE* file_;
  std::uint64_t size_;
  std::uint64_t position_ = 0;
  ByteHash hash_;
  std::vector<Heap::Extent> extents_;
};

}  // namespace simwarp::detail
