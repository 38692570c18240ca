#include <simwarp/kernel/engine/sequential.hpp>

#include <simwarp/kernel/engine/collector.hpp>
#include <simwarp/kernel/engine/machine.hpp>
#include <simwarp/kernel/engine/population.hpp>
#include <simwarp/kernel/engine/watch.hpp>
#include <simwarp/kernel/simulate.hpp>

#include <algorithm>

namespace simwarp::detail {
namespace {

class SequentialEngine {
 public:
  SequentialEngine(const Model& model, const Options& options)
      : model_(model),
        options_(options),
        watch_(model, options),
        population_(model, options, 0, 1),
        collector_(model, options),
        last_time_(std::min(model.end, std::numeric_limits<Time>::max())) {}

  Results run() {
    population_.create_lps([&](const Lp&) {
      empty_outbox();
      population_.queue.push(population_.outbox().take_kept());
      population_.require_fit(memory_limit_);
    });
    do look_around();
    while (take_steps());

    population_.queue.push(population_.outbox().take_kept());
    const bool nothing_left = population_.queue.size() == 0 && population_.wakes.time() == forever;
    if (ending_ == Ending::end_time && nothing_left) ending_ = Ending::nothing_left;
    const Time end_time = ending_ == Ending::nothing_left && model_.end == forever ? now_ : last_time_;
    population_.finish_lps(end_time, [&](const Lp&) { commit_effects(); });

    watch_.report(profile_);
    Results results = collector_.conclude(ending_, end_time, {population_.totals(profile_)});
    results.wall_seconds = wall_clock() - started_;
    return results;
  }

 private:
  /// Returns whether there may be more.
  bool take_steps() {
    std::uint64_t taken = 0;
    for (; taken < burst_; ++taken) {
      const Event& first =
          population_.first_message([&](std::span<Event> kept) { population_.queue.push(kept); });
      if (population_.notices_come_before(first)) {
        if (population_.wakes.time() > last_time_) break;
        now_ = population_.wakes.time();
        const std::uint32_t slot = population_.wakes.slot();
        Lp& lp = population_.lp_in(slot);
        if (is_single_lp_) {
          const Time until = std::min({last_time_, first.key.time, population_.outbox().due()});
          taken += lp.wake_until(until, burst_ - taken) - 1;
          population_.wakes.set(slot, lp.next_notice());
          now_ = lp.now();
        } else {
          population_.wake(slot, lp);
        }
      } else {
        if (first.key.time > last_time_) break;
        now_ = first.key.time;
        population_.prefetch();
        const Event& message = population_.queue.pop();
        population_.deliver(message.key.target, population_.lp_in(message.key.target), message);
        message.free_payload();
      }
      empty_outbox();
    }
    profile_.events_committed += taken;
    return taken == burst_;
  }

  void empty_outbox() {
    Outbox& outbox = population_.outbox();
    outbox.keep();
    if (!outbox.effects.empty()) [[unlikely]] {
      for (const Effect& effect : outbox.effects) {
        if (effect.kind == Effect::Kind::stop) end_at(now_ + model_.lookahead, Ending::stopped);
      }
      commit_effects();
    }
  }

  void commit_effects() {
    for (const Effect& effect : population_.outbox().effects) collector_.take(effect);
    population_.outbox().effects.clear();
  }

  void end_at(Time time, Ending ending) {
    if (time > last_time_ || (time == last_time_ && ending == Ending::interrupted)) return;
    last_time_ = time;
    ending_ = ending;
  }

  /// About once a millisecond, however long the model's steps are.
  void look_around() {
    const double clock = wall_clock();
    burst_ = clock - looked_ < 1e-3 ? std::min<std::uint64_t>(2 * burst_, 1 << 14) : burst_ / 2 + 1;
    looked_ = clock;
    if (interrupted() || clock - started_ > options_.wall_limit) end_at(now_, Ending::interrupted);
    population_.require_fit(memory_limit_);
    collector_.flush();
    if (options_.on_progress) options_.on_progress(now_);
  }

  const Model& model_;
  const Options& options_;
  const double started_ = wall_clock();
  const std::size_t memory_limit_ = memory_limit(options_, 1);
  const bool is_single_lp_ = model_.lps == 1 && !options_.check_rollback;  // which need not be picked
  Watch watch_;
  Population population_;
  Collector collector_;
  RankProfile profile_;
  Time now_ = 0;
  Time last_time_;
  Ending ending_ = Ending::end_time;
  std::uint64_t burst_ = 16;
  double looked_ = started_;
};

}  // namespace

Outcome run_sequential(const Model& model, const Options& options) {
  try {
    return {SequentialEngine(model, options).run(), {}};
  } catch (...) {
    return {{}, Failure::from_current_exception()};
  }
}

}  // namespace simwarp::detail
