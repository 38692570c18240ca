// A first-in, first-out queue in one array, which takes no memory while it is unused. A std::deque takes half
// a kilobyte, which every snapshot would copy.
#pragma once

#include <cstdint>
#include <memory>
#include <new>
#include <utility>

namespace simwarp::detail {

template <class T>
class Fifo {
 public:
  Fifo() = default;
  Fifo(const Fifo&) = delete;
  Fifo& operator=(const Fifo&) = delete;
  ~Fifo() {
    for (std::uint32_t place = 0; place < size_; ++place) std::destroy_at(&(*this)[place]);
    if (items_ != nullptr) std::allocator<T>().deallocate(items_, capacity_);
  }

  bool empty() const { return size_ == 0; }
  std::uint32_t size() const { return size_; }

  /// Place 0 is the next to leave.
  T& operator[](std::size_t place) { return items_[wrap(first_ + place)]; }
  const T& operator[](std::size_t place) const { return items_[wrap(first_ + place)]; }

  void push(const T& item) { push(T(item)); }
  void push(T&& item) {
    if (size_ == capacity_) [[unlikely]]
      reserve(2 * std::size_t{capacity_} + 2);
    std::construct_at(&(*this)[size_], std::move(item));
    ++size_;
  }

  /// It must not be empty.
  T pop() {
    T item(std::move(items_[first_]));
    std::destroy_at(items_ + first_);
    // One that often runs empty thus keeps to the same few cache lines.
    first_ = --size_ == 0 ? 0 : static_cast<std::uint32_t>(wrap(first_ + 1));
    return item;
  }

  void reserve(std::size_t capacity) {
    if (capacity > capacity_) move_to(capacity);
  }

  /// Gives back most of a large array that has become nearly empty.
  void shrink_if_sparse() {
    if (capacity_ > 512 / sizeof(T) && size_ <= capacity_ / 8) [[unlikely]]
      move_to(2 * std::size_t{size_});
  }

 private:
  [[gnu::noinline]] void move_to(std::size_t capacity) {
    if (capacity > UINT32_MAX) throw std::bad_alloc();
    Fifo other;
    other.items_ = capacity > 0 ? std::allocator<T>().allocate(capacity) : nullptr;
    other.capacity_ = static_cast<std::uint32_t>(capacity);
    for (; other.size_ < size_; ++other.size_)
      std::construct_at(other.items_ + other.size_, std::move_if_noexcept((*this)[other.size_]));
    std::swap(items_, other.items_);
    std::swap(capacity_, other.capacity_);
    std::swap(first_, other.first_);
  }

  std::size_t wrap(std::size_t index) const { return index >= capacity_ ? index - capacity_ : index; }

  T* items_ = nullptr;
  std::uint32_t first_ = 0;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

}  // namespace simwarp::detail
