// LPs that reach outside themselves, in runs that need no MPI.
#include <simwarp/experiments.hpp>
#include <simwarp/simwarp.hpp>

#include "tests/support/sanitizer.hpp"

#include <gtest/gtest.h>

#include <map>
#include <thread>

namespace simwarp {
namespace {

struct Doer : LogicalProcess {
  explicit Doer(const std::function<void()>& given) : deed(given) {}

  Task main() override {
    for (int turn = 0; turn < 4; ++turn) {
      co_await hold(1);
      deed();
    }
  }

  const std::function<void()>& deed;
};

Model doing(LpId lps, std::function<void()> deed) { return model_of<Doer>(lps, std::move(deed)); }

std::map<LpId, std::vector<LpId>> lists;

TEST(GlobalContainer, KeepsWhatManyLpsPutInItThroughLaterRuns) {
  constexpr LpId lps = 10'000;
  simulate(doing(lps, [] { lists[id() % 100] = std::vector<LpId>(100 + id() % 900, id()); }));
  simulate(doing(lps, [] { add_to_digest(std::vector<LpId>(1000, -1).back()); }));
  ASSERT_EQ(lists.size(), 100U);
  for (const auto& [key, list] : lists) {
    const LpId last = lps - 100 + key;
    EXPECT_EQ(list, std::vector<LpId>(100 + last % 900, last));
  }
  lists.clear();
}

std::string error_of_replications(const Model& model) {
  try {
    Experiment({.replications = 2}).replicate({"", [&](std::uint64_t) { return model; }});
    return "";
  } catch (const ModelError& error) {
    return error.what();
  }
}

TEST(Replications, AreWatchedOnAnyThreadAndLeaveNoChangeBehind) {
  if (testing::is_sanitized()) GTEST_SKIP() << "nothing is watched";
  std::thread([] {
    EXPECT_EQ(error_of_replications(doing(3, [] { add_to_digest(stream("x").uniform01()); })), "");
    int count = 0;
    const std::string error = error_of_replications(doing(1, [&] { count += time() > 2 ? 1 : 0; }));
    EXPECT_TRUE(error.find("the model changes a local variable") != std::string::npos) << error;
    EXPECT_EQ(count, 0);
  }).join();
}

TEST(Replications, RefuseARecordThatPointsIntoItsLp) {
  if (testing::is_sanitized()) GTEST_SKIP() << "nothing is watched";
  Model model = doing(2, [] {
    const std::vector<int> values{1, 2};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    record(std::span(values));
#pragma GCC diagnostic pop
  });
  model.may_drop_records = true;
  EXPECT_NE(error_of_replications(model).find("a pointer into an LP"), std::string::npos);
}

}  // namespace
}  // namespace simwarp
