// Simula's `inner`: classes whose bodies wrap those of their subclasses.
#pragma once

#include <simwarp/detail/lp/process/procedure.hpp>

#include <type_traits>

namespace simwarp {
namespace detail {

class Extended {
 public:
  /// The part of the body that the class at `depth` adds, and all below it. An implicit inner runs it only if
  /// no explicit one has.
  virtual Task run_extension(int depth, bool is_implicit) = 0;

 protected:
  ~Extended() = default;
};

/// How many Extends lie between a class and the one that wrote body().
template <class T>
constexpr int extension_depth() {
  if constexpr (std::is_base_of_v<Extended, T>) {
    return T::depth_of_extension;
  } else {
    return 0;
  }
}

inline Task no_extension() { co_return; }

}  // namespace detail

/// Runs what the subclasses of `self`'s class add, if there are any. Write `co_await inner(this)`.
template <class Class>
Task inner(Class* self) {
  auto* const extended = dynamic_cast<detail::Extended*>(self);
  return extended != nullptr ? extended->run_extension(detail::extension_depth<Class>() + 1, false)
                             : detail::no_extension();
}

/// `struct Truck : Extends<Truck, Vehicle>` is Simula's `Vehicle class Truck`. Truck writes a public
/// `Task extension()`, which runs at Vehicle's inner(this), or at its end if it has none. Vehicle is a
/// process or a coroutine with a body() that is not private, or another class made in this way.
template <class Self, class Base>
class Extends : public Base,
                public std::conditional_t<detail::extension_depth<Base>() == 0, detail::Extended,
                                          std::type_identity<Self>> {
 public:
  using Base::Base;

  static constexpr int depth_of_extension = detail::extension_depth<Base>() + 1;

  /// What a class that writes none adds.
  Task extension() { return detail::no_extension(); }

 protected:
  Task body() override {
    co_await Base::body();
    co_await run_extension(1, true);
  }

  Task run_extension(int depth, bool is_implicit) override {
    if constexpr (depth_of_extension > 1) {
      if (depth < depth_of_extension) return Base::run_extension(depth, is_implicit);
    }
    if (depth > depth_of_extension || (is_implicit && has_run_)) return detail::no_extension();
    return run_own_extension();
  }

 private:
  Task run_own_extension() {
    has_run_ = true;
    co_await static_cast<Self*>(this)->extension();
    co_await run_extension(depth_of_extension + 1, true);
  }

  bool has_run_ = false;
};

}  // namespace simwarp
