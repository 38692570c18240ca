#include "models/balancing/screening.hpp"

#include <simwarp/simwarp.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace simwarp::balancing {
namespace {

constexpr std::size_t usual_parts = 4000;

template <class Value>
void put_at_random(std::vector<Value>& values, Value value, Random& random) {
  values.push_back(value);
  std::swap(values.back(), values[static_cast<std::size_t>(random.randint(0, std::ssize(values) - 1))]);
}

}  // namespace

// The products come in their exact shares and the draws in opposite pairs, so that chance shifts no load.
Screening::Screening(const TaskList& list) : list_(list) {
  Random random(1);
  const std::size_t repeat = list.sequence.size();
  if (repeat > usual_parts) {  // its lots shrink in proportion
    for (std::size_t part = 0; part < usual_parts; ++part)
      products_.push_back(list.sequence[part * repeat / usual_parts]);
  }
  while (repeat > 0 && products_.size() < usual_parts)
    products_.insert(products_.end(), list.sequence.begin(), list.sequence.end());
  double share_so_far = 0;
  for (std::size_t product = 0; repeat == 0 && product < list.shares.size(); ++product) {
    share_so_far += list.shares[product];
    while (std::ssize(products_) < std::llround(share_so_far * usual_parts))
      put_at_random(products_, product, random);
  }
  while (normal_draws_.size() < products_.size()) {
    const double draw = random.normal(0, 1);
    put_at_random(normal_draws_, draw, random);
    put_at_random(normal_draws_, -draw, random);
  }
}

std::vector<double> Screening::times_at(std::size_t station, const std::vector<TaskId>& tasks) const {
  std::vector<double> medians;
  std::vector<double> spreads;  // of the logarithm
  for (std::size_t product = 0; product < list_.shares.size(); ++product) {
    const Moments time = list_.time_of(tasks, product);
    const double ratio = time.mean > 0 ? 1 + time.variance / (time.mean * time.mean) : 1;
    medians.push_back(time.mean / std::sqrt(ratio));
    spreads.push_back(std::sqrt(std::log(ratio)));
  }
  constexpr std::size_t stride = 1543;
  std::vector<double> times(products_.size());
  for (std::size_t part = 0; part < times.size(); ++part) {
    const double draw = normal_draws_[(part + station * stride) % normal_draws_.size()];
    times[part] = medians[products_[part]] * std::exp(spreads[products_[part]] * draw);
  }
  return times;
}

double Screening::paced_interval(const std::vector<std::vector<TaskId>>& stations, Micros takt) const {
  std::vector<double> moves(products_.size(), takt);
  for (std::size_t station = 0; station < stations.size(); ++station) {
    const std::vector<double> times = times_at(station, stations[station]);
    for (std::size_t part = 0; part < times.size(); ++part) {
      double& move = moves[(part + station) % moves.size()];
      move = std::max(move, times[part]);
    }
  }
  return std::accumulate(moves.begin(), moves.end(), 0.0) / static_cast<double>(moves.size());
}

// A part leaves when it is done and the part `places + 1` ahead of it has left the next station.
double Screening::buffered_interval(const std::vector<std::vector<TaskId>>& stations,
                                    std::size_t places) const {
  const std::size_t parts = products_.size();
  std::vector<std::vector<double>> leaves;  // at first the times of work, each replaced in its turn
  for (std::size_t station = 0; station < stations.size(); ++station)
    leaves.push_back(times_at(station, stations[station]));
  for (std::size_t part = 0; part < parts; ++part) {
    double now = 0;
    for (std::size_t station = 0; station < stations.size(); ++station) {
      now = std::max(now, part > 0 ? leaves[station][part - 1] : 0) + leaves[station][part];
      if (station + 1 < stations.size() && part > places)
        now = std::max(now, leaves[station + 1][part - places - 1]);
      leaves[station][part] = now;
    }
  }
  return (leaves.back().back() - leaves.back().front()) / static_cast<double>(parts - 1);
}

double Screening::interval_of(const Assignment& assignment, const Coupling& coupling, Micros takt) const {
  const auto stations = list_.by_station(assignment);
  return coupling.is_paced ? paced_interval(stations, takt) : buffered_interval(stations, coupling.buffer);
}

}  // namespace simwarp::balancing
