// The optimistic engine's changes of course: another method, a checkpoint, going back, starting over.
//
// All that decides a stage comes from the sum of the votes, so the ranks agree without a word.
#include <simwarp/kernel/warp/optimistic.hpp>

#include <fmt/core.h>

#include <cmath>

namespace simwarp::detail {

Survey OptimisticEngine::survey(double clock) const {
  const auto coarse = [](double seconds) { return std::floor(seconds * 0x1p24) / 0x1p24; };
  const RankProfile& profile = seen_.profile;
  const auto model_bytes = static_cast<double>(speculator_->model_bytes());
  return {.between_ranks = seen_.between_ranks.delays(),
          .between_lps = seen_.between_lps.delays(),
          .steps_standing = static_cast<double>(profile.events_committed),
          .steps_taken = static_cast<double>(profile.events_committed + profile.events_rolled_back),
          .stepping_seconds = coarse(stepping_seconds_),
          .idle_seconds = coarse(idle_seconds_),
          .memory_seconds = coarse(memory_seconds_),
          .lp_bytes = static_cast<double>(population_->lp_bytes()),
          .elapsed = clock - started_,
          .quickest_round = quickest_round_,
          .model_bytes = model_bytes,
          .memory_share = model_bytes / static_cast<double>(memory_limit_)};
}

void OptimisticEngine::steer(const Vote& sum) {
  const Survey& survey = sum.survey;
  // An end that is all but out of reach is a safeguard, and the model will stop by itself.
  const double progress = gvt_.time > 1e-6 * last_time_ ? gvt_.time / last_time_ : 0;
  const double stepping = survey.stepping_seconds / transport_.size();
  const double expected_seconds = progress > 0 ? stepping / progress : 2 * survey.elapsed;
  strategy_.take(survey, gvt_.time, expected_seconds);
  const Tactics& tactics = strategy_.tactics();
  rounds_swept_ += tactics.method.sweeps ? 1 : 0;
  if (survey.memory_seconds > 0.005 + survey.elapsed / 10 && !std::exchange(has_noted_memory_, true)) {
    add_note(
        fmt::format("The memory limit of {:.4g} MB a rank held the run back; a higher --memory-limit would "
                    "make it faster.",
                    static_cast<double>(memory_limit_) / 1e6));
  }

  const bool may_start_over = ending_ == Ending::end_time && interrupt_halt_ == Halt::none;
  const bool may_give_up = may_start_over && options_.mode == Mode::automatic && transport_.size() > 1 &&
                           tuning_.may_give_up && !sum.has(Vote::too_large_for_one_rank);
  const bool is_losing = may_give_up && !strategy_.is_trying() && !tactics.is_learning &&
                         payoff_.is_losing(survey, progress, tactics.method.saves);
  if (is_losing) placement_search_.hurry();
  if (checkpoint_halt_ == Halt::pausing) {
    checkpoint_halt_ = Halt::agreed;
    checkpoint_time_ = std::max(gvt_.time, sum.latest_step);
    if (!failed_) speculator_->cancel_all_undone();
  } else if (checkpoint_halt_ == Halt::agreed) {
    if (gvt_.time > checkpoint_time_ && interrupt_halt_ != Halt::pausing) drain_for(Purpose::checkpoint);
  } else if (may_start_over && sum.has(Vote::new_placement)) {
    add_note("The run started over, with the LPs placed by who talks to whom.");
    drain_for(Purpose::new_placement);
  } else if (is_losing && placement_search_.is_over()) {
    add_note(fmt::format(
        "Time Warp on {} ranks ran at about {:.2g} times the sequential speed, so the run started "
        "over on the sequential engine; --mode optimistic insists.",
        transport_.size(), payoff_.speed_up()));
    steps_given_up_ = static_cast<std::uint64_t>(survey.steps_taken);
    drain_for(Purpose::give_up);
  } else if (may_start_over && tactics.guesses && checkpoint_is_due(survey, progress)) {
    checkpoint_halt_ = Halt::pausing;
  } else if (!failed_) {
    placement_search_.take_sum(sum, placement(), progress > 0 ? expected_seconds : forever);
  }
}

// Young's interval, for a run that will go on about as long again. One with no end in sight will probably
// call stop(), and the steps that other ranks have taken beyond that must then be undone.
bool OptimisticEngine::checkpoint_is_due(const Survey& survey, double progress) const {
  const double cost = tuning_.checkpoint_seconds + Checkpoint::seconds_a_byte * survey.model_bytes;
  const double chance_of_going_back = progress < 1e-3 || tuning_.is_rash ? 1 : 0.02;
  return survey.elapsed > checkpointed_at_ + std::sqrt(2 * cost * survey.elapsed / chance_of_going_back);
}

void OptimisticEngine::drain_for(Purpose purpose) {
  stage_ = Stage::draining;
  purpose_ = purpose;
  checkpoint_halt_ = Halt::none;
}

void OptimisticEngine::go_back(const Vote& sum) {
  const bool guessed_wrong = stage_ == Stage::running;
  drain_for(Purpose::go_back);
  if (interrupt_halt_ == Halt::pausing) interrupt_halt_ = Halt::none;
  if (!guessed_wrong) return;
  distrust_until_ = std::max(gvt_.time, sum.share.minimum().time);
  add_note(fmt::format(
      "Near time {:.6g} a message came sooner than any before it, so the run went back to time {:.6g}.",
      *distrust_until_ * model_.time_scale, checkpoint_ ? checkpoint_->time * model_.time_scale : 0));
}

void OptimisticEngine::serve_purpose(const Vote& sum) {
  if (stage_ == Stage::resuming) {
    // Without a checkpoint the LPs are made again, which sends messages, and so must wait until now.
    stage_ = purpose_ == Purpose::checkpoint || checkpoint_ || failed_ ? Stage::running : Stage::starting;
    checkpointed_at_ = std::max(checkpointed_at_, sum.survey.elapsed);
    if (sum.has(Vote::checkpoint_lost) && checkpointed_at_ < forever) {
      checkpoint_.reset();
      checkpointed_at_ = forever;
      add_note(
          "No checkpoint could be written to the temporary folder (TMPDIR), so going back means starting "
          "over.");
    }
    return;
  }

  // A failure that comes now still has a round in which to reach all ranks.
  stage_ = purpose_ == Purpose::give_up ? Stage::reporting : Stage::resuming;
  if (purpose_ == Purpose::checkpoint && !checkpoint_) checkpoint_.emplace();
  if (purpose_ == Purpose::new_placement) checkpoint_.reset();
  if (failed_ || purpose_ == Purpose::give_up) return;
  pulse_.gvt_holder = -1;
  pulse_.set(Activity::saving);
  if (purpose_ == Purpose::checkpoint) {
    speculator_->stand_down();
    checkpoint_->time = checkpoint_time_;
    checkpoint_->steps = seen_.profile.events_committed;
    checkpoint_is_lost_ = !checkpoint_->write(*population_);
  } else if (purpose_ == Purpose::new_placement) {
    restart(placement_search_.take_placement());
  } else {
    restart(checkpoint_ ? std::nullopt : std::optional(placement()));
  }
}

/// From the checkpoint, or with a placement from the start.
void OptimisticEngine::restart(std::optional<Placement> new_placement) {
  pulse_.set(Activity::rollback);
  const Time time = checkpoint_ ? checkpoint_->time : 0;
  RankProfile& profile = seen_.profile;
  const std::uint64_t steps = checkpoint_ ? checkpoint_->steps : 0;
  profile.events_rolled_back += std::exchange(profile.events_committed, steps) - steps;
  ++profile.rollbacks;
  strategy_.note_restart(time, std::exchange(distrust_until_, std::nullopt));
  payoff_.forget();

  speculator_.reset();
  if (new_placement) {
    if (purpose_ == Purpose::new_placement) {
      seen_.traffic = TrafficSample(new_placement->size());
      seen_.between_ranks = {};
    }
    population_.reset();
    population_ = std::make_unique<Population>(model_, options_, std::move(*new_placement));
  } else {
    checkpoint_->read(*population_);
  }
  begin_speculating(time);
}

void OptimisticEngine::begin_speculating(Time start) {
  gvt_ = {start, 0};
  next_time_ = start;
  announced_ = {};
  pulse_.certain_until = start;
  promises_.assign(exchanges_promises_ ? static_cast<std::size_t>(transport_.size()) : 0, 0);
  if (exchanges_promises_) promises_[transport_.rank()] = forever;
  speculator_.emplace(Speculator::Surroundings{model_, tuning_, transport_, post_, pulse_, seen_},
                      *population_, Budget(memory_limit_, transport_.size()), start);
  speculator_->follow(strategy_.tactics());
}

void OptimisticEngine::add_note(std::string note) {
  if (desk_) notes_.push_back(std::move(note));
}

std::optional<Handover> OptimisticEngine::handover() {
  if (!desk_ || purpose_ != Purpose::give_up || desk_->has_failure()) return std::nullopt;
  pulse_.set(Activity::stepping);
  pulse_.certain_until = forever;
  return Handover{.collector = desk_->take_collector(),
                  .started = started_,
                  .reported_until = reported_until_,
                  .profile = {.events_rolled_back = steps_given_up_},
                  .notes = std::move(notes_)};
}

}  // namespace simwarp::detail
