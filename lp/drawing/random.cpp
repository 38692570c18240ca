#include <simwarp/detail/lp/drawing/random.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/memory/outside_observer.hpp>
#include <simwarp/detail/lp/memory/routing.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace simwarp {
namespace {

using Coefficients = std::array<double, 8>;

// Paired terms keep the chain of dependent operations short.
double polynomial(const Coefficients& c, double x) {
  const double x2 = x * x;
  return (c[0] + c[1] * x) + (c[2] + c[3] * x) * x2 +
         ((c[4] + c[5] * x) + (c[6] + c[7] * x) * x2) * (x2 * x2);
}

/// The inverse of the standard normal distribution function, to 16 digits (Wichura, AS 241, 1988).
double normal_quantile(double u) {
  static constexpr Coefficients centre_top{
      3.3871328727963666080e0, 1.3314166789178437745e2, 1.9715909503065514427e3, 1.3731693765509461125e4,
      4.5921953931549871457e4, 6.7265770927008700853e4, 3.3430575583588128105e4, 2.5090809287301226727e3};
  static constexpr Coefficients centre_bottom{1.0,
                                              4.2313330701600911252e1,
                                              6.8718700749205790830e2,
                                              5.3941960214247511077e3,
                                              2.1213794301586595867e4,
                                              3.9307895800092710610e4,
                                              2.8729085735721942674e4,
                                              5.2264952788528545610e3};
  static constexpr Coefficients near_top{1.42343711074968357734e0,  4.63033784615654529590e0,
                                         5.76949722146069140550e0,  3.64784832476320460504e0,
                                         1.27045825245236838258e0,  2.41780725177450611770e-1,
                                         2.27238449892691845833e-2, 7.74545014278341407640e-4};
  static constexpr Coefficients near_bottom{1.0,
                                            2.05319162663775882187e0,
                                            1.67638483018380384940e0,
                                            6.89767334985100004550e-1,
                                            1.48103976427480074590e-1,
                                            1.51986665636164571966e-2,
                                            5.47593808499534494600e-4,
                                            1.05075007164441684324e-9};
  static constexpr Coefficients far_top{6.65790464350110377720e0,  5.46378491116411436990e0,
                                        1.78482653991729133580e0,  2.96560571828504891230e-1,
                                        2.65321895265761230930e-2, 1.24266094738807843860e-3,
                                        2.71155556874348757815e-5, 2.01033439929228813265e-7};
  static constexpr Coefficients far_bottom{1.0,
                                           5.99832206555887937690e-1,
                                           1.36929880922735805310e-1,
                                           1.48753612908506148525e-2,
                                           7.86869131145613259100e-4,
                                           1.84631831751005468180e-5,
                                           1.42151175831644588870e-7,
                                           2.04426310338993978564e-15};

  const double offset = u - 0.5;
  if (std::abs(offset) <= 0.425) {
    const double x = 0.180625 - offset * offset;
    return offset * polynomial(centre_top, x) / polynomial(centre_bottom, x);
  }
  const double x = std::sqrt(-std::log(std::min(u, 1 - u)));
  const double size = x <= 5 ? polynomial(near_top, x - 1.6) / polynomial(near_bottom, x - 1.6)
                             : polynomial(far_top, x - 5) / polynomial(far_bottom, x - 5);
  return std::copysign(size, offset);
}

/// Transformed rejection with squeeze (Hoermann, 1993), for a mean of 10 or more.
double large_poisson(Random& random, double mean) {
  const double width = 0.931 + 2.53 * std::sqrt(mean);
  const double tail = -0.059 + 0.02483 * width;
  const double hat_area = 1.1239 + 1.1328 / (width - 3.4);
  const double surely_below = 0.9277 - 3.6224 / (width - 2);
  for (;;) {
    const double u = random.uniform01() - 0.5;
    const double v = random.uniform01();
    const double margin = 0.5 - std::abs(u);
    const double count = std::floor((2 * tail / margin + width) * u + mean + 0.43);
    if (margin >= 0.07 && v <= surely_below) return count;
    if (count < 0) continue;
    int sign = 0;  // std::lgamma would write it to a global
    const double log_chance = count * std::log(mean) - mean - lgamma_r(count + 1, &sign);
    if (std::log(v * hat_area / (tail / (margin * margin) + width)) <= log_chance) return count;
  }
}

/// False if there is a NaN, unlike std::is_sorted.
bool never_falls(std::span<const double> numbers, double from) {
  return std::ranges::all_of(numbers,
                             [&from](double number) { return std::exchange(from, number) <= number; });
}

// Sums of decimal fractions miss 1 by a little.
constexpr double probability_slack = 1e-9;

std::uint64_t stream_key(std::uint64_t owner, std::string_view name) {
  using detail::scramble;
  const detail::Run& run = *detail::context.run;
  return detail::fold_text(scramble(scramble(scramble(run.seed) + run.replication) + owner), name);
}

struct StreamsOfSteps : detail::LpLocal {
  detail::StreamCounts counts;
};

/// How many of that name the running LP has made before.
std::uint64_t count_stream(std::uint64_t name) {
  using detail::context;
  detail::ConstructorStreams& of_constructors = context.run->streams_of_constructors;
  if (detail::is_building_static()) {
    if (detail::outside_observer != nullptr) detail::outside_observer->forbids("makes a stream for a static");
    return 0;
  }
  if (context.heaps->constructing) return of_constructors.add(name);
  return of_constructors.count(context.lp->id(), name) + context.lp->local<StreamsOfSteps>().counts.add(name);
}

Random new_stream(std::uint64_t owner, std::string_view name) {
  const std::uint64_t key = stream_key(owner, name);
  const std::uint64_t before = count_stream(detail::fold_text(owner == 0 ? 0 : 1, name));
  return Random(before == 0 ? key : detail::scramble(key + detail::scramble(before)));
}

}  // namespace

