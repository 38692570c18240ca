// A supply of like units and the line for them: the heart of resources, bins, stores and inboxes.
//
// A grant only promises units. They leave the supply when the process runs and takes them, so a request that
// is given up at any point loses nothing.
#pragma once

#include <simwarp/detail/lp/waiting/wait_line.hpp>

#include <string_view>

namespace simwarp::detail {

class Semaphore : public WaitLine {
 public:
  /// The supply can never be above `limit`.
  Semaphore(std::string_view name, double supply, double limit)
      : WaitLine(name), supply_(supply), limit_(limit) {}

  double supply() const { return supply_; }
  double limit() const { return limit_; }
  double unpromised() const { return supply_ - promised_; }

  /// Nobody passes the line, not even with a smaller request.
  bool covers(double amount) const { return queue.empty() && unpromised() >= amount; }

  void open(Request& request, Wait& wait);
  void close(Request& request) noexcept;

  /// For a request that is granted, or that covers() has just allowed.
  void take(Request& request) noexcept {
    if (request.line != nullptr) drop_promise(request);
    finish(request);
    supply_ -= request.amount;
  }

  void add(double amount) noexcept { set_supply(supply_ + amount); }
  void set_supply(double supply) noexcept {
    supply_ = supply;
    if (!queue.empty()) serve();
  }

 protected:
  void serve() noexcept;
  void drop_promise(const Request& request) noexcept {
    // Rounding must not build up.
    promised_ = granted.first() == granted.last() ? 0 : promised_ - request.amount;
  }

  /// A resource's way to make room for a request that may pre-empt. It returns whether it did.
  bool (*preempt_for_)(Semaphore& semaphore, const Request& request) noexcept = nullptr;
  double supply_;

 private:
  double promised_ = 0;
  double limit_;
};

/// A request for an amount of a semaphore. `Self` adds take().
template <class Self>
class SemaphoreNode : public RequestNode<Self> {
 public:
  SemaphoreNode(Semaphore& semaphore, double amount) : semaphore_(&semaphore) {
    this->request_.amount = amount;
  }

  bool can_take_at_once() const { return semaphore_->covers(this->request_.amount); }
  void open(Wait& wait) { semaphore_->open(this->request_, wait); }
  void close() noexcept {
    if (this->request_.line != nullptr) semaphore_->close(this->request_);
  }

 protected:
  Semaphore* semaphore_;
};

}  // namespace simwarp::detail
