// DEMOS's WaitQ: servants wait to be co-opted by masters, and stay asleep until their master lets them go.
#pragma once

#include <simwarp/detail/lp/waiting/market.hpp>

#include <concepts>
#include <string_view>
#include <utility>

namespace simwarp {
namespace detail {

class Bond;

/// A servant's place in line, which is also what it offers to masters.
struct Service : Request, Offer {
  using Request::rank;
  Bond* bond = nullptr;
};

/// A master's hold on a servant. Either side may go first.
class Bond {
 public:
  Bond() = default;
  explicit Bond(Service& service);
  Bond(Bond&& other) noexcept { *this = std::move(other); }
  Bond& operator=(Bond&& other) noexcept;
  ~Bond() { release(); }

  /// Lets the servant go on, behind those who are already due now.
  void release() noexcept;

  /// False once it is released, or the servant has been destroyed.
  explicit operator bool() const { return service_ != nullptr; }

 protected:
  Process& servant() const;

 private:
  friend class Serve;
  Service* service_ = nullptr;
};

struct Meeting {
  explicit Meeting(std::string_view name)
      : servants(statistic_name(name, "servants")), masters(statistic_name(name, "masters")) {}

  WaitLine servants;
  Market masters;
};

class [[nodiscard("a wait begins only when awaited: write co_await")]] Serve
    : public RequestNode<Serve, Service> {
 public:
  using Value = Done;

  explicit Serve(Meeting& meeting) : meeting_(&meeting) {}

  void open(Wait& wait);
  Value take() const { return {}; }
  std::string describe() const {
    return request_.bond != nullptr ? "its master"
                                    : "a master of " + facility_of(request_.line, "WaitQueue", true);
  }
  void close() noexcept;

 private:
  Meeting* meeting_;
};

[[noreturn]] void refuse_servant(const std::type_info& wanted);

}  // namespace detail

/// A co-opted servant. It goes on when this is released or destroyed.
template <std::derived_from<Process> Servant>
class [[nodiscard("the servant goes on when this is destroyed: keep it in a variable")]] Coopted
    : public detail::Bond {
 public:
  using Bond::Bond;

  /// These throw SchedulingError if there is no servant any more.
  Servant& operator*() const { return static_cast<Servant&>(servant()); }
  Servant* operator->() const { return &**this; }
};

/// With a name it reports the queue, wait and withdrawn of NAME.servants and of NAME.masters. `Servant` may
/// be incomplete where the queue is declared.
template <class Servant = Process>
class WaitQueue {
 public:
  class Coopt;

  WaitQueue() : WaitQueue("") {}
  explicit WaitQueue(std::string_view name) : meeting_(name) {}

  /// Waits until a master has co-opted this process and let it go again. A time-out or an interrupt can end
  /// the wait only until it is co-opted.
  detail::Serve wait() {
    if (dynamic_cast<Servant*>(detail::context.running) == nullptr) detail::refuse_servant(typeid(Servant));
    return detail::Serve(meeting_);
  }

  /// Waits for the first servant, or for the first that `accepts`, as DEMOS's find does.
  Coopt coopt() { return Coopt(meeting_.masters, nullptr); }
  template <class Predicate>
  Coopt coopt(Predicate&& accepts) {
    detail::check_predicate<Predicate>();
    return Coopt(
        meeting_.masters, [accepts = std::forward<Predicate>(accepts)](detail::Offer& offer) mutable -> bool {
          return accepts(static_cast<Servant&>(static_cast<detail::Service&>(offer).wait->process()));
        });
  }

  /// Asks the waiting masters' predicates again. Call it when something that they read has changed.
  void signal() { meeting_.masters.review(); }

  std::size_t servants_waiting() const { return meeting_.servants.waiting(); }
  std::size_t masters_waiting() const { return meeting_.masters.waiting(); }

 private:
  detail::Meeting meeting_;
};

template <class Servant>
class [[nodiscard("a wait begins only when awaited: write co_await")]] WaitQueue<Servant>::Coopt
    : public detail::MarketNode<Coopt> {
 public:
  using Value = Coopted<Servant>;
  using detail::MarketNode<Coopt>::MarketNode;

  Value take() { return Value(static_cast<detail::Service&>(this->market_->take(this->request_))); }
  std::string describe() const {
    return "a servant of " + detail::facility_of(this->request_.line, "WaitQueue", true);
  }
};

}  // namespace simwarp
