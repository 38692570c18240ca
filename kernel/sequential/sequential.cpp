#include <simwarp/detail/kernel/sequential/sequential.hpp>

#include <simwarp/detail/kernel/checkpoint/checkpoints.hpp>
#include <simwarp/detail/kernel/population/census_clock.hpp>
#include <simwarp/detail/kernel/population/run_end.hpp>
#include <simwarp/detail/kernel/population/stepping.hpp>
#include <simwarp/detail/kernel/sequential/inspection/inspector.hpp>
#include <simwarp/detail/kernel/substrate/model/interrupt.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>
#include <simwarp/detail/lp/memory/wipe_stack.hpp>

#include <algorithm>

namespace simwarp::detail {
namespace {

class SequentialEngine {
 public:
  SequentialEngine(const Model& model, const Options& options, Watch& watch, Handover& run)
      : model_(model),
        options_(options),
        watch_(watch),
        run_(run),
        population_(model, options, Placement(model, 0, 1)) {}

  std::optional<Results> run(bool has_more_ranks) {
    try {
      if (!take_all_steps(has_more_ranks)) return std::nullopt;
    } catch (const ModelError&) {
      if (inspector_) show(inspector_->answer_rest(now_));
      throw;
    }
    if (checkpoints_ != nullptr && checkpoints_->is_due_at(end_)) {
      run_.reported_until = Stamp::end_of(end_.time);
      write_checkpoint(end_.time);
    }
    if (!is_anything_left()) end_.note_nothing_left(model_, population_.latest_step());
    if (inspector_) show(inspector_->answer_rest(end_.time));
    run_.reported_until = before_everything;
    for (std::uint32_t slot = 0; slot < population_.placement.size(); ++slot) {
      population_.finish_lp(slot, end_.time);
      commit_effects();
      population_.outbox().discard();
    }

    watch_.report(profile_);
    Results results = collector_.conclude(end_.reason, end_.time, {population_.totals(profile_)});
    results.wall_seconds = wall_clock() - started_;
    results.notes.insert(results.notes.end(), run_.notes.begin(), run_.notes.end());
    if (checkpoints_ != nullptr) checkpoints_->add_to(results);
    if (inspector_) inspector_->add_to(results);
    return results;
  }

  // What the stepping loop asks.
  static std::uint32_t slot_of(const Event& message) { return message.key.target; }
  static bool lets_pass(const Event& /*message*/) { return true; }
  void route(std::span<Event> kept) { population_.queue.push(kept); }
  Verdict before_message(const Event& message) { return reach(message.key.time); }

  Verdict before_notices(Time time, std::uint32_t /*slot*/) {
    const Verdict verdict = reach(time);
    return verdict == Verdict::take && is_single_lp_ ? wake_single_lp() : verdict;
  }

  void after_step(std::uint32_t /*slot*/, const Lp& /*lp*/, const Event* /*message*/) { take_effects(); }

 private:
  /// Returns false if the run must start over under Time Warp.
  bool take_all_steps(bool has_more_ranks) {
    make_lps();
    // A run that goes back to Time Warp must first finish its instant.
    hard_limit_ = has_more_ranks ? 2 * memory_limit_ : memory_limit_;
    population_.set_ceiling(hard_limit_);
    do {
      if (has_more_ranks && population_.bytes() > memory_limit_) {
        run_.notes.emplace_back(
            "The model then outgrew one rank's memory, so the run started over under Time Warp.");
        finish_instant();
        return false;
      }
      look_around();
      if (checkpoints_ != nullptr) wipe_stack<depth_of_mpi>();
    } while (advance(forever));
    return true;
  }

  void make_lps() {
    if (checkpoints_ != nullptr && checkpoints_->last()) {
      checkpoints_->load(population_, population_.placement);
      now_ = checkpoints_->last()->time;
      census_ = CensusClock(model_, now_);
      return;
    }
    population_.create_lps(memory_limit_, [&](const Lp&) {
      if (inspector_) inspector_->after_constructor();
      for (Effect& effect : population_.outbox().effects) effect.stamp.time = time_of_constructors;
      take_effects();
      population_.outbox().keep();
      route(population_.outbox().take_kept());
    });
  }

  /// Takes a burst of steps up to `last_time`, or else does what is due between steps. Returns whether there
  /// may be more.
  bool advance(Time last_time) {
    const Time pause = std::min(census_.next_time(), inspector_ ? inspector_->next_time() : forever);
    until_ = std::min({last_time, end_.time, pause});
    if (take_burst()) return true;
    route(population_.outbox().take_kept());
    if (pause > std::min(last_time, end_.time)) return false;
    pause == census_.next_time() ? hold_census() : show(inspector_->answer(pause));
    return true;
  }

