// A Simula process, and the coroutine type of its body and of procedures that hold.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>
#include <simwarp/detail/lp/event/run.hpp>
#include <simwarp/detail/lp/process/simset.hpp>

#include <coroutine>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <utility>

namespace simwarp {

class Coroutine;
template <class T>
class Procedure;

/// The return type of a process's body, of main, and of a procedure that holds and returns nothing.
using Task = Procedure<void>;

namespace detail {

class Annex;
class Components;
class Lp;
class MethodProcess;
class Scheduler;
class SequencingSet;
class Wait;
struct NoticeBlock;

#if !defined(__clang__) && __GNUC__ == 12 && __GNUC_MINOR__ < 3
inline constexpr bool is_early_gcc_12 = true;
#else
inline constexpr bool is_early_gcc_12 = false;
#endif

// If a coroutine without local variables awaits in a condition, GCC 12.2 puts a temporary at the start of its
// frame, and every handle to it is wrong. Comparing the handle with the allocation finds that before it runs.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local std::uintptr_t newest_frame = 0;
[[noreturn]] void throw_misplaced_frame();

/// What the promises of all procedures share. A call and a return each go through the scheduler's loop, so
/// the machine stack stays flat at any depth and any optimisation level.
struct Frame {
  struct Return : std::suspend_always {
    void await_suspend(std::coroutine_handle<> /*self*/) const noexcept;
    Frame* frame;
  };

  static void* operator new(std::size_t bytes) {
    void* const memory = ::operator new(bytes);
    if constexpr (is_early_gcc_12) newest_frame = reinterpret_cast<std::uintptr_t>(memory);
    return memory;
  }
  static void operator delete(void* memory) noexcept { ::operator delete(memory); }

  std::suspend_always initial_suspend() const noexcept { return {}; }
  Return final_suspend() noexcept { return {{}, this}; }
  void unhandled_exception() noexcept { exception = std::current_exception(); }

  void call_from(Frame& calling_frame);

  /// Destroys this frame and those of the calls that it waits for, innermost first and without recursion.
  void destroy() noexcept;

  std::coroutine_handle<> self;
  Frame** owner = nullptr;  // the Procedure's pointer to this frame
  Frame* caller = nullptr;
  Frame* callee = nullptr;
  std::exception_ptr exception;
};

template <class T>
struct Promise : Frame {
  Procedure<T> get_return_object();
  void return_value(T result) { value.emplace(std::move(result)); }
  std::optional<T> value;
};

template <>
struct Promise<void> : Frame {
  Task get_return_object();
  void return_void() const noexcept {}
};

}  // namespace detail

/// The return type of a procedure that may hold and then returns a T. It starts when it is awaited.
template <class T>
class [[nodiscard("a procedure runs only when awaited: write co_await")]] Procedure {
 public:
  using promise_type = detail::Promise<T>;

  Procedure(Procedure&& other) noexcept { adopt(std::exchange(other.frame_, nullptr)); }
  Procedure& operator=(Procedure&& other) noexcept {
    const Procedure old(std::move(*this));
    adopt(std::exchange(other.frame_, nullptr));
    return *this;
  }
  ~Procedure() {
    if (frame_ != nullptr) frame_->destroy();
  }

  bool await_ready() const noexcept { return frame_ == nullptr || frame_->self.done(); }
  template <class CallerPromise>
  void await_suspend(std::coroutine_handle<CallerPromise> caller) const {
    frame_->call_from(caller.promise());
  }
  T await_resume() const {
    if constexpr (std::is_void_v<T>) {
      if (frame_ == nullptr) return;
    }
    if (frame_->exception) std::rethrow_exception(frame_->exception);
    if constexpr (!std::is_void_v<T>) return std::move(*static_cast<promise_type*>(frame_)->value);
  }

 private:
  friend promise_type;
  friend class Coroutine;
  friend class LogicalProcess;
  friend class Process;
  friend class detail::Lp;
  friend class detail::MethodProcess;
  friend class detail::Scheduler;

