// The optimistic engine's changes of course: another method, a cut, going back, starting over.
//
// All that decides a stage comes from the sum of the votes, so the ranks agree without a word.
#include <simwarp/detail/kernel/time_warp/optimistic.hpp>

#include <fmt/format.h>

#include <cmath>

namespace simwarp::detail {

Survey OptimisticEngine::survey(double clock) const {
  const RankProfile& profile = seen_.profile;
  const auto model_bytes = static_cast<double>(speculator_->model_bytes());
  return {.between_ranks = seen_.between_ranks.delays(),
          .between_lps = seen_.between_lps.delays(),
          .steps_standing = static_cast<double>(profile.events_committed),
          .steps_taken = static_cast<double>(profile.events_committed + profile.events_rolled_back),
          .messages_sent = static_cast<double>(profile.messages_sent),
          .stepping_seconds = Survey::coarse(stepping_seconds_),
          .idle_seconds = Survey::coarse(idle_seconds_),
          .memory_seconds = Survey::coarse(memory_seconds_),
          .lp_bytes = static_cast<double>(population_->lp_bytes()),
          .uncommitted_bytes = static_cast<double>(speculator_->budget.uncommitted()),
          .elapsed = clock - started_,
          .quickest_round = quickest_round_,
          .model_bytes = model_bytes,
          .memory_share = model_bytes / static_cast<double>(memory_limit_)};
}

void OptimisticEngine::steer(const Vote& sum) {
  const Survey& survey = sum.survey;
  // An end that is all but out of reach is a safeguard, and the model will stop by itself.
  const Time done = gvt_.time - start_time_;
  const double progress = done > 1e-6 * end_.time ? done / (end_.time - start_time_) : 0;
  const double stepping = survey.stepping_seconds / transport_.size();
  const double expected_seconds = progress > 0 ? stepping / progress : 2 * survey.elapsed;
  strategy_.take(survey, gvt_.time, expected_seconds, sum.has(Vote::shelters));
  const Tactics& tactics = strategy_.tactics();
  rounds_swept_ += tactics.method.sweeps ? 1 : 0;
  if (survey.memory_seconds > 0.005 + survey.elapsed / 10 && !std::exchange(has_noted_memory_, true)) {
    add_note(
        fmt::format("The memory limit of {:.4g} MB a rank held the run back; a higher --memory-limit would "
                    "make it faster.",
                    static_cast<double>(memory_limit_) / 1e6));
  }

  if (std::string note = migration_.take_note(); !note.empty()) add_note(std::move(note));
  if (cut_halt_ != Halt::none) return advance_cut(sum);
  if (!end_.is_as_planned() || interrupt_halt_ != Halt::none) return;
  if (stops_at_checkpoint_ || (checkpoints_ != nullptr && checkpoints_->is_due(survey.elapsed)))
    return begin_cut(Purpose::checkpoint);

  if (strategy_.lull_until()) return begin_cut(Purpose::hand_back);

  const bool may_give_up = options_.mode == Mode::automatic && transport_.size() > 1 && tuning_.may_give_up &&
                           !sum.has(Vote::too_large_for_one_rank);
  const bool is_losing = may_give_up && !strategy_.is_trying() && !tactics.is_learning &&
                         payoff_.is_losing(survey, progress, tactics.method.saves);
  if (is_losing || migration_.has_hope()) placement_search_.hurry();
  if (sum.has(Vote::new_placement)) {
    add_note("The run started over, with the LPs placed by who talks to whom.");
    drain_for(Purpose::new_placement);
  } else if (is_losing && placement_search_.is_over() && !migration_.has_hope()) {
    add_note(fmt::format(
        "Time Warp on {} ranks ran at only about {:.2g} times the sequential speed, so the run started "
        "over on the sequential engine; --mode optimistic insists.",
        transport_.size(), payoff_.speed_up()));
    steps_given_up_ = static_cast<std::uint64_t>(survey.steps_taken);
    drain_for(Purpose::give_up);
  } else if (tactics.guesses && restore_point_is_due(survey, progress)) {
    begin_cut(Purpose::restore_point);
  } else {
    const double seconds_left = progress > 0 ? survey.elapsed / progress - survey.elapsed : survey.elapsed;
    // Half of the limit stays free, as the model may yet grow.
    const double room = static_cast<double>(memory_limit_) / 2 - static_cast<double>(population_->bytes());
    const bool moves_are_ordered = sum.has(Vote::moves_ordered);
    if (moves_are_ordered) begin_cut(Purpose::move);
    if (failed_ || moves_are_ordered) return;
    placement_search_.take_sum(sum, placement(), progress > 0 ? expected_seconds : forever);
    migration_.take_sum(sum, placement(), seconds_left, room);
  }
}

void OptimisticEngine::begin_cut(Purpose purpose) {
  purpose_ = purpose;
  cut_halt_ = Halt::pausing;
}

void OptimisticEngine::advance_cut(const Vote& sum) {
  if (cut_halt_ == Halt::pausing) {
    cut_halt_ = Halt::agreed;
    cut_time_ = std::max(gvt_.time, sum.latest_step);
    if (!failed_) speculator_->cancel_all_undone();
  } else if ((purpose_ == Purpose::checkpoint || purpose_ == Purpose::hand_back) && !end_.is_as_planned()) {
    cut_halt_ = Halt::none;  // a later job, or the other engine, would not know of the stop
  } else if (gvt_.time > cut_time_ && interrupt_halt_ != Halt::pausing) {
    drain_for(purpose_);
  }
}

// Young's interval, for a run that will go on about as long again. One with no end in sight will probably
// call stop(), and the steps that other ranks have taken beyond that must then be undone.
bool OptimisticEngine::restore_point_is_due(const Survey& survey, double progress) const {
  const double cost = tuning_.restore_point_seconds + RestorePoint::seconds_a_byte * survey.model_bytes;
  const double chance_of_going_back = progress < 1e-3 || tuning_.is_rash ? 1 : 0.02;
  return survey.elapsed >
         restore_point_made_at_ + std::sqrt(2 * cost * survey.elapsed / chance_of_going_back);
}

void OptimisticEngine::drain_for(Purpose purpose) {
  stage_ = Stage::draining;
  purpose_ = purpose;
  cut_halt_ = Halt::none;
}

void OptimisticEngine::go_back(const Vote& sum) {
  const bool guessed_wrong = stage_ == Stage::running;
  drain_for(Purpose::go_back);
  if (interrupt_halt_ == Halt::pausing) interrupt_halt_ = Halt::none;
  if (!guessed_wrong) return;
  distrust_until_ = std::max(gvt_.time, sum.share.minimum().time);
  add_note(fmt::format("Near time {:.6g} {}, so the run went back to time {:.6g}.",
                       *distrust_until_ * model_.time_scale,
                       sum.has(Vote::lost_lp)    ? "a step that was not saved had to be abandoned"
                       : sum.has(Vote::shelters) ? "a rollback reached further than any before it"
                                                 : "a message came sooner than any before it",
                       time_to_go_back_to() * model_.time_scale));
}

void OptimisticEngine::add_note(std::string note) {
  if (merger_) notes_.push_back(std::move(note));
}

std::optional<Handover> OptimisticEngine::handover() {
  if (!merger_ || !leaves_run_ || merger_->has_failure()) return std::nullopt;
  pulse_.set(Activity::stepping);
  pulse_.certain_until = forever;
  Handover run{.collector = merger_->take_collector(),
               .started = started_,
               .reported_until = reported_until_,
               .notes = std::move(notes_),
               .checkpoints = checkpoints_};
  if (purpose_ == Purpose::hand_back) {
    speculator_.reset();
    run.population = std::move(population_);
    run.now = cut_time_;
    run.profile = std::move(seen_.profile);
    run.gvt_rounds = earlier_rounds_ + rounds_;
    run.next_try_at = started_ + strategy_.lull_until().value_or(0);
  } else {
    run.profile.events_rolled_back = steps_given_up_;
    // From a checkpoint of this job, the two would time different steps.
    if (!has_checkpoint() || checkpoints_->last()->time == start_time_)
      run.pace_to_beat = payoff_.pace_to_beat();
  }
  return run;
}

}  // namespace simwarp::detail
