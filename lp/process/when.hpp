// The timing clauses of activate, reactivate and send.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>
#include <simwarp/detail/lp/process/process.hpp>

#include <cstddef>
#include <cstdint>

namespace simwarp {
namespace detail {

/// Lets a statement take a process by reference, pointer or Ref, and none.
struct ProcessArgument {
  ProcessArgument(Process& given) : process(&given) {}
  ProcessArgument(Process* given) : process(given) {}
  ProcessArgument(std::nullptr_t) {}
  template <class T>
  ProcessArgument(const Ref<T>& given) : process(given.get()) {}

  Process* process = nullptr;
};

struct Clause {
  enum class Kind : std::uint8_t { at, delay, before, after };

  Kind kind;
  bool prior;
  union {
    Time time;
    Process* neighbour;
  };
};

}  // namespace detail

/// A place in the sequencing set: `direct`, at(t), delay(d), either with .prior(), before(p) or after(p).
class When {
 public:
  explicit constexpr When(detail::Clause clause) : clause_(clause) {}
  constexpr const detail::Clause& clause() const { return clause_; }

 private:
  detail::Clause clause_;
};

/// A clause that is just a time, and so also fits a message.
class Moment : public When {
 public:
  using When::When;

  /// Ahead of the notices of the same time, not behind them.
  constexpr When prior() const { return When({clause().kind, true, {clause().time}}); }

  constexpr Time resolve(Time now) const {
    return clause().kind == detail::Clause::Kind::delay ? now + clause().time : clause().time;
  }
};

constexpr Moment at(Time time) { return Moment({detail::Clause::Kind::at, false, {time}}); }
constexpr Moment delay(Time duration) { return Moment({detail::Clause::Kind::delay, false, {duration}}); }

inline When before(detail::ProcessArgument other) {
  return When({detail::Clause::Kind::before, false, {.neighbour = other.process}});
}
inline When after(detail::ProcessArgument other) {
  return When({detail::Clause::Kind::after, false, {.neighbour = other.process}});
}

/// At once, ahead of the caller.
inline constexpr When direct = delay(0).prior();

}  // namespace simwarp
