// Which of a rank's LPs take its time, and whom they talk to. It is taken only on a rank that has too much to
// do.
#pragma once

#include <simwarp/detail/kernel/substrate/placement/traffic.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace simwarp::detail {

class LoadSample {
 public:
  struct TimedStep {
    std::uint32_t lp;
    float seconds;
  };

  LoadSample() { traffic.close(); }

  /// It is spread over about `seconds`.
  LoadSample(std::size_t lps_here, double seconds)
      : traffic(lps_here), spacing_(std::max(closest_spacing, 2 * seconds / most_steps)) {}

  bool is_open() const { return spacing_ > 0 && steps_.size() < most_steps; }
  void close() {
    spacing_ = 0;
    traffic.close();
  }

  /// How many steps to take before the next is timed. It varies, so as not to keep step with the model.
  std::uint32_t gap(double step_seconds) const {
    return static_cast<std::uint32_t>(spacing_ / step_seconds + static_cast<double>(steps_.size() % 3));
  }

  /// The rank may have lost its core meanwhile, so a step counts for no more than some dozen usual ones.
  void note(std::uint32_t lp, double seconds, double step_seconds) {
    steps_.push_back({lp, static_cast<float>(std::clamp(seconds, 0.0, 64 * step_seconds))});
  }
  const std::vector<TimedStep>& steps() const { return steps_; }

  TrafficSample traffic{0};

 private:
  static constexpr std::size_t most_steps = 1 << 16;
  static constexpr double closest_spacing = 2e-6;  // timing a step costs a twentieth of this

  double spacing_ = 0;
  std::vector<TimedStep> steps_;
};

}  // namespace simwarp::detail
