// A request to an LP, and the wait for its reply.
#pragma once

#include <simwarp/detail/lp/message/send.hpp>
#include <simwarp/detail/lp/waiting/waitable.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace simwarp {
namespace detail {

/// Names one wait among all that its LP has had for replies of a type.
struct Ticket {
  std::uint32_t slot;
  std::uint32_t generation;
};

struct ReturnAddress {
  std::uint32_t lp;
  Ticket ticket;
};

template <class Reply>
struct Answer {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& ticket& reply;
  }

  Ticket ticket;
  Reply reply;
};

/// Hands each answer to the wait that has its ticket, and drops one whose wait is over.
template <class Reply>
class Answers final : public LpLocal, private Receiver {
 public:
  static constexpr std::uint32_t none = UINT32_MAX;

  /// The part of a wait that an answer reaches.
  struct Place {
    std::optional<Reply> reply;
    Wait* wait = nullptr;
    std::uint32_t slot = none;
    bool is_whole_wait = false;  // nothing else can end the wait, or is needed to
  };

  Answers() : Receiver(type_id<Answer<Reply>>) {}

  Ticket enter(Place& place) {
    if (first_free_ == none) [[unlikely]] {
      slots_.emplace_back();
      first_free_ = static_cast<std::uint32_t>(slots_.size() - 1);
    }
    Slot& slot = slots_[place.slot = first_free_];
    first_free_ = slot.next_free;
    slot.place = &place;
    return {place.slot, slot.generation};
  }

  void remove(Place& place) noexcept {
    Slot& slot = slots_[place.slot];
    ++slot.generation;
    slot.next_free = std::exchange(first_free_, std::exchange(place.slot, none));
  }

 private:
  struct Slot {
    Place* place = nullptr;
    std::uint32_t generation = 1;
    std::uint32_t next_free = none;
  };

  void take(const Event& event) override {
    auto answer = message_in<Answer<Reply>>(event);
    const Ticket ticket = answer.ticket;
    if (ticket.slot >= slots_.size() || slots_[ticket.slot].generation != ticket.generation) return;
    Place& place = *slots_[ticket.slot].place;
    remove(place);
    place.reply.emplace(std::move(answer.reply));
    place.is_whole_wait ? place.wait->succeed() : place.wait->stir();
  }

  std::vector<Slot> slots_;
  std::uint32_t first_free_ = none;
};

}  // namespace detail

/// What ask() sends. Take it with a handler or an Inbox, like any message. It may be kept, or sent on to
/// another LP, which then replies.
template <class Request, class Reply = Done>
struct Question {
  /// The LP of the process that waits for the reply.
  LpId asker() const { return return_address.lp; }

  /// Sends `value` to that process. It is dropped if the process has had a reply, or waits no longer.
  void reply(Moment moment, const Reply& value) const {
    detail::send_copy(asker(), moment, detail::Answer<Reply>{return_address.ticket, value});
  }
  void reply(const Reply& value = {}) const { reply(delay(0), value); }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& request& return_address;
  }

  Request request;
  detail::ReturnAddress return_address;
};

/// What ask() returns. It has a name so that a model can keep a vector of them.
template <class Request, class Reply = Done>
class [[nodiscard("a wait begins only when awaited: write co_await")]] Ask
    : public detail::Waitable<Ask<Request, Reply>> {
 public:
  using Value = Reply;
  static constexpr bool may_be_ready_at_once = false;

  Ask(LpId target, Moment moment, Request request)
      : question_{std::move(request), {}}, target_(target), moment_(moment) {
    detail::refuse_pointers<Request>();
    detail::refuse_pointers<Reply>();
  }

  void open(detail::Wait& wait) {
    detail::Lp& lp = *detail::context.lp;
    place_.wait = &wait;
    place_.is_whole_wait = wait.has_one_way_out && !wait.is_in_all_of;
    question_.return_address = {lp.id(), lp.local<Answers>().enter(place_)};
    detail::send_copy(target_, moment_, question_);
  }
  bool ready() const { return place_.reply.has_value(); }
  Reply take() { return std::move(*place_.reply); }  // NOLINT(bugprone-unchecked-optional-access)
  void close() noexcept {
    if (place_.slot != Answers::none) detail::context.lp->local<Answers>().remove(place_);
  }
  bool narrow(const detail::Request& /*request*/) const { return false; }
  std::string describe() const {
    return "the reply of LP " + std::to_string(target_) + " to its " +
           detail::message_name(detail::type_id<Request>);
  }

 private:
  using Answers = detail::Answers<Reply>;

  typename Answers::Place place_;
  Question<Request, Reply> question_;
  LpId target_;
  Moment moment_;
};

/// When awaited, sends a Question<Request, Reply> to `target`, and waits for the reply. The errors are those
/// of send().
template <class Reply = Done, class Request>
  requires detail::Transferable<std::remove_cvref_t<Request>> && detail::Transferable<Reply>
Ask<std::remove_cvref_t<Request>, Reply> ask(LpId target, Moment moment, Request&& request) {
  static_assert(
      !detail::is_early_gcc_12 || !std::is_aggregate_v<Request> || std::is_trivially_destructible_v<Request>,
      "GCC 12.2 would destroy this temporary twice: name the request in a statement before");
  return {target, moment, std::forward<Request>(request)};
}

/// Asks with no delay.
template <class Reply = Done, class Request>
auto ask(LpId target, Request&& request) {
  return simwarp::ask<Reply>(target, delay(0), std::forward<Request>(request));
}

}  // namespace simwarp
