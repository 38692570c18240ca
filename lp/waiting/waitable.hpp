// What every wait has in common: co_await, time-outs and interrupts.
//
// A waitable is a small value that describes a wait. Nothing happens until it is awaited, and then:
//   open(wait)       it joins its queues
//   ready()          whether it could be taken now; asked again whenever the wait is stirred
//   alarm()          the next time at which time alone could make it ready
//   take()           does the deed and returns its value; only right after ready() said yes
//   close()          gives up whatever was not taken; harmless if it was never opened, or is closed
//   narrow(request)  drops the alternatives to `request`, and returns whether that is a part of it
//   describe()       what it is for, for the trace
// A waitable that can tell that it need not queue at all also has can_take_at_once().
#pragma once

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/process/lp.hpp>
#include <simwarp/detail/lp/process/wait.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

namespace simwarp {
namespace detail {

template <class Inner>
class Limited;

}  // namespace detail

/// The value of a wait that has nothing to hand over.
using Done = std::monostate;

/// How a wait with a time-out, or an interruptible one, has ended. It is true if the wait succeeded.
template <class T>
class WaitResult {
 public:
  explicit operator bool() const { return value_.has_value(); }
  bool timed_out() const { return !value_ && !interrupt_; }
  bool interrupted() const { return interrupt_.has_value(); }

  /// How long the wait lasted.
  Time waited() const { return waited_; }

  /// These throw SchedulingError if the wait ended in another way.
  T& operator*() & { return checked(value_, "this wait timed out or was interrupted, and has no value"); }
  T&& operator*() && { return std::move(**this); }
  const T& operator*() const& { return *const_cast<WaitResult&>(*this); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  const Interrupt& interrupt() const { return checked(interrupt_, "this wait was not interrupted"); }

 private:
  template <class Inner>
  friend class detail::Limited;

  explicit WaitResult(Time waited) : waited_(waited) {}

  template <class Optional>
  static auto& checked(Optional& optional, const char* complaint) {
    if (!optional) throw SchedulingError(complaint);
    return *optional;
  }

  std::optional<T> value_;
  std::optional<Interrupt> interrupt_;
  Time waited_;
};

namespace detail {

// GCC 12.2 destroys the members of an aggregate or a closure twice if it is a temporary in the operand of a
// co_await. These turn the commonest cases from memory corruption into compile errors.
template <class Item>
constexpr void check_temporary_item() {
  static_assert(
      !is_early_gcc_12 || !std::is_aggregate_v<Item> || std::is_trivially_destructible_v<Item>,
      "GCC 12.2 would destroy this temporary twice: name the item, and use put(item) or put_from(item)");
}

template <class Predicate>
constexpr void check_predicate() {
  static_assert(!is_early_gcc_12 || std::is_trivially_destructible_v<Predicate>,  // a reference is, too
                "GCC 12.2 would destroy these captures twice: capture by reference, or name the lambda");
}

/// Now plus a duration, where a negative one counts as 0. Throws SchedulingError for NaN.
Time end_of_duration(Time duration);

std::string describe_limits(std::string wait, Time deadline, bool is_interruptible);

template <class Node>
class Awaiter final : private Wait {
 public:
  explicit Awaiter(Node& node) : node_(node) {}
  ~Awaiter() { close(); }

  bool await_ready() {
    if constexpr (requires { node_.can_take_at_once(); }) {
      if (node_.can_take_at_once()) [[likely]]
        return true;
    }
    process_ = context.running;
    has_one_way_out = Node::has_one_way_out;
    node_.open(*this);
    return Node::may_be_ready_at_once && is_over();
  }

  void await_suspend(std::coroutine_handle<> /*here*/) { suspend(); }

  typename Node::Value await_resume() {
    if (process_ == nullptr) return node_.take();
    // Not left to the destructor, which runs only at the end of the model's whole expression.
    const Closer closer{*this};
    if (!has_succeeded) std::rethrow_exception(failure_);
    return node_.take();
  }

 private:
  struct Closer {
    ~Closer() { awaiter.close(); }
    Awaiter& awaiter;
  };

