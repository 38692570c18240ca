// Waiting for a signal, or until something is true: DEMOS's CondQ and SimPy's plain event.
#pragma once

#include <simwarp/detail/lp/waiting/wait_line.hpp>

#include <concepts>
#include <string_view>
#include <utility>

namespace simwarp {

/// With a name it reports NAME.queue, NAME.wait and NAME.withdrawn.
class Condition {
  struct Listener : detail::Request {
    bool has_predicate = false;
  };

 public:
  class [[nodiscard("a wait begins only when awaited: write co_await")]] Signalled
      : public detail::RequestNode<Signalled, Listener> {
   public:
    using Value = Done;

    explicit Signalled(Condition& condition) : line_(&condition.line_) {}

    void open(detail::Wait& wait) { line_->enqueue(request_, wait); }
    Value take() const { return {}; }
    std::string describe() const { return "a signal of " + detail::facility_of(request_.line, "Condition"); }
    void close() noexcept {
      if (request_.line != nullptr) line_->withdraw(request_);
    }

   private:
    detail::WaitLine* line_;
  };

  template <class Predicate>
  class [[nodiscard("a wait begins only when awaited: write co_await")]] Until
      : public detail::RequestNode<Until<Predicate>, Listener> {
   public:
    using Value = Done;

    Until(Condition& condition, Predicate holds) : line_(&condition.line_), holds_(std::move(holds)) {
      this->request_.has_predicate = true;
    }

    void open(detail::Wait& wait) { line_->enqueue(this->request_, wait); }
    bool ready() { return this->request_.line != nullptr && holds_(); }
    Value take() {
      line_->finish(this->request_);
      return {};
    }
    std::string describe() const {
      return "a predicate of " + detail::facility_of(this->request_.line, "Condition");
    }
    void close() noexcept {
      if (this->request_.line != nullptr) line_->withdraw(this->request_);
    }

   private:
    detail::WaitLine* line_;
    Predicate holds_;
  };

  Condition() : Condition("") {}
  explicit Condition(std::string_view name) : line_(name) {}

  /// Waits for the next signal.
  Signalled wait() { return Signalled(*this); }

  /// Waits until `holds()`, which is asked now and at each signal. It is true when the process goes on, even
  /// if others were woken ahead of it. It must change nothing.
  template <std::predicate Predicate>
  Until<std::decay_t<Predicate>> wait_until(Predicate&& holds) {
    detail::check_predicate<Predicate>();
    return {*this, std::forward<Predicate>(holds)};
  }

  /// Wakes all who wait for a signal, and all whose predicate holds. It never suspends the caller.
  void signal();

  std::size_t waiting() const { return line_.waiting(); }

 private:
  detail::WaitLine line_;
};

namespace detail {

/// The condition that the scheduler signals whenever nothing more is due in this LP.
Condition& watched_condition();

}  // namespace detail

/// Condition::wait_until with no need to signal: `holds` is asked after every step of this LP. That costs
/// time for each who waits, and misses what is true only between steps or within one.
template <std::predicate Predicate>
Condition::Until<std::decay_t<Predicate>> wait_until(Predicate&& holds) {
  return detail::watched_condition().wait_until(std::forward<Predicate>(holds));
}

}  // namespace simwarp
