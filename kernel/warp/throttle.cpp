#include <simwarp/kernel/warp/throttle.hpp>

#include <algorithm>
#include <cmath>

namespace simwarp::detail {
namespace {

constexpr double shortest_lead = 2;
constexpr double longest_lead = 32768;
constexpr double longest_burst = 256;
constexpr double shortest_burst_seconds = 3e-6;
constexpr double longest_burst_seconds = 200e-6;
constexpr double bursts_between_batches = 16;
constexpr double period_seconds = 0.5e-3;

// A rank with little to do would gamble all its idle time, and its anti-messages would slow the busy ones.
constexpr double largest_share_wasted = 0.6;
constexpr double largest_share_cancelled = 0.05;

}  // namespace

Time Throttle::horizon() const {
  if (neighbour_count_ == 0 || neighbour_count_ > neighbours_.size()) return gvt_ + window_;
  Time slowest = forever;
  for (std::size_t place = 0; place < neighbour_count_; ++place)
    slowest = std::min(slowest, neighbours_[place].time);
  return std::max(gvt_, slowest) + window_;
}

std::uint32_t Throttle::steps_between_rounds() const {
  return static_cast<std::uint32_t>(std::clamp(lead_ / 4, 1024.0, 4096.0));
}

void Throttle::note_clock(int rank, Time time) {
  ++period_.batches;
  if (neighbour_count_ > neighbours_.size()) return;
  std::size_t place = 0;
  while (place < neighbour_count_ && neighbours_[place].rank != rank) ++place;
  // A rank with nothing to do may be woken at any time.
  if (place < neighbours_.size()) neighbours_[place] = {rank, time == forever ? gvt_ : time};
  neighbour_count_ = std::max(neighbour_count_, place + 1);
}

void Throttle::note_gvt(Time gvt, std::uint64_t steps_standing) {
  if (gvt <= gvt_ || gvt == forever) return;
  constexpr double memory = 0.95;
  recent_time_ = memory * recent_time_ + (gvt - gvt_);
  recent_steps_ =
      memory * recent_steps_ + static_cast<double>(steps_standing) - static_cast<double>(steps_standing_);
  gvt_ = gvt;
  steps_standing_ = steps_standing;
  window_ = lead_ * recent_time_ / std::max(recent_steps_, 1.0);
}

void Throttle::note_work(std::uint64_t steps, double seconds) {
  period_.steps += steps;
  period_.work += seconds;
  if (period_.work + period_.mail + period_.held_back > period_seconds ||
      static_cast<double>(period_.steps) > 64 * lead_)
    adapt();
}

void Throttle::note_held_back(double seconds) { period_.held_back += seconds; }

void Throttle::adapt() {
  if (period_.work <= 0) return;
  const auto steps = static_cast<double>(period_.steps);
  const double measured = std::max(period_.work / steps, 1e-9);
  step_seconds_ = 0.75 * step_seconds_ + 0.25 * std::min(measured, 8 * step_seconds_);

  const double wasted_share = period_.wasted_steps / (steps + period_.wasted_steps);
  adapt_lead(wasted_share);
  adapt_burst(wasted_share);
  period_ = {};
}

void Throttle::adapt_lead(double wasted_share) {
  const double cancelled_share =
      static_cast<double>(period_.anti_messages) / static_cast<double>(period_.steps);
  const double held_back_share = period_.held_back / period_.work;
  const double boldness =
      std::max({(wasted_share + 0.001) / (2 * held_back_share + 0.002), wasted_share / largest_share_wasted,
                cancelled_share / largest_share_cancelled});
  // Far from the balance it moves fast, so that short runs find it too.
  const double factor = std::clamp(std::pow(boldness, -0.2), 0.85, held_back_share > 0.125 ? 2.0 : 1.15);
  const double lead = std::clamp(lead_ * factor, shortest_lead, longest_lead);
  window_ *= lead / lead_;
  lead_ = lead;
}

// Late mail does harm once a burst is long beside the gaps between batches: each answer then undoes more
// work, whose anti-messages are late in turn.
void Throttle::adapt_burst(double wasted_share) {
  recent_batches_ = 0.9 * recent_batches_ + static_cast<double>(period_.batches);
  recent_work_ = 0.9 * recent_work_ + static_cast<double>(period_.steps);
  const double harmless = std::max(shortest_burst_seconds / step_seconds_,
                                   recent_work_ / (recent_batches_ + 1) / bursts_between_batches);
  // Most of the time for mail goes by the message, and longer bursts would not save it.
  const bool is_costly = wasted_share * period_.work > period_.mail / 10;
  burst_ = is_costly ? std::max(0.8 * burst_, harmless) : 1.25 * burst_;
  burst_ = std::clamp(std::min(burst_, longest_burst_seconds / step_seconds_), 1.0, longest_burst);
}

}  // namespace simwarp::detail
