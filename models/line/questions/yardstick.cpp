#include "models/line/questions/yardstick.hpp"

#include <algorithm>
#include <cmath>

#include "models/line/questions/differences.hpp"

namespace simwarp::line {
namespace {

std::span<const double> runs_of(KeyFigure figure, const Estimates& estimates) {
  const auto index = static_cast<std::size_t>(std::ranges::find(kept_figures, figure) - kept_figures.begin());
  return index < estimates.kept.size() ? std::span(estimates.kept[index]) : std::span<const double>();
}

// Each look is another chance of a false alarm, so the interval must clear 0 by half its width again.
bool is_clear(const Estimate& difference) { return std::abs(difference.mean()) > 1.5 * difference.ci95(); }

}  // namespace

Estimate lead_in(KeyFigure figure, const Estimates& one, const Estimates& other) {
  return paired_difference(runs_of(figure, one), runs_of(figure, other));
}

bool is_in_doubt(const Estimate& difference, double level) {
  constexpr double negligible = 0.001;
  return !is_clear(difference) && difference.ci95() > negligible * std::abs(level);
}

Yardstick::Yardstick(const Plant& plant, const Estimates& runs) {
  const std::uint64_t finished =
      KeyEstimates(FigurePlaces(plant), runs.values)[KeyFigure::last_finish].count();
  is_of_orders_ = plant.runs_to_last_order() || (finished > 0 && 2 * finished >= runs.replications);
}

std::vector<std::size_t> Yardstick::best_first(std::span<const Estimates> tried, const Estimates& base,
                                               const std::function<double(std::size_t)>& tie_break) const {
  std::vector<std::size_t> order;
  std::vector<std::array<double, 3>> scores;
  for (const Estimates& each : tried) {
    if (each.replications > 0) order.push_back(scores.size());
    const Estimate on_time = lead_in(KeyFigure::on_time, each, base);
    const double punctuality = is_shown(on_time) ? on_time.mean() : 0;
    const double rate = std::fmax(lead_in(criteria().back(), each, base).mean(), -never);
    const double last = tie_break ? tie_break(scores.size()) : 0;
    scores.push_back(is_of_orders_ ? std::array{punctuality, rate, last}
                                   : std::array{rate, punctuality, last});
  }
  const auto sort = [&] {
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t place) { return scores[place]; });
  };
  sort();
  if (!is_of_orders_ || order.empty()) return order;
  // Chance must not decide among those that gain alike in the orders on time.
  const std::size_t top = order.front();
  for (const std::size_t place : order) {
    if (scores[place][0] > 0 && !is_shown(lead_in(KeyFigure::on_time, tried[top], tried[place])))
      scores[place][0] = scores[top][0];
  }
  sort();
  return order;
}

bool Yardstick::separates(const Estimates& one, const Estimates& other) const {
  for (const KeyFigure figure : criteria()) {
    if (const Estimate lead = lead_in(figure, one, other); is_shown(lead)) return lead.mean() > 0;
  }
  return false;
}

bool Yardstick::leaves_doubt(std::span<const Estimates> all) const {
  const auto base = std::ranges::find_if(all, [](const Estimates& each) { return each.replications > 0; });
  if (base == all.end()) return false;
  const Estimates& best = all[best_first(all, *base).front()];
  return std::ranges::any_of(all, [&](const Estimates& other) {
    for (const KeyFigure figure : criteria()) {
      const Estimate lead = lead_in(figure, best, other);
      if (is_in_doubt(lead, Estimate(runs_of(figure, best)).mean())) return true;
      if (is_clear(lead)) break;
    }
    return false;
  });
}

}  // namespace simwarp::line
