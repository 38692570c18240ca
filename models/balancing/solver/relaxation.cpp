// The linear relaxation of bin packing. The simplex method only proposes weights: their capacity comes from
// an exact knapsack in whole numbers, so no rounding error can make a bound wrong.
#include <algorithm>
#include <map>
#include <numeric>

#include "models/balancing/solver/packing.hpp"

namespace simwarp::balancing {
namespace {

/// Tasks of one size.
struct SizeGroup {
  std::size_t size = 0;
  std::size_t count = 0;
};

/// What one station holds.
struct Pattern {
  std::vector<std::size_t> groups;  // once for each task
  std::int64_t weight = 0;
};

class PackingRelaxation {
 public:
  static constexpr double unit_weight = 1 << 24;

  /// It starts with a pattern for each group, which holds nothing else.
  PackingRelaxation(std::vector<SizeGroup> groups, std::size_t room)
      : groups_(std::move(groups)), room_(room) {
    inverse_.assign(groups_.size(), std::vector<double>(groups_.size()));
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      const std::size_t fitting = std::min(groups_[group].count, room / groups_[group].size);
      items_.insert(items_.end(), fitting, group);
      inverse_[group][group] = 1 / static_cast<double>(fitting);
      uses_.push_back(static_cast<double>(groups_[group].count) * inverse_[group][group]);
    }
  }

  /// No weighting can give more.
  double stations() const { return std::reduce(uses_.begin(), uses_.end()); }

  std::int64_t steps_of_a_pivot() const {
    return static_cast<std::int64_t>(items_.size() * room_ + 2 * groups_.size() * groups_.size()) / 16 + 1;
  }

  /// Of a task of each group.
  std::vector<std::int64_t> weights() const {
    std::vector<double> duals(groups_.size());
    for (const std::vector<double>& row : inverse_)
      std::ranges::transform(duals, row, duals.begin(), std::plus());
    std::vector<std::int64_t> weights(duals.size());
    std::ranges::transform(duals, weights.begin(), [](double dual) {
      return dual > 0 ? static_cast<std::int64_t>(std::min(dual, 1000.0) * unit_weight) : 0;
    });
    return weights;
  }

  Pattern heaviest_pattern(const std::vector<std::int64_t>& weights) {
    std::vector<std::int64_t> heaviest(room_ + 1);
    taken_.assign(items_.size() * (room_ + 1), 0);
    for (std::size_t item = 0; item < items_.size(); ++item) {
      const std::size_t size = groups_[items_[item]].size;
      const std::int64_t weight = weights[items_[item]];
      std::uint8_t* const taken = &taken_[item * (room_ + 1)];
      for (std::size_t room = room_; weight > 0 && room >= size; --room) {
        const std::int64_t with_it = heaviest[room - size] + weight;
        taken[room] = with_it > heaviest[room] ? 1 : 0;
        heaviest[room] = std::max(heaviest[room], with_it);
      }
    }
    Pattern pattern{{}, heaviest[room_]};
    for (std::size_t item = items_.size(), room = room_; item-- > 0;) {
      if (taken_[item * (room_ + 1) + room] == 0) continue;
      pattern.groups.push_back(items_[item]);
      room -= groups_[items_[item]].size;
    }
    return pattern;
  }

  /// Brings the pattern into the basis. False if rounding errors leave no row for it.
  bool pivot(const Pattern& pattern) {
    const std::size_t rows = groups_.size();
    std::vector<double> column(rows);
    std::size_t leaving = rows;
    for (std::size_t row = 0; row < rows; ++row) {
      for (const std::size_t group : pattern.groups) column[row] += inverse_[row][group];
      if (column[row] > 1e-7 &&
          (leaving == rows || uses_[row] / column[row] < uses_[leaving] / column[leaving]))
        leaving = row;
    }
    if (leaving == rows) return false;
    for (double& entry : inverse_[leaving]) entry /= column[leaving];
    uses_[leaving] /= column[leaving];
    for (std::size_t row = 0; row < rows; ++row) {
      if (row == leaving || column[row] == 0) continue;
      for (std::size_t group = 0; group < rows; ++group)
        inverse_[row][group] -= column[row] * inverse_[leaving][group];
      uses_[row] = std::max(0.0, uses_[row] - column[row] * uses_[leaving]);
    }
    return true;
  }

 private:
  std::vector<SizeGroup> groups_;
  std::size_t room_;
  std::vector<std::size_t> items_;            // each group, as often as it fits in a station
  std::vector<std::vector<double>> inverse_;  // of the basis
  std::vector<double> uses_;                  // of each pattern in the basis
  std::vector<std::uint8_t> taken_;           // the knapsack's choices, by item and room
};

}  // namespace

std::optional<Weighting> relaxation_weighting(const std::vector<Ticks>& times, Ticks takt,
                                              double stations_to_beat, std::int64_t steps, Effort& effort) {
  // On a coarser scale the times are rounded down, so what fitted together still does.
  const Ticks room = std::min<Ticks>(takt, 1000);
  const auto size_of = [&](Ticks time) { return static_cast<std::size_t>(time * room / takt); };
  std::map<std::size_t, std::size_t> group_of_size;
  std::vector<SizeGroup> groups;
  for (const Ticks time : times) {
    if (size_of(time) == 0) continue;
    const auto [entry, is_new] = group_of_size.emplace(size_of(time), groups.size());
    if (is_new) groups.push_back({size_of(time), 0});
    ++groups[entry->second].count;
  }

  constexpr double tolerance = 1e-6;
  PackingRelaxation relaxation(groups, static_cast<std::size_t>(room));
  if (relaxation.steps_of_a_pivot() * std::ssize(groups) > steps)
    return std::nullopt;  // it would not get far
  std::optional<Weighting> best;
  const std::int64_t last_step = effort.spent() + steps;
  while (relaxation.stations() > stations_to_beat + tolerance && effort.spent() < last_step &&
         !effort.is_over()) {
    effort.spend(relaxation.steps_of_a_pivot());
    const std::vector<std::int64_t> weights = relaxation.weights();
    const Pattern pattern = relaxation.heaviest_pattern(weights);
    Weighting weighting{{}, std::max<std::int64_t>(pattern.weight, 1)};
    for (const Ticks time : times)
      weighting.weights.push_back(size_of(time) == 0 ? 0 : weights[group_of_size.at(size_of(time))]);
    if (weighting.stations() > stations_to_beat) {
      stations_to_beat = weighting.stations();
      best = std::move(weighting);
    }
    const bool is_optimal =
        static_cast<double>(pattern.weight) < PackingRelaxation::unit_weight * (1 + tolerance);
    if (is_optimal || !relaxation.pivot(pattern)) break;
  }
  return best;
}

}  // namespace simwarp::balancing
