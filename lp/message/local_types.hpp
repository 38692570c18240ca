// The types that cannot leave their LP, and the one sentence that a compiler says of each.
#pragma once

#include <simwarp/detail/lp/message/archive_traits.hpp>
#include <simwarp/detail/lp/process/simset.hpp>

#include <concepts>
#include <type_traits>

namespace simwarp::detail {

template <class T>
concept LacksSerialize = std::is_class_v<T> && !HasFreeSerialize<T> && !has_member_serialize<T>();

/// A Link that has a serialize() travels as a copy of its data.
template <class T>
concept LocalToLp = InstanceOf<T, Ref> || (std::derived_from<std::remove_pointer_t<T>, Linkage> &&
                                           LacksSerialize<std::remove_cv_t<std::remove_pointer_t<T>>>);

template <class T>
void refuse_local() {
  static_assert(
      sizeof(T) == 0,
      "a process, a Link or a Ref cannot leave its LP: send its data in a struct and spawn a process "
      "on arrival, or send a RemoteProcess as its address");
}

template <class T>
void refuse_without_serialize() {
  static_assert(
      sizeof(T) == 0,
      "this type needs a serialize() to travel, and must hold no process or Ref: send their data, or a "
      "RemoteProcess as an address");
}

}  // namespace simwarp::detail
