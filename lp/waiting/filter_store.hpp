// A store whose items can be chosen and ranked: SimPy's FilterStore and PriorityStore.
#pragma once

#include <simwarp/detail/lp/waiting/market.hpp>
#include <simwarp/detail/lp/waiting/store.hpp>

#include <concepts>
#include <memory>
#include <optional>
#include <utility>

namespace simwarp {

/// Like Store, and with the same statistics. A getter who accepts nothing that is there holds up nobody.
template <class T>
class FilterStore {
  struct Item : detail::Offer {
    Item(T&& given, int given_rank) : value(std::move(given)) { rank = given_rank; }
    T value;
  };

 public:
  class [[nodiscard("a wait begins only when awaited: write co_await")]] Get
      : public detail::MarketNode<Get> {
   public:
    using Value = T;

    Get(FilterStore& store, std::function<bool(detail::Offer&)> accepts)
        : detail::MarketNode<Get>(store.items_, std::move(accepts)), store_(&store) {}
    T take() { return store_->unpack(this->market_->take(this->request_)); }
    std::string describe() const {
      return "an item of " + detail::facility_of(this->request_.line, "Store", true);
    }

   private:
    FilterStore* store_;
  };

  FilterStore() : FilterStore("") {}
  explicit FilterStore(std::int64_t capacity) : FilterStore("", capacity) {}
  explicit FilterStore(std::string_view name, std::int64_t capacity = unbounded)
      : size_(name, "size"),
        items_(detail::statistic_name(name, "get")),
        room_(capacity == unbounded ? "" : detail::statistic_name(name, "put"),
              detail::checked_places(capacity), detail::checked_places(capacity)) {}
  ~FilterStore() {
    while (detail::Offer* offer = items_.first_offer()) {
      offer->unlink();
      delete static_cast<Item*>(offer);
    }
  }

  /// Waits for the first item, or the first that `accepts`.
  Get get() { return Get(*this, nullptr); }
  template <std::predicate<const T&> Predicate>
  Get get(Predicate&& accepts) {
    detail::check_predicate<Predicate>();
    return Get(*this, filter(std::forward<Predicate>(accepts)));
  }

  /// Waits for room. The put's priority() also ranks the item, ahead of those with lower ones.
  detail::Put<FilterStore, T> put(const T& item) { return {*this, T(item)}; }
  detail::Put<FilterStore, T> put(T&& item) {
    detail::check_temporary_item<T>();
    return {*this, std::move(item)};
  }
  detail::Put<FilterStore, T&> put_from(T& item) { return {*this, item}; }

  std::optional<T> try_get() { return try_take(nullptr); }
  template <std::predicate<const T&> Predicate>
  std::optional<T> try_get(Predicate accepts) {
    return try_take(filter(std::move(accepts)));
  }
  bool try_put(const T& item, int priority = 0) { return room_.covers(1) && try_put(T(item), priority); }
  bool try_put(T&& item, int priority = 0) {
    if (!room_.covers(1)) return false;
    detail::Request request;
    request.rank = priority;
    push(std::move(item), request);
    return true;
  }

  /// Asks the waiting getters' predicates again. Call it when something that they read has changed.
  void signal() { items_.review(); }

  std::size_t size() const { return items_.size(); }
  bool empty() const { return size() == 0; }
  bool full() const { return room_.supply() == 0; }
  std::size_t waiting_to_get() const { return items_.waiting(); }
  std::size_t waiting_to_put() const { return room_.waiting(); }

 private:
  template <class Owner, class Held>
  friend class detail::Put;

  template <class Predicate>
  static auto filter(Predicate accepts) {
    return [accepts = std::move(accepts)](detail::Offer& offer) mutable -> bool {
      return accepts(std::as_const(static_cast<Item&>(offer).value));
    };
  }

  void push(T&& value, detail::Request& request) {
    items_.add(*new Item(std::move(value), request.rank));
    room_.take(request);
    size_.set(static_cast<double>(size()));
  }

  std::optional<T> try_take(const std::function<bool(detail::Offer&)>& accepts) {
    detail::Offer* const offer = items_.first_free_offer(accepts);
    if (offer == nullptr) return std::nullopt;
    detail::Request request;
    items_.finish(request);
    items_.remove(*offer);
    return unpack(*offer);
  }

  T unpack(detail::Offer& offer) {
    const std::unique_ptr<Item> item(static_cast<Item*>(&offer));
    room_.add(1);
    size_.set(static_cast<double>(size()));
    return std::move(item->value);
  }

  detail::OptionalLevel size_;
  detail::Market items_;
  detail::Semaphore room_;
};

}  // namespace simwarp
