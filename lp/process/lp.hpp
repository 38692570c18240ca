// One logical process as an engine sees it: a heap that can take a step.
#pragma once

#include <simwarp/detail/lp/base/hash.hpp>
#include <simwarp/detail/lp/event/run.hpp>
#include <simwarp/detail/lp/memory/context.hpp>
#include <simwarp/detail/lp/memory/heap.hpp>
#include <simwarp/detail/lp/process/scheduler.hpp>

#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <simwarp/detail/lp/base/trap.hpp>
#include <string>

namespace simwarp {
class LogicalProcess;
}

namespace simwarp::detail {

/// Takes an LP's messages of one type.
class Receiver {
 public:
  explicit Receiver(std::uint16_t type);
  virtual ~Receiver();
  Receiver(const Receiver&) = delete;
  Receiver& operator=(const Receiver&) = delete;

  virtual void take(const Event& event) = 0;

  /// The messages that it holds for processes to take.
  virtual std::size_t unread() const { return 0; }

  std::uint16_t type() const { return type_; }
  const Receiver* next() const { return next_; }

 protected:
  bool owned_by_lp_ = false;

 private:
  friend class Lp;
  std::uint16_t type_;
  Receiver* next_;
};

/// Something of which each LP has at most one, made when first asked for. See Lp::local.
class LpLocal {
 public:
  virtual ~LpLocal() = default;

  /// Runs at the end of the run, after LogicalProcess::finish.
  virtual void finish() {}

 private:
  friend class Lp;
  const std::type_info* type_ = nullptr;
  LpLocal* next_ = nullptr;
};

/// It stands at the start of its own heap, so all of it rolls back. Steps put what they send in the run's
/// outbox. They throw nothing: a model's exception becomes an effect, and ends the LP.
class Lp {
 public:
  using Factory = std::function<std::unique_ptr<LogicalProcess>(LpId)>;

  static Lp* create(std::uint32_t id, const Factory& make);

  /// Runs the constructor only for what it does outside the LP, such as reaching a static or copying a
  /// shared_ptr. Nothing stays taken from the region, and the caller may write over `room`.
  static void rehearse(std::uint32_t id, const Factory& make, Heap::Span room);

  /// One message, and all the notices that it makes due now.
  [[gnu::always_inline]] void deliver(const Event& event) noexcept {
    begin_step(event.key);
    try {
      if (!ended) [[likely]] {
        receiver_of(event.type).take(event);
        if (scheduler != nullptr) scheduler->run_due(now());
      } else if (scheduler != nullptr) {
        ++scheduler->dropped_messages;
      }
      heap.end_step();
    } catch (...) {
      fail_with_current_exception(&event);
    }
    leave();
  }

  /// All the notices of the instant next_notice().
  [[gnu::always_inline]] void wake() noexcept {
    begin_step(Key::of_notices(scheduler->next_time(), id()));
    try {
      scheduler->run_due(now());
      heap.end_step();
    } catch (...) {
      fail_with_current_exception();
    }
    leave();
  }

  /// Calls of wake() up to `last_time`, until one has something for the outbox. Returns how many, from 1 to
  /// `most`.
  std::uint64_t wake_until(Time last_time, std::uint64_t most) noexcept;

  /// Between steps: runs `read` as code of this LP at `time`. It must change nothing, and allocates outside.
  void look(Time time, const std::function<void()>& read);

  void finish(Time end_time) noexcept;
  void destroy() noexcept;

  std::uint32_t id() const { return last_step.target; }
  Time now() const { return last_step.time; }
  Time next_notice() const { return scheduler == nullptr || ended ? forever : scheduler->next_time(); }

  const Receiver* first_receiver() const { return receivers_; }

  Scheduler& ensure_scheduler() { return scheduler != nullptr ? *scheduler : make_scheduler(); }

  template <class T>
  T* find_local() const {
    for (LpLocal* item = locals_; item != nullptr; item = item->next_) {
      if (item->type_ == &typeid(T)) return static_cast<T*>(item);
    }
    return nullptr;
  }

  template <class T>
  T& local() {
    for (LpLocal* item = locals_; item != nullptr; item = item->next_) {
      if (item->type_ == &typeid(T)) return static_cast<T&>(*item);
    }
    T* made = new T;
    add_local(*made, typeid(T));
    return *made;
  }

  void emit(Effect::Kind kind, std::string_view bytes, std::uint16_t type = 0) const;
  static void require_room_for_effect();

  /// The run's results will tell of it, if the step is committed.
  void warn(Trap trap, std::string_view details) const;

  /// "LP 3, process Machine, at time 12.5", for messages.
  std::string whereabouts() const;

  Heap heap;  // must come first
  Key last_step;
  std::uint32_t sends_now = 0;
  bool ended = false;  // main has returned, or the model has failed
  std::uint64_t digest = 0;
  Scheduler* scheduler = nullptr;  // an LP without processes has none

 private:
  friend class Receiver;

  Lp(std::uint32_t id, std::size_t room) : heap(sizeof(Lp), room), last_step(Key::of_notices(0, id)) {}

  static Lp* construct(std::uint32_t id, const Factory& make, Heap::Span room);

  void enter() {
    context.lp = this;
    context.heap = context.run->system_allocator ? nullptr : &heap;
    OutsideHeap::fence();
  }
  static void leave() {
    OutsideHeap::fence();
    context.heap = nullptr;
    context.lp = nullptr;
  }

  void begin_step(const Key& key) {
    if (key.time != last_step.time) sends_now = 0;
    last_step = key;
    digest =
        fold(digest, std::bit_cast<std::uint64_t>(key.time) + (std::uint64_t{key.sender} << 32) + key.count);
    enter();
  }

  Receiver& receiver_of(std::uint16_t type) const {
    for (Receiver* receiver = receivers_; receiver != nullptr; receiver = receiver->next_) {
      if (receiver->type_ == type) return *receiver;
    }
    throw_no_receiver(type);
  }

  [[noreturn]] void throw_no_receiver(std::uint16_t type) const;
  void fail_with_current_exception(const Event* message = nullptr) noexcept;
  Scheduler& make_scheduler();
  void add_local(LpLocal& item, const std::type_info& type);

  Receiver* receivers_ = nullptr;
  LpLocal* locals_ = nullptr;
  LogicalProcess* model_ = nullptr;
};

[[noreturn]] void throw_outside_lp();

inline Lp& running_lp() {
  if (context.lp == nullptr) [[unlikely]]
    throw_outside_lp();
  return *context.lp;
}

/// A model time as reports show it.
std::string show_time(Time time);

/// "Order that LP 3 sent at time 2".
std::string show_message(const Event& message);

}  // namespace simwarp::detail
