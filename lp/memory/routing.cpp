#include <simwarp/detail/lp/memory/routing.hpp>

#include <simwarp/detail/lp/base/own_variables.hpp>
#include <simwarp/detail/lp/memory/context.hpp>
#include <simwarp/detail/lp/memory/heap.hpp>
#include <simwarp/detail/lp/memory/input_arena.hpp>
#include <simwarp/detail/lp/memory/outside_observer.hpp>
#include <simwarp/detail/lp/memory/region.hpp>
#include <simwarp/detail/lp/memory/run_arena.hpp>

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <vector>

// It exists only in a program built with the leak sanitizer.
extern "C" [[gnu::weak]] void simwarp_excuse_leak(const void* block) __asm__("__lsan_ignore_object");

namespace simwarp::detail {
namespace {

thread_local bool reached_our_new = false;

void* routed_allocate(std::size_t bytes) {
  if (Heap* heap = context.heap) return heap->allocate(bytes);
  reached_our_new = true;
  if (void* block = InputArena::allocate(bytes, alignof(std::max_align_t))) return block;
  return RunArena::allocate(bytes);
}

void* routed_allocate(std::size_t bytes, std::align_val_t alignment) {
  const auto boundary = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
  if (Heap* heap = context.heap) return heap->allocate(bytes, boundary);
  if (void* block = InputArena::allocate(bytes, boundary)) return block;
  return RunArena::allocate(bytes, boundary);
}

template <class... Alignment>
void* routed_allocate_or_null(std::size_t bytes, Alignment... alignment) noexcept {
  try {
    return routed_allocate(bytes, alignment...);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

// A step never frees outside memory, since a replay would free it again.
void routed_free(void* block) noexcept {
  Heap* heap = context.heap;
  if (Region::contains(block)) {
    if (heap != nullptr) heap->deallocate(block);
  } else if (heap == nullptr) {
    InputArena::contains(block) ? InputArena::deallocate(block) : RunArena::deallocate(block);
  } else if (simwarp_excuse_leak != nullptr) {
    simwarp_excuse_leak(block);  // such as a temporary in the initial value of a static
  }
}

/// The C++ runtime's own version of a function that this file replaces. It cannot be kept in a function-local
/// static, whose guard is one of those functions.
template <class Function>
Function* original(std::atomic<Function*>& cache, const char* name) {
  if (cache.load(std::memory_order_relaxed) == nullptr) {
    cache.store(reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name)), std::memory_order_relaxed);
  }
  return cache.load(std::memory_order_relaxed);
}

std::atomic<void* (*)(std::size_t)> runtime_allocate_exception;
std::atomic<void (*)(void*)> runtime_free_exception;
std::atomic<int (*)(std::int64_t*)> runtime_guard_acquire;
std::atomic<void (*)(std::int64_t*)> runtime_guard_release;
std::atomic<void (*)(std::int64_t*)> runtime_guard_abort;

using Destructor = void (*)(void*);
std::atomic<int (*)(Destructor, void*, void*)> runtime_at_exit;
std::atomic<int (*)(Destructor, void*, void*)> runtime_at_thread_exit;

// The runtime keeps its books, 128 bytes today, right before an exception object and wants them zeroed.
constexpr std::size_t exception_header = 192;

thread_local int open_guards = 0;
thread_local int open_guards_in_piece = 0;
thread_local std::size_t guards_entered = 0;
thread_local std::size_t built_in_heaps = 0;
thread_local bool used_run_arena_before_guards = false;
thread_local Heap* heap_before_guards = nullptr;
thread_local InputArena::Phase phase_before_guards = InputArena::Phase::kernel;

std::vector<LateStatic>* reached_late =
    nullptr;  // never destroyed, as it must be there before main and after

struct LateDestructor {
  static void call(void* self) {
    const auto& late = *static_cast<LateDestructor*>(self);
    if (late.destroy != nullptr) late.destroy(late.object);
  }

