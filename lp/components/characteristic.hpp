// The characteristics of a component, and the commutation that binds a function to them.
#pragma once

#include <simwarp/detail/lp/clockwork/clockwork.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace simwarp::components {
class Complex;
class Component;
class Sequence;
}  // namespace simwarp::components

namespace simwarp::layer_detail {

class ComponentStepper;
struct Commutation;
struct Transition;

/// Containers and pairs declare == whether or not their contents have it.
template <class T>
constexpr bool is_comparable() {
  if constexpr (!std::equality_comparable<T>) {
    return false;
  } else if constexpr (requires { typename T::value_type; }) {
    if constexpr (std::is_same_v<typename T::value_type, T>) {
      return true;
    } else {
      return is_comparable<typename T::value_type>();
    }
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    return []<std::size_t... place>(std::index_sequence<place...>) {
      return (is_comparable<std::remove_cvref_t<std::tuple_element_t<place, T>>>() && ...);
    }(std::make_index_sequence<std::tuple_size_v<T>>());
  } else {
    return true;
  }
}

/// A characteristic without its type.
class Cell : public Part {
 protected:
  Cell(components::Component& owner, std::string name, bool is_external);

  /// Where the value is kept: at the far end of the connections that lead here.
  const Cell& origin() const {
    const Cell* cell = this;
    while (cell->source_ != nullptr) cell = cell->source_;
    return *cell;
  }
  [[noreturn]] void refuse_unbound() const;

  /// The next value comes from an element, from a wire, or from a Simula process.
  void note_written();
  void note_arrived();
  void note_set();

 private:
  friend class ComponentStepper;
  friend class components::Complex;
  friend class components::Sequence;

  /// Makes the next value the present one. Returns whether they may differ.
  virtual bool commit() = 0;

  Cell* source_ = nullptr;
  const components::Sequence* writer_ = nullptr;
  std::uint32_t writing_element_ = 0;
  std::vector<Transition*> readers_;
  std::vector<std::uint32_t> outlets_;
  bool is_external_;
  bool on_wire_ = false;
  bool awaited_ = false;  // the complex does not begin before this has its first value
  bool pending_ = false;
};

}  // namespace simwarp::layer_detail

namespace simwarp::components {

template <class T>
class Characteristic : public layer_detail::Cell {
 public:
  /// The value at the start of the present step.
  const T& value() const {
    const std::optional<T>& held = static_cast<const Characteristic&>(origin()).value_;
    if (!held) refuse_unbound();
    return *held;
  }

 private:
  template <class>
  friend class Internal;
  template <class>
  friend class External;
  friend class Complex;
  friend struct layer_detail::Commutation;

  Characteristic(Component& owner, std::string name, std::optional<T> initial)
      : Cell(owner, std::move(name), !initial), value_(std::move(initial)) {}

  bool commit() override {
    if constexpr (layer_detail::is_comparable<T>()) {
      if (*value_ == *next_) return false;
    }
    value_.swap(next_);
    return true;
  }

  std::optional<T> value_;
  std::optional<T> next_;
};

/// What a component computes. One that no element writes is a constant, or is set from outside.
template <class T>
class Internal final : public Characteristic<T> {
 public:
  Internal(Component& owner, std::string name, T initial = T())
      : Characteristic<T>(owner, std::move(name), std::optional<T>(std::in_place, std::move(initial))) {}

  /// For Simula processes and handlers. Once the caller gives up control, the step ends and the value counts.
  /// Before the first step it gives the initial value; later it throws if an element writes this one too.
  void set(T next) {
    this->note_set();
    this->next_.emplace(std::move(next));
  }
};

/// What a component only reads. Its complex must connect it.
template <class T>
class External final : public Characteristic<T> {
 public:
  External(Component& owner, std::string name) : Characteristic<T>(owner, std::move(name), std::nullopt) {}
};

template <class... T>
struct Reads {
  std::tuple<Characteristic<T>&...> cells;
};

template <class... T>
struct Writes {
  std::tuple<Characteristic<T>&...> cells;
};

/// Binds a function's parameters, in order, to characteristics of its component.
template <class... T>
Reads<T...> reads(Characteristic<T>&... characteristics) {
  return {{characteristics...}};
}

/// Binds a function's result to an internal characteristic, or each member of its tuple or pair to one.
template <class... T>
Writes<T...> writes(Characteristic<T>&... characteristics) {
  return {{characteristics...}};
}

}  // namespace simwarp::components

namespace simwarp::layer_detail {

/// Carries values between characteristics and functions.
struct Commutation {
  template <class... T>
  static std::vector<Cell*> list(const std::tuple<components::Characteristic<T>&...>& cells) {
    return std::apply([](auto&... cell) { return std::vector<Cell*>{&cell...}; }, cells);
  }

  template <class Function, class... T, class... Leading>
  static decltype(auto) call(Function& function, const components::Reads<T...>& inputs, Leading... leading) {
    static_assert(std::invocable<Function&, Leading..., const T&...>,
                  "the function must take what reads() lists, after the step's length if it is lasting");
    return std::apply([&](auto&... cell) { return function(leading..., cell.value()...); }, inputs.cells);
  }

  /// Writes what `compute()` returns.
  template <class Compute, class... T>
  static void store(const components::Writes<T...>& outputs, Compute compute) {
    using Result = std::remove_cvref_t<decltype(compute())>;
    static_assert(std::is_void_v<Result> == (sizeof...(T) == 0),
                  "writes() must list a characteristic for each value that the function returns");
    if constexpr (sizeof...(T) == 0) {
      compute();
    } else if constexpr (sizeof...(T) == 1) {
      write(std::get<0>(outputs.cells), compute());
    } else {
      static_assert(std::tuple_size_v<Result> == sizeof...(T),
                    "writes() must list a characteristic for each value that the function returns");
      Result result = compute();
      [&]<std::size_t... place>(std::index_sequence<place...>) {
        (write(std::get<place>(outputs.cells), std::move(std::get<place>(result))), ...);
      }(std::index_sequence_for<T...>());
    }
  }

 private:
  template <class T>
  static void write(components::Characteristic<T>& cell, std::type_identity_t<T> value) {
    cell.next_.emplace(std::move(value));
    cell.note_written();
  }
};

}  // namespace simwarp::layer_detail
