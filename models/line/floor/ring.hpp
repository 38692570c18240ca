// A first-in, first-out queue in one array. A std::deque would start at 600 bytes, which every snapshot would
// copy.
#pragma once

#include <cstdint>
#include <memory>

namespace simwarp::line {

template <class T>
class Ring {
 public:
  bool empty() const { return size_ == 0; }
  std::uint32_t size() const { return size_; }
  T& operator[](std::uint32_t index) { return items_[wrap(first_ + index)]; }
  const T& operator[](std::uint32_t index) const { return items_[wrap(first_ + index)]; }

  void push(const T& item) {
    if (size_ == capacity_) [[unlikely]]
      reserve(2 * capacity_ + 2);
    items_[wrap(first_ + size_++)] = item;
  }

  T pop() {
    const T item = items_[first_];
    first_ = wrap(first_ + 1);
    --size_;
    return item;
  }

  [[gnu::noinline]] void reserve(std::uint32_t capacity) {
    auto larger = std::make_unique<T[]>(capacity);
    for (std::uint32_t index = 0; index < size_; ++index) larger[index] = (*this)[index];
    items_ = std::move(larger);
    capacity_ = capacity;
    first_ = 0;
  }

 private:
  std::uint32_t wrap(std::uint32_t index) const { return index >= capacity_ ? index - capacity_ : index; }

  std::unique_ptr<T[]> items_;
  std::uint32_t first_ = 0;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

}  // namespace simwarp::line
