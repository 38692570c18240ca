// The bytes of a value on their way out and in.
#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>
#include <type_traits>

namespace simwarp::detail {

#if __has_builtin(__builtin_clear_padding)
template <class T>
inline constexpr bool copies_without_padding = true;

template <class T>
void copy_bytes(char* to, T value) {
  __builtin_clear_padding(&value);
  std::memcpy(to, &value, sizeof value);
}
#else
template <class T>
inline constexpr bool copies_without_padding =
    std::has_unique_object_representations_v<T> || std::is_same_v<T, double> || std::is_same_v<T, float>;

template <class T>
void copy_bytes(char* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
}
#endif

/// Larger values are sent from where they lie, padding and all, to keep them off the stack.
inline constexpr std::size_t largest_tidied = 1024;

/// Starts on the stack and moves on to a block that the thread reuses, so it never touches an LP's heap.
/// A sink has the block to itself while it lives, so a serialize() may send a message of its own.
class ByteSink {
 public:
  ByteSink() = default;
  ~ByteSink() {
    if (begin_ != local_) give_block_back();
  }
  ByteSink(const ByteSink&) = delete;
  ByteSink& operator=(const ByteSink&) = delete;

  /// Adds `size` bytes for the caller to fill.
  char* extend(std::size_t size) {
    if (size > capacity_ - size_) [[unlikely]]
      grow(size);
    char* place = begin_ + size_;
    size_ += size;
    return place;
  }

  void write(const void* from, std::size_t size) {
    if (size != 0) std::memcpy(extend(size), from, size);
  }

  std::string_view bytes() const { return {begin_, size_}; }

 private:
  void grow(std::size_t more);
  void give_block_back() noexcept;

  char local_[256];
  char* begin_ = local_;
  std::size_t size_ = 0;
  std::size_t capacity_ = sizeof local_;
};

class ByteSource {
 public:
  explicit ByteSource(std::string_view bytes) : rest_(bytes) {}

  /// Throws what Boost does if a load asks for more than its save wrote.
  void read(void* to, std::size_t size) {
    if (size > rest_.size()) [[unlikely]]
      throw_exhausted();
    if (size != 0) std::memcpy(to, rest_.data(), size);
    rest_.remove_prefix(size);
  }

 private:
  [[noreturn]] static void throw_exhausted();

  std::string_view rest_;
};

}  // namespace simwarp::detail
