#include <simwarp/detail/kernel/time_warp/policy/strategy.hpp>

#include <algorithm>

namespace simwarp::detail {

Strategy::Strategy(Time declared_lookahead, std::int64_t lps, int ranks, bool ranks_are_near,
                   bool is_restless)
    : declared_(declared_lookahead),
      lps_(static_cast<double>(lps)),
      ranks_(ranks),
      ranks_are_near_(ranks_are_near),
      is_restless_(is_restless) {
  start_afresh();
}

void Strategy::start_afresh() {
  tactics_ = {.lookahead = declared_,
              .spares_interior = wrong_guesses_ == 0,
              .wait_seconds = std::max(tactics_.wait_seconds, rules::wait_seconds(ranks_, 0, 0))};
  paced_at_.reset();
}

void Strategy::note_wrong_guess(Time time) {
  constexpr int most_wrong_guesses = 3;
  distrust_until_ = ++wrong_guesses_ < most_wrong_guesses ? time : Time{forever};
}

void Strategy::take(const Survey& survey, Time gvt, double progress) {
  const Mark now{survey, progress, gvt};
  measure_pace(now);
  const double step_seconds = recent_.seconds / std::max(recent_.steps_taken, 1.0);
  const Time lookahead = lookahead_from(survey.between_ranks, gvt);
  const double steps = recent_.time > 0 ? lookahead * recent_.steps_standing / recent_.time / ranks_ : 0;
  const rules::Window window{steps, step_seconds, survey.lp_bytes / lps_,
                             ranks_are_near_ ? 0 : survey.quickest_round};
  tactics_.saves =
      is_restless_ ? steps == 0 || ++surveys_ % 32 >= 28 : !rules::lookahead_pays(window, !tactics_.saves);
  tactics_.lookahead = tactics_.saves ? declared_ : lookahead;
  tactics_.is_learned = tactics_.lookahead > declared_;
  tactics_.wait_seconds = rules::wait_seconds(ranks_, survey.quickest_round, step_seconds);

  if (!building_seconds_) building_seconds_ = survey.elapsed;
  const double running = survey.elapsed - *building_seconds_;
  if (marks_.empty() || survey.elapsed - marks_.back().survey.elapsed > running / 16) marks_.push_back(now);
  while (marks_.size() > 2 && survey.elapsed - marks_[1].survey.elapsed > running / 2) marks_.pop_front();
}

void Strategy::measure_pace(const Mark& now) {
  if (paced_at_) {
    const Survey& before = paced_at_->survey;
    const double steps = now.survey.steps_standing - before.steps_standing;
    if (now.gvt <= paced_at_->gvt || now.gvt == forever || steps < 64 * ranks_) return;
    constexpr double memory = 0.9;
    recent_ = {memory * recent_.steps_standing + steps,
               memory * recent_.steps_taken + now.survey.steps_taken - before.steps_taken,
               memory * recent_.seconds + now.survey.stepping_seconds - before.stepping_seconds,
               memory * recent_.time + (now.gvt - paced_at_->gvt)};
  }
  paced_at_ = now;
}

// A declared lookahead needs no restore points, so a learned one must be much longer to be worth it.
Time Strategy::lookahead_from(ShortDelays delays, Time gvt) const {
  if (gvt <= distrust_until_) return declared_;
  const Time learned =
      is_restless_ && delays.shortest < forever ? delays.shortest : rules::likely_floor(delays);
  return learned > 2 * declared_ ? learned : declared_;
}

rules::Stretch Strategy::later_half() const {
  const Mark& from = marks_.front();
  const Mark& to = marks_.back();
  return {from.survey, to.survey,     from.progress, to.progress, building_seconds_.value_or(0),
          ranks_,      tactics_.saves};
}

}  // namespace simwarp::detail