  Destructor destroy;
  void* object;
  std::size_t number;
  LateDestructor* previous;
};

LateDestructor* last_late_destructor = nullptr;

const OwnVariables variables_of_routing([](OwnVariables::List& list) {
  list.add(context, outside_observer, reached_our_new, reached_late, last_late_destructor);
  list.add(runtime_allocate_exception, runtime_free_exception, runtime_at_exit, runtime_at_thread_exit);
  list.add(runtime_guard_acquire, runtime_guard_release, runtime_guard_abort);
  list.add(open_guards, guards_entered, built_in_heaps);
  list.add(used_run_arena_before_guards, heap_before_guards, phase_before_guards);
});

int register_destructor(int (*with_runtime)(Destructor, void*, void*), Destructor destroy, void* object,
                        void* module) {
  if (context.heap != nullptr) ++built_in_heaps;
  void* const room = context.lp != nullptr ? std::malloc(sizeof(LateDestructor)) : nullptr;
  if (room == nullptr) return with_runtime(destroy, object, module);
  last_late_destructor = new (room) LateDestructor{destroy, object, late_destructors(), last_late_destructor};
  return with_runtime(LateDestructor::call, room, module);
}

void enter_guard(const void* guard) {
  using Phase = InputArena::Phase;
  ++guards_entered;
  // Which piece is the first to reach a static is chance, and must shift nothing in that piece's lane.
  if (open_guards_in_piece > 0 || InputArena::phase() == Phase::piece) {
    ++open_guards_in_piece;
    InputArena::enter(Phase::kernel);
    return;
  }
  if (open_guards++ == 0) {
    heap_before_guards = std::exchange(context.heap, nullptr);
    used_run_arena_before_guards = RunArena::set_use(false);
    if (context.lp != nullptr) phase_before_guards = InputArena::enter(Phase::kernel);
  }
  if (context.lp == nullptr) return;
  InputArena::enter(Phase::kernel);
  if (reached_late == nullptr) reached_late = new std::vector<LateStatic>;
  reached_late->push_back({guard, context.heaps->constructing});
  InputArena::enter(context.heaps->constructing ? Phase::statics : Phase::late);
}

// A static that an LP has built may hold something of that LP, so a clean start builds it anew.
void resume_after_static() {
  if (outside_observer != nullptr) outside_observer->resume(context.lp == nullptr);
}

void leave_guard() {
  if (open_guards_in_piece > 0) {
    if (--open_guards_in_piece == 0) InputArena::enter(InputArena::Phase::piece);
    return;
  }
  if (--open_guards > 0) return;
  context.heap = std::exchange(heap_before_guards, nullptr);
  RunArena::set_use(used_run_arena_before_guards);
  if (context.lp != nullptr) InputArena::enter(phase_before_guards);
}

}  // namespace

std::span<const LateStatic> late_statics() {
  return reached_late == nullptr ? std::span<const LateStatic>() : *reached_late;
}

bool is_building_static() { return open_guards > 0; }

std::size_t late_destructors() {
  return last_late_destructor == nullptr ? 0 : last_late_destructor->number + 1;
}

void cancel_late_destructors(std::size_t kept) {
  for (LateDestructor* late = last_late_destructor; late != nullptr && late->number >= kept;
       late = late->previous)
    late->destroy = nullptr;
}

std::size_t statics_built() { return guards_entered; }

std::size_t statics_built_in_heaps() { return built_in_heaps; }

bool allocations_are_routed() {
  reached_our_new = false;
  void* (*volatile allocate)(std::size_t) = ::operator new;
  ::operator delete(allocate(1));
  return reached_our_new;
}

}  // namespace simwarp::detail

namespace routing = simwarp::detail;

void* operator new(std::size_t bytes) { return routing::routed_allocate(bytes); }
void* operator new[](std::size_t bytes) { return routing::routed_allocate(bytes); }
void* operator new(std::size_t bytes, std::align_val_t to) { return routing::routed_allocate(bytes, to); }
void* operator new[](std::size_t bytes, std::align_val_t to) { return routing::routed_allocate(bytes, to); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  return routing::routed_allocate_or_null(bytes);
}
void* operator new[](std::size_t bytes, const std::nothrow_t&) noexcept {
  return routing::routed_allocate_or_null(bytes);
}
void* operator new(std::size_t bytes, std::align_val_t to, const std::nothrow_t&) noexcept {
  return routing::routed_allocate_or_null(bytes, to);
}
void* operator new[](std::size_t bytes, std::align_val_t to, const std::nothrow_t&) noexcept {
  return routing::routed_allocate_or_null(bytes, to);
}

