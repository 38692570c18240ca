#include <simwarp/detail/kernel/time_warp/pacing/payoff.hpp>

#include <algorithm>
#include <cmath>

namespace simwarp::detail {
namespace {

constexpr double shortest_evidence = 0.01;   // seconds
constexpr double share_risked = 0.025;       // of the sequential time, on a run that may yet pick up
constexpr double risked_on_unknown = 0.025;  // seconds a rank
constexpr double risked_on_growth = 0.25;    // seconds
constexpr double cached_bytes = 8e6;
constexpr double crossing_seconds = 100e-9;  // what a message to another rank adds to the steps
constexpr double error_of_estimate = 1.2;    // without saving; with it, the estimate is too low if anything
constexpr double error_of_timing = 1.1;

/// What a step would cost without Time Warp's logs and routing.
double sequential_step_seconds(double parallel_seconds, double crossings, bool saves, double lp_bytes) {
  // One core has less cache than several, and the sequential engine takes LPs in no order that would spare
  // it.
  const double factor = lp_bytes > cached_bytes ? 1.15 : 0.92;
  return factor * (saves ? std::max(0.7 * parallel_seconds, parallel_seconds - 80e-9)
                         : std::max(0.5 * parallel_seconds, parallel_seconds - crossings * crossing_seconds));
}

}  // namespace

bool Payoff::is_losing(const Survey& survey, double progress, bool saves) {
  if (construction_seconds_ == 0) construction_seconds_ = survey.elapsed;
  const double running = survey.elapsed - construction_seconds_;
  if (!marks_.empty() && survey.elapsed - marks_.back().survey.elapsed < std::max(0.002, running / 16))
    return false;
  marks_.push_back({survey, progress});
  while (marks_.size() > 2 &&
         survey.elapsed - marks_[1].survey.elapsed > std::max(shortest_evidence, running / 2))
    marks_.pop_front();
  const Survey& since = marks_.front().survey;
  const double seconds = survey.elapsed - since.elapsed;
  const double taken = survey.steps_taken - since.steps_taken;
  if (seconds < shortest_evidence || taken < 16 * ranks_) return false;

  const double step_seconds =
      sequential_step_seconds((survey.stepping_seconds - since.stepping_seconds) / taken,
                              (survey.messages_sent - since.messages_sent) / taken, saves, survey.lp_bytes);
  speed_up_ = std::max(survey.steps_standing - since.steps_standing, 1.0) * step_seconds / seconds;
  const double work_done = survey.steps_standing * step_seconds;
  if (progress == 0) return speed_up_ < 0.9 && running - work_done > risked_on_unknown * ranks_;
  // A model that is getting busier, as an epidemic does, has most of its work and its parallelism to come.
  const double recent_share_of_steps = 1 - since.steps_standing / survey.steps_standing;
  const double recent_share_of_time = 1 - marks_.front().progress / progress;
  if (recent_share_of_steps > 1.3 * recent_share_of_time && running < risked_on_growth) return false;
  const double all_work = work_done / progress;
  const double sequential_seconds = all_work + ranks_ * construction_seconds_;
  const bool is_cheap_to_check =
      running + ranks_ * construction_seconds_ < 2 * share_risked * sequential_seconds;
  return running > share_risked * sequential_seconds &&
         (all_work - work_done) / speed_up_ * (is_cheap_to_check && !saves ? error_of_estimate : 1) >
             sequential_seconds;
}

std::optional<PaceToBeat> Payoff::pace_to_beat() const {
  if (speed_up_ < 0.5) return std::nullopt;
  const Survey& first = marks_.front().survey;
  const Mark& last = marks_.back();
  // So short a timing is noisy, and must be the clearer the more it contradicts the estimate.
  const double margin = error_of_timing / std::sqrt(std::min(speed_up_, 1.0));
  return PaceToBeat{first.steps_standing, std::max(last.survey.steps_standing, first.steps_standing + 1),
                    (last.survey.elapsed - first.elapsed) * margin / (1 - std::min(last.progress, 0.99))};
}

}  // namespace simwarp::detail
