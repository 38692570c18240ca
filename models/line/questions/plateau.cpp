#include "models/line/questions/plateau.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/tables/values.hpp"

namespace simwarp::line {
namespace {

constexpr double plateau_share = 0.995;

/// For a count, a share or a duration.
std::optional<double> amount_in(std::string_view value) {
  if (value == "inf") return never;
  try {
    return value.ends_with('%') ? parse_share(value) : parse_duration(value) / second;
  } catch (const InputError&) {
    return {};
  }
}

struct AxisPoint {
  double amount;
  std::string_view value;
  double throughput;
};

/// The scenarios that differ from one only on an axis, by rising amount; none if any is no amount or has no
/// figures.
std::vector<AxisPoint> points_along(const Findings& findings, const Axis& axis, std::size_t stride,
                                    std::size_t scenario) {
  const std::size_t first = scenario - scenario / stride % axis.values.size() * stride;
  std::vector<AxisPoint> points;
  for (const std::string& value : axis.values) {
    const Estimates& runs = findings.alternatives[first + points.size() * stride].estimates;
    const std::optional<double> amount = amount_in(value);
    if (!amount || (runs.replications == 0 && runs.deadlock.empty())) return {};
    points.push_back({*amount, value, runs.deadlock.empty() ? runs.values[0].mean() : 0});
  }
  std::ranges::sort(points, {}, &AxisPoint::amount);
  return points;
}

}  // namespace

std::optional<std::string> plateau_in(const Findings& findings, std::size_t highest) {
  const double most = findings.alternatives[highest].estimates.values[0].mean();
  const auto falls_short = [&](const AxisPoint& point) { return point.throughput < plateau_share * most; };
  const std::vector<Axis>& axes = findings.sweep.axes();
  std::string sentences;
  std::size_t stride = 1;
  for (auto axis = axes.rbegin(); axis != axes.rend(); stride *= axis++->values.size()) {
    std::vector<AxisPoint> points = points_along(findings, *axis, stride, highest);
    if (points.empty() || falls_short(points.front()) == falls_short(points.back())) continue;
    const bool more_helps = falls_short(points.front());
    if (more_helps) std::ranges::reverse(points);
    const auto edge = std::ranges::find_if(points, falls_short) - 1;
    if (edge == points.begin()) continue;
    sentences.insert(0, fmt::format("{} {}={} hardly helps: that gives {:g}% of the highest throughput. ",
                                    more_helps ? "More than" : "Less than", axis->name, edge->value,
                                    std::floor(1000 * edge->throughput / most + 1e-9) / 10));
  }
  if (sentences.empty()) return {};
  sentences.pop_back();
  return sentences;
}

}  // namespace simwarp::line
