#include <simwarp/detail/kernel/time_warp/policy/throttle.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace simwarp::detail {
namespace {

constexpr double shortest_lead = 2;
constexpr double longest_lead = 32768;
constexpr double longest_lead_seconds = 2e-3;
constexpr std::uint64_t first_steps = 32;  // that need not wait for GVT, and show the pace
constexpr double windows_beyond_gvt = 16;
constexpr double longest_burst = 256;
constexpr double shortest_burst_seconds = 5e-6;
constexpr double longest_burst_seconds = 200e-6;
constexpr double bursts_between_batches = 16;
constexpr double bursts_in_a_lead = 8;
constexpr double longest_period_seconds = 0.5e-3;

// A longer lead adds more waste than it spares waiting, so the best one has less of the first.
constexpr double weight_of_waiting = 0.9;
constexpr double most_weight_of_waiting = 4;  // among many ranks, where others wait in turn

// A rank with little to do would gamble all its idle time, and its anti-messages would slow the busy ones.
constexpr double largest_share_wasted = 0.5;
constexpr double cost_of_anti_message = 4;  // in steps

}  // namespace

Throttle::Throttle(Time gvt, std::uint64_t steps_standing, int ranks, bool is_far)
    : is_far_(is_far),
      levels_(std::bit_width(static_cast<unsigned>(ranks - 1))),
      gvt_(gvt),
      steps_standing_(steps_standing) {}

Time Throttle::slowest_neighbour() const {
  if (neighbour_count_ == 0 || neighbour_count_ > neighbours_.size()) return gvt_;
  Time slowest = forever;
  for (std::size_t place = 0; place < neighbour_count_; ++place)
    slowest = std::min(slowest, neighbours_[place].time);
  return std::max(gvt_, slowest);
}

Time Throttle::horizon() const {
  if (is_far_ && steps_taken_ < first_steps) return forever;
  if (!is_far_ || neighbour_count_ <= most_neighbours) return slowest_neighbour() + window_;
  // The clocks just heard are far fresher than GVT, but may miss the slowest rank.
  return std::clamp(std::ranges::min(recent_clocks_), gvt_, gvt_ + windows_beyond_gvt * window_) + window_;
}

// Others wait for this rank's promise, which must be renewed several times in a lookahead.
std::uint32_t Throttle::burst_within(Time lookahead) const {
  const double longest = std::clamp(longest_burst_seconds / step_seconds_, 1.0, 2 * longest_burst);
  if (time_per_step() == 0) return static_cast<std::uint32_t>(longest);
  return static_cast<std::uint32_t>(std::min(std::max(lookahead / time_per_step() / 2, 8.0), longest));
}

std::uint32_t Throttle::steps_between_rounds() const {
  return static_cast<std::uint32_t>(std::clamp(lead_ / 4, 1024.0, 4096.0));
}

void Throttle::note_clock(int rank, Time time, bool brings_messages) {
  period_.batches += brings_messages ? 1 : 0;
  recent_clocks_[clocks_heard_++ % recent_clocks_.size()] = time;
  if (neighbour_count_ > neighbours_.size()) return;
  std::size_t place = 0;
  while (place < neighbour_count_ && neighbours_[place].rank != rank) ++place;
  // A rank with nothing to do may be woken at any time.
  if (place < neighbours_.size()) neighbours_[place] = {rank, time == forever ? gvt_ : time};
  neighbour_count_ = std::max(neighbour_count_, place + 1);
}

void Throttle::note_round(Time gvt, std::uint64_t steps_standing, double quickest_round) {
  hop_seconds_ = quickest_round / (levels_ + 1);
  if (gvt == forever || gvt <= gvt_) return;
  constexpr double memory = 0.95;
  const Time before = std::exchange(gvt_, gvt);
  if (needs_own_clock() && window_ > 0) return;
  recent_time_ = memory * recent_time_ + (gvt - before);
  recent_steps_ *= memory;
  note_steps_standing(steps_standing);
}

void Throttle::note_own_clock(Time clock, std::uint64_t steps_standing) {
  if (steps_taken_ == 0) first_step_at_ = clock;
  if (clock == forever || clock <= first_step_at_ || steps_taken_ < first_steps) return;
  recent_time_ = clock - first_step_at_;
  note_steps_standing(steps_standing);
}

