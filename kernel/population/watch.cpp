#include <simwarp/detail/kernel/population/watch.hpp>

#include <simwarp/detail/kernel/population/crash_report.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>
#include <simwarp/detail/lp/memory/region.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace simwarp::detail {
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

}  // namespace

struct Watch::State {
  State(const Pulse& engine, const Model& model, const Options& options, int rank)
      : pulse(engine),
        time_scale(model.time_scale),
        stall_limit(options.stall_limit),
        gvt_limit((stall_limit + 0.5) * (2 + std::min(rank, 2))),
        profiling(options.profile),
        on_stall(options.on_stall ? options.on_stall : end_program),
        crash_report(engine, model.time_scale) {}

  void look() {
    const double clock = wall_clock();
    const double elapsed = clock - std::exchange(looked, clock);
    const Lp* lp = glimpse(watched.lp);
    if (profiling) sample(lp != nullptr, clock, elapsed);
    // A long gap means that the whole process was suspended.
    look_for_stall(lp, std::min(elapsed, 0.5));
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

  void report_stall(const std::string& message) {
    if (!std::exchange(has_reported_stall, true)) on_stall(message);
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
        step_stalled = 0;
        sightings = 0;
        has_reported_stall = false;
      } else if (++sightings > 2 && step_stalled > stall_limit) {
        report_stall(fmt::format("time has not advanced for {:g} s: LP {} is still at time {:.15g}, in {}",
                                 stall_limit, id, time * time_scale,
                                 CrashReport::nature_of_step(pulse, time)));
      }
    }

    const Time gvt = pulse.certain_until;
    const LpId holder = pulse.gvt_holder;
    const bool stands = std::exchange(last_gvt, {gvt, holder}) == std::pair(gvt, holder) && holder >= 0;
    gvt_stalled = stands ? gvt_stalled + elapsed : 0;
    if (gvt_stalled > gvt_limit) {
      report_stall(fmt::format("GVT has stood still for {:.0f} s at time {:.15g}, held by LP {}", gvt_stalled,
                               gvt * time_scale, holder));
    }
  }

  const Region::Turn turn;  // one run at a time, and so one watch
  const Context& watched = context;
  const Pulse& pulse;
  const double time_scale;
  const double stall_limit;
  const double gvt_limit;  // longer, and by rank, so that one rank speaks, and if it can the one at fault
  const bool profiling;
  const std::function<void(std::string_view)> on_stall;
  const CrashReport crash_report;
  const double started = wall_clock();
  double looked = started;

  std::vector<TimeSpent> slices;
  double slice_seconds = 0.01;

  Time step_time = -1;
  std::uint32_t highest_lp = 0;
  int sightings = 0;
  double step_stalled = 0;
  std::pair<Time, LpId> last_gvt;
  double gvt_stalled = 0;
  bool has_reported_stall = false;
};

/// The one thread that looks at the runs of this process. It is never ended, so a short run pays nothing for
/// it.
class Watchdog {
 public:
  static Watchdog& instance() {
    static Watchdog* watchdog = nullptr;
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
      changed_.wait_for(lock, state_ != nullptr && state_->profiling ? 1ms : 100ms);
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
