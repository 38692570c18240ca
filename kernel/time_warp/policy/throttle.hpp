// The adaptive limit on optimism: how far a rank may run ahead, and how long it may go without its mail.
//
// Both are counted in steps. The lead grows while waiting costs more than the work undone, and the burst
// while the mail does.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace simwarp::detail {

class Throttle {
 public:
  /// With more, the slowest of them says little that GVT does not.
  static constexpr std::size_t most_neighbours = 7;

  /// Ranks are far from each other unless they all exchange promises.
  Throttle(Time gvt, std::uint64_t steps_standing, int ranks, bool is_far);

  /// No step after this time may run yet.
  Time horizon() const;

  /// The model time that passes while a batch travels and waits for its reader's burst to end.
  Time transit() const { return 2 * hop_seconds_ / step_seconds_ * time_per_step(); }

  /// How far this rank's clock may move before its neighbours need to hear of it.
  Time silence() const { return window_ > 0 ? std::max(0.7 * window_, transit()) : forever; }

  /// The model time that a step covers; 0 until GVT has moved.
  Time time_per_step() const { return recent_time_ / std::max(recent_steps_, 1.0); }

  /// How many steps to take between two looks at the mail.
  std::uint32_t burst() const { return static_cast<std::uint32_t>(burst_); }
  std::uint32_t burst_within(Time lookahead) const;
  std::uint32_t steps_between_rounds() const;
  double step_seconds() const { return step_seconds_; }

  /// A batch has said how far its rank has got, which is fresher news than GVT.
  void note_clock(int rank, Time time, bool brings_messages);
  void note_round(Time gvt, std::uint64_t steps_standing, double quickest_round);

  /// At the start GVT lags too far to show the pace, so a far rank goes by its own clock.
  bool needs_own_clock() const { return is_far_ && is_starting_ && steps_taken_ < 8192; }
  void note_own_clock(Time clock, std::uint64_t steps_standing);

  void note_work(std::uint64_t steps, double seconds);
  void note_arrival() { ++period_.arrivals; }

  void note_rollback(double steps_undone, double steps_coasted, double seconds);
  void note_anti_messages(std::size_t all, std::uint64_t to_other_ranks) {
    period_.wasted_steps += static_cast<double>(all) / 2;
    period_.anti_messages += to_other_ranks;
  }
  void note_mail(double seconds) { period_.mail += seconds; }
  void note_held_back(double seconds) { period_.held_back += seconds; }

 private:
  struct Neighbour {
    int rank;
    Time time;
  };

  struct Period {
    std::uint64_t steps = 0;
    std::uint64_t batches = 0;
    std::uint64_t anti_messages = 0;
    std::uint64_t arrivals = 0;
    std::uint64_t rollbacks = 0;
    double wasted_steps = 0;
    double rollback_cost = 0;
    double work = 0;
    double mail = 0;
    double held_back = 0;
  };

  Time slowest_neighbour() const;
  void note_steps_standing(std::uint64_t steps);
  void adapt();
  void adapt_lead();
  void adapt_burst(double wasted_share);

  bool is_far_;
  double levels_;  // of a reduction
  double hop_seconds_ = 0;
  double lead_ = 64;
  bool is_starting_ = true;  // the lead grows fast until work is undone
  double burst_ = 8;
  double step_seconds_ = 100e-9;
  Period period_;
  double period_seconds_ = 20e-6;  // it grows, so that the first guesses do not last long
  double recent_arrivals_ = 0;     // both fade, so that their ratio is the share of stragglers
  double recent_rollbacks_ = 0;
  double usual_cost_ = 0;   // of waste and waiting in a period
  double recent_work_ = 0;  // both fade, so that their ratio is the number of steps between batches
  double recent_batches_ = 0;

  Time gvt_ = 0;
  Time first_step_at_ = forever;
  std::uint64_t steps_taken_ = 0;
  Time window_ = 0;
  std::uint64_t steps_standing_ = 0;
  double recent_time_ = 0;  // both fade, so that their ratio is the model time that a step covers
  double recent_steps_ = 0;

  std::array<Neighbour, most_neighbours> neighbours_{};
  std::size_t neighbour_count_ = 0;
  std::array<Time, 16> recent_clocks_{};  // of any ranks, where there are more
  std::size_t clocks_heard_ = 0;
};

}  // namespace simwarp::detail