void Throttle::note_steps_standing(std::uint64_t steps) {
  recent_steps_ += static_cast<double>(steps) - static_cast<double>(std::exchange(steps_standing_, steps));
  window_ = lead_ * time_per_step();
}

void Throttle::note_work(std::uint64_t steps, double seconds) {
  period_.steps += steps;
  steps_taken_ += steps;
  period_.work += seconds;
  if (period_.work + period_.mail + period_.held_back > period_seconds_ ||
      static_cast<double>(period_.steps) > 64 * lead_)
    adapt();
}

void Throttle::note_rollback(double steps_undone, double steps_coasted, double seconds) {
  // One that was held up by something else must not scare the throttle.
  const double cost = std::clamp(seconds / step_seconds_, 1.0, 4 * (steps_undone + steps_coasted) + 1000);
  ++period_.rollbacks;
  period_.rollback_cost += cost;
  period_.wasted_steps += steps_undone + cost;
}

void Throttle::adapt() {
  if (period_.work <= 0) return;
  const auto steps = static_cast<double>(period_.steps);
  const double measured = std::max(period_.work / steps, 1e-9);
  step_seconds_ = 0.75 * step_seconds_ + 0.25 * std::min(measured, 8 * step_seconds_);

  const double wasted_share = period_.wasted_steps / (steps + period_.wasted_steps);
  adapt_lead();
  adapt_burst(wasted_share);
  period_ = {};
  period_seconds_ = std::min(1.15 * period_seconds_, longest_period_seconds);
}

// It moves by the difference of the two costs, so a rare and costly rollback counts in full.
void Throttle::adapt_lead() {
  const auto steps = static_cast<double>(period_.steps);
  // Where most messages are stragglers anyway, a longer lead makes rollbacks deeper but hardly more frequent.
  recent_arrivals_ = 0.9 * recent_arrivals_ + static_cast<double>(period_.arrivals) + 0.1;
  recent_rollbacks_ = 0.9 * recent_rollbacks_ + static_cast<double>(period_.rollbacks) + 1e-6;
  const double stragglers = std::min(recent_rollbacks_ / recent_arrivals_, 0.9);
  const double waste = period_.wasted_steps - stragglers * period_.rollback_cost +
                       cost_of_anti_message * static_cast<double>(period_.anti_messages);
  const double weight = std::min(weight_of_waiting * (is_far_ ? levels_ : 1), most_weight_of_waiting);
  const double waiting = std::min(weight * period_.held_back / step_seconds_, largest_share_wasted * steps);
  usual_cost_ += (waste + waiting - usual_cost_) / 8;
  is_starting_ = is_starting_ && waste < std::max(waiting / 4, steps / 50);
  const double change = is_starting_ && waiting > steps / 10
                            ? std::log(std::min(2 + period_.held_back / period_.work, 3.0))
                            : std::clamp(0.15 * (waiting - waste) / (usual_cost_ + steps / 200), -1.0, 0.7);
  // A rank with less to do seems busy while its lead lasts, and a move must wait for the others to catch up.
  const double longest = std::clamp(longest_lead_seconds / step_seconds_, 256.0, longest_lead);
  const double lead = std::clamp(lead_ * std::exp(change), shortest_lead, longest);
  window_ *= lead / lead_;
  lead_ = lead;
}

// Late mail does harm once a burst is long beside the gaps between batches: each answer then undoes more
// work, whose anti-messages are late in turn.
void Throttle::adapt_burst(double wasted_share) {
  recent_batches_ = 0.9 * recent_batches_ + static_cast<double>(period_.batches);
  recent_work_ = 0.9 * recent_work_ + static_cast<double>(period_.steps);
  const double harmless = std::max({shortest_burst_seconds / step_seconds_, lead_ / bursts_in_a_lead,
                                    recent_work_ / (recent_batches_ + 1) / bursts_between_batches});
  // Most of the time for mail goes by the message, and longer bursts would not save it.
  const bool is_costly = wasted_share * period_.work > period_.mail / 10;
  burst_ = is_costly ? std::max(0.8 * burst_, harmless) : 1.25 * burst_;
  // Batches to far ranks wait to fill, so short bursts do not make more of them.
  const double longest_seconds =
      is_far_ ? std::clamp(1.5 * hop_seconds_, 3e-6, longest_burst_seconds) : longest_burst_seconds;
  burst_ = std::clamp(std::min(burst_, longest_seconds / step_seconds_), 1.0, longest_burst);
}

}  // namespace simwarp::detail
