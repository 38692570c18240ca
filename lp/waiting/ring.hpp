// A first-in, first-out queue that takes no memory while it is unused. A std::deque takes half a kilobyte,
// which every snapshot would copy.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

namespace simwarp::detail {

template <class T>
class Ring {
 public:
  Ring() = default;
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring() {
    for (; head_ != tail_; ++head_) std::destroy_at(&slot(head_));
    if (slots_ != nullptr) std::allocator<T>().deallocate(slots_, capacity_);
  }

  std::size_t size() const { return tail_ - head_; }
  const T& operator[](std::size_t place) const { return slot(head_ + place); }

  void push(T&& item) {
    if (size() == capacity_) [[unlikely]]
      grow();
    std::construct_at(&slot(tail_), std::move(item));
    ++tail_;
  }

  T pop() {
    T item(std::move(slot(head_)));
    std::destroy_at(&slot(head_++));
    return item;
  }

 private:
  T& slot(std::size_t count) const { return slots_[count & (capacity_ - 1)]; }

  void grow() {
    Ring larger;
    larger.capacity_ = capacity_ == 0 ? 2 : 2 * capacity_;
    larger.slots_ = std::allocator<T>().allocate(larger.capacity_);
    for (std::size_t count = head_; count != tail_; ++count, ++larger.tail_) {
      std::construct_at(larger.slots_ + larger.tail_, std::move_if_noexcept(slot(count)));
    }
    std::swap(slots_, larger.slots_);
    std::swap(capacity_, larger.capacity_);
    std::swap(head_, larger.head_);
    std::swap(tail_, larger.tail_);
  }

  T* slots_ = nullptr;
  std::size_t capacity_ = 0;  // a power of two
  std::size_t head_ = 0;      // counts the pops
  std::size_t tail_ = 0;      // counts the pushes
};

}  // namespace simwarp::detail
