// A queue of an LP's messages of one type, for processes to wait on.
#pragma once

#include <simwarp/detail/lp/base/fifo.hpp>
#include <simwarp/detail/lp/message/send.hpp>
#include <simwarp/detail/lp/process/sequencing.hpp>
#include <simwarp/detail/lp/waiting/semaphore.hpp>
#include <simwarp/detail/lp/waiting/store.hpp>

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

namespace simwarp {

/// Messages and waiting processes are both served in order of arrival. With a name it reports NAME.size,
/// and of the waiting processes NAME.queue, NAME.wait and NAME.withdrawn.
template <detail::Transferable Message>
class Inbox : private detail::Receiver {
 public:
  class [[nodiscard("a wait begins only when awaited: write co_await")]] Receive
      : public detail::SemaphoreNode<Receive> {
   public:
    using Value = Message;

    explicit Receive(Inbox& inbox) : detail::SemaphoreNode<Receive>(inbox.semaphore_, 1), inbox_(&inbox) {}
    Message take() { return inbox_->pop(this->request_); }
    std::string describe() const {
      return "the next " + detail::message_name(detail::type_id<Message>) + " in " +
             detail::facility_of(this->request_.line, "Inbox");
    }

   private:
    Inbox* inbox_;
  };

  Inbox() : Inbox("") {}
  explicit Inbox(std::string_view name)
      : Receiver(detail::type_id<Message>), size_(name, "size"), semaphore_(name, 0, forever) {}

  struct Reports {
    bool stay = false;  // NAME.stay: how long each message lay here
  };
  Inbox(std::string_view name, Reports reports) : Inbox(name) {
    if (reports.stay) stay_.reset(new Stay{Tally(detail::statistic_name(name, "stay")), {}});
  }

  /// Takes the next message, and waits for one if need be.
  Receive receive() { return Receive(*this); }

  /// Never waits, and does not pass those who are waiting.
  std::optional<Message> try_receive() {
    detail::Request request;
    return semaphore_.covers(1) ? std::optional<Message>(pop(request)) : std::nullopt;
  }

  /// The LP that sent the message received last.
  LpId sender() const { return sender_; }

  std::size_t size() const { return messages_.size(); }
  bool empty() const { return size() == 0; }

 private:
  struct Stay {
    Tally times;
    detail::Fifo<Time> arrivals;
  };

  std::size_t unread() const override { return size(); }

  void take(const detail::Event& event) override {
    messages_.push({detail::message_in<Message>(event), event.key.sender});
    if (stay_) [[unlikely]]
      stay_->arrivals.push(Time(event.key.time));
    semaphore_.add(1);
    size_.set(semaphore_.supply());
  }

  Message pop(detail::Request& request) {
    std::pair<Message, LpId> next = messages_.pop();
    messages_.shrink_if_sparse();
    sender_ = next.second;
    if (stay_) [[unlikely]]
      stay_->times.add(detail::running_lp().now() - stay_->arrivals.pop());
    semaphore_.take(request);
    size_.set(semaphore_.supply());
    return std::move(next.first);
  }

  detail::Fifo<std::pair<Message, LpId>> messages_;
  detail::OptionalLevel size_;
  detail::Semaphore semaphore_;
  std::unique_ptr<Stay> stay_;
  LpId sender_ = -1;
};

}  // namespace simwarp
