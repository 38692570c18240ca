#include <simwarp/kernel/warp/throttle.hpp>

#include <algorithm>
#include <cmath>

namespace simwarp::detail {
namespace {

constexpr double shortest_lead = 2;
constexpr double longest_lead = 32768;
constexpr double longest_burst = 256;
constexpr double longest_burst_seconds = 50e-6;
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
  return static_cast<std::uint32_t>(std::clamp(lead_ / 4, 1024.0, 2048.0));
}

void Throttle::note_clock(int rank, Time time) {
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
  if (period_.steps == 0) return;
  const auto steps = static_cast<double>(period_.steps);
  const double measured = std::max(period_.work / steps, 1e-9);
  step_seconds_ = 0.75 * step_seconds_ + 0.25 * std::min(measured, 8 * step_seconds_);

  const double wasted_share = period_.wasted_steps / (steps + period_.wasted_steps);
  // Most of the time for mail goes by the message, and longer bursts would not save it.
  const double cost_of_restraint = period_.held_back + period_.mail / 10;
  const double boldness = std::max(
      {wasted_share * period_.work / (cost_of_restraint + 1e-12), wasted_share / largest_share_wasted,
       static_cast<double>(period_.anti_messages) / steps / largest_share_cancelled});
  // Far from the balance it moves fast, so that short runs find it too.
  const double factor =
      std::clamp(std::pow(boldness + 1e-9, -0.2), 0.7, cost_of_restraint > period_.work / 8 ? 2.0 : 1.15);
  const double lead = std::clamp(lead_ * factor, shortest_lead, longest_lead);
  window_ *= lead / lead_;
  lead_ = lead;
  burst_ = static_cast<std::uint32_t>(
      std::clamp(std::min(lead_ / 4, longest_burst_seconds / step_seconds_), 1.0, longest_burst));
  period_ = {};
}

}  // namespace simwarp::detail