  Procedure() = default;
  explicit Procedure(promise_type& promise) {
    promise.self = std::coroutine_handle<promise_type>::from_promise(promise);
    if constexpr (detail::is_early_gcc_12) {
      const auto offset = reinterpret_cast<std::uintptr_t>(promise.self.address()) - detail::newest_frame;
      if (offset != 0 && offset < sizeof promise) detail::throw_misplaced_frame();
    }
    adopt(&promise);
  }

  bool has_body() const { return frame_ != nullptr; }
  void adopt(detail::Frame* frame) {
    frame_ = frame;
    if (frame != nullptr) frame->owner = &frame_;
  }

  detail::Frame* frame_ = nullptr;
};

/// Derive from it and write body(). A process is a member or a local like any object, or comes from create().
/// It does nothing until it is activated. Destroying it removes its notice and unwinds its body.
class Process : public Link {
 public:
  ~Process() override;

  /// Whether it has no notice: it is passive or terminated.
  bool idle() const { return block_ == nullptr; }
  bool terminated() const { return phase_ == Phase::terminated; }

  /// The time of its notice. Throws SchedulingError if it is idle.
  Time evtime() const;

  /// The process whose notice follows this one's; null if there is none or this one is idle.
  Process* nextev() const;

  /// Cuts its interruptible() wait short, or else the next that it begins. It does nothing to a terminated
  /// process, and never suspends the caller.
  void interrupt(int cause = 0);

  /// What errors and traces call it. The default is the name of its class.
  virtual std::string name() const;

 protected:
  virtual Task body() = 0;

  /// A hint for speed in models that outgrow the cache. It may be called some time before the process runs,
  /// outside any step, and may only prefetch. The first 192 bytes of the object are already at hand.
  virtual void prefetch() const noexcept {}

 private:
  friend class detail::Annex;
  friend class detail::Components;
  friend class detail::MethodProcess;
  friend class detail::Scheduler;
  friend class detail::SequencingSet;
  friend class detail::Wait;
  friend struct detail::Frame;
  friend class Switch;

  enum class Phase : std::uint8_t { unborn, runnable, waiting, resting, terminated };

  static constexpr std::uint32_t not_enrolled = INT32_MAX;

  void* resume_point_ = nullptr;  // a coroutine if runnable, a Wait if waiting; null once the body has ended
  detail::NoticeBlock* block_ = nullptr;
  Task task_;
  std::uint32_t roster_place_ : 31 = not_enrolled;
  bool takes_turns_ : 1 = false;  // it is a MethodProcess, and rests between them
  Phase phase_ : 8 = Phase::unborn;
  std::uint32_t annex_ : 24 = 0;  // the number of its Annex, if it has needed one
};

/// What the sequencing statements return. The statement has already changed the sequencing set; awaiting it
/// hands control to whoever is now first.
class [[nodiscard("a sequencing statement takes effect only when awaited: write co_await")]] Switch {
 public:
  explicit Switch(bool keeps_control) : keeps_control_(keeps_control) {}

  bool await_ready() const noexcept { return keeps_control_; }
  void await_suspend(std::coroutine_handle<> here) const noexcept {
    detail::context.running->resume_point_ = here.address();
  }
  void await_resume() const noexcept {}

 private:
  bool keeps_control_;
};

namespace detail {

inline void Frame::call_from(Frame& calling_frame) {
  caller = &calling_frame;
  calling_frame.callee = this;
  context.running->resume_point_ = self.address();
}

inline void Frame::Return::await_suspend(std::coroutine_handle<> /*self*/) const noexcept {
  Frame* back = std::exchange(frame->caller, nullptr);
  if (back != nullptr) back->callee = nullptr;
  context.running->resume_point_ = back != nullptr ? back->self.address() : nullptr;
}

template <class T>
Procedure<T> Promise<T>::get_return_object() {
  return Procedure<T>(*this);
}

inline Task Promise<void>::get_return_object() { return Task(*this); }

}  // namespace detail
}  // namespace simwarp