Random::Random(std::uint64_t key)
    : state_(detail::scramble(key + detail::golden_ratio)),
      increment_(detail::scramble(key + 2 * detail::golden_ratio) | 1) {
  // SplitMix's own rule: an increment with few changes between neighbouring bits mixes badly.
  if (std::popcount(increment_ ^ (increment_ >> 1)) < 24) increment_ ^= 0xaaaaaaaaaaaaaaaa;
}

void Random::refuse(const char* reason) { throw Error(reason); }

double Random::normal(double mean, double deviation) {
  require(deviation >= 0, "normal needs a deviation of 0 or more");
  return mean + deviation * normal_quantile(uniform01());
}

std::int64_t Random::poisson(double mean) {
  require(mean <= 1e18, "poisson needs a mean of at most 1e18");
  // Out here the rejection test loses more to rounding than the normal curve is off.
  if (mean > 1e9) return std::llround(normal(mean, std::sqrt(mean)));
  if (mean > 20) return std::llround(large_poisson(*this, mean));
  const double threshold = std::exp(-mean);
  std::int64_t count = 0;
  for (double product = uniform01(); product >= threshold; product *= uniform01()) ++count;
  return count;
}

double Random::erlang(double rate, double stages) {
  require(rate > 0 && stages > 0, "erlang needs a rate and a number of stages above 0");
  require(stages <= 1e6, "erlang takes at most a million stages: use gamma");
  const int whole = static_cast<int>(stages);
  double sum = 0;
  for (int stage = 0; stage < whole; ++stage) sum -= std::log(uniform01());
  if (stages > whole) sum -= (stages - whole) * std::log(uniform01());
  return sum / (rate * stages);
}

std::size_t Random::discrete(detail::Numbers cumulative) {
  require(!cumulative.empty() && never_falls(cumulative, 0) && cumulative.back() <= 1 + probability_slack,
          "discrete needs cumulative probabilities, rising from 0 to at most 1; histd takes weights");
  return std::upper_bound(cumulative.begin(), cumulative.end(), uniform01()) - cumulative.begin();
}

std::size_t Random::histd(detail::Numbers weights) {
  double total = 0;
  for (const double weight : weights) {
    require(weight >= 0, "histd needs weights of 0 or more");
    total += weight;
  }
  require(total > 0 && total < forever, "histd needs weights with a finite sum above 0");
  const double mark = uniform01() * total;
  std::size_t index = 0;
  for (double sum = weights[0]; sum <= mark && sum < total;) sum += weights[++index];
  return index;
}

double Random::linear(detail::Numbers cumulative, detail::Numbers values) {
  require(cumulative.size() == values.size() && values.size() >= 2,
          "linear needs as many probabilities as values, and at least two");
  require(cumulative.front() == 0 && never_falls(cumulative, 0) &&
              std::abs(cumulative.back() - 1) <= probability_slack,
          "linear needs cumulative probabilities first, rising from 0 to 1");
  require(never_falls(values, -forever) && std::isfinite(values.back() - values.front()),
          "linear needs finite values that rise");
  const double u = std::min(uniform01(), cumulative.back());
  const std::size_t above = std::lower_bound(cumulative.begin(), cumulative.end(), u) - cumulative.begin();
  const std::size_t below = above - 1;
  const double share = (u - cumulative[below]) / (cumulative[above] - cumulative[below]);
  return values[below] + share * (values[above] - values[below]);
}

double Random::empirical(detail::Numbers observed) {
  require(!observed.empty(), "empirical needs at least one value");
  return observed[randint(0, std::ssize(observed) - 1)];
}

double Random::lognormal(double mean, double deviation) {
  require(mean > 0 && deviation >= 0, "lognormal needs a mean above 0 and a deviation of 0 or more");
  const double variance = std::log1p(deviation / mean * (deviation / mean));
  return mean * std::exp(normal(-variance / 2, std::sqrt(variance)));
}

// Marsaglia and Tsang (2000).
double Random::gamma(double shape, double scale) {
  require(shape > 0 && shape < forever && scale > 0, "gamma needs a finite shape and a scale above 0");
  if (shape < 1) {
    const double larger = gamma(shape + 1, scale);
    return larger * std::pow(uniform01(), 1 / shape);
  }
  const double shifted = shape - 1.0 / 3;
  const double slope = 1 / std::sqrt(9 * shifted);
  for (;;) {
    const double z = normal_quantile(uniform01());
    const double root = 1 + slope * z;
    if (root <= 0) continue;
    const double cube = root * root * root;
    const double u = uniform01();
    if (u < 1 - 0.0331 * z * z * z * z || std::log(u) < z * z / 2 + shifted * (1 - cube + std::log(cube))) {
      return shifted * cube * scale;
    }
  }
}

double Random::weibull(double shape, double scale) {
  require(shape > 0 && scale > 0, "weibull needs a shape and a scale above 0");
  return scale * std::pow(-std::log(uniform01()), 1 / shape);
}

double Random::triangular(double low, double mode, double high) {
  require(low <= mode && mode <= high, "triangular needs low <= mode <= high");
  const double u = uniform01();
  const double width = high - low;
  return u * width < mode - low ? low + std::sqrt(u * width * (mode - low))
                                : high - std::sqrt((1 - u) * width * (high - mode));
}

Random stream(std::string_view name) { return new_stream(detail::running_lp().id() + 1ULL, name); }

Random named_stream(std::string_view name) {
  detail::running_lp();
  return new_stream(0, name);
}

}  // namespace simwarp
