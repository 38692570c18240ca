// Streams that are made again, and streams as engines of the standard library.
#include <simwarp/simwarp.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

namespace simwarp {
namespace {

/// Makes streams of one name, the first few in its constructor, with many others between them.
struct Repeater : LogicalProcess {
  Repeater(int in_constructor, bool is_named) : made(id() % 2 == 0 ? in_constructor : 0), named(is_named) {
    for (int count = 0; count < made; ++count) draw();
  }

  void draw() const {
    record((named ? named_stream("x") : stream("x")).uniform01());
    for (int other = 0; other < 50; ++other) stream("other " + std::to_string(other));
  }

  Task main() override {
    for (; made < 20; ++made) {
      co_await hold(1);
      draw();
    }
  }

  int made;
  bool named;
};

std::set<double> first_drawings(LpId lps, int in_constructor, bool named) {
  std::set<double> drawn;
  Model model = model_of<Repeater>(lps, in_constructor, named);
  model.on_record<double>([&](double value) { drawn.insert(value); });
  simulate(model);
  return drawn;
}

TEST(Streams, EachFurtherOneOfANameGivesOtherNumbersWhereverItIsMade) {
  const std::set<double> in_steps = first_drawings(5, 0, false);
  EXPECT_EQ(in_steps.size(), 100U);
  for (const int in_constructor : {1, 7, 20}) EXPECT_EQ(first_drawings(5, in_constructor, false), in_steps);
}

TEST(Streams, NamedOnesAreAlikeInAllLps) { EXPECT_EQ(first_drawings(5, 3, true).size(), 20U); }

TEST(Streams, OneServesAsTheEngineOfAStandardDistribution) {
  static_assert(std::uniform_random_bit_generator<Random>);
  Random random(1);
  Random twin = random.antithetic();
  EXPECT_EQ(random(), ~twin());
  double sum = 0;
  for (int count = 0; count < 10'000; ++count) sum += std::binomial_distribution(10, 0.3)(random);
  EXPECT_NEAR(sum / 10'000, 3, 0.06);
}

}  // namespace
}  // namespace simwarp
