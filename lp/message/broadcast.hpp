// A message to all LPs. It is one event until an engine spreads it, so it reaches each other rank only once.
#pragma once

#include <simwarp/detail/lp/message/send.hpp>

#include <string_view>

namespace simwarp {
namespace detail {

void post_to_all(Moment moment, std::uint16_t type, std::string_view payload);

}  // namespace detail

/// Sends a copy of `message` to every LP, this one included. The errors are those of send().
template <detail::Transferable Message>
void broadcast(Moment moment, const Message& message) {
  detail::refuse_pointers<Message>();
  detail::post_to_all(moment, detail::type_id<Message>, detail::encode(message));
}

/// Broadcasts with no delay.
template <detail::Transferable Message>
void broadcast(const Message& message) {
  simwarp::broadcast(delay(0), message);
}

}  // namespace simwarp
