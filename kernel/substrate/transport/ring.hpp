// One-way traffic between two processes, through memory that both can see.
//
// A frame starts on a cache line, with a word that is zero until the frame is complete. The reader polls that
// word, so a small batch costs it one cache miss, and zeroes it again in every line that it has read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace simwarp::detail {

/// A view of the shared memory, which must start zeroed and on a cache line.
struct SharedRing {
  static constexpr std::size_t line = 64;

  /// `capacity` is a power of two. A line holds the reader's position, and one more may be read past the end.
  static constexpr std::size_t footprint(std::size_t capacity) { return capacity + 2 * line; }

  char* at(std::uint64_t position) const { return memory + line + (position & (capacity - 1)); }

  char* memory = nullptr;
  std::size_t capacity = 0;
};

class RingWriter {
 public:
  explicit RingWriter(SharedRing ring) : ring_(ring) {}

  /// What does not fit waits here for catch_up(). Both return whether nothing waits.
  bool send(std::string_view batch);
  bool catch_up();

 private:
  /// Returns how many bytes went in.
  std::size_t write(std::string_view rest);

  SharedRing ring_;
  std::uint64_t written_ = 0;
  std::uint64_t read_ = 0;  // when last looked at
  std::deque<std::string> waiting_;
  std::size_t sent_of_first_ = 0;
};

class RingReader {
 public:
  explicit RingReader(SharedRing ring) : ring_(ring) {}

  /// The next whole batch, or an empty one. It is valid until release(), which must come before another call.
  std::string_view receive();
  void release();

 private:
  void pass_frame();

  SharedRing ring_;
  std::uint64_t read_ = 0;
  std::size_t frame_length_ = 0;
  std::string pieces_;
};

}  // namespace simwarp::detail
