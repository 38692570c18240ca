#include <simwarp/detail/kernel/population/rollback_check.hpp>

#include <simwarp/detail/kernel/substrate/model/interrupt.hpp>
#include <simwarp/detail/lp/message/codec.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>

// These exist only in a program built with the address sanitizer, or for coverage.
extern "C" [[gnu::weak]] void simwarp_asan_marker() __asm__("__asan_init");
extern "C" [[gnu::weak]] void simwarp_gcov_marker() __asm__("__gcov_init");

// The linker's bounds of the program's writable globals.
extern "C" std::byte data_start[], end[];

namespace simwarp::detail {
namespace {

std::span<const std::byte> watched_globals() {
  constexpr std::size_t most = std::size_t{1} << 20;  // more would make every step crawl
  const auto size = reinterpret_cast<std::uintptr_t>(::end) - reinterpret_cast<std::uintptr_t>(data_start);
  return {data_start, RollbackCheck::watches_globals() ? std::min(size, most) : 0};
}

void save_image(const Lp& lp, std::vector<std::byte>& image) {
  image.resize(lp.heap.image_size());
  lp.heap.save(image.data());
}

bool same_bytes(std::span<const std::byte> a, std::span<const std::byte> b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size()) == 0);
}

// Uninitialised bytes then tend to be the same in both runs.
[[gnu::noinline]] void scrub_stack() {
  char stack[8192];
  explicit_bzero(stack, sizeof stack);
}

template <class... Values>
void append_bytes(std::string& text, const Values&... values) {
  (text.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

}  // namespace

bool RollbackCheck::watches_globals() {
  return simwarp_asan_marker == nullptr && simwarp_gcov_marker == nullptr;
}

RollbackCheck::Behaviour RollbackCheck::observe(Lp& lp, const std::function<void()>& step) {
  Outbox& outbox = context.run->outbox;
  outbox.discard();
  scrub_stack();
  step();
  Behaviour seen;
  append_bytes(seen.outline, lp.digest, lp.next_notice(), lp.ended);
  for (const Event& event : outbox) {
    append_bytes(seen.outline, event.key, event.type, event.payload().size());
    if (has_comparable_bytes(event.type)) seen.payloads += event.payload();
  }
  for (const Effect& effect : outbox.effects) {
    append_bytes(seen.outline, effect.kind, effect.type, effect.bytes.size());
    if (effect.kind != Effect::Kind::record || has_comparable_bytes(effect.type))
      seen.payloads += effect.bytes;
  }
  return seen;
}

void RollbackCheck::run(Lp& lp, const std::function<void()>& step) {
  const auto twin = twins_.find(lp.id());
  const bool has_twin = twin != twins_.end();
  const std::span<const std::byte> globals = watched_globals();
  save_image(lp, before_);
  Image& other_start = has_twin ? twin->second.image : before_;

  std::string fault;
  for (bool is_retry = false;; is_retry = true) {
    Heap::restore(other_start.data());
    const Behaviour first = observe(lp, step);
    save_image(lp, after_first_);
    Heap::restore(before_.data());
    globals_.assign(globals.begin(), globals.end());  // only now, as the first run may set up statics
    const Behaviour second = observe(lp, step);
    if (!same_bytes(globals, globals_) && !interrupted()) {  // a signal handler writes to one too
      fault = "the step writes to a global or static variable";
    } else if (first.outline != second.outline) {
      fault = "the step acted differently when it was undone and repeated";
    } else if (first.payloads != second.payloads) {
      if (!is_retry) continue;  // fresh memory holds other rubbish than memory used once
      fault = "the step sent or recorded other bytes when it was undone and repeated (or uninitialised ones)";
    }
    break;
  }

  if (!fault.empty()) {
    if (has_twin) fault += ", and the LP's memory has differed since time " + show_time(twin->second.since);
    context.run->outbox.discard();
    lp.emit(Effect::Kind::error,
            fmt::format("{}: the model keeps state outside its LP, where no rollback reaches it: {}",
                        lp.whereabouts(), fault));
    lp.ended = true;
    return;
  }
  save_image(lp, after_second_);
  if (same_bytes(after_first_, after_second_)) {
    if (has_twin) twins_.erase(twin);
  } else {
    twins_.try_emplace(lp.id(), Twin{{}, lp.now()}).first->second.image.swap(after_first_);
  }
}

}  // namespace simwarp::detail
