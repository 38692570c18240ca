// The optimistic engine's GVT rounds: voting, committing, and ending a run.
#include <simwarp/detail/kernel/time_warp/optimistic.hpp>

#include <simwarp/detail/kernel/substrate/model/interrupt.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>

#include <cmath>
#include <simwarp/detail/lp/memory/wipe_stack.hpp>

namespace simwarp::detail {
namespace {

Stamp stamp_of(gvt::Point point) { return {point.time, point.depth}; }

}  // namespace

Stamp OptimisticEngine::earliest_pending() {
  if (stage_ == Stage::starting) return {start_time_, 0};
  return is_working() ? stamp_of(std::min(speculator_->first_pending(), aggregator_.earliest_held()))
                      : Stamp{forever, 0};
}

bool OptimisticEngine::round_is_due(double clock) const {
  if (!is_working() || clock - worked_at_ > 2e-6 || speculator_->needs_gvt()) return true;
  if (some_rank_waits_for_gvt_ || migration_.awaits_orders()) return true;
  // Ranks that hear each other's clocks need GVT only to commit, once it has shown the pace of the model.
  if (exchanges_promises_ && rounds_ > 32) return clock - voted_at_ > tuning_.trial_seconds / 16;
  if (steps_since_round_ >= speculator_->throttle.steps_between_rounds() || clock - voted_at_ > 500e-6)
    return true;
  // Without promises, only a fresh GVT keeps the coming steps inside the lookahead.
  const Time lookahead = strategy_.tactics().between_ranks;
  return !exchanges_promises_ && lookahead > 0 && steps_since_round_ >= 128 &&
         next_time_ > speculator_->safe_point().time - 0.75 * lookahead;
}

void OptimisticEngine::advance_gvt(double clock) {
  using Phase = gvt::Counter::Phase;
  if (counter_.phase() == Phase::draining || (counter_.phase() == Phase::resting && round_is_due(clock)))
    vote(clock);
  if (counter_.phase() != Phase::summing) return;
  if (const Vote* sum = transport_.sum()) {
    if (clock > voted_at_) quickest_round_ = std::min(quickest_round_, clock - voted_at_);
    if (!counter_.take_sum(sum->share)) return;
    conclude_round(*sum);
    turn_began_ = transport_.clock();
  }
}

void OptimisticEngine::vote(double clock) {
  Vote own;
  const bool has_steps = has_future() && (stage_ == Stage::running || stage_ == Stage::settling);
  if (checkpoints_ != nullptr) wipe_stack<depth_of_mail>();  // an anti-message makes an LP coast forward
  const gvt::Point pending = has_steps ? speculator_->next_step() : gvt::Point{};
  next_time_ = pending.time;
  send_mail(true);
  if (!failed_) {
    own.first_stop = speculator_->held_output().first_stop();
    own.first_error = speculator_->held_output().first_error();
    if (stage_ == Stage::finishing) {
      closing_output_.add_to(own);
    } else if (stage_ != Stage::running || cut_halt_ == Halt::pausing ||
               (is_pausing() && speculator_->has_sheltered())) {
      own.latest_step = population_->latest_step();
    } else if (is_pausing()) {
      own.latest_step = std::min(population_->latest_step(), speculator_->safe_point().time);
    }
    own.raise(Vote::cannot_undo, speculator_->cannot_undo());
    own.raise(Vote::lost_lp, speculator_->has_lost_lp());
    own.raise(Vote::shelters, speculator_->has_sheltered());
    own.raise(Vote::short_of_memory, speculator_->is_short_of_memory());
    own.raise(Vote::restore_point_lost, restore_point_is_lost_);
    own.raise(Vote::too_large_for_one_rank,
              2 * speculator_->model_bytes() * static_cast<std::size_t>(transport_.size()) >
                  memory_limit(options_, 1));
    own.survey = survey(clock);
    placement_search_.add_to(own);
    migration_.add_to(own);
  }
  own.raise(Vote::interrupted, interrupted_ || interrupted() || clock - started_ > options_.wall_limit);
  own.raise(Vote::failed, failed_);
  if (counter_.phase() == gvt::Counter::Phase::resting) aggregator_.has_relayed = false;
  own.raise(Vote::relayed, aggregator_.has_relayed);
  own.share = aggregator_.share_of_gvt(pending);
  transport_.start_sum(own);
  voted_at_ = clock;
  steps_since_round_ = 0;
}

// The stage changes before anything that can throw, so the ranks stay in step whatever fails.
void OptimisticEngine::conclude_round(const Vote& sum) {
  pulse_.set(Activity::gvt);
  pulse_.rounds.store(++rounds_, std::memory_order_relaxed);
  if (sum.has(Vote::interrupted)) pulse_.is_stopping = true;
  some_rank_waits_for_gvt_ = sum.has(Vote::short_of_memory);
  const Stamp arrived_until = reported_until_;  // what was reported a round ago has reached the first rank
  try {
    if (stage_ == Stage::reporting) {
      stage_ = Stage::over;
    } else if (sum.has(Vote::failed)) {
      stage_ = Stage::reporting;
      leaves_run_ = false;
    } else if (stage_ == Stage::finishing) {
      go_on_finishing(sum);
    } else if (sum.has(Vote::relayed) && (stage_ == Stage::draining || stage_ == Stage::settling)) {
      // Another round must show that they have arrived.
    } else if (stage_ == Stage::draining) {
      end_draining(sum);
    } else if (stage_ == Stage::exchanging) {
      end_exchanging(sum);
    } else if (stage_ == Stage::resuming) {
      end_resuming(sum);
    } else if (sum.has(Vote::cannot_undo)) {
      go_back(sum);
    } else if (stage_ == Stage::settling) {
      begin_finishing(sum);
    } else {
      commit(sum);
    }
  } catch (...) {
    fail();
  }
  pulse_.gvt_holder = stage_ == Stage::running ? gvt_holder_ : -1;
  if (!merger_) return;
  pulse_.is_writing.store(true, std::memory_order_relaxed);
  merger_->release(arrived_until);
  pulse_.is_writing.store(false, std::memory_order_relaxed);
}

void OptimisticEngine::commit(const Vote& sum) {
  const gvt::Point minimum = sum.share.minimum();
  gvt_ = std::max(gvt_, stamp_of(minimum));
  if (stamp_of(sum.first_stop) < gvt_)
    end_.bring_forward(std::max(sum.first_stop.time, 0.0) + model_.lookahead, Ending::stopped);
  if (interrupt_halt_ == Halt::pausing) {
    interrupt_halt_ = Halt::agreed;
    end_.bring_forward(std::max({gvt_.time, sum.latest_step, reported_until_.time}), Ending::interrupted);
  } else if (interrupt_halt_ == Halt::none && sum.has(Vote::interrupted)) {
    stops_at_checkpoint_ = checkpoints_ != nullptr && end_.is_as_planned();
    if (!stops_at_checkpoint_) interrupt_halt_ = Halt::pausing;
  }

  const bool at_end = gvt_.time > end_.time;
  const bool model_failed = stamp_of(sum.first_error) < gvt_ && sum.first_error.time <= end_.time;
  if (model_failed || at_end) {
    stage_ = model_failed ? Stage::reporting : Stage::settling;
  } else {
    steer(sum);
  }
  if (failed_) return;

  // What a pending step sends comes after it, and by the lookahead at least.
  const gvt::Point pending = sum.share.pending;
  const Time lookahead = strategy_.tactics().between_ranks;
  const Stamp yet_to_be_sent =
      std::max(Stamp{pending.time, pending.depth + 1}, {pending.time + lookahead, 0});
  speculator_->raise_safe_point(std::min(yet_to_be_sent, stamp_of(sum.share.sent)));
  speculator_->note_certain(std::min(Stamp{pending.time, pending.depth + 1}, stamp_of(sum.share.sent)));

  const Stamp committed = at_end ? Stamp::end_of(end_.time) : gvt_;
  pulse_.certain_until = committed.time;
  gvt_holder_ = minimum.holder;
  speculator_->throttle.note_quickest_round(quickest_round_);
  speculator_->budget.note_others(sum.survey.memory_share,
                                  static_cast<std::size_t>(sum.survey.uncommitted_bytes));
  std::vector<Effect> effects = speculator_->commit(committed);
  std::erase_if(effects, [&](const Effect& effect) { return effect.stamp < reported_until_; });
  if (!effects.empty()) report(Parcel::effects, encode(effects));
  reported_until_ = std::max(reported_until_, committed);
  if (stage_ == Stage::running) speculator_->follow(strategy_.tactics());
  if (stage_ == Stage::settling) speculator_->return_to(end_.time);

  if (options_.on_progress && turn_began_ - progress_shown_at_ > 1e-3) {
    progress_shown_at_ = turn_began_;
    if (!at_end) options_.on_progress(reported_until_.time);
  }
}

void OptimisticEngine::begin_finishing(const Vote& sum) {
  stage_ = Stage::finishing;
  if (sum.share.minimum().time == forever) end_.note_nothing_left(model_, sum.latest_step);
  if (failed_) return;
  pulse_.set(Activity::stepping);
  pulse_.certain_until = forever;
  pulse_.gvt_holder = -1;
  speculator_->stand_down();
  closing_output_.fill(*population_, end_.time);
}

void OptimisticEngine::go_on_finishing(const Vote& sum) {
  const std::uint32_t end = closing_output_.end_of_piece(sum, model_.lps);
  if (end == UINT32_MAX) stage_ = Stage::reporting;
  if (failed_) return;
  pulse_.set(Activity::stepping);
  const std::vector<Effect> effects = closing_output_.take_before(end);
  if (!effects.empty()) report(Parcel::effects, encode(effects));
  reported_until_ = ClosingOutput::stamp_of(end);
  if (stage_ == Stage::finishing) return closing_output_.fill(*population_, end_.time);
  if (watch_ != nullptr) watch_->report(seen_.profile);
  report(Parcel::totals, encode(population_->totals(seen_.profile)));
}

void OptimisticEngine::report(Parcel kind, std::string_view bytes) {
  if (merger_) {
    merger_->take_parcel(0, kind, bytes);
  } else {
    aggregator_.post_parcel(0, kind, bytes);
  }
}

// A rank that has failed takes no more steps, but votes until all have heard of it.
void OptimisticEngine::fail() {
  if (!std::exchange(failed_, true)) report(Parcel::failure, encode(Failure::from_current_exception()));
}

Outcome OptimisticEngine::outcome() {
  if (!merger_) return {};
  try {
    Outcome outcome = merger_->conclude(end_.reason, end_.time);
    if (transport_.size() > 1 || 2 * rounds_swept_ > rounds_) outcome.results.mode = Mode::optimistic;
    outcome.results.gvt_rounds = earlier_rounds_ + rounds_;
    outcome.results.wall_seconds = transport_.clock() - started_;
    outcome.results.notes.insert(outcome.results.notes.end(), notes_.begin(), notes_.end());
    if (checkpoints_ != nullptr) checkpoints_->add_to(outcome.results);
    return outcome;
  } catch (...) {
    return {{}, Failure::from_current_exception()};
  }
}

}  // namespace simwarp::detail
