// The optimistic engine's turn, and how it ends a run.
#include <simwarp/kernel/warp/optimistic.hpp>

#include <simwarp/kernel/engine/machine.hpp>
#include <simwarp/kernel/simulate.hpp>
#include <simwarp/lp/memory/wipe_stack.hpp>

#include <cmath>

namespace simwarp::detail {
namespace {

Stamp stamp_of(gvt::Point point) { return {point.time, point.depth}; }

// With more, telling every rank after every burst would cost more than waiting for GVT.
constexpr int most_ranks_exchanging_promises = 8;

// A graph says that each rank has few partners, if perhaps as many as a cube has neighbours.
int most_partners(const Model& model, const Transport& transport, const Tuning& tuning) {
  if (tuning.most_partners > 0) return tuning.most_partners;
  if (transport.all_are_near() || transport.size() <= 16) return transport.size();
  return has_graph(model) ? 32 : 8;
}

}  // namespace

OptimisticEngine::OptimisticEngine(const Model& model, const Options& options, Transport& transport,
                                   Watch* watch, Tuning tuning, Handover run)
    : model_(model),
      options_(options),
      tuning_(tuning),
      transport_(transport),
      watch_(watch),
      pulse_(watch != nullptr ? watch->pulse : unwatched_),
      exchanges_promises_(transport.all_are_near() && tuning.most_partners == 0 &&
                          transport.size() <= most_ranks_exchanging_promises),
      memory_limit_(memory_limit(options, transport.ranks_on_this_machine())),
      post_(transport, counter_, seen_.profile, most_partners(model, transport, tuning)),
      population_(std::move(run.population)),
      strategy_(model.lookahead, model.lps, transport.size(), exchanges_promises_, tuning),
      payoff_(transport.size()),
      placement_search_(model, transport, post_, seen_.traffic),
      migration_(model, options, tuning_, transport, post_, seen_),
      checkpoints_(run.checkpoints),
      notes_(std::move(run.notes)),
      stage_(population_ ? Stage::running : Stage::starting),
      last_time_(std::min(model.end, std::numeric_limits<Time>::max())),
      reported_until_(run.reported_until),
      started_(run.started),
      turn_began_(transport.clock()),
      worked_at_(turn_began_),
      voted_at_(turn_began_),
      progress_shown_at_(turn_began_) {
  if (!population_) {
    population_ = std::make_unique<Population>(
        model, options,
        run.placement ? std::move(*run.placement) : Placement(model, transport.rank(), transport.size()));
  }
  seen_.profile = std::move(run.profile);
  seen_.traffic = TrafficSample(placement().size());
  if (transport.rank() == 0) desk_.emplace(std::move(run.collector));
  if (has_checkpoint()) start_time_ = checkpoints_->last()->time;
  begin_speculating(stage_ == Stage::starting ? start_time_ : run.now);
}

bool OptimisticEngine::turn() {
  if (population_) population_->make_current();
  try {
    if (stage_ == Stage::starting) {
      stage_ = Stage::running;
      pulse_.set(Activity::stepping);
      has_checkpoint() ? checkpoints_->load(*population_, placement()) : speculator_->create_lps();
      turn_began_ = transport_.clock();
    }
    take_turn();
  } catch (...) {
    fail();
  }
  return stage_ != Stage::over;
}

void OptimisticEngine::take_turn() {
  // A rank that waits comes here all the time, and counts as idle until it finds a step.
  pulse_.set(is_waiting_ ? Activity::idle : Activity::stepping);
  const double undoing_before = seen_.undoing_seconds;
  std::uint32_t steps = 0;
  if (is_working()) {
    const Time until = cut_halt_ == Halt::agreed ? std::min(last_time_, cut_time_) : last_time_;
    if (checkpoints_ != nullptr) wipe_stack<depth_of_mail>();
    if (!is_pausing()) steps = speculator_->take_steps(until);
    next_time_ = speculator_->next_step().time;
  }
  steps_since_round_ += steps;
  is_waiting_ = steps == 0;
  // The clock costs as much as a step, so the time for mail is only sampled.
  const bool times_mail = steps > 0 && ++working_turns_ % 8 == 0;
  const double stepped = times_mail ? transport_.clock() : 0;
  const double undoing = seen_.undoing_seconds - undoing_before;

  pulse_.set(steps > 0 ? Activity::messages : Activity::idle);
  send_mail(false);
  const bool had_mail = post_.collect(*this);
  if (steps == 0 && !had_mail) transport_.idle(turn_began_ - worked_at_);
  const double ended = transport_.clock();
  if (times_mail && ended > turn_began_)
    mail_share_ += ((ended - stepped) / (ended - turn_began_) - mail_share_) / 8;
  if (steps > 0) worked_at_ = ended;
  if (is_working()) account_for(steps, ended - turn_began_, undoing);
  turn_began_ = ended;

  if (steps > 0) pulse_.set(Activity::gvt);
  advance_gvt(ended);
}

void OptimisticEngine::account_for(std::uint32_t steps, double seconds, double undoing_seconds) {
  Throttle& throttle = speculator_->throttle;
  if (speculator_->is_short_of_memory()) memory_seconds_ += seconds;
  if (steps == 0) {
    idle_seconds_ += seconds;
    if (next_time_ <= last_time_) throttle.note_held_back(seconds);
    return;
  }
  constexpr double seconds_around_steps = 100e-9;
  const double stepping = std::max(seconds * (1 - mail_share_) - undoing_seconds, seconds / 16);
  stepping_seconds_ += std::max(stepping - seconds_around_steps, stepping / 4);
  seen_.busy_seconds += std::max(seconds - undoing_seconds, stepping);
  throttle.note_mail(seconds * mail_share_);
  throttle.note_work(steps, stepping);
}

void OptimisticEngine::send_mail(bool is_voting) {
  if (!is_working()) return post_.flush(announced_);
  const Standing standing = speculator_->standing(next_time_, last_time_);
  if (exchanges_promises_) {
    if (!is_voting && standing != std::exchange(announced_, standing)) post_.open_all();
    return post_.flush(standing);
  }
  announced_ = standing;
  const Throttle& throttle = speculator_->throttle;
  const Method method = strategy_.tactics().method;
  if (method.saves) post_.open_to_partners(standing.clock - throttle.silence());
  const bool may_hold =
      cut_halt_ == Halt::none && next_time_ <= last_time_ && !method.sweeps && (method.saves || !is_voting);
  if (!may_hold) return post_.flush(standing);
  post_.flush_due(standing, throttle.transit());
}

void OptimisticEngine::take_standing(int rank, Standing standing, bool is_null) {
  // Before the first round there is no GVT by which to tell that a rank has frozen.
  if (!has_future() || rounds_ == 0) return;
  speculator_->throttle.note_clock(rank, standing.clock, !is_null);
  if (!exchanges_promises_) return;
  promises_[rank] = standing.promise;
  speculator_->raise_safe_point({std::ranges::min(promises_), 0});
}

bool OptimisticEngine::has_future() const {
  if (failed_) return false;
  if (stage_ == Stage::draining) return purpose_ < Purpose::go_back;
  return stage_ == Stage::running || stage_ == Stage::resuming ||
         (stage_ == Stage::settling && ending_ == Ending::end_time);
}

void OptimisticEngine::take_event(const Event& event) {
  if (!has_future()) [[unlikely]] {
    event.free_payload();
  } else if (post_.relays() && !placement().holds(event.key.target)) {
    post_.relay(placement().rank_of(event.key.target), event);
  } else {
    speculator_->throttle.note_arrival();
    seen_.load.traffic.note({event.key.sender, event.key.target});
    speculator_->receive(event);
  }
}

void OptimisticEngine::take_parcel(int rank, Parcel kind, std::string_view bytes) {
  if (kind <= Parcel::failure) {
    desk_->take_parcel(rank, kind, bytes);
  } else if (kind <= Parcel::placement) {
    placement_search_.take_parcel(rank, kind, bytes);
  } else if (kind <= Parcel::manifest) {
    take_checkpoint_parcel(rank, kind, bytes);
  } else {
    migration_.take_parcel(rank, kind, bytes);
  }
}

Stamp OptimisticEngine::earliest_pending() {
  if (stage_ == Stage::starting) return {start_time_, 0};
  return is_working() ? stamp_of(std::min(speculator_->first_pending(), post_.earliest_held()))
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
  const gvt::Point pending = has_steps ? speculator_->next_step() : gvt::Point{};
  next_time_ = pending.time;
  send_mail(true);
  if (!failed_) {
    own.first_stop = speculator_->ledger().first_stop();
    own.first_error = speculator_->ledger().first_error();
    if (stage_ == Stage::finishing) {
      closing_output_.add_to(own);
    } else if (stage_ != Stage::running || cut_halt_ == Halt::pausing ||
               (is_pausing() && speculator_->has_sheltered())) {
      own.latest_step = population_->latest_step();
    } else if (is_pausing()) {
      own.latest_step = std::min(population_->latest_step(), speculator_->safe_point().time);
    }
    own.raise(Vote::cannot_undo, speculator_->cannot_undo());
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
  if (counter_.phase() == gvt::Counter::Phase::resting) post_.has_relayed = false;
  own.raise(Vote::relayed, post_.has_relayed);
  own.share = counter_.share(pending);
  own.share.sent = std::min(own.share.sent, post_.earliest_held());
  transport_.start_sum(own);
  voted_at_ = clock;
  steps_since_round_ = 0;
}

// The stage changes before anything that can throw, so the ranks stay in step whatever fails.
void OptimisticEngine::conclude_round(const Vote& sum) {
  pulse_.set(Activity::gvt);
  ++rounds_;
  some_rank_waits_for_gvt_ = sum.has(Vote::short_of_memory);
  const Stamp arrived_until = reported_until_;  // what was reported a round ago has reached the first rank
  try {
    if (stage_ == Stage::reporting) {
      stage_ = Stage::over;
    } else if (sum.has(Vote::failed)) {
      stage_ = Stage::reporting;
      purpose_ = Purpose::restore_point;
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
  if (desk_) desk_->release(arrived_until);
}

void OptimisticEngine::commit(const Vote& sum) {
  const gvt::Point minimum = sum.share.minimum();
  gvt_ = std::max(gvt_, stamp_of(minimum));
  if (stamp_of(sum.first_stop) < gvt_)
    end_at(std::max(sum.first_stop.time, 0.0) + model_.lookahead, Ending::stopped);
  if (interrupt_halt_ == Halt::pausing) {
    interrupt_halt_ = Halt::agreed;
    end_at(std::max({gvt_.time, sum.latest_step, reported_until_.time}), Ending::interrupted);
  } else if (interrupt_halt_ == Halt::none && sum.has(Vote::interrupted)) {
    stops_at_checkpoint_ = checkpoints_ != nullptr && ending_ == Ending::end_time;
    if (!stops_at_checkpoint_) interrupt_halt_ = Halt::pausing;
  }

  const bool at_end = gvt_.time > last_time_;
  const bool model_failed = stamp_of(sum.first_error) < gvt_ && sum.first_error.time <= last_time_;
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

  const Stamp committed = at_end ? Stamp::end_of(last_time_) : gvt_;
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
  if (stage_ == Stage::settling) speculator_->return_to(last_time_);

  if (options_.on_progress && turn_began_ - progress_shown_at_ > 1e-3) {
    progress_shown_at_ = turn_began_;
    if (!at_end) options_.on_progress(reported_until_.time);
  }
}

void OptimisticEngine::end_at(Time time, Ending ending) {
  if (time > last_time_ || (time == last_time_ && ending == Ending::interrupted)) return;
  last_time_ = time;
  ending_ = ending;
}

void OptimisticEngine::begin_finishing(const Vote& sum) {
  stage_ = Stage::finishing;
  if (ending_ == Ending::end_time && sum.share.minimum().time == forever) {
    ending_ = Ending::nothing_left;
    if (model_.end == forever) last_time_ = sum.latest_step;
  }
  if (failed_) return;
  pulse_.set(Activity::stepping);
  pulse_.certain_until = forever;
  pulse_.gvt_holder = -1;
  speculator_->stand_down();
  closing_output_.fill(*population_, last_time_);
}

void OptimisticEngine::go_on_finishing(const Vote& sum) {
  const std::uint32_t end = closing_output_.end_of_piece(sum, model_.lps);
  if (end == UINT32_MAX) stage_ = Stage::reporting;
  if (failed_) return;
  pulse_.set(Activity::stepping);
  const std::vector<Effect> effects = closing_output_.take_before(end);
  if (!effects.empty()) report(Parcel::effects, encode(effects));
  reported_until_ = ClosingOutput::stamp_of(end);
  if (stage_ == Stage::finishing) return closing_output_.fill(*population_, last_time_);
  if (watch_ != nullptr) watch_->report(seen_.profile);
  report(Parcel::totals, encode(population_->totals(seen_.profile)));
}

void OptimisticEngine::report(Parcel kind, std::string_view bytes) {
  if (desk_) {
    desk_->take_parcel(0, kind, bytes);
  } else {
    post_.post_parcel(0, kind, bytes);
  }
}

// A rank that has failed takes no more steps, but votes until all have heard of it.
void OptimisticEngine::fail() {
  if (!std::exchange(failed_, true)) report(Parcel::failure, encode(Failure::from_current_exception()));
}

Outcome OptimisticEngine::outcome() {
  if (!desk_) return {};
  try {
    Outcome outcome = desk_->conclude(ending_, last_time_);
    if (transport_.size() > 1 || 2 * rounds_swept_ > rounds_) outcome.results.mode = Mode::optimistic;
    outcome.results.gvt_rounds = rounds_;
    outcome.results.wall_seconds = transport_.clock() - started_;
    outcome.results.notes = notes_;
    if (checkpoints_ != nullptr) checkpoints_->add_to(outcome.results);
    return outcome;
  } catch (...) {
    return {{}, Failure::from_current_exception()};
  }
}

}  // namespace simwarp::detail
