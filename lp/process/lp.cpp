#include <simwarp/detail/lp/process/lp.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/base/type_registry.hpp>
#include <simwarp/detail/lp/process/logical_process.hpp>
#include <simwarp/detail/lp/process/trace.hpp>

#include <fmt/format.h>

#include <new>

namespace simwarp::detail {
namespace {

/// Its text names the message already.
struct NoReceiver : SchedulingError {
  using SchedulingError::SchedulingError;
};

std::string show_sender(std::uint32_t sender) {
  return sender < context.run->lps ? fmt::format("LP {}", sender) : "Model::every";
}

}  // namespace

void throw_outside_lp() {
  throw SchedulingError("this needs a running LP: call it from an LP's constructor, handlers or processes");
}

std::string show_time(Time time) { return fmt::format("{:.15g}", time * context.run->time_scale); }

std::string show_message(const Event& message) {
  return fmt::format("{} that {} sent at time {}", message_name(message.type),
                     show_sender(message.key.sender), show_time(message.key.sent_at));
}

Receiver::Receiver(std::uint16_t type) : type_(type), next_(running_lp().receivers_) {
  for (const Receiver* other = next_; other != nullptr; other = other->next_) {
    if (other->type_ == type) {
      throw SchedulingError(
          fmt::format("this LP already has an inbox or a handler for {}", message_name(type)));
    }
  }
  context.lp->receivers_ = this;
}

Receiver::~Receiver() {
  Receiver** link = &context.lp->receivers_;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
}

Lp* Lp::create(std::uint32_t id, const Factory& make) {
  Lp* lp = construct(id, make, Heap::open());
  lp->heap.close_first_chunk(lp->scheduler != nullptr ? context.heaps->headroom : 0);
  return lp;
}

void Lp::rehearse(std::uint32_t id, const Factory& make, Heap::Span room) {
  construct(id, make, room)->heap.discard();
  context.run->outbox.discard();
}

Lp* Lp::construct(std::uint32_t id, const Factory& make, Heap::Span room) {
  Lp* lp = new (room.begin) Lp(id, room.size);
  context.heaps->constructing = id;
  context.run->streams_of_constructors.begin(id);
  lp->enter();
  try {
    lp->model_ = make(id).release();
    if (lp->model_ == nullptr) throw Error("the model's factory returned no LP");
    if (Task main = lp->model_->main(); main.has_body()) lp->ensure_scheduler().start_main(std::move(main));
  } catch (...) {
    lp->fail_with_current_exception();
  }
  leave();
  context.heaps->constructing.reset();
  context.run->streams_of_constructors.end();
  return lp;
}

std::uint64_t Lp::wake_until(Time last_time, std::uint64_t most) noexcept {
  const Outbox& outbox = context.run->outbox;
  std::uint64_t steps = 0;
  begin_step(Key::of_notices(scheduler->next_time(), id()));
  try {
    for (;;) {
      ++steps;
      scheduler->run_due(now());
      heap.end_step();
      const Time next = scheduler->next_time();
      if (next > last_time || steps == most || ended || outbox.size() > 0 || !outbox.effects.empty()) break;
      // All that begin_step would change.
      last_step.time = next;
      sends_now = 0;
      digest = fold(digest, std::bit_cast<std::uint64_t>(next));
    }
  } catch (...) {
    fail_with_current_exception();
  }
  leave();
  return steps;
}

void Lp::look(Time time, const std::function<void()>& read) {
  struct Visit {
    ~Visit() {
      lp.last_step.time = time_before;
      context = context_before;
    }
    Lp& lp;
    Time time_before;
    Context context_before;
  } const visit{*this, std::exchange(last_step.time, time), context};
  context.lp = this;
  context.heap = nullptr;
  OutsideHeap::fence();
  read();
}

void Lp::finish(Time end_time) noexcept {
  last_step = Key::of_notices(end_time, id());
  enter();
  try {
    if (model_ != nullptr) model_->finish();
    for (LpLocal* item = locals_; item != nullptr; item = item->next_) item->finish();
    heap.end_step();
  } catch (...) {
    fail_with_current_exception();
  }
  leave();
}

// Frames go first, as their locals may refer to anything; the locals and the scheduler go last.
void Lp::destroy() noexcept {
  enter();
  ended = true;
  heap.stop_freeing();
  if (scheduler != nullptr) scheduler->end_all_processes();
  while (true) {
    Receiver* handler = receivers_;
    while (handler != nullptr && !handler->owned_by_lp_) handler = handler->next_;
    if (handler == nullptr) break;
    delete handler;
  }
  delete model_;
  if (scheduler != nullptr) scheduler->end_all_processes();
  while (locals_ != nullptr) delete std::exchange(locals_, locals_->next_);
  delete scheduler;
  leave();
}

void Lp::require_room_for_effect() {
  Outbox& outbox = context.run->outbox;
  if (outbox.effects.size() >= 64 && std::has_single_bit(outbox.effects.size()))
    context.heaps->require_room(outbox.bytes_of_step());
}

void Lp::emit(Effect::Kind kind, std::string_view bytes, std::uint16_t type) const {
  require_room_for_effect();
  const OutsideHeap outside;
  context.run->outbox.effects.push_back({last_step.stamp(), id(), kind, type, std::string(bytes)});
}

void Lp::warn(Trap trap, std::string_view details) const {
  const OutsideHeap outside;
  emit(Effect::Kind::warning, fmt::format("LP {}, at time {}: {}", id(), show_time(now()), details),
       static_cast<std::uint16_t>(trap));
}

std::string Lp::whereabouts() const {
  const std::string process = context.running == nullptr ? "" : ", process " + context.running->name();
  return fmt::format("LP {}{}, at time {}", id(), process, show_time(now()));
}

void Lp::throw_no_receiver(std::uint16_t type) const {
  throw NoReceiver(fmt::format("no inbox or handler takes the {} that {} sent", message_name(type),
                               show_sender(last_step.sender)));
}

void Lp::fail_with_current_exception(const Event* message) noexcept {
  const char* cause = "an exception that is no std::exception";
  try {
    throw;
  } catch (const NoReceiver& error) {
    cause = error.what();
    message = nullptr;
  } catch (const std::bad_alloc&) {
    cause = "the model does not fit in memory";
  } catch (const std::exception& error) {
    cause = error.what();
  } catch (...) {  // keeps the general text
  }
  const OutsideHeap outside;
  std::string text = whereabouts() + ": " + cause;
  if (message != nullptr) text += " (the step took the " + show_message(*message) + ")";
  if (context.run->trace) trace_failure(text);
  emit(Effect::Kind::error, text);
  context.running = nullptr;
  ended = true;
}

Scheduler& Lp::make_scheduler() { return *(scheduler = new Scheduler); }

void Lp::add_local(LpLocal& item, const std::type_info& type) {
  item.type_ = &type;
  LpLocal** end = &locals_;
  while (*end != nullptr) end = &(*end)->next_;
  *end = &item;
}

}  // namespace simwarp::detail