  bool is_anything_left() const { return population_.queue.size() > 0 || population_.wakes.time() < forever; }

  void hold_census() {
    CensusFigures figures{now_ = census_.next_time()};
    census_.read(population_,
                 [&](std::uint32_t lp, std::vector<Reading> own) { figures.add(lp, std::move(own)); });
    for (const Event& broadcast :
         census_.conclude(collector_.hold_census(figures), is_anything_left(), end_)) {
      if (inspector_) inspector_->note_census_broadcast(broadcast);
      population_.queue_for_all(broadcast);
    }
  }

  void show(std::string text) {
    collector_.take({.type = static_cast<std::uint16_t>(Outlet::Channel::output), .bytes = std::move(text)});
    collector_.flush();
  }

  bool take_burst() {
    burst_.taken = 0;
    if (const auto abandoned = guard_.run([this] { take_steps(population_, burst_, *this); }))
      population_.give_up(*abandoned, memory_limit_);
    profile_.events_committed += burst_.taken;
    population_.require_fit(memory_limit_, hard_limit_ - memory_limit_);
    const bool goes_on = burst_.taken == burst_.most;
    if (goes_on && watch_.pulse.must_quit) Population::give_up_instant(now_);
    return goes_on;
  }

  Verdict reach(Time time) {
    if (time > until_) return Verdict::stop;
    now_ = time;
    return Verdict::take;
  }

  /// It need not be picked for each step.
  Verdict wake_single_lp() {
    Lp& lp = population_.lp_in(0);
    const Time until = std::min({until_, population_.queue.top().key.time, population_.outbox().due()});
    burst_.taken += static_cast<std::uint32_t>(lp.wake_until(until, burst_.most - burst_.taken));
    population_.wakes.postpone_first(lp.next_notice());
    now_ = lp.now();
    take_effects();
    population_.outbox().keep();
    return Verdict::pick_again;
  }

  void finish_instant() {
    for (const Time instant = now_; advance(instant);) {
    }
    run_.reported_until = std::max(run_.reported_until, Stamp::end_of(now_));
  }

  void write_checkpoint(Time time) {
    const PartReport report = checkpoints_->write_part(population_, 0, profile_.events_committed);
    std::optional<Manifest> made = checkpoints_->commit({report}, time, run_.reported_until);
    checkpoints_->conclude(std::move(made), wall_clock() - started_);
  }

  void take_effects() {
    if (!population_.outbox().effects.empty()) [[unlikely]]
      heed_effects();
  }

  [[gnu::noinline]] void heed_effects() {
    Outbox& outbox = population_.outbox();
    for (const Effect& effect : outbox.effects) {
      if (effect.kind == Effect::Kind::stop) end_at(now_ + model_.lookahead, Ending::stopped);
      if (effect.kind != Effect::Kind::broadcast) continue;
      for (const Event& broadcast : outbox.take_broadcasts()) population_.queue_for_all(broadcast);
    }
    commit_effects();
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
    burst_.most = clock - looked_ < 1e-3 ? std::min(2 * burst_.most, 1U << 14) : burst_.most / 2 + 1;
    looked_ = clock;
    const bool must_stop = interrupted() || clock - started_ > options_.wall_limit;
    if (checkpoints_ != nullptr && end_.is_as_planned() &&
        (must_stop || checkpoints_->is_due(clock - started_))) {
      finish_instant();
      // A later job would know of neither.
      if (end_.is_as_planned() && !census_.has_run_out()) write_checkpoint(now_);
    }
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
  Population population_;
  const std::unique_ptr<Inspector> inspector_ =
      options_.inspection.is_wanted() ? std::make_unique<Inspector>(options_.inspection, population_)
                                      : nullptr;
  const bool is_single_lp_ = model_.lps == 1 && !population_.watches_steps();
  Collector& collector_ = run_.collector;
  RankProfile& profile_ = run_.profile;
  Checkpoints* const checkpoints_ = run_.checkpoints;  // may be null
  StepGuard guard_{StepGuard::only_at_limits};
  std::size_t hard_limit_ = memory_limit_;
  Time now_ = 0;
  RunEnd end_{model_};
  CensusClock census_{model_, 0};
  Time until_ = 0;  // of the present burst
  Burst burst_{.most = 16};
  double looked_ = started_;
};

}  // namespace

std::optional<Outcome> run_sequential(const Model& model, const Options& options, Watch& watch, Handover& run,
                                      bool has_more_ranks) {
  try {
    Region::divide(0, 1, 0);
    std::optional<Results> results = SequentialEngine(model, options, watch, run).run(has_more_ranks);
    if (!results) return std::nullopt;
    return Outcome{std::move(*results), {}};
  } catch (...) {
    return Outcome{{}, Failure::from_current_exception()};
  }
}

}  // namespace simwarp::detail
