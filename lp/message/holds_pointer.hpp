// Whether a plain value can be seen, when compiling, to point to memory outside itself.
#pragma once

#include <cstddef>
#include <functional>
#include <ranges>
#include <type_traits>
#include <utility>

namespace simwarp::detail {

template <class T>
inline constexpr bool is_reference_wrapper = false;
template <class T>
inline constexpr bool is_reference_wrapper<std::reference_wrapper<T>> = true;

template <class T>
concept PointerLike = std::is_pointer_v<T> || is_reference_wrapper<T> ||
                      (std::ranges::enable_borrowed_range<T> && std::ranges::contiguous_range<T>);

/// Stands for any member in a list of initialisers. It fits no aggregate, so the list goes on inside that.
template <bool MayPoint, std::size_t Place>
struct AnyMember {
  template <class T>
    requires(!std::is_aggregate_v<T> && (MayPoint || !PointerLike<T>))
  operator T() const;
};

template <class T, bool MayPoint, std::size_t... Places>
constexpr bool takes_members(std::index_sequence<Places...> /*places*/) {
  return requires { T{AnyMember<MayPoint, Places>{}...}; };
}

template <class T, std::size_t Count = 1>
constexpr bool has_pointer_member() {
  constexpr std::make_index_sequence<Count> members;
  if constexpr (Count > 16 || !takes_members<T, true>(members)) {
    return false;
  } else if constexpr (!takes_members<T, false>(members)) {
    return true;
  } else {
    return has_pointer_member<T, Count + 1>();
  }
}

template <class T>
concept HoldsPointer = std::is_trivially_copyable_v<T> &&
                       (PointerLike<T> || (std::is_aggregate_v<T> && has_pointer_member<T>()));

template <class T>
constexpr void refuse_pointers() {
  static_assert(!HoldsPointer<T>,
                "this holds a pointer, span or view, which means nothing on another rank: pass the values");
}

}  // namespace simwarp::detail

#define SIMWARP_WARN_OF_POINTER \
  [[deprecated("this holds a pointer, span or view, which means nothing on another rank: pass the values")]]
