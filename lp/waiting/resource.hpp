// A pool of like units that processes acquire and release, with priority and pre-emption.
#pragma once

#include <simwarp/detail/lp/process/when.hpp>
#include <simwarp/detail/lp/waiting/holdings.hpp>
#include <simwarp/detail/lp/waiting/semaphore.hpp>
#include <simwarp/detail/lp/waiting/store.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace simwarp {

/// Units of a resource, until it is released, destroyed or pre-empted. It belongs to the process that
/// acquired it, wherever it is moved, until hand_to() says otherwise.
class [[nodiscard("the units are released when the Claim is destroyed: keep it in a variable")]] Claim {
 public:
  Claim() {}  // NOLINT(modernize-use-equals-default): that could clear all of it
  Claim(Claim&& other) noexcept { take_over(other.holding_); }
  Claim& operator=(Claim&& other) noexcept {
    if (this == &other) return *this;
    const Claim old(std::move(*this));
    take_over(other.holding_);
    return *this;
  }
  ~Claim() {
    if (holding_.resource != nullptr || holding_.is_preempted) release();
  }

  /// Gives back all of the units, if it has any.
  void release() noexcept;

  /// Gives back some. Throws SchedulingError for more than it has, unless it has been pre-empted.
  void release(std::int64_t some);

  std::int64_t units() const { return holding_.units; }
  explicit operator bool() const { return units() > 0; }
  bool preempted() const { return holding_.is_preempted; }

  /// Names the process, or none, that will release it and is to be interrupted if it is pre-empted.
  void hand_to(detail::ProcessArgument process);

 private:
  friend class Resource;

  Claim(Resource& resource, detail::Request& request);

  /// It must be empty, and leaves `other` so.
  void take_over(detail::Holding& other) noexcept;
  void disown() noexcept;

  detail::Holding holding_;
};

/// With a name it reports NAME.in_use, NAME.queue, NAME.wait, NAME.withdrawn and NAME.preempted.
class Resource : private detail::Semaphore {
 public:
  class [[nodiscard("a wait begins only when awaited: write co_await")]] Acquire
      : public detail::SemaphoreNode<Acquire> {
   public:
    using Value = Claim;

    Acquire(Resource& resource, double units) : SemaphoreNode(resource, units) {}

    /// When first in line, it takes units from claims of lower priority: the lowest first, and among equals
    /// the latest. A victim loses its whole claim, and its process is interrupted.
    Acquire preempt() && {
      request_.may_preempt = true;
      return *this;
    }

    void open(detail::Wait& wait);
    void close() noexcept {
      if (request_.wait != nullptr && request_.wait->needs == &request_) request_.wait->needs = nullptr;
      SemaphoreNode::close();
    }
    Claim take() { return {*static_cast<Resource*>(semaphore_), request_}; }
    std::string describe() const { return detail::amount_of(request_, "of", "Resource", false); }
  };

  Resource() : Resource("") {}
  explicit Resource(std::int64_t capacity) : Resource("", capacity) {}
  explicit Resource(std::string_view name, std::int64_t capacity = 1);
  ~Resource();

  /// Waits for `units`, all at once. It throws SchedulingError if that can never be: for more than the
  /// capacity, or if this process and those that hold the units would wait for each other.
  Acquire acquire(std::int64_t units = 1) { return {*this, checked(units)}; }

  /// Never waits, and does not pass those who are waiting. The claim is empty if it fails.
  Claim try_acquire(std::int64_t units = 1) {
    detail::Request request;
    request.amount = checked(units);
    return covers(request.amount) ? Claim(*this, request) : Claim();
  }

  std::int64_t capacity() const { return capacity_; }
  std::int64_t in_use() const { return in_use_; }

  /// The units that are neither in use nor set aside.
  std::int64_t available() const;
  using Semaphore::waiting;

  /// "2 of Resource crane", for a holding that has units.
  static std::string describe(const detail::Holding& holding);

 private:
  friend class Claim;
  class DeadlockSearch;

  static bool preempt_for(Semaphore& semaphore, const detail::Request& request) noexcept;
  double checked(std::int64_t units) const {
    if (units < 1 || units > capacity_) [[unlikely]]
      refuse(units);
    return static_cast<double>(units);
  }
  [[noreturn]] void refuse(std::int64_t units) const;
  void take_back(detail::Holding& holding, std::int64_t units) noexcept;

  detail::Holdings holdings_;
  std::int64_t capacity_;
  std::int64_t in_use_ = 0;
  detail::OptionalLevel use_;
  std::unique_ptr<Counter> preemptions_;
};

}  // namespace simwarp
