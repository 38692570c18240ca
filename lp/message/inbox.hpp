// A queue of an LP's messages of one type, for processes to wait on.
#pragma once

#include <simwarp/lp/message/send.hpp>
#include <simwarp/lp/process/sequencing.hpp>
#include <simwarp/lp/simset.hpp>

#include <cstddef>
#include <list>
#include <utility>

namespace simwarp {

/// Messages and waiting processes are both served in order of arrival.
template <detail::Transferable Message>
class Inbox : private detail::Receiver {
 public:
  Inbox() : Receiver(detail::type_id<Message>) {}

  /// Takes the next message, and waits for one if need be.
  Procedure<Message> receive() {
    if (messages_.empty() || !waiters_.empty()) {
      Waiter waiter;
      waiter.into(waiters_);
      do co_await passivate();
      while (messages_.empty() || waiters_.first().get() != &waiter);
    }
    auto [message, sender] = std::move(messages_.front());
    messages_.pop_front();
    sender_ = sender;
    wake_first();
    co_return std::move(message);
  }

  /// The LP that sent the message received last.
  LpId sender() const { return sender_; }

  std::size_t size() const { return messages_.size(); }
  bool empty() const { return messages_.empty(); }

 private:
  struct Waiter : Link {
    Process& process = current();
  };

  void take(const detail::Event& event) override {
    messages_.emplace_back(detail::message_in<Message>(event), event.key.sender);
    wake_first();
  }

  void wake_first() {
    if (!messages_.empty() && !waiters_.empty()) schedule(waiters_.first()->process);
  }

  std::list<std::pair<Message, LpId>> messages_;
  Head<Waiter> waiters_;
  LpId sender_ = -1;
};

}  // namespace simwarp
