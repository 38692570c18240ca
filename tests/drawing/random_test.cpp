#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/drawing/random.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <map>
#include <numbers>
#include <vector>

namespace simwarp {
namespace {

using Draw = std::function<double(Random&)>;
using Law = std::function<double(double)>;

constexpr int draws = 200'000;
constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

// Kolmogorov's statistic for a true law passes this once in 100,000 samples; for whole numbers, less often.
constexpr double critical = 2.47;

/// `step` is the gap between possible values: 1 for whole numbers, 0 for a continuous law.
double kolmogorov(const Draw& draw, const Law& law, double step = 0) {
  static std::uint64_t key = 0;
  Random random(++key);
  std::vector<double> sample(draws);
  for (double& value : sample) value = draw(random);
  std::ranges::sort(sample);
  double distance = 0;
  for (auto first = sample.begin(); first != sample.end();) {
    const auto last = std::upper_bound(first, sample.end(), *first);
    const double below = static_cast<double>(first - sample.begin()) / draws;
    const double up_to = static_cast<double>(last - sample.begin()) / draws;
    const double gap = std::abs(law(*first) - up_to);
    if (std::isnan(gap)) return std::numeric_limits<double>::infinity();
    distance = std::max({distance, gap, std::abs(law(*first - step) - below)});
    first = last;
  }
  return distance * std::sqrt(draws);
}

double normal_law(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

double gamma_law(double shape, double x) {
  double sum = 0;
  double term = std::exp(shape * std::log(x) - x - std::lgamma(shape + 1));
  for (int n = 1; term > sum * 1e-14; ++n) {
    sum += term;
    term *= x / (shape + n);
  }
  return sum;
}

Law table_law(const std::vector<double>& cumulative) {
  return [cumulative](double x) { return x < 0 ? 0 : cumulative.at(static_cast<std::size_t>(x)); };
}

int basic_drawings_of(const Draw& draw) {
  Random used(7);
  Random fresh = used;
  draw(used);
  const double next = used.uniform01();
  int count = 0;
  while (fresh.uniform01() != next) ++count;
  return count;
}

TEST(Drawing, TheTestOfFitSeesAnErrorOfThreePercent) {
  EXPECT_GT(kolmogorov([](Random& r) { return r.negexp(1.03); }, [](double x) { return gamma_law(1, x); }),
            critical);
}

TEST(Drawing, ContinuousProceduresFollowTheirDistributionFunctions) {
  const double log_variance = std::log(1 + 1.0 / 9);
  const std::map<std::string, std::pair<Draw, Law>> cases{
      {"uniform", {[](Random& r) { return r.uniform(-2, 6); }, [](double x) { return (x + 2) / 8; }}},
      {"antithetic",
       {[](Random& r) { return (r = r.antithetic()).uniform01(); }, [](double x) { return x; }}},
      {"negexp", {[](Random& r) { return r.negexp(4); }, [](double x) { return 1 - std::exp(-4 * x); }}},
      {"normal",
       {[](Random& r) { return r.normal(3, 2); }, [](double x) { return normal_law((x - 3) / 2); }}},
      {"lognormal",
       {[](Random& r) { return r.lognormal(60, 20); },
        [=](double x) {
          return normal_law((std::log(x / 60) + log_variance / 2) / std::sqrt(log_variance));
        }}},
      {"weibull",
       {[](Random& r) { return r.weibull(1.5, 7); },
        [](double x) { return 1 - std::exp(-std::pow(x / 7, 1.5)); }}},
      {"triangular",
       {[](Random& r) { return r.triangular(1, 2, 5); },
        [](double x) { return x < 2 ? (x - 1) * (x - 1) / 4 : 1 - (5 - x) * (5 - x) / 12; }}},
      {"triangular with its mode at an end",
       {[](Random& r) { return r.triangular(0, 1, 1); }, [](double x) { return x * x; }}},
      {"erlang", {[](Random& r) { return r.erlang(0.5, 4); }, [](double x) { return gamma_law(4, 2 * x); }}},
      {"erlang with half a stage, which is the sum of two unlike exponentials",
       {[](Random& r) { return r.erlang(1, 1.5); },
        [](double x) { return 1 - 2 * std::exp(-1.5 * x) + std::exp(-3 * x); }}},
      {"linear with a gap",
       {[](Random& r) {
          return r.linear({0, 0.25, 0.25, 1}, {0, 1, 5, 8});
        },
        [](double x) { return x <= 1 ? x / 4 : 0.25 + std::max(x - 5, 0.0) / 4; }}},
  };
  for (const auto& [name, tested] : cases)
    EXPECT_LT(kolmogorov(tested.first, tested.second), critical) << name;
}

TEST(Drawing, GammaFollowsItsDistributionFunctionOnBothSidesOfShapeOne) {
  for (const double shape : {0.1, 0.9, 1.0, 2.5, 50.0}) {
    const Law law = [=](double x) { return gamma_law(shape, x / 3); };
    EXPECT_LT(kolmogorov([=](Random& r) { return r.gamma(shape, 3); }, law), critical) << shape;
  }
}

TEST(Drawing, PoissonFollowsItsDistributionFunctionAtAnyMean) {
  for (const double mean : {0.01, 3.0, 20.0, 20.5, 100.0, 1e4, 1e9, 1e15}) {
    const Law exact = [=](double x) { return x < 0 ? 0 : 1 - gamma_law(x + 1, mean); };
    const Law limit = [=](double x) { return normal_law((x + 0.5 - mean) / std::sqrt(mean)); };
    const Draw draw = [=](Random& r) { return static_cast<double>(r.poisson(mean)); };
    EXPECT_LT(kolmogorov(draw, mean < 1e6 ? exact : limit, 1), critical) << mean;
  }
}

TEST(Drawing, ChoicesFollowTheirTables) {
  const std::vector<double> weights{0, 2, 0, 5, 3, 0};
  const std::array cumulative{0.2, 0.2, 0.7};
  EXPECT_LT(kolmogorov([](Random& r) { return r.draw(0.3); }, table_law({0.7, 1}), 1), critical);
  EXPECT_LT(kolmogorov([](Random& r) { return r.randint(-2, 1) + 2; }, table_law({0.25, 0.5, 0.75, 1}), 1),
            critical);
  EXPECT_LT(kolmogorov([&](Random& r) { return r.histd(weights); }, table_law({0, 0.2, 0.2, 0.7, 1}), 1),
            critical);
  EXPECT_LT(kolmogorov([&](Random& r) { return r.discrete(cumulative); }, table_law({0.2, 0.2, 0.7, 1}), 1),
            critical);
  const Draw resample = [](Random& r) { return r.empirical({2, 0, 2, 1}); };
  EXPECT_LT(kolmogorov(resample, table_law({0.25, 0.5, 1}), 1), critical);
}

TEST(Drawing, NormalIsTheInverseOfItsDistributionFunctionFarIntoTheTails) {
  Random random(3);
  Random twin = random;
  for (int draw = 0; draw < 1'000'000; ++draw) {
    const double u = twin.uniform01();
    ASSERT_NEAR(normal_law(-std::abs(random.normal(0, 1))) / std::min(u, 1 - u), 1, 1e-12);
  }
}

TEST(Drawing, SimulasProceduresTakeOneBasicDrawingExceptPoissonAndErlang) {
  const std::vector<Draw> single{
      [](Random& r) { return r.draw(2); },       [](Random& r) { return r.randint(4, 4); },
      [](Random& r) { return r.uniform(0, 1); }, [](Random& r) { return r.normal(0, 1); },
      [](Random& r) { return r.negexp(1); },     [](Random& r) { return r.discrete({0.5, 1}); },
      [](Random& r) { return r.histd({1, 2}); }, [](Random& r) { return r.linear({0, 1}, {2, 3}); }};
  for (const Draw& draw : single) EXPECT_EQ(basic_drawings_of(draw), 1);
  EXPECT_EQ(basic_drawings_of([](Random& r) { return r.poisson(9); }), Random(7).poisson(9) + 1);
  EXPECT_EQ(basic_drawings_of([](Random& r) { return r.erlang(1, 3); }), 3);
  EXPECT_EQ(basic_drawings_of([](Random& r) { return r.erlang(1, 3.5); }), 4);
}

TEST(Drawing, AnAntitheticStreamGivesExactlyOneMinusU) {
  Random random(11);
  Random twin = random.antithetic();
  for (int draw = 0; draw < 1000; ++draw) ASSERT_EQ(twin.uniform01(), 1 - random.uniform01());
  EXPECT_EQ(twin.antithetic().uniform01(), random.uniform01());
}

TEST(Drawing, NeighbouringKeysAndSuccessiveDrawingsAreIndependent) {
  const Law product_law = [](double x) { return x - x * std::log(x); };
  std::uint64_t key = 0;
  const Draw across = [&](Random&) {
    key += 2;
    return Random(key).uniform01() * Random(key + 1).uniform01();
  };
  EXPECT_LT(kolmogorov(across, product_law), critical);
  EXPECT_LT(kolmogorov([](Random& r) { return r.uniform01() * r.uniform01(); }, product_law), critical);
}

TEST(Drawing, CertainOutcomesAreCertain) {
  Random random(5);
  for (int draw = 0; draw < 1000; ++draw) {
    ASSERT_TRUE(random.draw(1));
    ASSERT_FALSE(random.draw(0));
    ASSERT_EQ(random.uniform(2, 2), 2);
    ASSERT_EQ(random.uniform(1, std::nextafter(1.0, 2.0)), 1);
    ASSERT_EQ(random.poisson(0), 0);
    ASSERT_EQ(random.triangular(4, 4, 4), 4);
    ASSERT_EQ(random.histd({0, 1e-300, 0}), 1U);
  }
}

TEST(Drawing, ParametersThatMakeNoSenseAreErrors) {
  const std::vector<double> none;
  const std::vector<Draw> wrong{
      [](Random& r) { return r.randint(2, 1); },
      [](Random& r) { return r.uniform(2, 1); },
      [](Random& r) { return r.negexp(0); },
      [](Random& r) { return r.negexp(no_number); },
      [](Random& r) { return r.normal(0, -1); },
      [](Random& r) { return r.poisson(no_number); },
      [](Random& r) { return r.poisson(1e30); },
      [](Random& r) { return r.erlang(0, 1); },
      [](Random& r) { return r.erlang(1, 0); },
      [](Random& r) { return r.erlang(1, 1e12); },
      [](Random& r) {
        return r.discrete({2, 3, 5});
      },
      [](Random& r) {
        return r.discrete({0.5, 0.3, 0.2});
      },
      [](Random& r) {
        return r.discrete({0.5, no_number, 1});
      },
      [&](Random& r) { return r.discrete(none); },
      [](Random& r) {
        return r.histd({1, -1, 1});
      },
      [](Random& r) {
        return r.histd({0, 0});
      },
      [&](Random& r) { return r.histd(none); },
      [](Random& r) {
        return r.linear({10, 20}, {0, 1});
      },
      [](Random& r) {
        return r.linear({0, 1}, {1, 2, 3});
      },
      [](Random& r) {
        return r.linear({0, 1}, {2, 1});
      },
      [&](Random& r) { return r.empirical(none); },
      [](Random& r) { return r.lognormal(0, 1); },
      [](Random& r) { return r.gamma(0, 1); },
      [](Random& r) { return r.weibull(1, 0); },
      [](Random& r) { return r.triangular(0, 2, 1); },
  };
  Random random(1);
  for (std::size_t index = 0; index < wrong.size(); ++index)
    EXPECT_THROW(wrong[index](random), Error) << index;
}

// Users' results depend on these numbers.
TEST(Drawing, TheGeneratorNeverChanges) {
  static_assert(sizeof(Random) == 24);
  Random random(1);
  EXPECT_EQ(random.uniform01(), 0x1.270e73412f781p-1);
  EXPECT_EQ(random.uniform01(), 0x1.522196e6b6ed5p-1);
}

TEST(Negexp, HasALogarithmGoodTo15DigitsAtEveryEdgeOfItsTable) {
  for (int halvings = 0; halvings <= 53; ++halvings) {
    for (int slice = 128; slice <= 256; ++slice) {
      const double edge = std::ldexp(slice, -8 - halvings);
      for (const double u : {std::nextafter(edge, 0.0), edge, edge * 0.998}) {
        if (u >= 1) continue;
        ASSERT_NEAR(detail::log_of_unit(u) / std::log(u), 1, 1e-15) << u;
      }
    }
  }
}

TEST(Negexp, TakesOneBasicDrawingWhateverCameBeforeIt) {
  Random mixed(7);
  Random basic(7);
  Random choice(8);
  for (int turn = 0; turn < 2000; ++turn) {
    if (turn % 101 == 100) {
      mixed = mixed.antithetic();
      basic = basic.antithetic();
    }
    const double u = basic.uniform01();
    if (choice.draw(0.7)) {
      ASSERT_NEAR(mixed.negexp(2) / (-std::log(u) / 2), 1, 1e-15);
    } else {
      ASSERT_EQ(mixed.uniform01(), u);
    }
  }
}

}  // namespace
}  // namespace simwarp
