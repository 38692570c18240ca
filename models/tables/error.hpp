// Refuses input that cannot be used, with a message that says where it stood.
#pragma once

#include <fmt/format.h>

#include <simwarp/simwarp.hpp>
#include <string>
#include <utility>

namespace simwarp::tables {

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw InputError(fmt::format(message, std::forward<Arguments>(arguments)...));
}

/// Runs `action`. If it refuses its input, the message gets `place()` in front.
template <class Place, class Action>
auto at_place(const Place& place, const Action& action) {
  try {
    return action();
  } catch (const InputError& error) {
    refuse("{}: {}", place(), error.what());
  }
}

}  // namespace simwarp::tables
