#include "models/tables/distribution.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace simwarp::tables {

Distribution::Distribution(Kind kind, double mean, double a, double b, double c)
    : Distribution(Law{kind, a, b, c, 1, mean, nullptr}) {}

Distribution::Distribution(Kind kind, MeasuredTimes values) {
  const double mean =
      std::accumulate(values->begin(), values->end(), 0.0) / static_cast<double>(values->size());
  law_ = new SharedLaw({kind, std::ranges::min(*values), 0, 0, 1, mean, std::move(values)});
}

Distribution Distribution::fixed(Micros span) { return {Kind::fixed, span, span}; }

Distribution Distribution::exponential(Micros mean) {
  return mean == 0 ? fixed(0) : Distribution(Kind::exponential, mean, mean);
}

Distribution Distribution::uniform(Micros min, Micros max) {
  return min == max ? fixed(min) : Distribution(Kind::uniform, (min + max) / 2, min, max);
}

Distribution Distribution::triangular(Micros min, Micros mode, Micros max) {
  return min == max ? fixed(min) : Distribution(Kind::triangular, (min + mode + max) / 3, min, mode, max);
}

Distribution Distribution::normal(Micros mean, Micros sd) {
  if (sd == 0) return fixed(mean);
  const double z = mean / sd;
  const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
  const double kept = std::erfc(-z / std::numbers::sqrt2) / 2;
  return {Kind::normal, mean + sd * density / kept, mean, sd};
}

Distribution Distribution::lognormal(Micros mean, Micros sd) {
  if (sd == 0) return fixed(mean);
  const double variance = std::log1p((sd / mean) * (sd / mean));
  return {Kind::lognormal, mean, std::log(mean) - variance / 2, std::sqrt(variance)};
}

Distribution Distribution::gamma(double mean, double sd) {
  return sd == 0 ? fixed(mean) : Distribution(Kind::gamma, mean, (mean / sd) * (mean / sd), sd * sd / mean);
}

Distribution Distribution::weibull(double shape, Micros scale) {
  return scale == 0 ? fixed(0)
                    : Distribution(Kind::weibull, scale * std::tgamma(1 + 1 / shape), shape, scale);
}

Distribution Distribution::samples(MeasuredTimes values) { return {Kind::samples, std::move(values)}; }

Distribution Distribution::replay(MeasuredTimes values) { return {Kind::replay, std::move(values)}; }

Distribution Distribution::detached() const {
  if (!law_) return {};
  const Law& law = *law_;
  return Distribution(
      {law.kind, law.a, law.b, law.c, law.factor, law.mean, {MeasuredTimes(), law.values.get()}});
}

Distribution Distribution::scaled(double factor) const {
  if (!law_) return {};
  Law law = *law_;
  law.factor *= factor;
  return Distribution(std::move(law));
}

}  // namespace simwarp::tables
