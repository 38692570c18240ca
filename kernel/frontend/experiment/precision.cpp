#include <simwarp/detail/kernel/frontend/experiment/precision.hpp>

#include <algorithm>
#include <cmath>

namespace simwarp::detail {
namespace {

const Estimate& watched_for_precision(const Plan& plan, const Estimates& scenario,
                                      const std::vector<std::size_t>& counterparts) {
  if (scenario.values.empty()) throw InputError("--precision needs a model that reports a figure");
  if (scenario.names.empty()) {
    std::size_t place = plan.precision_place;
    if (!counterparts.empty())
      place = static_cast<std::size_t>(std::ranges::find(counterparts, place) - counterparts.begin());
    return scenario.values[place < scenario.values.size() ? place : 0];
  }
  std::string known;
  for (std::size_t place = 0; place < scenario.names.size(); ++place) {
    const auto& [subject, figure] = scenario.names[place];
    const std::string name = subject.empty() ? figure : std::string(subject).append(".").append(figure);
    if (plan.precision_of.empty() ? subject.empty() || figure == "mean" : plan.precision_of == name) {
      return scenario.values[place];
    }
    if (known.size() < 300) known += (known.empty() ? "" : ", ") + name;
  }
  if (plan.precision_of.empty()) return scenario.values[0];
  throw InputError("--precision-of '" + plan.precision_of + "': the model's figures include " + known);
}

}  // namespace

std::uint64_t replications_wanted(const Plan& plan, const Summaries& summaries, std::uint64_t done) {
  double excess = 0;
  for (std::size_t index = 0; index < summaries.all().size(); ++index) {
    const Estimates& scenario = summaries.all()[index];
    if (!scenario.deadlock.empty()) continue;
    const Estimate& watched =
        watched_for_precision(plan, scenario, summaries.scenarios()[index].counterparts);
    if (watched.ci95() > 0)
      excess = std::max(excess, watched.ci95() / (plan.precision * std::abs(watched.mean())));
  }
  if (excess <= 1) return done;
  // An interval shrinks with the root of the count. An early guess is rough, so it is followed only part way.
  const double growth = std::clamp(excess * excess, 1.1, 4.0);
  return static_cast<std::uint64_t>(std::ceil(growth * static_cast<double>(done)));
}

}  // namespace simwarp::detail
