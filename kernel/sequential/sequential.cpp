#include <simwarp/detail/kernel/sequential/sequential.hpp>

#include <simwarp/detail/kernel/checkpoint/checkpoints.hpp>
#include <simwarp/detail/kernel/population/run_end.hpp>
#include <simwarp/detail/kernel/substrate/model/interrupt.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>
#include <simwarp/detail/lp/memory/wipe_stack.hpp>

#include <algorithm>

namespace simwarp::detail {
namespace {

class SequentialEngine {
 public:
  SequentialEngine(const Model& model, const Options& options, Watch& watch, Handover& run)
      : model_(model), options_(options), watch_(watch), run_(run), population_(*run.population) {}

  std::optional<Results> run(HandOverWhen when, bool has_lps) {
    if (!has_lps) make_lps();
    // A run that goes back to Time Warp must first finish its instant.
    hard_limit_ = when.ranks_do_better ? 2 * memory_limit_ : memory_limit_;
    population_.set_ceiling(hard_limit_);
    const double hand_over_at = std::max(wall_clock() + shortest_handed_over, run_.next_try_at);
    bool goes_on = true;
    for (; goes_on; goes_on = take_guarded_steps()) {
      if (when.ranks_do_better && finds_ranks_better()) {
        finish_instant();
        break;
      }
      look_around();
      if (checkpoints_ != nullptr) wipe_stack<depth_of_mpi>();
      if (population_.lp_bytes() > when.lp_bytes_exceed && looked_ > hand_over_at && end_.is_as_planned() &&
          !population_.may_have_outside_owner())
        break;
    }
    population_.queue.push(population_.outbox().take_kept());
    run_.now = now_;
    if (goes_on) return std::nullopt;

    if (population_.queue.size() == 0 && population_.wakes.time() == forever)
      end_.note_nothing_left(model_, now_);
    run_.reported_until = before_everything;
    for (std::uint32_t slot = 0; slot < population_.placement.size(); ++slot) {
      population_.finish_lp(slot, end_.time);
      commit_effects();
      population_.outbox().discard();
    }

    watch_.report(profile_);
    Results results = collector_.conclude(end_.reason, end_.time, {population_.totals(profile_)});
    results.gvt_rounds = run_.gvt_rounds;
    results.wall_seconds = wall_clock() - started_;
    results.notes.insert(results.notes.end(), run_.notes.begin(), run_.notes.end());
    if (checkpoints_ != nullptr) checkpoints_->add_to(results);
    return results;
  }

 private:
  static constexpr double shortest_handed_over = 0.02;  // seconds

  struct Mark {
    double steps, clock;
  };

  void make_lps() {
    if (checkpoints_ != nullptr && checkpoints_->last()) {
      checkpoints_->load(population_, population_.placement);
      now_ = population_.latest_step();
      return;
    }
    population_.create_lps(memory_limit_, [&](const Lp&) {
      for (Effect& effect : population_.outbox().effects) effect.stamp.time = time_of_constructors;
      empty_outbox();
      population_.queue.push(population_.outbox().take_kept());
    });
  }

  bool finds_ranks_better() {
    const bool is_too_large = population_.bytes() > memory_limit_;
    if (!is_too_large && !(end_.is_as_planned() && misses_pace())) return false;
    run_.notes.push_back(
        std::string(is_too_large ? "The model then outgrew one rank's memory" : "That engine proved slower") +
        ", so the run started over under Time Warp.");
    return true;
  }

  bool misses_pace() {
    const auto steps = static_cast<double>(profile_.events_committed);
    if (!run_.pace_to_beat || steps < run_.pace_to_beat->first_step) return false;
    if (!timed_since_) timed_since_ = {steps, wall_clock()};
    if (steps < run_.pace_to_beat->last_step || steps == timed_since_->steps) return false;
    const PaceToBeat pace = *std::exchange(run_.pace_to_beat, std::nullopt);
    return (wall_clock() - timed_since_->clock) / (steps - timed_since_->steps) >
           pace.seconds / (pace.last_step - pace.first_step);
  }

  /// Returns whether there may be more.
  bool take_guarded_steps() {
    bool goes_on = false;
    if (const auto abandoned = guard_.run([&] { goes_on = take_steps(); }))
      population_.give_up(*abandoned, memory_limit_);
    population_.require_fit(memory_limit_, hard_limit_ - memory_limit_);
    if (goes_on && watch_.pulse.must_quit) Population::give_up_instant(now_);
    return goes_on;
  }

