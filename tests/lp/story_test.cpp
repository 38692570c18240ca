#include "tests/lp/story.hpp"

#include "tests/support/random_models.hpp"
#include "tests/support/soak.hpp"

#include <map>

namespace simwarp::testing {
namespace {

struct StoryLp : LogicalProcess {
  explicit StoryLp(Task (*given)()) : script(given) {}
  Task main() override { return script(); }
  Task (*script)();
};

}  // namespace

Observed observe_story(Task (*main)(), LpId lps) {
  Model model = model_of<StoryLp>(lps, main);
  model.may_cut_off_processes = true;
  return expect_same_without_rollbacks(model);
}

std::string story(Task (*main)(), LpId lps) {
  const Observed observed = observe_story(main, lps);
  std::string text = observed.output + observed.error;
  std::ranges::replace(text, '\n', ' ');
  if (text.ends_with(' ')) text.pop_back();
  return text;
}

Task say_error(Task work) {
  try {
    co_await work;
    say("no error");
  } catch (const Error& error) {
    say(error.what());
  }
}

TEST(RandomLibraryModel, LosesNothingReachesEveryFacilityAndRollsBack) {
  std::map<std::string, double> counts;
  std::uint64_t rolled_back = 0;
  for (const std::uint64_t seed : seeds(60)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Model model = random_library_model(seed);
    const Observed wanted = observe(model, {.system_allocator = true});
    ASSERT_EQ(wanted.error, "");
    const Observed got = observe_on({.ranks = static_cast<int>(2 + seed % 4), .seed = seed}, model);
    expect_same(got, wanted);
    rolled_back += got.results.events_rolled_back;
    for (const Summary& summary : wanted.results.statistics) {
      if (summary.kind() != Summary::Kind::level) counts[summary.name()] += summary.figure("count");
    }
  }
  EXPECT_GT(rolled_back, 1000U);
  EXPECT_GT(counts.size(), 25U);
  counts.erase("coins.give.withdrawn");  // only handlers give
  for (const auto& [name, count] : counts) EXPECT_GT(count, 0) << name;
}

}  // namespace simwarp::testing
