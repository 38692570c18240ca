// The work to be shared among stations, as the user's file and flags describe it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/balancing/solver/problem.hpp"
#include "models/tables/distribution.hpp"

namespace simwarp::balancing {

using tables::Micros;

namespace limits {
inline constexpr std::size_t tasks = 5'000;
inline constexpr std::size_t precedences = 500'000;
inline constexpr std::size_t products = 100;
inline constexpr std::size_t mix_sequence = 100'000;
inline constexpr std::size_t file_bytes = std::size_t{32} << 20U;
inline constexpr Micros work = 1000 * tables::day;  // of all tasks for one product
}  // namespace limits

/// Of a time, in microseconds. Those of independent times add up.
struct Moments {
  static Moments of(const tables::Distribution& time);

  /// Throws InputError if it is too wide to simulate.
  void check_spread() const;

  double mean = 0;
  double variance = 0;
};

struct Task {
  std::string name;
  std::vector<Moments> times;  // for each product, or just one
};

/// What to balance for. It has one of the two.
struct Goal {
  std::optional<Micros> takt;
  std::optional<std::uint32_t> stations;
};

/// How parts get from one station to the next.
struct Coupling {
  std::uint32_t buffer = 0;  // places between two stations, or tables::unlimited
  bool is_paced = false;     // all parts move on together, and there are no buffers
};

struct TaskList {
  /// Whether a station's time can differ from one part to the next.
  bool varies() const;

  /// The time of a part taken at random from the mix, summed over these tasks.
  Moments time_of(const std::vector<TaskId>& chosen) const;
  Moments time_of(const std::vector<TaskId>& chosen, std::size_t product) const;

  /// In microseconds, with each task's mean over the mix.
  Problem problem() const;

  /// Each station's tasks, in an order in which they can be done.
  std::vector<std::vector<TaskId>> by_station(const Assignment& assignment) const;

  std::vector<Task> tasks;
  std::vector<std::vector<TaskId>> predecessors;
  std::vector<std::string> products;  // none without a mix
  std::vector<double> shares{1};      // one for each of a task's times
  std::vector<std::size_t> sequence;  // of the products, if they do not come at random
  Goal goal;                          // if the file has one
};

/// To the microsecond, without a unit: "57.25".
std::string in_seconds(double span);

}  // namespace simwarp::balancing
