// An amount of something that some processes give and others take: DEMOS's bin, SimPy's Container.
#pragma once

#include <simwarp/detail/lp/waiting/semaphore.hpp>
#include <simwarp/detail/lp/waiting/store.hpp>

#include <cstddef>
#include <string_view>

namespace simwarp {

/// With a name it reports NAME.level, and the queue, wait and withdrawn of NAME.take and, if it is bounded,
/// of NAME.give. An amount that is negative, not finite or above the capacity is a SchedulingError.
class Bin {
 public:
  class [[nodiscard("a wait begins only when awaited: write co_await")]] Move
      : public detail::SemaphoreNode<Move> {
   public:
    using Value = Done;

    Move(Bin& bin, detail::Semaphore& side, double amount)
        : SemaphoreNode(side, bin.checked(amount)), bin_(&bin) {}
    Value take() {
      bin_->move(*semaphore_, request_);
      return {};
    }
    std::string describe() const {
      return is_giving() ? "room for " + detail::amount_of(request_, "in", "Bin", true)
                         : detail::amount_of(request_, "of", "Bin", true);
    }

   private:
    bool is_giving() const { return semaphore_ == &bin_->room_; }

    Bin* bin_;
  };

  Bin() : Bin("") {}
  explicit Bin(double initial, double capacity = forever) : Bin("", initial, capacity) {}
  explicit Bin(std::string_view name, double initial = 0, double capacity = forever);

  /// Waits until all of `amount` is there.
  Move take(double amount = 1) { return {*this, content_, amount}; }

  /// Waits until there is room for all of `amount`.
  Move give(double amount = 1) { return {*this, room_, amount}; }

  /// The forms that never wait, for handlers and constructors. They do not pass those who are waiting.
  bool try_take(double amount = 1) { return try_move(content_, amount); }
  bool try_give(double amount = 1) { return try_move(room_, amount); }

  double level() const { return content_.supply(); }
  double capacity() const { return content_.limit(); }
  std::size_t waiting_to_take() const { return content_.waiting(); }
  std::size_t waiting_to_give() const { return room_.waiting(); }

 private:
  double checked(double amount) const;
  bool try_move(detail::Semaphore& side, double amount);
  void move(detail::Semaphore& side, detail::Request& request);

  detail::OptionalLevel level_;
  detail::Semaphore content_;
  detail::Semaphore room_;
};

}  // namespace simwarp
