// A queue of items between processes, bounded or not.
#pragma once

#include <simwarp/detail/lp/base/fifo.hpp>
#include <simwarp/detail/lp/statistics/statistics.hpp>
#include <simwarp/detail/lp/waiting/semaphore.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

namespace simwarp {

/// The capacity of a store that is never full.
inline constexpr std::int64_t unbounded = INT64_MAX;

namespace detail {

/// A Level that costs one pointer unless its facility has a name.
class OptionalLevel {
 public:
  OptionalLevel(std::string_view name, std::string_view part, double initial = 0);

  void set(double value) {
    if (level_) level_->set(value);
  }

 private:
  std::unique_ptr<Level> level_;
};

/// The places in a store. Throws Error for fewer than 1.
double checked_places(std::int64_t capacity);

/// `Item` is a T, or a reference to one that is moved only if the put succeeds.
template <class Owner, class Item>
class [[nodiscard("a wait begins only when awaited: write co_await")]] Put
    : public SemaphoreNode<Put<Owner, Item>> {
 public:
  using Value = Done;

  Put(Owner& owner, Item&& item)
      : SemaphoreNode<Put>(owner.room_, 1), owner_(&owner), item_(std::forward<Item>(item)) {}

  Value take() {
    owner_->push(std::move(item_), this->request_);
    return {};
  }
  std::string describe() const { return "room in " + facility_of(this->request_.line, "Store", true); }

 private:
  Owner* owner_;
  Item item_;
};

}  // namespace detail

/// Items leave in the order that they came. With a name it reports NAME.size, and the queue, wait and
/// withdrawn of NAME.get and, if it is bounded, of NAME.put.
template <class T>
class Store {
 public:
  class [[nodiscard("a wait begins only when awaited: write co_await")]] Get
      : public detail::SemaphoreNode<Get> {
   public:
    using Value = T;

    explicit Get(Store& store) : detail::SemaphoreNode<Get>(store.semaphore_, 1), store_(&store) {}
    T take() { return store_->pop(this->request_); }
    std::string describe() const {
      return "an item of " + detail::facility_of(this->request_.line, "Store", true);
    }

   private:
    Store* store_;
  };

  Store() : Store("") {}
  explicit Store(std::int64_t capacity) : Store("", capacity) {}
  explicit Store(std::string_view name, std::int64_t capacity = unbounded)
      : size_(name, "size"),
        semaphore_(detail::statistic_name(name, "get"), 0, detail::checked_places(capacity)),
        room_(capacity == unbounded ? "" : detail::statistic_name(name, "put"), semaphore_.limit(),
              semaphore_.limit()) {}

  /// Waits for an item.
  Get get() { return Get(*this); }

  /// Waits for room. If the wait is given up, the item goes with it.
  detail::Put<Store, T> put(const T& item) { return {*this, T(item)}; }
  detail::Put<Store, T> put(T&& item) {
    detail::check_temporary_item<T>();
    return {*this, std::move(item)};
  }

  /// The same, but `item` is moved from only if the wait succeeds.
  detail::Put<Store, T&> put_from(T& item) { return {*this, item}; }

  /// The forms that never wait, for handlers and constructors. They do not pass those who are waiting.
  std::optional<T> try_get() {
    detail::Request request;
    return semaphore_.covers(1) ? std::optional<T>(pop(request)) : std::nullopt;
  }
  bool try_put(const T& item) { return room_.covers(1) && try_put(T(item)); }
  bool try_put(T&& item) {
    if (!room_.covers(1)) return false;
    detail::Request request;
    push(std::move(item), request);
    return true;
  }

  /// Items that are set aside for a process still count, until it runs.
  std::size_t size() const { return items_.size(); }
  bool empty() const { return size() == 0; }
  bool full() const { return room_.supply() == 0; }
  std::int64_t capacity() const {
    return room_.limit() == forever ? unbounded : static_cast<std::int64_t>(room_.limit());
  }

  /// The item with `place` others ahead of it.
  const T& operator[](std::size_t place) const { return items_[place]; }

  std::size_t waiting_to_get() const { return semaphore_.waiting(); }
  std::size_t waiting_to_put() const { return room_.waiting(); }

 private:
  template <class Owner, class Item>
  friend class detail::Put;

  void push(T&& item, detail::Request& request) {
    items_.push(std::move(item));
    room_.take(request);
    semaphore_.add(1);
    size_.set(semaphore_.supply());
  }

  T pop(detail::Request& request) {
    T item = items_.pop();
    items_.shrink_if_sparse();
    semaphore_.take(request);
    room_.add(1);
    size_.set(semaphore_.supply());
    return item;
  }

  detail::Fifo<T> items_;
  detail::OptionalLevel size_;
  detail::Semaphore semaphore_;
  detail::Semaphore room_;
};

}  // namespace simwarp
