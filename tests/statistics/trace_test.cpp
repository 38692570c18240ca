#include <simwarp/simwarp.hpp>

#include "tests/support/engines.hpp"
#include "tests/support/random_models.hpp"
#include "tests/support/soak.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace simwarp {
namespace {

struct Sleeper : Process {
  std::string name() const override { return "sleeper\twith a tab"; }
  Task body() override { co_await hold(1); }
};

struct Waker : LogicalProcess {
  Sleeper first;
  Sleeper second;

  Task main() override {
    co_await activate(first, delay(0.5));
    co_await activate(second, at(7));
    co_await hold(2);
    co_await cancel(second);
    co_await passivate();
  }
};

TEST(Trace, HasALineForEachChangeToTheSequencingSetAndLeavesTheDigestAlone) {
  std::ostringstream trace;
  Options options;
  options.trace = &trace;
  EXPECT_EQ(simulate(model_of<Waker>(1), options).digest, simulate(model_of<Waker>(1)).digest);
  EXPECT_EQ(trace.str(),
            "# simwarp trace 1\n"
            "time\tlp\tby\taction\tprocess\tdue\n"
            "0\t0\t\tactivate\t#1 main\t0\n"
            "0\t0\t#1 main\tactivate\t#2 sleeper with a tab\t0.5\n"
            "0\t0\t#1 main\tactivate\t#3 sleeper with a tab\t7\n"
            "0\t0\t#1 main\thold\t#1 main\t2\n"
            "0.5\t0\t#2 sleeper with a tab\thold\t#2 sleeper with a tab\t1.5\n"
            "1.5\t0\t\tend\t#2 sleeper with a tab\t\n"
            "2\t0\t#1 main\tcancel\t#3 sleeper with a tab\t\n"
            "2\t0\t#1 main\tpassivate\t#1 main\t\n");
}

TEST(Trace, ThatCannotBeWrittenIsAnError) {
  std::ostream broken(nullptr);
  Options options;
  options.trace = &broken;
  EXPECT_THROW(simulate(model_of<Waker>(1), options), Error);
}

TEST(Trace, ShowsOnlyCommittedStepsAndIsTheSameInEveryWayOfRunning) {
  std::uint64_t rolled_back = 0;
  for (const std::uint64_t seed : testing::seeds(10)) {
    for (const auto make : testing::random_models) {
      const auto trace_of = [&](int ranks, Options options) {
        std::ostringstream trace;
        options.trace = &trace;
        const testing::Observed run =
            ranks == 1 ? testing::observe(make(seed), options)
                       : testing::observe_on({.ranks = ranks, .seed = seed}, make(seed), options);
        rolled_back += run.results.events_rolled_back;
        return trace.str();
      };
      const std::string wanted = trace_of(1, {});
      EXPECT_TRUE(trace_of(3, {}) == wanted) << seed;
      EXPECT_TRUE(trace_of(1, {.check_rollback = true}) == wanted) << seed;
      EXPECT_TRUE(trace_of(1, {.system_allocator = true}) == wanted) << seed;
    }
  }
  EXPECT_GT(rolled_back, 0U);
}

}  // namespace
}  // namespace simwarp