  std::string describe() const override { return node_.describe(); }
  bool ready() override { return node_.ready(); }
  Time alarm() const override { return node_.alarm(); }
  void narrow(const Request& request) override { node_.narrow(request); }

  void close() noexcept {
    if (process_ == nullptr) return;
    node_.close();
    process_ = nullptr;
  }

  Node& node_;
};

/// The base of all that first_of and all_of can combine.
template <class Self>
class Waitable {
 public:
  static constexpr bool has_one_way_out = true;
  static constexpr bool may_be_ready_at_once = true;

  /// Gives up after `duration`. With 0 it never suspends.
  Limited<Self> within(Time duration) && { return Limited<Self>(std::move(self())).within(duration); }

  /// Gives up at an interrupt, or at once if one is waiting to be delivered.
  Limited<Self> interruptible() && { return Limited<Self>(std::move(self())).interruptible(); }

  Awaiter<Self> operator co_await() && { return Awaiter<Self>(self()); }

  Time alarm() const { return forever; }

 protected:
  Self& self() { return static_cast<Self&>(*this); }
};

/// A wait that may be given up. If it can also succeed at that moment, it does.
template <class Inner>
class [[nodiscard("a wait begins only when awaited: write co_await")]] Limited {
 public:
  using Value = WaitResult<typename Inner::Value>;
  static constexpr bool has_one_way_out = false;
  static constexpr bool may_be_ready_at_once = true;

  explicit Limited(Inner&& inner) : inner_(std::move(inner)) {}

  Limited within(Time duration) && {
    duration_ = duration;
    return std::move(*this);
  }
  Limited interruptible() && {
    is_interruptible_ = true;
    return std::move(*this);
  }
  Awaiter<Limited> operator co_await() && { return Awaiter<Limited>(*this); }

  void open(Wait& wait) {
    start_ = context.lp->now();
    deadline_ = end_of_duration(duration_);
    wait.is_interruptible = is_interruptible_;
    process_ = &wait.process();
    is_open_ = !is_interrupted();
    if (is_open_) inner_.open(wait);
  }
  bool ready() {
    is_met_ = is_open_ && inner_.ready();
    return is_met_ || (!is_committed_ && (context.lp->now() >= deadline_ || is_interrupted()));
  }
  Time alarm() const { return is_committed_ ? inner_.alarm() : std::min(deadline_, inner_.alarm()); }
  Value take() {
    Value result(context.lp->now() - start_);
    if (is_met_) {
      result.value_.emplace(inner_.take());
    } else if (is_interrupted()) {
      result.interrupt_ = take_interrupt(*process_);
    }
    return result;
  }
  void close() noexcept { inner_.close(); }
  bool narrow(const Request& request) { return is_committed_ = inner_.narrow(request); }
  std::string describe() const { return describe_limits(inner_.describe(), deadline_, is_interruptible_); }

 private:
  bool is_interrupted() const { return is_interruptible_ && has_interrupt(*process_); }

  Inner inner_;
  Process* process_ = nullptr;
  Time duration_ = forever;
  Time start_ = 0;
  Time deadline_ = forever;
  bool is_interruptible_ = false;
  bool is_open_ = false;
  bool is_met_ = false;
  bool is_committed_ = false;
};

class [[nodiscard("a wait begins only when awaited: write co_await")]] Timeout : public Waitable<Timeout> {
 public:
  using Value = Done;

  explicit Timeout(Time duration) : duration_(duration) {}

  void open(Wait& /*wait*/) { end_ = end_of_duration(duration_); }
  bool ready() const { return context.lp->now() >= end_; }
  Time alarm() const { return ready() ? forever : end_; }
  Value take() const { return {}; }
  void close() const noexcept {}
  bool narrow(const Request& /*request*/) const { return false; }
  std::string describe() const { return "time " + show_time(end_); }

 private:
  Time duration_;
  Time end_ = forever;
};

}  // namespace detail

/// A hold in the form of a wait, so that it can be interruptible() or a part of first_of and all_of.
inline detail::Timeout timeout(Time duration) { return detail::Timeout(duration); }

}  // namespace simwarp
