#include <simwarp/detail/kernel/time_warp/policy/rules.hpp>

#include <algorithm>
#include <cmath>

namespace simwarp::detail::rules {
namespace {

constexpr double shortest_window_seconds = 1e-6;
constexpr double rounds_in_a_window = 8;
constexpr double leniency = 3;  // with a lookahead that is in use, or a model on the border would flap
constexpr std::size_t large_lp = 16 << 10;

constexpr double seconds_around_round = 3e-6;
constexpr double copies_in_a_rollback = 3;      // to save, to restore, and for fresh pages
constexpr double shortest_quiet_interval = 16;  // both in the costs of a snapshot
constexpr double longest_interval = 200;

constexpr std::size_t smallest_epoch = 256 << 10;
constexpr std::size_t ample_epoch = 4 << 20;

constexpr double seconds_a_stored_byte = 1.5e-9;
constexpr double chance_of_wrong_guess = 0.02;

constexpr double share_of_logged_step = 0.8;  // that the sequential engine would take
constexpr double share_of_unlogged_step = 0.9;
constexpr double shortest_evidence = 0.015;  // seconds
constexpr double share_risked = 0.03;        // of the sequential time, on a run that may yet pick up
constexpr double risked_on_unknown = 0.025;  // seconds a rank
constexpr double settling_a_byte = 3e-9;     // of LPs, which wait and are saved on fresh pages at first
constexpr double risked_on_growth = 0.25;    // seconds

double sequential_step_seconds(const Stretch& stretch) {
  return (stretch.saves ? share_of_logged_step : share_of_unlogged_step) *
         (stretch.to.stepping_seconds - stretch.from.stepping_seconds) /
         (stretch.to.steps_taken - stretch.from.steps_taken);
}

}  // namespace

// Delays that crowd near the shortest suggest a floor, and how closely says how far below it may lie.
Time likely_floor(ShortDelays delays) {
  if (!(delays.longest < 2 * delays.shortest)) return 0;
  return 0.999 * (delays.shortest - (delays.longest - delays.shortest) / 2);
}

bool lookahead_pays(const Window& window, bool is_in_use) {
  const double steps = window.steps * (is_in_use ? leniency : 1);
  if (window.bytes_of_lp > large_lp) return steps >= 1;
  return steps * window.step_seconds >= shortest_window_seconds + rounds_in_a_window * window.round_seconds;
}

double wait_seconds(int ranks, double round_seconds, double step_seconds) {
  return ranks * (seconds_around_round + 2 * round_seconds) + (ranks - 1) * step_seconds;
}

// A new LP thus waits for as long as saving it would take. A lookahead often shows in that time.
bool saving_pays(std::size_t bytes, double copy_seconds, double quiet_steps, double wait_seconds) {
  return bytes <= large_lp || copies_in_a_rollback * copy_seconds < (quiet_steps + 1) * wait_seconds;
}

// Saving costs cost / interval a step, and coasting interval / 2 a rollback; the square root balances them.
double snapshot_interval(double cost, double quiet_steps, bool has_been_rolled_back) {
  const double shortest = has_been_rolled_back ? 0 : shortest_quiet_interval * cost;
  return std::clamp(std::sqrt(2 * cost * quiet_steps), shortest, longest_interval * cost);
}

std::size_t epoch_bytes(std::size_t opening_bytes) {
  return std::max({smallest_epoch, std::min(8 * opening_bytes, ample_epoch), opening_bytes / 4});
}

std::size_t ample_bytes(std::size_t lp_bytes) { return lp_bytes + epoch_bytes(lp_bytes) + ample_epoch / 2; }

// Young's interval, for a run that will go on about as long again. One with no end in sight will probably
// call stop(), and the steps that other ranks have taken beyond that must then be undone.
double restore_point_interval(double fixed_seconds, const Survey& survey, double progress) {
  const double cost = fixed_seconds + seconds_a_stored_byte * survey.model_bytes;
  return std::sqrt(2 * cost * survey.elapsed / (progress < 1e-3 ? 1 : chance_of_wrong_guess));
}

double speed_up(const Stretch& stretch) {
  return std::max(stretch.to.steps_standing - stretch.from.steps_standing, 1.0) *
         sequential_step_seconds(stretch) / (stretch.to.elapsed - stretch.from.elapsed);
}

bool is_losing(const Stretch& stretch) {
  const auto& [from, to, progress_from, progress, building, ranks, saves] = stretch;
  if (to.elapsed - from.elapsed < shortest_evidence || to.steps_taken - from.steps_taken < 16 * ranks)
    return false;
  const double running = to.elapsed - building;
  if (running < settling_a_byte * to.lp_bytes / ranks) return false;
  const double work_done = to.steps_standing * sequential_step_seconds(stretch);
  if (progress == 0) return speed_up(stretch) < 1 && running - work_done > risked_on_unknown * ranks;
  // A model that is getting busier, as an epidemic does, has most of its work and its parallelism to come.
  const bool is_growing = 1 - from.steps_standing / to.steps_standing > 1.3 * (1 - progress_from / progress);
  if (is_growing && running < risked_on_growth) return false;
  const double all_work = work_done / progress;
  const double sequential_seconds = all_work + ranks * building;
  return running > share_risked * sequential_seconds &&
         (all_work - work_done) / speed_up(stretch) > sequential_seconds;
}

}  // namespace simwarp::detail::rules
