#include <simwarp/detail/kernel/population/watch.hpp>

#include <simwarp/detail/kernel/population/crash_report.hpp>
#include <simwarp/detail/kernel/population/last_words.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>
#include <simwarp/detail/lp/base/own_variables.hpp>
#include <simwarp/detail/lp/memory/region.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <bit>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <simwarp/detail/kernel/population/step_guard.hpp>
#include <simwarp/detail/kernel/substrate/model/interrupt.hpp>
#include <thread>

namespace simwarp::detail {

class Watchdog;

namespace {

constexpr std::array shares_of_time{&TimeSpent::model,    &TimeSpent::scheduling, &TimeSpent::saving,
                                    &TimeSpent::rollback, &TimeSpent::messages,   &TimeSpent::gvt,
                                    &TimeSpent::idle};

void add_time(TimeSpent& sum, const TimeSpent& part) {
  for (const auto share : shares_of_time) sum.*share += part.*share;
}

/// A value that the running thread may be changing. A stale one only misplaces a sample.
template <class T>
T glimpse(const T& value) {
  return *static_cast<const volatile T*>(&value);
}

[[noreturn]] void end_program(std::string_view message) {
  fmt::print(stderr, "simwarp: {}. If that is as it should be, raise --stall-limit\n", message);
  std::_Exit(1);
}

std::atomic<const Pulse*> watched_pulse = nullptr;
Watchdog* watchdog = nullptr;  // never destroyed

/// How the watchdog has a step that stands still write its output, before it ends the program.
struct Stall {
  std::atomic<const std::string*> message = nullptr;
  std::atomic<bool> is_being_told = false;
  std::atomic<bool> is_told = false;
} stall;

const OwnVariables variables_of_watches([](OwnVariables::List& list) {
  list.add(watched_pulse, watchdog, stall);
});

void handle_overdue(int /*signal*/, siginfo_t* /*info*/, void* machine) {
  // With a heap in the context, the step is not changing its outbox.
  if (stall.message != nullptr && context.heap != nullptr) {
    stall.is_being_told = true;
    say_last_words([] { return *stall.message.load(); });
    for (stall.is_told = true;;) pause();
  }
  if (const Pulse* pulse = watched_pulse)
    StepGuard::consider_signal(pulse->must_quit ? Mishap::stop : Mishap::overdue, machine);
}

void await_last_words(pthread_t thread, const std::string& message) {
  constexpr int most_tries = 1000;
  stall.message = &message;
  for (int tries = 0; !stall.is_told && (stall.is_being_told || tries < most_tries); ++tries) {
    pthread_kill(thread, SIGURG);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

struct Watch::State {
  State(Pulse& engine, const Model& model, const Options& options, int rank)
      : pulse(engine),
        time_scale(model.time_scale),
        stall_limit(options.inspection.break_at ? forever : options.stall_limit),
        wall_limit(options.wall_limit),
        is_first_rank(rank == 0),
        is_second_rank(rank == 1),
        gvt_limit((stall_limit + 0.5) * (2 + std::min(rank, 2))),
        profiling(options.profile),
        on_stall(options.on_stall),
        crash_report(engine, model.time_scale) {
    watched_pulse = &pulse;
    struct sigaction action {};
    action.sa_sigaction = handle_overdue;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    sigaction(SIGURG, &action, &previous_action);
  }

  ~State() {
    sigaction(SIGURG, &previous_action, nullptr);
    watched_pulse = nullptr;
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  void look() {
    const double clock = wall_clock();
    const double elapsed = clock - std::exchange(looked, clock);
    const Lp* lp = glimpse(watched.lp);
    if (profiling) sample(lp != nullptr, clock, elapsed);
    // A long gap means that the whole process was suspended.
    const double waited = std::min(elapsed, 0.5);
    time_step(lp, waited);
    look_for_stall(lp, waited);
    look_for_gvt_stall(waited);
    if (pulse.is_stopping || interrupted() || clock - started > wall_limit) stopping_for += waited;
    // Partial results need a whole instant. The more there is to lose, the longer that may take.
    const double grace = std::max({2.0, (clock - started) / 10, 2 * longest_stall});
    if (sightings > 2 && std::min(step_stalled, stopping_for) > grace) pulse.must_quit = true;
    if (lp != nullptr && is_pressing()) pthread_kill(thread, SIGURG);
  }

  bool is_pressing() const {
    return pulse.must_quit || (pulse.certain_until < forever && step_seconds > patience);
  }

  // A model whose steps are long must not have them all put off until they are safe.
  void time_step(const Lp* lp, double elapsed) {
    const std::array step{lp != nullptr ? std::bit_cast<std::uint64_t>(glimpse(lp->last_step.time)) : 0,
                          lp != nullptr ? std::uint64_t{glimpse(lp->last_step.depth)} : 0,
                          lp != nullptr ? std::uint64_t{glimpse(lp->last_step.count)} : 0,
                          std::uint64_t{reinterpret_cast<std::uintptr_t>(lp)}};
    const std::uint64_t abandoned = pulse.steps_abandoned;
    if (std::exchange(steps_abandoned, abandoned) != abandoned) {
      step_seconds = 0;
      step_time = -1;
    } else if (lp != nullptr && step == last_step) {
      step_seconds += elapsed;
    } else {
      patience = std::min(std::max(patience, 4 * std::exchange(step_seconds, 0)), stall_limit / 2);
    }
    last_step = step;
    pulse.step_seconds = step_seconds;
  }

  void sample(bool in_model, double clock, double elapsed) {
    constexpr std::size_t most_slices = 64;
    while (clock - started >= most_slices * slice_seconds) {
      slices.resize(most_slices);
      for (std::size_t slice = 0; slice < most_slices / 2; ++slice) {
        slices[slice] = slices[2 * slice];
        add_time(slices[slice], slices[2 * slice + 1]);
      }
      slices.resize(most_slices / 2);
      slice_seconds *= 2;
    }
    slices.resize(static_cast<std::size_t>((clock - started) / slice_seconds) + 1);
    const Activity activity = pulse.activity;
    const std::size_t share =
        activity == Activity::stepping && in_model ? 0 : static_cast<std::size_t>(activity) + 1;
    slices.back().*shares_of_time[share] += elapsed;
  }

  void report_stall(const std::string& message, bool is_in_step) {
    if (std::exchange(has_reported_stall, true)) return;
    if (on_stall) return on_stall(message);
    if (is_in_step) await_last_words(thread, message);
    end_program(message);
  }

  void look_for_stall(const Lp* lp, double elapsed) {
    step_stalled += elapsed;
    if (lp != nullptr) {
      const Time time = glimpse(lp->last_step.time);
      const std::uint32_t id = glimpse(lp->last_step.target);
      // Working through many LPs at one instant is progress too.
      if (time != step_time || (id > highest_lp && glimpse(lp->last_step.depth) == 0)) {
        step_time = time;
        highest_lp = id;
        if (sightings > 2) longest_stall = std::max(longest_stall, step_stalled);
        step_stalled = 0;
        sightings = 0;
        has_reported_stall = false;
      } else if (++sightings > 2 && step_stalled > stall_limit) {
        report_stall(
            fmt::format("time has not advanced for {:g} s: LP {} is still at time {:.15g}, in {}",
                        stall_limit, id, time * time_scale, CrashReport::nature_of_step(pulse, time)),
            true);
      }
    }
  }

  // Only the first rank knows that it waits for a reader. The others then see no rounds.
  void look_for_gvt_stall(double elapsed) {
    const Time gvt = pulse.certain_until;
    const std::uint64_t rounds = pulse.rounds;
    const bool has_rounds = std::exchange(last_rounds, rounds) != rounds;
    const LpId holder = pulse.gvt_holder;
    const bool stands = std::exchange(last_gvt, {gvt, holder}) == std::pair(gvt, holder) && holder >= 0;
    if (!stands || pulse.is_writing) gvt_stalled = 0;
    if (stands && (is_first_rank || has_rounds)) gvt_stalled += elapsed;
    silent_for = stands && !is_first_rank && !has_rounds ? silent_for + elapsed : 0;
    if (silent_for > gvt_limit && is_second_rank && !std::exchange(has_told_of_silence, true)) {
      fmt::print(stderr, "simwarp: the first rank has been silent for {:.0f} s; is its output being read?\n",
                 silent_for);
    }
    if (gvt_stalled > gvt_limit) {
      report_stall(fmt::format("GVT has stood still for {:.0f} s at time {:.15g}, held by LP {}", gvt_stalled,
                               gvt * time_scale, holder),
                   false);
    }
  }

  const Region::Turn turn;  // one run at a time, and so one watch
  const Context& watched = context;
  const pthread_t thread = pthread_self();
  struct sigaction previous_action {};
  Pulse& pulse;
  const double time_scale;
  const double stall_limit;
  const double wall_limit;
  const bool is_first_rank;
  const bool is_second_rank;
  const double gvt_limit;  // longer, and by rank, so that one rank speaks, and if it can the one at fault
  const bool profiling;
  const std::function<void(std::string_view)> on_stall;
  const CrashReport crash_report;
  const double started = wall_clock();
  double looked = started;

  std::vector<TimeSpent> slices;
  double slice_seconds = 0.01;

  std::array<std::uint64_t, 4> last_step{};
  std::uint64_t steps_abandoned = 0;
  double step_seconds = 0;
  double patience = 0.15;
  double stopping_for = 0;
  double longest_stall = 0;

  Time step_time = -1;
  std::uint32_t highest_lp = 0;
  int sightings = 0;
  double step_stalled = 0;
  std::pair<Time, LpId> last_gvt;
  double gvt_stalled = 0;
  std::uint64_t last_rounds = 0;
  double silent_for = 0;
  bool has_told_of_silence = false;
  bool has_reported_stall = false;
};

/// The one thread that looks at the runs of this process. It is never ended, so a short run pays nothing for
/// it.
class Watchdog {
 public:
  static Watchdog& instance() {
    if (watchdog == nullptr || watchdog->process_ != getpid())
      watchdog = new Watchdog;  // threads do not survive a fork
    return *watchdog;
  }

  Watch::State* watch(Watch::State* state) {
    const std::lock_guard lock(mutex);
    if (state != nullptr && state->profiling) changed_.notify_one();
    return std::exchange(state_, state);
  }

  std::mutex mutex;

 private:
  Watchdog() {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    std::thread([this] { keep_watch(); }).detach();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }

  void keep_watch() {
    using namespace std::chrono_literals;
    for (std::unique_lock lock(mutex);;) {
      changed_.wait_for(lock,
                        state_ != nullptr && (state_->profiling || state_->is_pressing()) ? 1ms : 100ms);
      if (state_ != nullptr) state_->look();
    }
  }

  const pid_t process_ = getpid();
  std::condition_variable changed_;
  Watch::State* state_ = nullptr;
};

Watch::Watch(const Model& model, const Options& options, int rank)
    : state_(std::make_unique<State>(pulse, model, options, rank)) {
  Watchdog::instance().watch(state_.get());
}

Watch::~Watch() { Watchdog::instance().watch(nullptr); }

void Watch::report(RankProfile& profile) const {
  const std::lock_guard lock(Watchdog::instance().mutex);
  profile.slices = state_->slices;
  for (const TimeSpent& slice : profile.slices) add_time(profile.time, slice);
}

}  // namespace simwarp::detail
