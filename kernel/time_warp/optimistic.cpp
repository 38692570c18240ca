#include <simwarp/detail/kernel/time_warp/optimistic.hpp>

#include <simwarp/detail/kernel/substrate/model/interrupt.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>
#include <simwarp/detail/lp/memory/wipe_stack.hpp>

#include <fmt/format.h>

namespace simwarp::detail {
namespace {

Stamp stamp_of(gvt::Point point) { return {point.time, point.depth}; }

}  // namespace

OptimisticEngine::OptimisticEngine(const Model& model, const Options& options, Transport& transport,
                                   Watch* watch, Tuning tuning, Handover run)
    : watch_(watch),
      rank_(model, options, transport, watch != nullptr ? watch->pulse : unwatched_, tuning, run),
      started_(run.started) {
  if (rank_.is_first()) merger_.emplace(std::move(run.collector));
  for (const Parcel kind : {Parcel::effects, Parcel::totals, Parcel::failure}) {
    rank_.parcel_takers[kind] = [this, kind](int sender, std::string_view bytes) {
      merger_->take_parcel(sender, kind, bytes);
    };
  }
  begin_speculating();
}

[[gnu::always_inline]] inline void OptimisticEngine::take_event(const Event& event) {
  if (!wants_events()) [[unlikely]] {
    event.free_payload();
  } else if (rank_.aggregator.relays() && !rank_.placement().holds(event.key.target)) {
    rank_.aggregator.relay(rank_.placement().rank_of(event.key.target), event);
  } else {
    rank_.throttle.note_arrival();
    rank_.seen.load.traffic.note({event.key.sender, event.key.target});
    rank_.population->queue.push(event);
  }
}

void OptimisticEngine::take_broadcast(int rank, const Event& event) {
  if (wants_events() && rank == rank_.transport.rank()) return rank_.population->queue_for_all(event);
  if (wants_events()) rank_.aggregator.relay_broadcast(rank, event);
  event.free_payload();
}

bool OptimisticEngine::turn() {
  if (rank_.population) rank_.population->make_current();
  try {
    if (state_ == State::building) {
      state_ = State::running;
      rank_.pulse.set(Activity::stepping);
      rank_.has_checkpoint() ? rank_.checkpoints->load(*rank_.population, rank_.placement())
                             : speculator_->create_lps();
      time_.skip();
    }
    take_turn();
  } catch (...) {
    fail();
  }
  return state_ != State::over;
}

void OptimisticEngine::take_turn() {
  time_.begin_steps();
  const std::uint32_t steps = process_events();  // pick, roll back for a straggler, save, run
  time_.begin_mail(steps);
  rank_.pulse.set(steps > 0 ? Activity::messages : Activity::idle);
  send_mail(false);                                       // messages and anti-messages
  const bool had_mail = rank_.aggregator.collect(*this);  // they join the queue
  if (steps == 0 && !had_mail) rank_.transport.idle(time_.idle_seconds());
  const double seconds = time_.end_turn(steps);
  if (is_speculating()) {
    if (speculator_->is_short_of_memory()) rank_.seen.memory_seconds += seconds;
    if (steps == 0 && next_time_ <= last_time()) rank_.throttle.note_held_back(seconds);
  }
  if (steps > 0) rank_.pulse.set(Activity::gvt);
  advance_gvt();  // and then commit, and collect fossils
}

bool OptimisticEngine::is_speculating() const {
  return !failed_ && (state_ == State::running || state_ == State::pausing || state_ == State::approaching);
}

bool OptimisticEngine::wants_events() const {
  if (failed_ || state_ == State::running) return !failed_;
  if (state_ == State::draining) return task_->keeps_lps();
  if (state_ == State::settling) return rank_.end.is_as_planned();
  return is_speculating() || state_ == State::resuming;
}

std::uint32_t OptimisticEngine::process_events() {
  // A rank that waits comes here all the time, and counts as idle until it finds a step.
  rank_.pulse.set(is_idle_ ? Activity::idle : Activity::stepping);
  std::uint32_t steps = 0;
  if (is_speculating()) {
    if (rank_.pulse.must_quit.load(std::memory_order_relaxed))
      Population::give_up_instant(rank_.bounds.gvt.time);
    if (rank_.checkpoints != nullptr) wipe_stack<depth_of_mail>();
    if (state_ != State::pausing)
      steps = speculator_->take_burst(state_ == State::approaching ? cut_time_ : last_time());
    next_time_ = speculator_->undoer.next_step().time;
  }
  steps_since_round_ += steps;
  is_idle_ = steps == 0;
  return steps;
}

void OptimisticEngine::send_mail(bool is_voting) {
  Aggregator& aggregator = rank_.aggregator;
  if (!is_speculating()) return aggregator.flush(announced_);
  const Announcement announcement = speculator_->announcement(next_time_);
  if (rank_.is_near) {
    if (!is_voting && announcement != std::exchange(announced_, announcement)) aggregator.open_all();
    return aggregator.flush(announcement);
  }
  announced_ = announcement;
  const bool saves = rank_.strategy.tactics().saves;
  if (saves) aggregator.open_to_partners(announcement.clock - rank_.throttle.silence());
  const bool may_hold = state_ == State::running && next_time_ <= last_time() && (saves || !is_voting);
  may_hold ? aggregator.flush_due(announcement, rank_.throttle.transit()) : aggregator.flush(announcement);
}

void OptimisticEngine::take_announcement(int sender, Announcement announcement, bool is_null) {
  // Before the first round there is no GVT by which to tell that a rank has frozen.
  if (!wants_events() || rounds_ == 0) return;
  rank_.throttle.note_clock(sender, announcement.clock, !is_null);
  if (!rank_.is_near) return;
  promises_[sender] = announcement.promise;
  rank_.bounds.safe = std::max(rank_.bounds.safe, {std::ranges::min(promises_), 0});
}

void OptimisticEngine::take_parcel(int sender, Parcel kind, std::string_view bytes) {
  rank_.parcel_takers.at(kind)(sender, bytes);
}

Stamp OptimisticEngine::earliest_pending() {
  if (state_ == State::building) return {rank_.start_time, 0};
  if (!is_speculating()) return {forever, 0};
  return stamp_of(std::min(first_pending(*rank_.population), rank_.aggregator.earliest_held()));
}

void OptimisticEngine::advance_gvt() {
  using Phase = gvt::Counter::Phase;
  gvt::Counter& counter = rank_.counter;
  if (counter.phase() == Phase::draining || (counter.phase() == Phase::resting && round_is_due())) vote();
  if (counter.phase() != Phase::summing) return;
  if (const Vote* sum = rank_.transport.sum()) {
    if (time_.now() > voted_at_)
      rank_.seen.quickest_round = std::min(rank_.seen.quickest_round, time_.now() - voted_at_);
    if (!counter.take_sum(sum->share)) return;
    conclude_round(*sum);
    time_.skip();
  }
}

bool OptimisticEngine::round_is_due() const {
  if (failed_ || state_ != State::running || time_.idle_seconds() > 2e-6 || speculator_->needs_gvt() ||
      some_rank_waits_for_gvt_ || balancer_.awaits_orders() || time_.now() - voted_at_ > 500e-6)
    return true;
  // Near ranks hear each other's clocks, and need GVT only to commit, once it has shown the model's pace.
  if (rank_.is_near) return rounds_ <= 32 && steps_since_round_ >= rank_.throttle.steps_between_rounds();
  // Without promises, only a fresh GVT keeps the coming steps inside the lookahead.
  const Time lookahead = rank_.strategy.tactics().lookahead;
  return steps_since_round_ >= rank_.throttle.steps_between_rounds() ||
         (lookahead > 0 && steps_since_round_ >= 128 &&
          next_time_ > rank_.bounds.safe.time - 0.75 * lookahead);
}

void OptimisticEngine::vote() {
  const bool has_steps = is_speculating() || (state_ == State::settling && wants_events());
  if (rank_.checkpoints != nullptr) wipe_stack<depth_of_mail>();  // an anti-message makes an LP coast forward
  const gvt::Point pending = has_steps ? speculator_->undoer.next_step() : gvt::Point{};
  next_time_ = pending.time;
  send_mail(true);

  Vote own;
  if (!failed_) {
    own.survey = survey();
    if (state_ == State::pausing || state_ == State::settling)
      own.latest_step = rank_.population->latest_step();
    // For an interrupt, the steps that are saved can be undone.
    if (state_ == State::pausing && task_ == nullptr && !speculator_->has_spared_interior())
      own.latest_step = std::min(own.latest_step, rank_.bounds.safe.time);
    if (state_ == State::finishing) closing_output_.add_to(own);
    if (speculator_) speculator_->add_to(own);
    restore_point_.add_to(own);
    balancer_.add_to(own);
    own.raise(Vote::too_large_for_one_rank,
              2 * rank_.population->bytes() * static_cast<std::size_t>(rank_.transport.size()) >
                  memory_limit(rank_.options, 1));
  }
  own.raise(Vote::interrupted,
            interrupted_ || interrupted() || time_.now() - started_ > rank_.options.wall_limit);
  own.raise(Vote::failed, failed_);
  if (rank_.counter.phase() == gvt::Counter::Phase::resting) rank_.aggregator.has_relayed = false;
  own.raise(Vote::relayed, rank_.aggregator.has_relayed);
  own.share = rank_.aggregator.share_of_gvt(pending);
  rank_.transport.start_sum(own);
  voted_at_ = time_.now();
  steps_since_round_ = 0;
}

Survey OptimisticEngine::survey() const {
  const Readings& seen = rank_.seen;
  const RankProfile& profile = rank_.profile;
  const auto model_bytes = static_cast<double>(rank_.population->bytes());
  return {.between_ranks = seen.between_ranks.delays(),
          .shortest_between_lps = seen.shortest_between_lps,
          .steps_standing = static_cast<double>(profile.events_committed),
          .steps_taken = static_cast<double>(profile.events_committed + profile.events_rolled_back),
          .stepping_seconds = Survey::coarse(seen.stepping_seconds),
          .memory_seconds = Survey::coarse(seen.memory_seconds),
          .lp_bytes = static_cast<double>(rank_.population->lp_bytes()),
          .elapsed = time_.now() - started_,
          .quickest_round = seen.quickest_round,
          .model_bytes = model_bytes,
          .memory_share = model_bytes / static_cast<double>(rank_.memory_limit)};
}

void OptimisticEngine::conclude_round(const Vote& sum) {
  Pulse& pulse = rank_.pulse;
  pulse.set(Activity::gvt);
  pulse.rounds.store(++rounds_, std::memory_order_relaxed);
  if (sum.has(Vote::interrupted)) pulse.is_stopping = true;
  some_rank_waits_for_gvt_ = sum.has(Vote::waits_for_gvt);
  const Stamp arrived = rank_.bounds.reported;  // what was reported a round ago has reached the first rank
  pulse.gvt_holder = -1;
  try {
    advance_state(sum);
  } catch (...) {
    fail();
  }
  if (is_speculating()) pulse.gvt_holder = sum.share.minimum().holder;
  if (!merger_ || merger_->empty()) return;
  const double began = rank_.transport.clock();
  pulse.is_writing.store(true, std::memory_order_relaxed);
  merger_->release(arrived);
  pulse.is_writing.store(false, std::memory_order_relaxed);
  rank_.seen.busy_seconds += rank_.transport.clock() - began;
}

// The state changes before anything that can throw, so the ranks stay in step whatever fails.
void OptimisticEngine::advance_state(const Vote& sum) {
  if (state_ == State::reporting) {
    state_ = State::over;
  } else if (sum.has(Vote::failed)) {
    state_ = State::reporting;
    task_ = nullptr;
  } else if (sum.has(Vote::relayed) && (state_ == State::draining || state_ == State::settling)) {
    // Another round must show that they have arrived.
  } else if (state_ == State::draining || state_ == State::exchanging || state_ == State::resuming) {
    advance_cut(sum);
  } else if (sum.has(Vote::cannot_undo)) {
    go_back(sum);
  } else if (state_ == State::settling || state_ == State::finishing) {
    finish_lps(sum);
  } else {
    commit(sum);
  }
}

void OptimisticEngine::commit(const Vote& sum) {
  Bounds& bounds = rank_.bounds;
  RunEnd& end = rank_.end;
  // The next census is like a pending step, as it may broadcast.
  const Stamp census = rank_.census.next_stamp();
  bounds.gvt = std::max(bounds.gvt, std::min(stamp_of(sum.share.minimum()), census));
  if (stamp_of(sum.first_stop) < bounds.gvt)
    end.bring_forward(std::max(sum.first_stop.time, 0.0) + rank_.model.lookahead, Ending::stopped);
  if (state_ == State::pausing && task_ == nullptr) {
    state_ = State::running;
    rank_.has_heeded_interrupt = true;
    end.bring_forward(std::max({bounds.gvt.time, sum.latest_step, bounds.reported.time}),
                      Ending::interrupted);
  }
  const bool at_end = bounds.gvt.time > end.time;
  const bool model_failed = stamp_of(sum.first_error) < bounds.gvt && sum.first_error.time <= end.time;
  if (model_failed) state_ = State::reporting;
  if (at_end && !model_failed) reach_end();
  if (failed_) return;
  if (is_speculating()) steer(sum);
  if (bounds.gvt == census && (state_ == State::running || state_ == State::approaching)) begin_census();

  // What a pending step sends comes after it, and by the lookahead at least.
  const Stamp pending = std::min(stamp_of(sum.share.pending), census);
  const Stamp after_pending{pending.time, pending.depth + 1};
  const Stamp after_lookahead =
      std::max(after_pending, {pending.time + rank_.strategy.tactics().lookahead, 0});
  bounds.certain = std::max(bounds.certain, std::min(after_pending, stamp_of(sum.share.sent)));
  bounds.safe = std::max(bounds.safe, std::min(after_lookahead, stamp_of(sum.share.sent)));

  const Stamp committed = at_end ? Stamp::end_of(end.time) : bounds.gvt;
  rank_.pulse.certain_until = committed.time;
  rank_.throttle.note_round(committed.time, rank_.profile.events_committed, rank_.seen.quickest_round);
  if (const std::string effects = speculator_->commit(committed, sum.survey); !effects.empty())
    report(Parcel::effects, effects);
  bounds.reported = std::max(bounds.reported, committed);
  if (state_ == State::settling) speculator_->undoer.return_to(end.time);

  if (rank_.options.on_progress && !at_end && time_.now() - progress_shown_at_ > 1e-3) {
    progress_shown_at_ = time_.now();
    rank_.options.on_progress(bounds.reported.time);
  }
}

void OptimisticEngine::steer(const Vote& sum) {
  const Survey& all = sum.survey;
  const Time gvt = rank_.bounds.gvt.time;
  // An end that is all but out of reach is a safeguard, and the model will stop by itself.
  const Time done = gvt - rank_.start_time;
  const double progress = done > 1e-6 * rank_.end.time ? done / (rank_.end.time - rank_.start_time) : 0;
  Strategy& strategy = rank_.strategy;
  strategy.take(all, gvt, progress);
  if (all.memory_seconds > 0.005 + all.elapsed / 10 && !std::exchange(has_noted_memory_, true)) {
    rank_.add_note(
        fmt::format("The memory limit of {:.4g} MB a rank held the run back; a higher --memory-limit would "
                    "make it faster.",
                    static_cast<double>(rank_.memory_limit) / 1e6));
  }

  const bool is_interrupted = sum.has(Vote::interrupted) && !rank_.has_heeded_interrupt;
  if (is_interrupted && !checkpointing_.is_wanted()) {
    state_ = State::pausing;
    task_ = nullptr;
    return;
  }
  if (state_ != State::running) return advance_cut(sum);
  if (!rank_.end.is_as_planned() || rank_.has_heeded_interrupt) return;

  const bool is_losing = rank_.options.mode == Mode::automatic && rank_.tuning.may_give_up &&
                         !sum.has(Vote::too_large_for_one_rank) && strategy.is_losing();
  const bool guesses = strategy.tactics().is_learned || sum.has(Vote::interior_spared);
  if (checkpointing_.is_wanted() && (is_interrupted || rank_.checkpoints->is_due(all.elapsed))) {
    begin_cut(checkpointing_);
  } else if (is_losing && !balancer_.may_yet_help()) {
    begin_cut(giving_up_);
    steps_given_up_ = static_cast<std::uint64_t>(all.steps_taken);
    rank_.add_note(fmt::format(
        "Time Warp on {} ranks ran at only about {:.2g} times the sequential speed, so the run started "
        "over on the sequential engine; --mode optimistic insists.",
        rank_.transport.size(), strategy.speed_up()));
  } else if (guesses && restore_point_.is_due(all, progress)) {
    begin_cut(restore_point_);
  } else if (sum.has(Vote::moves_ordered)) {
    begin_cut(move_);
  } else {
    balancer_.take_sum(sum, progress > 0 ? all.elapsed / progress - all.elapsed : forever, is_losing);
  }
}

void OptimisticEngine::begin_cut(CutTask& task) {
  task_ = &task;
  state_ = task.keeps_lps() ? State::pausing : State::draining;
}

void OptimisticEngine::begin_census() {
  task_after_census_ = state_ == State::approaching ? task_ : nullptr;
  task_ = &census_taking_;
  state_ = State::draining;
}

// No rank has passed the end, so the cut for a last checkpoint needs no approach.
void OptimisticEngine::reach_end() {
  state_ = State::settling;
  if (rank_.checkpoints == nullptr || !rank_.checkpoints->is_due_at(rank_.end) ||
      std::exchange(has_saved_end_, true))
    return;
  task_ = &checkpointing_;
  cut_time_ = rank_.end.time;
  state_ = State::draining;
}

void OptimisticEngine::advance_cut(const Vote& sum) {
  const CutTask::Cut cut{cut_time_, sum};
  switch (state_) {
    case State::pausing:
      state_ = State::approaching;
      cut_time_ = std::max(rank_.bounds.gvt.time, sum.latest_step);
      return speculator_->undoer.cancel_overdue({forever, 0});
    case State::approaching:
      if (!task_->is_wanted()) state_ = State::running;
      if (task_->is_wanted() && rank_.bounds.gvt.time > cut_time_) state_ = State::draining;
      return;
    case State::draining:
      state_ = task_ == &giving_up_ ? State::reporting : State::exchanging;
      if (failed_) return;
      rank_.pulse.set(Activity::saving);
      speculator_.reset();
      announced_ = {};  // the promise was for the LPs as they were
      rank_.aggregator.forget_partners();
      if (EventQueue& queue = rank_.population->queue; task_->keeps_lps() && queue.anti_messages() > 0)
        queue.annihilate_pairs();
      return task_->send(cut);
    case State::exchanging:
      state_ = State::resuming;
      if (failed_) return;
      rank_.pulse.set(Activity::saving);
      task_->receive(cut);
      return begin_speculating();
    default: return resume(cut);
  }
}

void OptimisticEngine::resume(const CutTask::Cut& cut) {
  // LPs that are built again send messages, and so had to wait until now.
  state_ = failed_ || task_->keeps_lps() || restore_point_.has_lps() ? State::running : State::building;
  CutTask& done = *task_;
  if (task_after_census_ != nullptr) {
    task_ = std::exchange(task_after_census_, nullptr);
    state_ = State::approaching;
  }
  if (!failed_) done.conclude(cut);
}

void OptimisticEngine::go_back(const Vote& sum) {
  // At the end, ranks have merely run past a stop.
  const bool guessed_wrong = state_ != State::settling;
  begin_cut(going_back_);
  if (!guessed_wrong) return;
  const Time time = std::max(rank_.bounds.gvt.time, sum.share.minimum().time);
  rank_.strategy.note_wrong_guess(time);
  rank_.add_note(
      fmt::format("Near time {:.6g} {}, so the run went back to time {:.6g}.", time * rank_.model.time_scale,
                  sum.has(Vote::lost_lp)           ? "a step that was not saved had to be abandoned"
                  : sum.has(Vote::interior_spared) ? "a rollback reached further than any before it"
                                                   : "a message came sooner than any before it",
                  restore_point_.time() * rank_.model.time_scale));
}

void OptimisticEngine::begin_speculating() {
  next_time_ = rank_.bounds.gvt.time;
  rank_.bounds.safe = rank_.bounds.certain;
  promises_.assign(rank_.is_near ? static_cast<std::size_t>(rank_.transport.size()) : 0, 0);
  if (rank_.is_near) promises_[rank_.transport.rank()] = forever;
  speculator_.emplace(rank_);
}

void OptimisticEngine::finish_lps(const Vote& sum) {
  const bool begins = std::exchange(state_, State::finishing) == State::settling;
  if (begins && sum.share.minimum().time == forever)
    rank_.end.note_nothing_left(rank_.model, sum.latest_step);
  const std::uint32_t end_of_piece = begins ? 0 : closing_output_.end_of_piece(sum, rank_.model.lps);
  if (end_of_piece == UINT32_MAX) state_ = State::reporting;
  if (failed_) return;
  rank_.pulse.set(Activity::stepping);
  rank_.pulse.certain_until = forever;
  speculator_.reset();
  if (const std::string effects = closing_output_.take_before(end_of_piece); !effects.empty())
    report(Parcel::effects, effects);
  rank_.bounds.reported = ClosingOutput::stamp_of(end_of_piece);
  if (state_ == State::finishing) return closing_output_.fill(*rank_.population, rank_.end.time);
  if (watch_ != nullptr) watch_->report(rank_.profile);
  report(Parcel::totals, encode(rank_.population->totals(rank_.profile)));
}

// The first rank's own does not wait for the mail, as it may fail in the very last round.
void OptimisticEngine::report(Parcel kind, std::string_view bytes) {
  merger_ ? merger_->take_parcel(0, kind, bytes) : rank_.aggregator.post_parcel(0, kind, bytes);
}

void OptimisticEngine::fail() {
  if (!std::exchange(failed_, true)) report(Parcel::failure, encode(Failure::from_current_exception()));
}

std::optional<Handover> OptimisticEngine::handover() {
  if (!merger_ || task_ != &giving_up_ || merger_->has_failure()) return std::nullopt;
  rank_.pulse.set(Activity::stepping);
  rank_.pulse.certain_until = forever;
  return Handover{.collector = merger_->take_collector(),
                  .started = started_,
                  .reported_until = rank_.bounds.reported,
                  .profile = {.events_rolled_back = steps_given_up_},
                  .notes = std::move(rank_.notes),
                  .checkpoints = rank_.checkpoints};
}

Outcome OptimisticEngine::outcome() {
  if (!merger_) return {};
  try {
    Outcome outcome = merger_->conclude(rank_.end.reason, rank_.end.time);
    Results& results = outcome.results;
    results.mode = Mode::optimistic;
    results.gvt_rounds = rounds_;
    results.wall_seconds = rank_.transport.clock() - started_;
    results.notes.insert(results.notes.end(), rank_.notes.begin(), rank_.notes.end());
    if (rank_.checkpoints != nullptr) rank_.checkpoints->add_to(results);
    return outcome;
  } catch (...) {
    return {{}, Failure::from_current_exception()};
  }
}

}  // namespace simwarp::detail