  bool take_steps() {
    std::uint64_t taken = 0;
    for (; taken < burst_; ++taken) {
      const Event& first = population_.first_message(
          population_.queue, [&](std::span<Event> kept) { population_.queue.push(kept); });
      if (population_.notices_come_before(first)) {
        if (population_.wakes.time() > until_) break;
        now_ = population_.wakes.time();
        Lp& lp = population_.lp_in(population_.wakes.slot());
        if (is_single_lp_) {
          const Time until = std::min({until_, first.key.time, population_.outbox().due()});
          taken += lp.wake_until(until, burst_ - taken) - 1;
          population_.wakes.postpone_first(lp.next_notice());
          now_ = lp.now();
        } else {
          population_.wake(lp);
          population_.wakes.postpone_first(lp.next_notice());
          population_.prefetch_processes();
        }
      } else {
        if (first.key.time > until_) break;
        now_ = first.key.time;
        population_.prefetch(population_.queue);
        deliver(population_.queue.pop());
      }
      for (; taken + 1 < burst_ && has_sent_next_step(); ++taken) deliver(population_.outbox().take_last());
      empty_outbox();
    }
    profile_.events_committed += taken;
    return taken == burst_;
  }

  [[gnu::always_inline]] void deliver(const Event& message) {
    Lp& lp = population_.lp_in(message.key.target);
    const Time notice = lp.next_notice();
    population_.deliver(lp, message);
    if (lp.next_notice() != notice) population_.wakes.set(message.key.target, lp.next_notice());
    message.free_payload();
  }

  /// Whether the last step has sent just one message, and that comes next. It then needs no queue.
  bool has_sent_next_step() {
    Outbox& outbox = population_.outbox();
    return outbox.size() == 1 && outbox.begin()->key.time == now_ && outbox.effects.empty() &&
           now_ < outbox.due() && now_ < population_.wakes.time() && now_ < population_.queue.top().key.time;
  }

  void finish_instant() {
    until_ = now_;
    while (take_guarded_steps()) {
    }
    until_ = end_.time;
    run_.reported_until = std::max(run_.reported_until, Stamp::end_of(now_));
  }

  void write_checkpoint() {
    timed_since_.reset();
    finish_instant();
    if (!end_.is_as_planned()) return;  // a later job would not know of the stop
    population_.queue.push(population_.outbox().take_kept());
    const PartReport report = checkpoints_->write_part(population_, 0, profile_.events_committed);
    std::optional<Manifest> made = checkpoints_->commit({report}, now_, run_.reported_until);
    checkpoints_->conclude(std::move(made), wall_clock() - started_);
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
    for (const Effect& effect : population_.outbox().effects) {
      if (!(effect.stamp < run_.reported_until)) collector_.take(effect);
    }
    population_.outbox().effects.clear();
    if (checkpoints_ != nullptr) wipe_stack<depth_of_mail>();
  }

  void end_at(Time time, Ending ending) {
    end_.bring_forward(time, ending);
    until_ = std::min(until_, end_.time);
  }

  /// About once a millisecond, however long the model's steps are.
  void look_around() {
    const double clock = wall_clock();
    burst_ = clock - looked_ < 1e-3 ? std::min<std::uint64_t>(2 * burst_, 1 << 14) : burst_ / 2 + 1;
    looked_ = clock;
    const bool must_stop = interrupted() || clock - started_ > options_.wall_limit;
    if (checkpoints_ != nullptr && end_.is_as_planned() &&
        (must_stop || checkpoints_->is_due(clock - started_)))
      write_checkpoint();
    if (must_stop) end_at(std::max(now_, run_.reported_until.time), Ending::interrupted);
    collector_.flush();
    if (options_.on_progress) options_.on_progress(now_);
  }

  const Model& model_;
  const Options& options_;
  Watch& watch_;
  Handover& run_;
  const double started_ = run_.started;
  const std::size_t memory_limit_ = memory_limit(options_, 1);
  const bool is_single_lp_ = model_.lps == 1 && !options_.check_rollback;  // which need not be picked
  Population& population_;
  Collector& collector_ = run_.collector;
  RankProfile& profile_ = run_.profile;
  Checkpoints* const checkpoints_ = run_.checkpoints;  // may be null
  StepGuard guard_{StepGuard::only_at_limits};
  std::size_t hard_limit_ = memory_limit_;
  Time now_ = run_.now;
  RunEnd end_{model_};
  Time until_ = end_.time;  // or earlier, while an instant is being finished
  std::uint64_t burst_ = 16;
  double looked_ = started_;
  std::optional<Mark> timed_since_;
};

}  // namespace

std::optional<Outcome> run_sequential(const Model& model, const Options& options, Watch& watch, Handover& run,
                                      HandOverWhen when) {
  try {
    const bool has_lps = run.population != nullptr;
    if (!has_lps) {
      Region::divide(0, 1, 0);
      run.population = std::make_unique<Population>(model, options, Placement(model, 0, 1));
    }
    std::optional<Results> results = SequentialEngine(model, options, watch, run).run(when, has_lps);
    if (!results) return std::nullopt;
    return Outcome{std::move(*results), {}};
  } catch (...) {
    return Outcome{{}, Failure::from_current_exception()};
  }
}

}  // namespace simwarp::detail