void operator delete(void* block) noexcept { routing::routed_free(block); }
void operator delete[](void* block) noexcept { routing::routed_free(block); }
void operator delete(void* block, std::size_t) noexcept { routing::routed_free(block); }
void operator delete[](void* block, std::size_t) noexcept { routing::routed_free(block); }
void operator delete(void* block, std::align_val_t) noexcept { routing::routed_free(block); }
void operator delete[](void* block, std::align_val_t) noexcept { routing::routed_free(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { routing::routed_free(block); }
void operator delete[](void* block, std::size_t, std::align_val_t) noexcept { routing::routed_free(block); }
void operator delete(void* block, const std::nothrow_t&) noexcept { routing::routed_free(block); }
void operator delete[](void* block, const std::nothrow_t&) noexcept { routing::routed_free(block); }

// These take the place of the runtime's functions for the whole process, shared libraries included, which the
// linker's --wrap would miss. The assembler names keep them apart from the compiler's built-in declarations.
extern "C" {
void* simwarp_allocate_exception(std::size_t bytes) noexcept __asm__("__cxa_allocate_exception");
void simwarp_free_exception(void* object) noexcept __asm__("__cxa_free_exception");
int simwarp_guard_acquire(std::int64_t* guard) __asm__("__cxa_guard_acquire");
void simwarp_guard_release(std::int64_t* guard) noexcept __asm__("__cxa_guard_release");
void simwarp_guard_abort(std::int64_t* guard) noexcept __asm__("__cxa_guard_abort");
int simwarp_at_exit(routing::Destructor, void* object, void* module) noexcept __asm__("__cxa_atexit");
int simwarp_at_thread_exit(routing::Destructor, void* object, void* module) noexcept
    __asm__("__cxa_thread_atexit");

// A thread_local has no guard, nor has a static under -fno-threadsafe-statics. They show only by these calls.
[[gnu::used]] int simwarp_at_exit(routing::Destructor destroy, void* object, void* module) noexcept {
  using namespace simwarp::detail;
  return register_destructor(original(runtime_at_exit, "__cxa_atexit"), destroy, object, module);
}

[[gnu::used]] int simwarp_at_thread_exit(routing::Destructor destroy, void* object, void* module) noexcept {
  using namespace simwarp::detail;
  return register_destructor(original(runtime_at_thread_exit, "__cxa_thread_atexit"), destroy, object,
                             module);
}

// A model may keep an exception_ptr across a suspension, so exceptions must roll back with the LP.
[[gnu::used]] void* simwarp_allocate_exception(std::size_t bytes) noexcept {
  using namespace simwarp::detail;
  if (Heap* heap = context.heap) {
    const OutsideHeap if_full;  // the bad_alloc of a full heap must not come back here
    try {
      auto* block = static_cast<std::byte*>(heap->allocate(exception_header + bytes));
      std::memset(block, 0, exception_header);
      return block + exception_header;
    } catch (const std::bad_alloc&) {  // the runtime has a reserve for this
    }
  }
  return original(runtime_allocate_exception, "__cxa_allocate_exception")(bytes);
}

[[gnu::used]] void simwarp_free_exception(void* object) noexcept {
  using namespace simwarp::detail;
  if (Region::contains(object)) return routed_free(static_cast<std::byte*>(object) - exception_header);
  original(runtime_free_exception, "__cxa_free_exception")(object);
}

// A function-local static outlives the step that first reaches it, so it is built outside the LP's heap.
[[gnu::used]] int simwarp_guard_acquire(std::int64_t* guard) {
  using namespace simwarp::detail;
  if (outside_observer != nullptr) outside_observer->pause();
  const int must_initialise = original(runtime_guard_acquire, "__cxa_guard_acquire")(guard);
  if (must_initialise != 0) enter_guard(guard);
  if (must_initialise == 0) resume_after_static();
  return must_initialise;
}

[[gnu::used]] void simwarp_guard_release(std::int64_t* guard) noexcept {
  routing::leave_guard();
  routing::original(routing::runtime_guard_release, "__cxa_guard_release")(guard);
  routing::resume_after_static();
}

[[gnu::used]] void simwarp_guard_abort(std::int64_t* guard) noexcept {
  routing::leave_guard();
  routing::original(routing::runtime_guard_abort, "__cxa_guard_abort")(guard);
  routing::resume_after_static();
}
}
