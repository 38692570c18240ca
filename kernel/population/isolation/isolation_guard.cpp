#include <simwarp/detail/kernel/population/isolation/isolation_guard.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/memory/input_arena.hpp>
#include <simwarp/detail/lp/memory/routing.hpp>

#include <algorithm>
#include <iostream>

namespace simwarp::detail {
namespace {

// The culprit comes within a millisecond's work of the first suspect, unless only undone steps were guilty.
constexpr std::uint64_t most_suspects = 4'000'000;

constinit thread_local bool run_is_forgiven = false;

const OwnVariables variables_of_isolation([](OwnVariables::List& list) { list.add(run_is_forgiven); });

std::array<std::ostream*, 3> standard_streams() { return {&std::cout, &std::cerr, &std::clog}; }

}  // namespace

IsolationGuard::IsolationGuard(const Settings& settings)
    : settings_(settings),
      observer_before_(std::exchange(outside_observer, this)),
      destructors_before_(late_destructors()),
      suspects_left_(settings.suspects_from < forever ? most_suspects : 0) {}

IsolationGuard::~IsolationGuard() {
  outside_observer = observer_before_;
  run_is_forgiven = false;
  if (!settings_.forgives) set_formats(formats_);
}

IsolationGuard::Formats IsolationGuard::formats_of_streams() {
  Formats formats{};
  std::ranges::transform(standard_streams(), formats.begin(), [](const std::ostream* stream) {
    return Format{stream->flags(), stream->precision(), stream->width(), stream->fill()};
  });
  return formats;
}

void IsolationGuard::set_formats(const Formats& formats) {
  for (const Format* format = formats.data(); std::ostream* const stream : standard_streams()) {
    stream->flags(format->flags);
    stream->precision(format->precision);
    stream->width(format->width);
    stream->fill((format++)->fill);
  }
}

// Not earlier, as the model's code for placing LPs is none of theirs.
void IsolationGuard::begin() {
  for (const Bytes variables : variables_of_program()) memory_.add(variables);
  memory_.add(frames_above(settings_.lowest_frame));
  watch_input();
  formats_ = formats_of_streams();
  has_begun_ = true;
}

void IsolationGuard::watch_input() {
  std::vector<InputArena::Used> shelves = InputArena::used();
  std::ranges::sort(shelves, {}, [](const InputArena::Used& shelf) { return shelf.bytes.size(); });
  for (const auto& [bytes, holds_statics] : shelves) {
    if (!holds_statics && !has_begun_) memory_.add(bytes, true);
    if (holds_statics)
      memory_.add(bytes.subspan(std::exchange(watched_on_shelves_[bytes.data()], bytes.size())));
  }
}

/// Returns whether the run is void.
bool IsolationGuard::look() {
  if (!has_begun_ || pauses_ > 0 || is_breached()) return is_breached() && !settings_.forgives;
  const OutsideHeap outside;
  const std::byte* changed = memory_.find_change();
  if (changed != nullptr && (life_cycles_ > 0 || !settings_.is_for_rollback)) {
    changed = memory_.find_change(counts_owners);
    if (changed == nullptr && settings_.is_for_rollback) memory_.add_growth(owners_added_);
    if (changed == nullptr) memory_.accept(!settings_.is_for_rollback);
  }
  if (changed != nullptr) {
    note_breach(nullptr, changed);
  } else if (settings_.is_for_rollback && formats_of_streams() != formats_) {
    note_breach("changes the format of std::cout or std::cerr", nullptr);
  }
  return is_breached() && !settings_.forgives;
}

void IsolationGuard::note_breach(const char* deed, const std::byte* address) {
  deed_ = deed;
  changed_ = address;
  suspects_left_ = 0;
  if (!settings_.forgives) return;
  run_is_forgiven = true;
  memory_.lift_protection();
  outside_observer = observer_before_;
}

bool IsolationGuard::forbids(const char* deed) noexcept {
  if (!is_breached()) {
    const OutsideHeap outside;
    note_breach(deed, nullptr);
    culprit_ = context.lp->whereabouts();
  }
  return !settings_.forgives;
}

bool IsolationGuard::has_forgiven() { return run_is_forgiven; }

bool IsolationGuard::forbids_late_text(const Lp& lp) {
  IsolationGuard* const guard = current();
  if (guard == nullptr || !guard->settings_.is_for_rollback) return false;
  if (!guard->is_breached()) {
    guard->note_breach("writes to standard output or error in an LP's destructor", nullptr);
    guard->culprit_ = lp.whereabouts();
  }
  return !guard->settings_.forgives;
}

bool IsolationGuard::run_is_void() { return current() != nullptr && current()->look(); }

void IsolationGuard::require_intact() {
  if (run_is_void()) throw Error("an LP has changed something outside itself");
}

void IsolationGuard::examine(const Lp& lp) {
  IsolationGuard& guard = *current();
  if (lp.now() < guard.settings_.suspects_from) return;
  --guard.suspects_left_;
  guard.look();
  if (guard.is_breached()) guard.culprit_ = lp.whereabouts();
}

void IsolationGuard::pause() noexcept {
  const bool was_breached = is_breached();
  look();
  if (is_breached() && !was_breached && context.lp != nullptr && settings_.suspects_from < forever) {
    const OutsideHeap outside;
    culprit_ = context.lp->whereabouts();
  }
  if (pauses_++ == 0) formats_before_pause_ = formats_of_streams();
}

void IsolationGuard::resume(bool changes_last) noexcept {
  if (pauses_ == 0 || --pauses_ > 0 || !has_begun_ || is_breached()) return;
  const OutsideHeap outside;
  memory_.accept(changes_last);
  if (const Formats formats = formats_of_streams(); formats != formats_before_pause_) formats_ = formats;
  if (!changes_last) watch_input();
}

IsolationGuard::Pause::Pause() {
  if (guard_ != nullptr) guard_->pause();
}

IsolationGuard::Pause::~Pause() {
  if (guard_ != nullptr) guard_->resume(true);
}

IsolationGuard::LifeCycle::LifeCycle() {
  IsolationGuard* const guard = current();
  if (guard == nullptr) return;
  guard->has_begun_ ? static_cast<void>(guard->look()) : guard->begin();
  ++guard->life_cycles_;
}

IsolationGuard::LifeCycle::~LifeCycle() {
  IsolationGuard* const guard = current();
  if (guard == nullptr) return;
  guard->look();
  --guard->life_cycles_;
}

void IsolationGuard::note_committed(Time time) {
  if (!is_breached()) clean_until_ = std::max(time, 0.0);
}

std::optional<Breach> IsolationGuard::verdict() {
  look();
  outside_observer = observer_before_;
  if (!is_breached()) {
    // An LP that has moved away was made here, but never destroyed.
    for (const auto& [count, added] : std::exchange(owners_added_, {})) *count -= added;
    return {};
  }
  return Breach{deed_ != nullptr ? deed_ : "changes " + describe_memory(changed_), culprit_, clean_until_};
}

bool IsolationGuard::undo() {
  cancel_late_destructors(destructors_before_);
  // Without the arena, input that was allocated is neither watched nor put back.
  return memory_.restore() && InputArena::is_open();
}

}  // namespace simwarp::detail
