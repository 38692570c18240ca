// Messages between LPs: sending them, and taking them in a plain handler.
#pragma once

#include <simwarp/detail/lp/message/codec.hpp>
#include <simwarp/detail/lp/message/leaving_pointer.hpp>
#include <simwarp/detail/lp/process/lp.hpp>
#include <simwarp/detail/lp/process/when.hpp>

#include <concepts>
#include <cstring>
#include <simwarp/detail/lp/message/holds_pointer.hpp>
#include <type_traits>
#include <utility>

namespace simwarp {
namespace detail {

/// Empty if a message may go to another LP for that time.
std::string fault_of_time(Time time, Time now, Time lookahead);

[[noreturn]] void throw_bad_send(LpId target, Time time);

/// For a message that is traced, or else wrong.
[[gnu::cold]] void examine_send(LpId target, Time time, std::uint16_t type);

/// Checks the address and adds an event, with no payload yet, to the outbox.
inline Event& post(LpId target, Moment moment, std::uint16_t type) {
  Lp& lp = running_lp();
  Run& run = *context.run;
  const Time now = lp.now();
  const Time time = moment.resolve(now);
  if (static_cast<std::uint64_t>(target) >= static_cast<std::uint64_t>(run.untraced_lps) || !(time < forever))
      [[unlikely]] {
    examine_send(target, time, type);
  }
  std::uint32_t depth = 0;
  if (time <= now + run.lookahead) [[unlikely]] {
    if (time < now || (time < now + run.lookahead && target != lp.id())) throw_bad_send(target, time);
    if (time == now) {
      depth = lp.last_step.depth + 1;
      if (run.foresee != nullptr) run.foresee(run.engine, static_cast<std::uint32_t>(target));
    }
  }
  Event& event = run.outbox.add();
  // Adding 0 turns a time of -0 into 0, which the digest would tell apart.
  event.key = {time + 0.0, depth, static_cast<std::uint32_t>(target), lp.id(), lp.sends_now++, now};
  event.edition = 1;
  event.type = type;
  event.short_size = 0;
  return event;
}

template <class Message>
Message message_in(const Event& event) {
  if constexpr (TravelsAsBytes<Message> && sizeof(Message) <= Event::short_capacity) {
    return decode<Message>({event.short_bytes, sizeof(Message)});
  } else {
    return decode<Message>(event.payload());
  }
}

template <class Message, class Function>
class Handler final : public Receiver {
 public:
  explicit Handler(Function function) : Receiver(type_id<Message>), function_(std::move(function)) {
    owned_by_lp_ = true;
  }

  void take(const Event& event) override {
    if constexpr (std::invocable<Function&, Message>) {
      function_(message_in<Message>(event));
    } else {
      function_(message_in<Message>(event), LpId{event.key.sender});
    }
  }

 private:
  Function function_;
};

template <class Message>
void send_copy(LpId target, Moment moment, const Message& message) {
  if constexpr (!TravelsAsBytes<Message>) {
    ByteSink sink;
    encode_into(sink, message);
    post(target, moment, type_id<Message>).set_roomy_payload(sink.bytes());
  } else if constexpr (sizeof(Message) > largest_tidied) {
    post(target, moment, type_id<Message>)
        .set_payload({reinterpret_cast<const char*>(&message), sizeof message});
  } else if constexpr (sizeof(Message) > Event::short_capacity) {
    char bytes[sizeof message];
    copy_bytes(bytes, message);
    post(target, moment, type_id<Message>).set_payload({bytes, sizeof bytes});
  } else if constexpr (std::is_empty_v<Message>) {
    post(target, moment, type_id<Message>);
  } else {
    Event& event = post(target, moment, type_id<Message>);
    event.short_size = sizeof message;
    copy_bytes(event.short_bytes, message);
  }
}

}  // namespace detail

/// Sends a copy of `message` to an LP, this one included. Throws SchedulingError for an id that does not
/// exist, and for a time that is past, not finite, or inside a declared lookahead.
template <detail::Transferable Message>
void send(LpId target, Moment moment, const Message& message) {
  detail::send_copy(target, moment, message);
}

/// Sends with no delay.
template <detail::Transferable Message>
void send(LpId target, const Message& message) {
  detail::send_copy(target, delay(0), message);
}

template <detail::Transferable Message>
  requires detail::HoldsPointer<Message>
SIMWARP_WARN_OF_POINTER void send(LpId target, Moment moment, const Message& message) {
  if (target != detail::running_lp().id()) detail::note_leaving_pointers(message);
  detail::send_copy(target, moment, message);
}

template <detail::Transferable Message>
  requires detail::HoldsPointer<Message>
SIMWARP_WARN_OF_POINTER void send(LpId target, const Message& message) {
  if (target != detail::running_lp().id()) detail::note_leaving_pointers(message);
  detail::send_copy(target, delay(0), message);
}

/// Only to say what is wrong: without it, a compiler lists every send that does not fit.
template <std::derived_from<Link> Local>
void send(LpId /*target*/, Local* /*message*/) {
  detail::refuse_local<Local>();
}
template <std::derived_from<Link> Local>
void send(LpId target, Moment /*moment*/, Local* message) {
  send(target, message);
}

/// Makes `handler(message)` or `handler(message, sender)` take this LP's messages of one type from now on.
/// A handler cannot suspend; what it schedules for now runs when it returns.
template <detail::Transferable Message, class Function>
  requires std::invocable<Function&, Message> || std::invocable<Function&, Message, LpId>
void on(Function handler) {
  static_assert(
      [] {
        if constexpr (std::invocable<Function&, Message>) {
          return !std::is_same_v<std::invoke_result_t<Function&, Message>, Task>;
        } else {
          return !std::is_same_v<std::invoke_result_t<Function&, Message, LpId>, Task>;
        }
      }(),
      "a handler cannot be a coroutine: use an Inbox, or schedule a process");
  new detail::Handler<Message, Function>(std::move(handler));  // the LP owns it
}

}  // namespace simwarp
