#include <simwarp/detail/kernel/time_warp/pacing/strategy.hpp>

#include <simwarp/detail/kernel/time_warp/pacing/delay_watch.hpp>

#include <algorithm>
#include <utility>

namespace simwarp::detail {
namespace {

constexpr Method unsaved_in_order{.saves = false, .sweeps = false};
constexpr Method unsaved_sweep{.saves = false, .sweeps = true};
constexpr Method saved_in_order{.saves = true, .sweeps = false};
constexpr Method saved_sweep{.saves = true, .sweeps = true};

constexpr double large_lp_bytes = 16 << 10;
constexpr double lead_of_sequential_engine = 1.12;  // over this one in order, as it watches no delays

}  // namespace

Strategy::Strategy(Time declared_lookahead, std::int64_t lps, int ranks, bool ranks_exchange_promises,
                   Tuning tuning)
    : declared_(declared_lookahead),
      lps_(static_cast<double>(lps)),
      ranks_(ranks),
      exchanges_promises_(ranks_exchange_promises),
      tuning_(tuning) {
  note_restart(0, std::nullopt);
}

void Strategy::note_restart(Time time, std::optional<Time> distrust_until) {
  if (distrust_until) {
    constexpr int most_wrong_guesses = 3;
    distrust_until_ = *distrust_until;
    if (++wrong_guesses_ >= most_wrong_guesses) distrust_until_ = forever;
  }
  const bool is_alone = ranks_ == 1;
  incumbent_ = preferred_ = is_alone ? unsaved_in_order : saved_in_order;
  tactics_ = {
      incumbent_,         is_alone ? Time{forever} : declared_, declared_, false, 0, wrong_guesses_ == 0,
      wrong_guesses_ == 0};
  trial_.reset();
  period_.reset();
  paced_at_.reset();
  began_.reset();
  paced_gvt_ = time;
}

void Strategy::take(const Survey& survey, Time gvt, double expected_seconds, bool has_sheltered) {
  has_sheltered_ = has_sheltered;
  expected_seconds_ = expected_seconds;
  if (!began_) began_ = survey.elapsed;
  measure_pace(survey, gvt);
  lookaheads_ = {ranks_ == 1 ? Time{forever} : lookahead_from(survey.between_ranks, gvt),
                 lookahead_from(survey.between_lps, gvt)};

  // What is in use may get a little worse before it is dropped, or a model on the border would flap.
  const Method preferred =
      is_possible(unsaved_in_order, survey, preferred_.saves ? 1 : 3) ? unsaved_in_order : saved_in_order;
  if (std::exchange(preferred_, preferred) != preferred || !is_possible(incumbent_, survey, 3)) {
    incumbent_ = preferred;
    trial_.reset();
    period_.reset();
  } else if (trial_ && !is_possible(*trial_, survey, 3)) {
    conclude_trial(0, survey.elapsed);
    period_.reset();
  }
  judge(survey);

  const Method method = trial_.value_or(incumbent_);
  tactics_.method = method;
  tactics_.between_ranks = method.saves && ranks_ > 1 ? declared_ : lookaheads_.between_ranks;
  tactics_.between_lps = method == unsaved_sweep ? lookaheads_.between_lps : declared_;
  tactics_.shelters = method == saved_in_order && wrong_guesses_ == 0;
  tactics_.guesses = (tactics_.shelters && has_sheltered) ||
                     (ranks_ > 1 && tactics_.between_ranks > declared_) || tactics_.between_lps > declared_;
  const double step_seconds = recent_taken_ > 0 ? recent_seconds_ / recent_taken_ : 0;
  tactics_.wait_seconds = ranks_ * (3e-6 + 2 * survey.quickest_round) + (ranks_ - 1) * step_seconds;
  // Waiting to learn may take as long as saving every LP would.
  const bool has_no_floor = 16 * survey.between_ranks.shortest <= survey.between_ranks.longest &&
                            (survey.between_ranks.longest < forever || survey.between_ranks.shortest == 0);
  tactics_.is_learning = tactics_.is_learning && method.saves && !has_no_floor &&
                         (lookaheads_.between_ranks == 0 || recent_time_ == 0) &&
                         survey.elapsed - *began_ < 1e-9 * survey.lp_bytes / ranks_;
}

void Strategy::measure_pace(const Survey& survey, Time gvt) {
  if (paced_at_) {
    const double steps = survey.steps_standing - paced_at_->steps_standing;
    if (gvt <= paced_gvt_ || gvt == forever || steps < 64 * ranks_) return;
    constexpr double memory = 0.9;
    recent_steps_ = memory * recent_steps_ + steps;
    recent_time_ = memory * recent_time_ + (gvt - paced_gvt_);
    recent_taken_ = memory * recent_taken_ + survey.steps_taken - paced_at_->steps_taken;
    recent_seconds_ = memory * recent_seconds_ + survey.stepping_seconds - paced_at_->stepping_seconds;
  }
  paced_at_ = survey;
  paced_gvt_ = gvt;
}

// A declared lookahead needs no restore points, so a learned one must be much longer to be worth it.
Time Strategy::lookahead_from(ShortDelays delays, Time gvt) const {
  if (gvt <= distrust_until_) return declared_;
  const Time learned = tuning_.is_rash && delays.shortest < forever ? delays.shortest : likely_floor(delays);
  return learned > 2 * declared_ ? learned : declared_;
}

bool Strategy::is_possible(Method method, const Survey& survey, double leniency) const {
  if (method == saved_in_order || (method == unsaved_in_order && ranks_ == 1)) return true;
  if (recent_time_ == 0) return false;
  const auto rank_bytes = static_cast<double>(tuning_.block_bytes) * ranks_;
  if (method.sweeps && (survey.lp_bytes < static_cast<double>(tuning_.fewest_bytes_to_sweep()) * ranks_ ||
                        lps_ < fewest_lps_to_sweep * ranks_))
    return false;
  // In a block of few LPs, most messages would be stragglers.
  if (method.saves)
    return survey.memory_share < 0.2 &&
           (tuning_.is_rash || 16 * survey.lp_bytes < lps_ * static_cast<double>(tuning_.block_bytes));

  const Time window = method.sweeps ? lookaheads_.between_lps : lookaheads_.between_ranks;
  const double steps = leniency * window * recent_steps_ / recent_time_ / ranks_;
  if (method.sweeps && !tuning_.is_rash && steps < 16 * survey.lp_bytes / rank_bytes) return false;
  if (survey.lp_bytes > large_lp_bytes * lps_) return steps >= 1;
  // With under a step for each LP in a window the cache gains little, and a trial on a cold start can
  // mislead.
  if (method.sweeps && !tuning_.is_rash && ranks_ == 1 && steps < lps_) return false;
  const double meeting_seconds =
      tuning_.shortest_window_seconds * (exchanges_promises_ ? 1 : 1 + 8e6 * survey.quickest_round);
  return steps > 0 && steps * recent_seconds_ / recent_taken_ >= meeting_seconds;
}

bool Strategy::deserves_trial(Method method, const Survey& survey, double idle_share) const {
  if (method == incumbent_ || survey.elapsed < next_trial_at_[index_of(method)]) return false;
  if (method == saved_in_order && ranks_ == 1) return false;
  if (!method.saves) return is_possible(method, survey, method.sweeps ? 1 : 3);
  // A trial that saves may copy every LP a few times.
  const double seconds_at_stake = tuning_.trial_seconds + 1e-9 * survey.lp_bytes / ranks_;
  if (seconds_at_stake > 0.03 * expected_seconds_ && method != preferred_ && !tuning_.is_rash) return false;
  if (incumbent_.saves && !has_sheltered_) return is_possible(method, survey, 1);

  // To start saving takes as much memory again as the LPs have, or more.
  const double modest_bytes = has_sheltered_ ? 16 << 20 : 256 << 20;
  if (survey.model_bytes > modest_bytes || survey.memory_share > 0.2) return false;
  // Running ahead cannot help the ranks that wait for a busier one, which is up to half of the time.
  if (!method.sweeps) return idle_share > 0.5;
  return is_possible(method, survey, 1) && !is_possible(unsaved_sweep, survey, 3) &&
         likely_floor(survey.between_lps) == 0;
}

void Strategy::judge(const Survey& survey) {
  if (lull_until_) return;
  if (!period_) return begin_period(survey, true);
  const double seconds = survey.elapsed - period_->elapsed;
  const double steps = survey.steps_standing - period_->steps;
  if (seconds < std::max(tuning_.trial_seconds, std::min((survey.elapsed - *began_) / 100, 1.0))) return;
  const bool is_like_sequential = ranks_ == 1 && trial_.value_or(incumbent_) == unsaved_in_order;
  const double rate = steps / seconds * (is_like_sequential ? lead_of_sequential_engine : 1);
  // A sweep shows its speed only when every LP has run a few times.
  const bool is_hopeless =
      trial_ && rate < incumbent_rate_ / 2 && (!warms_up_ || seconds > 6 * tuning_.trial_seconds);
  if (trial_ && trial_->saves && trial_->sweeps && steps < 8 * lps_ && !is_hopeless) return;
  if (warms_up_ && !is_hopeless) return begin_period(survey, false);

  if (trial_) {
    conclude_trial(rate, survey.elapsed);
    return begin_period(survey, true);
  }
  incumbent_rate_ = rate;
  const double idle_share = (survey.idle_seconds - period_->idle_seconds) / seconds / ranks_;
  for (const Method method : {unsaved_sweep, unsaved_in_order, saved_sweep, saved_in_order}) {
    if (!trial_ && deserves_trial(method, survey, idle_share)) trial_ = method;
  }
  // After a wrong guess it stays, or the next engine would make the same.
  if (is_like_sequential && !trial_ && tuning_.may_give_up && wrong_guesses_ == 0)
    lull_until_ = std::max(1.5 * survey.elapsed, std::ranges::max(next_trial_at_));
  begin_period(survey, trial_.has_value());
}

// The clearer the defeat, the longer until the loser's next chance.
void Strategy::conclude_trial(double rate, double elapsed) {
  // The plainer method needs less memory, so the other must be clearly faster.
  const bool is_plainer = *trial_ == preferred_ || (!trial_->sweeps && incumbent_.sweeps);
  const bool wins = (tuning_.is_rash && rate > 0) || rate > incumbent_rate_ * (is_plainer ? 0.95 : 1.05);
  const Method loser = wins ? std::exchange(incumbent_, *trial_) : *trial_;
  const double margin = 1 - std::min(rate, incumbent_rate_) / std::max({rate, incumbent_rate_, 1.0});
  const double wait = (8 * tuning_.trial_seconds + (elapsed - *began_) / 2) * (2 + 30 * margin);
  // A method that is unseated may only have had a bad moment, and gets a second chance at once.
  is_rematch_ = wins && !is_rematch_;
  next_trial_at_[index_of(loser)] = is_rematch_ || tuning_.is_rash ? elapsed : elapsed + wait;
  trial_.reset();
}

void Strategy::begin_period(const Survey& survey, bool warms_up) {
  period_ = {survey.elapsed, survey.steps_standing, survey.idle_seconds};
  warms_up_ = warms_up;
}

}  // namespace simwarp::detail
