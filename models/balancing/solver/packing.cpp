#include "models/balancing/solver/packing.hpp"

#include <algorithm>
#include <numeric>

namespace simwarp::balancing {
namespace {

template <class Weigh>
Weighting weighting_by(const std::vector<Ticks>& times, std::int64_t capacity, const Weigh& weigh) {
  Weighting weighting{std::vector<std::int64_t>(times.size()), capacity};
  std::ranges::transform(times, weighting.weights.begin(), weigh);
  return weighting;
}

/// Counts whole `parts`ths of the takt, of which a station holds one fewer unless they fit exactly.
Weighting by_fractions(const std::vector<Ticks>& times, Ticks takt, std::int64_t parts) {
  return weighting_by(times, parts * (parts - 1), [=](Ticks time) {
    return time * parts / takt * (time * parts % takt == 0 ? parts - 1 : parts);
  });
}

/// Tasks below `least` count for nothing, and those that leave less than that for a whole station.
Weighting by_threshold(const std::vector<Ticks>& times, Ticks takt, Ticks least) {
  return weighting_by(times, takt, [=](Ticks time) {
    if (time < least) return Ticks{0};
    return time > takt - least ? takt : time;
  });
}

/// Counts multiples of `unit`. A task of over half the takt counts for all those that it leaves no room for.
Weighting by_multiples(const std::vector<Ticks>& times, Ticks takt, Ticks unit) {
  return weighting_by(times, 2 * (takt / unit), [=](Ticks time) {
    if (2 * time == takt) return takt / unit;
    return 2 * (2 * time < takt ? time / unit : takt / unit - (takt - time) / unit);
  });
}

}  // namespace

double Weighting::stations() const {
  return static_cast<double>(std::reduce(weights.begin(), weights.end())) / static_cast<double>(capacity);
}

std::vector<Weighting> strongest_weightings(const std::vector<Ticks>& times, Ticks takt) {
  constexpr std::size_t kept = 4;
  constexpr std::size_t most_thresholds = 100;
  constexpr std::int64_t most_parts = 20;
  std::vector<std::pair<double, Weighting>> best;
  const auto consider = [&](Weighting weighting) {
    const double stations = weighting.stations();
    const auto place = std::ranges::find_if(best, [&](const auto& other) { return other.first <= stations; });
    if (place == best.end() || place->first < stations) best.emplace(place, stations, std::move(weighting));
    if (best.size() > kept) best.pop_back();
  };
  for (std::int64_t parts = 2; parts <= most_parts; ++parts) consider(by_fractions(times, takt, parts));

  std::vector<Ticks> thresholds;
  for (const Ticks time : times) {
    const Ticks threshold = std::min(time, takt - time + 1);
    if (threshold > 1 && 2 * threshold <= takt) thresholds.push_back(threshold);
  }
  std::ranges::sort(thresholds);
  thresholds.erase(std::unique(thresholds.begin(), thresholds.end()), thresholds.end());
  for (std::size_t index = 0; index < thresholds.size(); index += thresholds.size() / most_thresholds + 1) {
    consider(by_threshold(times, takt, thresholds[index]));
    consider(by_multiples(times, takt, thresholds[index]));
  }

  std::vector<Weighting> weightings;
  weightings.reserve(best.size());
  for (auto& entry : best) weightings.push_back(std::move(entry.second));
  return weightings;
}

}  // namespace simwarp::balancing
