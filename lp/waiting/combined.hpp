// Waiting for the first, or for all, of several things.
#pragma once

#include <simwarp/detail/lp/waiting/waitable.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

namespace simwarp {

/// The value of first_of for a vector of waits.
template <class T>
struct Chosen {
  std::size_t index;
  T value;
};

namespace detail {

/// Not a wait with within() or interruptible(): those go on the whole.
template <class T>
concept Combinable = std::derived_from<T, Waitable<T>>;

/// Parts of several types. `any` visits them in order until the visitor returns true.
template <class... Parts>
struct FixedParts {
  using One = std::variant<typename Parts::Value...>;
  using All = std::tuple<typename Parts::Value...>;
  static constexpr bool have_one_way_out = (Parts::has_one_way_out && ...);

  explicit FixedParts(Parts&&... given) : parts(std::move(given)...) {}

  template <class Self, class Visit>
  static bool any(Self& self, Visit visit) {
    std::size_t index = 0;
    return std::apply([&](auto&... part) { return (visit(part, index++) || ...); }, self.parts);
  }

  template <std::size_t Index = 0>
  One take_one(std::size_t chosen) {
    if constexpr (Index + 1 < sizeof...(Parts)) {
      if (chosen != Index) return take_one<Index + 1>(chosen);
    }
    return One(std::in_place_index<Index>, std::get<Index>(parts).take());
  }

  All take_all() {
    return std::apply([](auto&... part) { return All{part.take()...}; }, parts);
  }

  std::tuple<Parts...> parts;
};

/// Any number of parts of one type.
template <class Part>
struct ListedParts {
  using One = Chosen<typename Part::Value>;
  using All = std::vector<typename Part::Value>;
  static constexpr bool have_one_way_out = Part::has_one_way_out;

  explicit ListedParts(std::vector<Part>&& given) : parts(std::move(given)) {}

  template <class Self, class Visit>
  static bool any(Self& self, Visit visit) {
    for (std::size_t index = 0; index < self.parts.size(); ++index) {
      if (visit(self.parts[index], index)) return true;
    }
    return false;
  }

  One take_one(std::size_t chosen) { return {chosen, parts[chosen].take()}; }

  All take_all() {
    All values;
    values.reserve(parts.size());
    for (Part& part : parts) values.push_back(part.take());
    return values;
  }

  std::vector<Part> parts;
};

template <class Self, class Parts>
class Combination : public Waitable<Self> {
 public:
  explicit Combination(Parts&& parts) : parts_(std::move(parts)) {}

  Time alarm() const {
    Time soonest = forever;
    Parts::any(parts_, [&](const auto& part, std::size_t) {
      soonest = std::min(soonest, part.alarm());
      return false;
    });
    return soonest;
  }

  void close() noexcept {
    any([](auto& part, std::size_t) { return part.close(), false; });
  }

 protected:
  std::string list_parts() const {
    constexpr std::size_t most_listed = 8;
    std::string list;
    const bool has_more = Parts::any(parts_, [&](const auto& part, std::size_t index) {
      if (index < most_listed) list += (index > 0 ? "; " : "") + part.describe();
      return index == most_listed;
    });
    return "(" + list + (has_more ? "; ...)" : ")");
  }

  template <class Visit>
  bool any(Visit visit) {
    return Parts::any(parts_, visit);
  }

  Parts parts_;
};

template <class Parts>
class [[nodiscard("a wait begins only when awaited: write co_await")]] FirstOf
    : public Combination<FirstOf<Parts>, Parts> {
 public:
  using Value = typename Parts::One;
  static constexpr bool has_one_way_out = false;

  using Combination<FirstOf, Parts>::Combination;

  // Once a part is ready the rest stay shut, so that they pre-empt nobody in vain.
  void open(Wait& wait) {
    this->any([&](auto& part, std::size_t) { return part.open(wait), !wait.is_in_all_of && part.ready(); });
  }

  bool ready() {
    return this->any([&](auto& part, std::size_t index) {
      if (is_narrowed_ ? index != chosen_ || !part.ready() : !part.ready()) return false;
      chosen_ = index;
      return true;
    });
  }

  Value take() { return this->parts_.take_one(chosen_); }
  std::string describe() const { return "first of " + this->list_parts(); }

  bool narrow(const Request& request) {
    if (!this->any(
            [&](auto& part, std::size_t index) { return part.narrow(request) && (chosen_ = index, true); })) {
      return false;
    }
    this->any([&](auto& part, std::size_t index) {
      if (index != chosen_) part.close();
      return false;
    });
    return is_narrowed_ = true;
  }

 private:
  std::size_t chosen_ = 0;
  bool is_narrowed_ = false;
};

template <class Parts>
class [[nodiscard("a wait begins only when awaited: write co_await")]] AllOf
    : public Combination<AllOf<Parts>, Parts> {
 public:
  using Value = typename Parts::All;
  static constexpr bool has_one_way_out = Parts::have_one_way_out;

  using Combination<AllOf, Parts>::Combination;

  void open(Wait& wait) {
    const bool was_in_all_of = std::exchange(wait.is_in_all_of, true);
    this->any([&](auto& part, std::size_t) { return part.open(wait), false; });
    wait.is_in_all_of = was_in_all_of;
  }

  bool ready() {
    // The part that was missing last time mostly still is, which keeps a long list from costing its square.
    if constexpr (requires { this->parts_.parts.size(); }) {
      auto& parts = this->parts_.parts;
      for (std::size_t asked = 0; asked < parts.size(); ++asked, missing_ = (missing_ + 1) % parts.size()) {
        if (!parts[missing_].ready()) return false;
      }
      return true;
    } else {
      return !this->any([](auto& part, std::size_t) { return !part.ready(); });
    }
  }

  Time alarm() const {
    if constexpr (requires { this->parts_.parts.size(); }) {
      return this->parts_.parts.empty() ? forever : this->parts_.parts[missing_].alarm();
    } else {
      return Combination<AllOf, Parts>::alarm();
    }
  }

  Value take() { return this->parts_.take_all(); }
  std::string describe() const { return "all of " + this->list_parts(); }

  bool narrow(const Request& request) {
    return this->any([&](auto& part, std::size_t) { return part.narrow(request); });
  }

 private:
  std::size_t missing_ = 0;
};

template <template <class> class Whole, bool may_be_empty>
struct Combine {
  template <Combinable First, Combinable... Rest>
  auto operator()(First first, Rest... rest) const {
    using Parts = FixedParts<First, Rest...>;
    return Whole<Parts>(Parts(std::move(first), std::move(rest)...));
  }

  template <Combinable Part>
  auto operator()(std::vector<Part> parts) const {
    if (!may_be_empty && parts.empty()) throw SchedulingError("first_of nothing can never be met");
    return Whole<ListedParts<Part>>(ListedParts<Part>(std::move(parts)));
  }
};

}  // namespace detail

// These are objects, so that argument-dependent lookup cannot find std::all_of in their place.

/// Takes exactly one of the waits, the leftmost if several are ready, and gives up the rest. Its value is a
/// std::variant, or a Chosen for a vector of waits.
inline constexpr detail::Combine<detail::FirstOf, false> first_of;

/// Takes all of the waits at one moment, or none. Meanwhile, what has come is set aside for it. Its value is
/// a std::tuple, or a std::vector for a vector of waits.
inline constexpr detail::Combine<detail::AllOf, true> all_of;

}  // namespace simwarp
