// Simula's detach, call and resume, for objects that are not processes.
#pragma once

#include <simwarp/detail/lp/process/procedure.hpp>

#include <cstdint>
#include <exception>

namespace simwarp {
namespace detail {

/// A coroutine, or a process's own body, in a chain of calls.
struct CallLevel {
  Coroutine* object = nullptr;  // null for a process's body
  CallLevel* caller = nullptr;
  CallLevel* callee = nullptr;
  Components* host = nullptr;          // only at the head of a chain that belongs to a process
  void* reactivation_point = nullptr;  // its innermost frame, unless it is the one that is operating
  std::exception_ptr exception;        // to be thrown there
};

}  // namespace detail

/// What detach, call and resume return. Awaiting it throws SchedulingError where the Standard has an error.
class [[nodiscard("detach, call and resume take effect only when awaited: write co_await")]] Transfer {
 public:
  enum class Kind : std::uint8_t { call, resume, detach, end };

  Transfer(Kind kind, Coroutine* object) : kind_(kind), object_(object) {}

  bool await_ready() const;
  void await_suspend(std::coroutine_handle<> here) const;
  void await_resume() const;

 private:
  Kind kind_;
  Coroutine* object_;
};

/// Derive from it and write body(). A new one is detached before its first statement, so a call() right after
/// its construction is Simula's `new`. It runs as part of the process that calls or resumes it, and may hold.
/// An exception that leaves the body is thrown where control goes next.
class Coroutine : public Link {
 public:
  enum class State : std::uint8_t { detached, attached, resumed, terminated };

  Coroutine() { level_.object = this; }
  ~Coroutine() override;

  State state() const { return state_; }
  bool terminated() const { return state_ == State::terminated; }

  /// Suspends it, with all that it has called. Control goes to its caller, or, if it was resumed, to the
  /// process's own body.
  Transfer detach() { return {Transfer::Kind::detach, this}; }

 protected:
  virtual Task body() = 0;

 private:
  friend class detail::Components;

  Task live();
  void begin();
  void unwind() noexcept;

  detail::CallLevel level_;
  Ref<Coroutine> self_;  // a created one stays alive while it is attached or resumed
  State state_ = State::detached;
};

namespace detail {

struct CoroutineArgument {
  CoroutineArgument(Coroutine& given) : object(&given) {}
  CoroutineArgument(Coroutine* given) : object(given) {}
  CoroutineArgument(std::nullptr_t) {}
  template <class T>
  CoroutineArgument(const Ref<T>& given) : object(given.get()) {}

  Coroutine* object = nullptr;
};

}  // namespace detail

/// Continues a detached coroutine, attached to the caller.
inline Transfer call(detail::CoroutineArgument coroutine) { return {Transfer::Kind::call, coroutine.object}; }

/// Suspends the running component and continues a detached coroutine, with no way back implied.
inline Transfer resume(detail::CoroutineArgument coroutine) {
  return {Transfer::Kind::resume, coroutine.object};
}

/// Detaches the innermost operating coroutine: for procedures that are not its members.
Transfer detach();

}  // namespace simwarp
