// The coroutine type of a process's body, and of procedures that hold.
//
// The frames of the calls that are under way form a chain from the innermost outwards, which belongs to their
// process. A call and a return each go through the scheduler's loop, so the machine stack stays flat at any
// depth and any optimisation level.
#pragma once

#include <simwarp/detail/lp/memory/heap.hpp>
#include <simwarp/detail/lp/process/process.hpp>

#include <algorithm>
#include <coroutine>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace simwarp {

class Coroutine;
class LogicalProcess;

namespace detail {

#if !defined(__clang__) && __GNUC__ == 12 && __GNUC_MINOR__ < 3
inline constexpr bool is_early_gcc_12 = true;
#else
inline constexpr bool is_early_gcc_12 = false;
#endif

// If a coroutine without local variables awaits in a condition, GCC 12.2 puts a temporary at the start of its
// frame, and every handle to it is wrong. Comparing the handle with the allocation finds that before it runs.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local std::uintptr_t newest_frame = 0;
[[noreturn]] void throw_misplaced_frame();

/// What the promises of all procedures share. None is over-aligned, so all lie alike in their frames.
struct Frame {
  struct Return : std::suspend_always {
    void await_suspend(std::coroutine_handle<> self) const noexcept {
      context.running->resume_point_ = caller_of(self.address(), context.running);
    }
  };

  static void* operator new(std::size_t bytes) {  // NOLINT(misc-new-delete-overloads): its delete is sized
    void* const memory = new_bare(bytes);
    prefetch_bytes(memory,
                   std::min<std::size_t>(bytes, 1024));  // or each store would wait for the one before
    if constexpr (is_early_gcc_12) newest_frame = reinterpret_cast<std::uintptr_t>(memory);
    return memory;
  }
  static void operator delete(void* memory, std::size_t bytes) noexcept {
    memory != context.kept_frame ? delete_bare(memory, bytes) : note_kept(memory, bytes);
  }

  std::suspend_always initial_suspend() const noexcept { return {}; }
  Return final_suspend() const noexcept { return {}; }
  void unhandled_exception() const noexcept { keep_exception(); }

  static Frame& at(void* frame) { return std::coroutine_handle<Frame>::from_address(frame).promise(); }

  /// Null for the outermost frame of `process`, whose promise may have given way to the process itself.
  static void* caller_of(void* frame, const Process* process) {
    return static_cast<const void*>(&at(frame)) == process ? nullptr : at(frame).caller;
  }

  static void call(void* frame, void* from) {
    at(frame).caller = from;
    context.running->resume_point_ = frame;
  }

  /// Right after a return: throws what the procedure has thrown.
  static void pass_on_exception() {
    if (context.running->phase_ == Process::Phase::failing) [[unlikely]]
      rethrow_exception();
  }

  /// Destroys a chain of frames, from the innermost on and without recursion. `process` may be null.
  static void unwind(void* innermost, const Process* process) noexcept;

  void* caller = nullptr;

 private:
  static void keep_exception() noexcept;
  [[noreturn]] static void rethrow_exception();
  static void note_kept(void* frame, std::size_t bytes) noexcept;
};

[[noreturn]] void throw_spent_procedure();

template <class T>
struct Promise : Frame {
  static constexpr bool is_over_aligned = alignof(std::optional<T>) > 2 * sizeof(void*);

  Procedure<T> get_return_object() { return Procedure<T>(*this); }
  void return_value(T result) {
    if constexpr (is_over_aligned) {
      value = std::make_unique<T>(std::move(result));
    } else {
      value.emplace(std::move(result));
    }
  }

  std::conditional_t<is_over_aligned, std::unique_ptr<T>, std::optional<T>> value;
};

template <>
struct Promise<void> : Frame {
  Promise() {}  // NOLINT(modernize-use-equals-default): that could clear the room
  Task get_return_object();
  void return_void() const noexcept {}

  /// If the task is spawned, its process takes the place of this promise, and the two are one block.
  std::byte room_for_process[sizeof(Process) - sizeof(Frame)];
};

}  // namespace detail

/// The return type of a procedure that may hold and then returns a T. It starts when it is awaited.
template <class T>
class [[nodiscard("a procedure runs only when awaited: write co_await")]] Procedure {
 public:
  using promise_type = detail::Promise<T>;

  Procedure(Procedure&& other) noexcept : frame_(std::exchange(other.frame_, 0)) {}
  Procedure& operator=(Procedure&& other) noexcept {
    const Procedure old(std::move(*this));
    frame_ = std::exchange(other.frame_, 0);
    return *this;
  }
  ~Procedure() {
    if (has_body()) handle().destroy();
  }

  bool await_ready() const {
    if ((frame_ & under_way) != 0) [[unlikely]]
      detail::throw_spent_procedure();
    return frame_ == 0 || handle().done();
  }
  template <std::derived_from<detail::Frame> CallerPromise>
  void await_suspend(std::coroutine_handle<CallerPromise> caller) const {
    detail::Frame::call(handle().address(), caller.address());
    frame_ += under_way;
  }
  T await_resume() const {
    frame_ &= ~under_way;
    detail::Frame::pass_on_exception();
    if constexpr (!std::is_void_v<T>) {
      if (!has_body() || !handle().promise().value) detail::throw_spent_procedure();
      return std::move(*handle().promise().value);
    }
  }

 private:
  friend promise_type;
  friend class Coroutine;
  friend class LogicalProcess;
  friend class detail::Lp;
  friend class detail::MethodProcess;
  friend class detail::Scheduler;
  friend class detail::SpawnedTask;

  /// Marks the address of a frame that belongs to the chain of a process for the time being.
  static constexpr std::uintptr_t under_way = 1;

  Procedure() = default;
  explicit Procedure(promise_type& promise)
      : frame_(reinterpret_cast<std::uintptr_t>(
            std::coroutine_handle<promise_type>::from_promise(promise).address())) {
    if constexpr (detail::is_early_gcc_12) {
      const std::uintptr_t offset = frame_ - detail::newest_frame;
      if (offset != 0 && offset < 5 * sizeof(void*)) detail::throw_misplaced_frame();
    }
  }

  auto handle() const {
    return std::coroutine_handle<promise_type>::from_address(reinterpret_cast<void*>(frame_));
  }
  bool has_body() const { return frame_ != 0 && (frame_ & under_way) == 0; }

  /// Hands the frame over, as the outermost of a chain.
  void* start() && {
    if (await_ready()) detail::throw_spent_procedure();
    return reinterpret_cast<void*>(std::exchange(frame_, 0));
  }

  mutable std::uintptr_t frame_ = 0;
};

inline Task detail::Promise<void>::get_return_object() { return Task(*this); }

}  // namespace simwarp
