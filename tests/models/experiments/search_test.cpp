// The searches on noisy functions whose optimum is known.
#include <simwarp/detail/lp/drawing/random.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/line/questions/search/searches.hpp"
#include "tests/support/soak.hpp"

namespace simwarp::line {
namespace {

/// A replication has noise that all choices share, and each number of a choice adds some of its own.
Sampler noisy(const std::function<double(const Choice&)>& exact, double noise, std::uint64_t seed,
              std::size_t budget) {
  const auto evaluate = [=](const std::vector<Sampler::Request>& requests) {
    std::vector<double> scores;
    for (const auto& [choice, replication] : requests) {
      const std::uint64_t key = detail::fold(seed, replication);
      double score = exact(*choice) + 10 * noise * Random(key).normal(0, 1);
      for (std::size_t place = 0; place < choice->size(); ++place) {
        score += noise * Random(detail::fold(detail::fold(key, place), (*choice)[place])).normal(0, 1);
      }
      scores.push_back(score);
    }
    return scores;
  };
  return {evaluate, budget};
}

TEST(ShareOut, KeepsTheTotalAndTheLeast) {
  for (const std::uint64_t seed : simwarp::testing::seeds(500)) {
    Random random(seed);
    Choice weights(random.randint(1, 9));
    Choice least = weights;
    for (std::int64_t& weight : weights) weight = random.randint(0, 3) * random.randint(0, 1'000'000);
    for (std::int64_t& part : least) part = random.randint(0, 2);
    const std::int64_t total = std::reduce(least.begin(), least.end()) + random.randint(0, 50);
    const Choice parts = share_out(total, weights, least);
    EXPECT_EQ(std::reduce(parts.begin(), parts.end()), total);
    EXPECT_TRUE(std::equal(parts.begin(), parts.end(), least.begin(), std::greater_equal()));
  }
}

TEST(BufferSearch, ComesCloseToTheOptimumOfThirtyBuffersWithinItsBudget) {
  for (const std::uint64_t seed : simwarp::testing::seeds(5)) {
    Random random(seed);
    std::vector<double> needs(30);
    for (double& need : needs) need = random.lognormal(1, 1.5);
    const auto exact = [&](const Choice& places) {
      double score = 60;
      for (std::size_t buffer = 0; buffer < needs.size(); ++buffer)
        score -= needs[buffer] / static_cast<double>(2 + places[buffer]);
      return score;
    };
    const Choice least(needs.size());
    Choice optimum = least;  // for a sum of concave terms, one place at a time is exact
    for (int place = 0; place < 150; ++place) {
      const auto gain = [&](std::size_t buffer) {
        return needs[buffer] / static_cast<double>((2 + optimum[buffer]) * (3 + optimum[buffer]));
      };
      std::size_t best = 0;
      for (std::size_t buffer = 0; buffer < needs.size(); ++buffer)
        best = gain(buffer) > gain(best) ? buffer : best;
      ++optimum[best];
    }
    const Choice even = share_out(150, least, least);
    Sampler sampler = noisy(exact, 0.005, seed, 6000);
    Verdict verdict{even};
    search_buffers(sampler, least, verdict);
    EXPECT_EQ(std::reduce(verdict.best.begin(), verdict.best.end()), 150);
    EXPECT_GT(exact(verdict.best) - exact(even), 0.95 * (exact(optimum) - exact(even))) << seed;
    EXPECT_LE(sampler.runs(), 7000U);
  }
}

TEST(BufferSearch, SaysSoWhenEqualsCannotBeSeparated) {
  Sampler sampler = noisy([](const Choice&) { return 1.0; }, 0, 1, 1000);
  Verdict verdict{{2, 1, 2}};
  search_buffers(sampler, {0, 1, 0}, verdict);
  EXPECT_EQ(verdict.best, (Choice{2, 1, 2}));
  EXPECT_FALSE(verdict.separated);
}

TEST(LimitSearch, FindsTheLeastLimitInFewSteps) {
  const auto exact = [](const Choice& limit) {
    return static_cast<double>(limit[0]) / static_cast<double>(limit[0] + 3);
  };
  for (const std::uint64_t seed : simwarp::testing::seeds(50)) {
    for (const auto& [share, least] : {std::pair{0.2, 1}, {0.72, 8}, {0.9485, 56}}) {
      Sampler sampler = noisy(exact, 2e-4, seed, 5000);
      Verdict verdict;
      search_limit(sampler, 1, 4'000'000'000, share, verdict);
      EXPECT_EQ(verdict.best, Choice{least}) << seed;
      EXPECT_LE(sampler.candidates(), 14U);
    }
  }
}

TEST(PolicySearch, FollowsASlantedValleyFromFarAway) {
  const auto exact = [](const Choice& policy) {
    const auto lot = static_cast<double>(policy[1] - policy[0]);
    return -(std::pow(static_cast<double>(policy[0]) + lot / 10 - 24, 2) / 50 + 32000 / lot + lot / 5);
  };
  for (const Choice& start : {Choice{0, 1}, Choice{90'000, 100'000}, Choice{-500, 3}}) {
    Sampler sampler = noisy(exact, 0.001, 1, 3000);
    Verdict verdict{start};
    search_policy(sampler, {8, -32, 1'000'000}, verdict);
    EXPECT_EQ(verdict.best, (Choice{-16, 384}));
  }
}

}  // namespace
}  // namespace simwarp::line
