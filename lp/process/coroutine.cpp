#include <simwarp/detail/lp/process/coroutine.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/base/type_registry.hpp>
#include <simwarp/detail/lp/process/annex.hpp>
#include <simwarp/detail/lp/process/components.hpp>
#include <simwarp/detail/lp/process/lp.hpp>
#include <simwarp/detail/lp/process/sequencing.hpp>

#include <cstdio>
#include <cstdlib>

namespace simwarp {

using detail::Components;

bool Transfer::await_ready() const { return !Components::of_running_process().check(kind_, object_); }

void Transfer::await_suspend(std::coroutine_handle<> here) const {
  Components::of_running_process().transfer(kind_, *object_, here.address());
}

void Transfer::await_resume() const {
  std::exception_ptr& exception = Components::of_running_process().innermost().exception;
  if (exception) std::rethrow_exception(std::exchange(exception, nullptr));
}

Transfer detach() {
  Coroutine* const object = Components::of_running_process().innermost().object;
  if (object == nullptr) throw SchedulingError("detach outside any coroutine: a process passivates instead");
  return object->detach();
}

Coroutine::~Coroutine() {
  Components::remove(*this);
  detail::Frame::unwind(level_.reactivation_point, nullptr);
}

Task Coroutine::live() {
  try {
    co_await body();
  } catch (...) {
    level_.exception = std::current_exception();
  }
  co_await Transfer(Transfer::Kind::end, this);
}

void Coroutine::begin() { level_.reactivation_point = live().start(); }

void Coroutine::unwind() noexcept {
  const Ref<Coroutine> alive = std::move(self_);
  state_ = State::terminated;
  detail::Frame::unwind(std::exchange(level_.reactivation_point, nullptr), nullptr);
}

namespace detail {

Components::~Components() {
  innermost_->reactivation_point = std::exchange(process_.resume_point_, nullptr);
  if (resumed_ != nullptr) {
    unwind_callees(resumed_->level_);
    resumed_->unwind();
  }
  unwind_callees(main_);
  process_.resume_point_ = main_.reactivation_point;
}

Components& Components::of_running_process() {
  Annex& annex = Annex::of(current());
  if (!annex.components) annex.components = std::make_unique<Components>(current());
  return *annex.components;
}

bool Components::check(Transfer::Kind kind, const Coroutine* object) const {
  using State = Coroutine::State;
  const char* verb = kind == Transfer::Kind::call     ? "call"
                     : kind == Transfer::Kind::resume ? "resume"
                                                      : "detach";
  if (object == nullptr) throw SchedulingError(std::string(verb) + " of none");
  const auto refuse = [&](const char* state) {
    return SchedulingError(std::string(verb) + " of " + type_name(typeid(*object)) + ", which is " + state);
  };

  if (object->state_ == State::terminated) throw refuse("terminated");
  if (kind == Transfer::Kind::detach || kind == Transfer::Kind::end) {
    if (object->state_ == State::detached) throw refuse("detached");
    if (!is_operating(object->level_)) throw refuse("not operating");
  } else if (object->state_ == State::attached) {
    throw refuse("attached");
  } else if (object->state_ == State::resumed) {
    if (kind == Transfer::Kind::call) throw refuse("resumed");
    if (object != resumed_) throw refuse("resumed in another process");
    return false;
  }
  return true;
}

void Components::transfer(Transfer::Kind kind, Coroutine& object, void* from) {
  innermost_->reactivation_point = from;
  Ref<Coroutine> leaving;  // it may be the last reference, and take the suspended frames with it
  if (kind == Transfer::Kind::detach || kind == Transfer::Kind::end) {
    leaving = std::move(object.self_);
    go_to(cut_off(object));
    if (kind == Transfer::Kind::end) {
      object.state_ = Coroutine::State::terminated;
      if (object.level_.exception) innermost_->exception = std::exchange(object.level_.exception, nullptr);
    }
    return;
  }

  if (object.level_.reactivation_point == nullptr) object.begin();
  object.self_ = &object;
  if (kind == Transfer::Kind::call) {
    object.state_ = Coroutine::State::attached;
    object.level_.caller = innermost_;
    innermost_->callee = &object.level_;
  } else {
    if (resumed_ != nullptr) {
      leaving = std::move(resumed_->self_);
      cut_off(*resumed_);
    }
    object.state_ = Coroutine::State::resumed;
    object.level_.host = this;
    resumed_ = &object;
  }
  go_to(object.level_);
}

void Components::remove(Coroutine& object) noexcept {
  if (object.state_ == Coroutine::State::terminated) return;
  if (object.state_ == Coroutine::State::detached) return unwind_callees(object.level_);

  const CallLevel* head = &object.level_;
  while (head->caller != nullptr) head = head->caller;
  Components* const host = head->host != nullptr && head->host->is_operating(*head) ? head->host : nullptr;
  if (host != nullptr && &host->process_ == context.running) {
    std::fprintf(stderr, "simwarp: LP %u destroyed a running coroutine\n", context.lp->id());
    std::abort();
  }

  // Any wait of the host's ends with the frames.
  if (host != nullptr) host->innermost_->reactivation_point = host->process_.innermost_frame();
  CallLevel& back =
      object.level_.caller != nullptr ? *std::exchange(object.level_.caller, nullptr) : host->cut_off(object);
  if (back.callee == &object.level_) back.callee = nullptr;
  last_callee(back).exception =
      std::make_exception_ptr(SchedulingError("the coroutine that was called or resumed has been destroyed"));
  if (host != nullptr) {
    host->go_to(back);
    reschedule(host->process_);
  }
  unwind_callees(object.level_);
}

// Innermost first, as each may be a local of its caller.
void Components::unwind_callees(CallLevel& level) noexcept {
  for (CallLevel* inner = &last_callee(level); inner != &level;) {
    CallLevel* const outer = std::exchange(inner->caller, nullptr);
    outer->callee = nullptr;
    inner->object->unwind();
    inner = outer;
  }
}

CallLevel& Components::last_callee(CallLevel& level) {
  CallLevel* last = &level;
  while (last->callee != nullptr) last = last->callee;
  return *last;
}

bool Components::is_operating(const CallLevel& level) const {
  const CallLevel* operating = innermost_;
  while (operating != nullptr && operating != &level) operating = operating->caller;
  return operating != nullptr;
}

/// Detaches an attached or resumed object, and returns the level whose chain goes on in its place.
CallLevel& Components::cut_off(Coroutine& object) {
  object.state_ = Coroutine::State::detached;
  if (CallLevel* const caller = std::exchange(object.level_.caller, nullptr)) {
    caller->callee = nullptr;
    return *caller;
  }
  object.level_.host = nullptr;
  resumed_ = nullptr;
  return main_;
}

void Components::go_to(CallLevel& level) {
  innermost_ = &last_callee(level);
  process_.resume_point_ = innermost_->reactivation_point;
}

}  // namespace detail
}  // namespace simwarp
