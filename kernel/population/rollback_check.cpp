#include <simwarp/detail/kernel/population/rollback_check.hpp>

#include <simwarp/detail/kernel/population/isolation/program_memory.hpp>
#include <simwarp/detail/kernel/substrate/model/interrupt.hpp>
#include <simwarp/detail/lp/message/codec.hpp>

#include <alloca.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <simwarp/detail/kernel/population/outside_pointers.hpp>
#include <simwarp/detail/lp/memory/wipe_stack.hpp>
#include <span>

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

constexpr std::size_t stack_zone = 4096;
constexpr std::size_t stack_zones = 8;

[[gnu::noinline]] void poison_stack(std::uint8_t poison) {
  std::array<std::uint8_t, (stack_zones + 2) * stack_zone> below;
  below.fill(poison);
  __asm__ volatile("" : : "r"(below.data()) : "memory");
}

// Steps take turns at the zones, so a local of an earlier one lies in poison. Their own zone is wiped, so
// that uninitialised bytes tend to be the same in both runs.
[[gnu::noinline]] void run_in_zone(std::size_t zone, const std::function<void()>& step) {
  void* const above = alloca(zone * stack_zone + 16);
  __asm__ volatile("" : : "r"(above) : "memory");
  wipe_stack<2 * stack_zone>();
  step();
  __asm__ volatile("" : : "r"(above) : "memory");
}

/// Whether the bytes hold an address in the LP, or on the stack below `frame`.
bool points_home(std::string_view bytes, const Lp& lp, const void* frame) {
  constexpr std::uintptr_t deepest_step = std::uintptr_t{1} << 20;
  for (std::size_t offset = 0; offset + sizeof(void*) <= bytes.size(); ++offset) {
    const void* word = nullptr;
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    if (reinterpret_cast<std::uintptr_t>(frame) - reinterpret_cast<std::uintptr_t>(word) < deepest_step ||
        (Region::contains(word) && lies_in(lp, word)))
      return true;
  }
  return false;
}

template <class... Values>
void append_bytes(std::string& text, const Values&... values) {
  (text.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

}  // namespace

bool RollbackCheck::watches_globals() { return can_watch_variables(); }

RollbackCheck::Behaviour RollbackCheck::observe(Lp& lp, const std::function<void()>& step,
                                                std::uint8_t poison) const {
  Outbox& outbox = context.run->outbox;
  outbox.discard();
  lp.heap.fill_free_blocks(poison);
  poison_stack(poison);
  {
    struct Poisoning {
      ~Poisoning() { context.poison = 0; }
    } const until_here;
    context.poison = poison;
    run_in_zone(steps_ % stack_zones, step);
  }
  lp.heap.fill_free_blocks(0);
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

void RollbackCheck::refuse(Lp& lp, std::string_view fault) {
  context.run->outbox.discard();
  lp.emit(Effect::Kind::error, fmt::format("{}: {}", lp.whereabouts(), fault));
  lp.ended = true;
}

// Padding may hold anything, so types that keep theirs are passed over.
bool RollbackCheck::passes_only_values(Lp& lp) {
  Outbox& outbox = context.run->outbox;
  std::vector<std::pair<std::uint16_t, std::string_view>> leaving;
  for (const Event& event : outbox) {
    if (event.key.target != lp.id()) leaving.emplace_back(event.type, event.payload());
  }
  for (const Effect& effect : outbox.effects) {
    if (effect.kind == Effect::Kind::record) leaving.emplace_back(effect.type, effect.bytes);
  }
  std::optional<std::uint16_t> points_elsewhere;
  for (const auto& [type, bytes] : leaving) {
    if (!has_comparable_bytes(type)) continue;
    if (points_home(bytes, lp, __builtin_frame_address(0))) {
      refuse(lp, fmt::format("the {} that it passes on holds a pointer, span or view into this LP (or "
                             "uninitialised bytes), which means nothing on another rank",
                             type_name(type)));
      return false;
    }
    Zones::Set zones;
    pointers_.scan(bytes.data(), bytes.size(), zones);
    if (zones.any()) points_elsewhere = type;
  }
  if (points_elsewhere) lp.warn(Trap::pointer_in_message, type_name(*points_elsewhere));
  return true;
}

void RollbackCheck::run(Lp& lp, const std::function<void()>& step) {
  const auto twin = twins_.find(lp.id());
  const bool has_twin = twin != twins_.end();
  const std::span<const std::byte> globals = watched_globals();
  save_image(lp, before_);
  Image& other_start = has_twin ? twin->second.image : before_;

  constexpr std::uint8_t first_poison = 0xA5;
  std::uint8_t second_poison = 0x5B;
  steps_ += 3;
  std::string fault;
  for (bool is_retry = false;; is_retry = true) {
    lp.heap.restore(other_start.data());
    const Behaviour first = observe(lp, step, first_poison);
    save_image(lp, after_first_);
    lp.heap.restore(before_.data());
    globals_.assign(globals.begin(), globals.end());  // only now, as the first run may set up statics
    const Behaviour second = observe(lp, step, second_poison);
    if (!same_bytes(globals, globals_) && !interrupted()) {  // a signal handler writes to one too
      fault = "the step writes to a global or static variable";
    } else if (first == second) {
      if (second_poison == first_poison)
        return refuse(lp,
                      "the step reads freed memory, such as a local of a function or task that has ended, or "
                      "else state outside its LP that it changes once");
    } else if (second_poison != first_poison) {
      // Fresh memory holds other rubbish than memory used once. After that, is it the poison?
      if (is_retry || first.outline != second.outline) second_poison = first_poison;
      continue;
    } else if (first.outline != second.outline) {
      fault = "the step acted differently when it was undone and repeated";
    } else {
      fault = "the step sent or recorded other bytes when it was undone and repeated (or uninitialised ones)";
    }
    break;
  }

  if (!fault.empty()) {
    if (has_twin) {
      fault += ". It may also have read freed memory: the LP's memory has differed since time " +
               show_time(twin->second.since);
    }
    return refuse(lp, "the model keeps state outside its LP, where no rollback reaches it: " + fault);
  }
  if (!passes_only_values(lp)) return;
  save_image(lp, after_second_);
  if (same_bytes(after_first_, after_second_)) {
    if (has_twin) twins_.erase(twin);
  } else {
    twins_.try_emplace(lp.id(), Twin{{}, lp.now()}).first->second.image.swap(after_first_);
  }
}

}  // namespace simwarp::detail
