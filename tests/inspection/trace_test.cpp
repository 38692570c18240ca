#include <simwarp/components.hpp>
#include <simwarp/devices.hpp>

#include "tests/inspection/post_office.hpp"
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
            "# simwarp trace 2\n"
            "time\tlp\tby\taction\tprocess\tdue\twhat\tpeer\tid\n"
            "0\t0\t\tactivate\t#1 main\t0\t\t\t\n"
            "0\t0\t#1 main\tactivate\t#2 sleeper with a tab\t0.5\t\t\t\n"
            "0\t0\t#1 main\tactivate\t#3 sleeper with a tab\t7\t\t\t\n"
            "0\t0\t#1 main\thold\t#1 main\t2\t\t\t\n"
            "0.5\t0\t#2 sleeper with a tab\thold\t#2 sleeper with a tab\t1.5\t\t\t\n"
            "1.5\t0\t\tend\t#2 sleeper with a tab\t\t\t\t\n"
            "2\t0\t#1 main\tcancel\t#3 sleeper with a tab\t\t\t\t\n"
            "2\t0\t#1 main\tpassivate\t#1 main\t\t\t\t\n");
}

std::string trace_of_run(const Model& model, Options::TraceFilter filter = {}, int ranks = 1) {
  std::ostringstream trace;
  const Options options{.trace = &trace, .trace_filter = std::move(filter)};
  ranks == 1 ? testing::observe(model, options) : testing::observe_on({.ranks = ranks}, model, options);
  return trace.str();
}

void expect_rows(const std::string& trace, std::initializer_list<std::string_view> rows) {
  std::size_t place = 0;
  for (const std::string_view row : rows) {
    place = trace.find('\n' + std::string(row) + '\n', place);
    ASSERT_NE(place, std::string::npos) << row << "\nis not next in\n" << trace;
  }
}

TEST(Trace, PairsEachMessageByItsIdAndSaysWhatAWaitIsFor) {
  expect_rows(
      trace_of_run(testing::post_offices()),
      {"0\t0\t\tsend\t\t1\tLetter\t1\t0@0#0", "0\t0\t\tsend\t\t2\tLetter\t1\t0@0#1",
       "0\t2\t#1 main\tpassivate\t#1 main\t\tthe next Letter in Inbox box\t\t",
       "1\t1\t\treceive\t\t\tLetter\t0\t0@0#0", "1\t1\t\tactivate\t#2 PostOffice::sort\t1\t\t\t",
       "2\t1\t#3 PostOffice::sort\tpassivate\t#3 PostOffice::sort\t\t1 of Resource clerk\t\t",
       "5\t1\t#2 PostOffice::sort\tsend\t\t7\tLetter\t2\t1@5#0", "7\t2\t\treceive\t\t\tLetter\t1\t1@5#0"});
}

TEST(Trace, DescribesEveryKindOfWait) {
  struct Patient : LogicalProcess {
    Task main() override {
      const Ref<Process> sleeper = spawn("night watch", []() -> Task { co_await passivate(); });
      co_await first_of(belt.get(), tank.take(3), tank.give(6), door.wait(), join(sleeper), timeout(9))
          .within(1);
      co_await all_of(shelf.get(), queue.coopt(), wait_until([] { return false; })).interruptible().within(1);
      co_await belt.put(1);
      co_await first_of(belt.put(2), queue.wait(), ask<int>(0, delay(5), 1.5)).within(1);
      broadcast(delay(1), 'x');
    }
    Store<int> belt{"belt", 1};
    FilterStore<int> shelf;
    Bin tank{"tank", 1, 6};
    Condition door{"door"};
    WaitQueue<> queue{"bay"};
  };
  expect_rows(trace_of_run(model_of<Patient>(1)),
              {"0\t0\t#1 main\thold\t#1 main\t1\tfirst of (an item of Store belt; 3 of Bin tank; room for 6 "
               "in Bin tank; "
               "a signal of Condition door; the end of #2 night watch; time 9), or time 1\t\t",
               "1\t0\t#1 main\thold\t#1 main\t2\tall of (an item of a Store; a servant of WaitQueue bay; "
               "a predicate of a Condition), or time 2, or an interrupt\t\t",
               "2\t0\t#1 main\thold\t#1 main\t3\tfirst of (room in Store belt; a master of WaitQueue bay; "
               "the reply of LP 0 to its double), or time 3\t\t",
               "3\t0\t#1 main\tsend\t\t4\tchar\tall\t0@3#0"});
}

TEST(Trace, HasEachChangeOfElement) {
  struct Machines : LogicalProcess {
    Machines() {
      const devices::Element on = lamp.conditional("on", [] { return devices::Timer::lock(delay(2)); });
      on.then(lamp.waiting("off"));
      const components::Element filling = water.waiting("filling");
      water.transition(filling, water.waiting("full"), 3);
    }
    devices::HeadGroup hall{"hall"};
    devices::Object ceiling{hall, "ceiling"};
    devices::Device lamp{ceiling, "lamp"};
    components::HeadComplex works{"works"};
    components::Component tank{works, "tank"};
    components::Sequence water{tank, "water"};
  };
  const std::string trace = trace_of_run(model_of<Machines>(1));
  for (const char* cells : {"\tenter\thall/ceiling/lamp\t\ton\t", "\tenter\thall/ceiling/lamp\t\toff\t",
                            "\tenter\tworks/tank/water\t\tfilling\t", "\tenter\tworks/tank/water\t\tfull\t"})
    EXPECT_NE(trace.find(cells), std::string::npos) << cells << trace;
}

TEST(Trace, AFilterLeavesJustItsRowsOfTheWholeTrace) {
  for (const std::uint64_t seed : testing::seeds(3)) {
    const Model model = testing::random_models[1](seed);
    std::istringstream whole(trace_of_run(model));
    std::string wanted;
    std::size_t rows = 0;
    for (std::string line; std::getline(whole, line); ++rows) {
      Time time = 0;
      LpId lp = 0;
      std::istringstream(line) >> time >> lp;
      if (rows < 2 || (time >= 2 && time <= 9 && lp <= 1) || line.find("\tfail\t") != std::string::npos)
        wanted += line + '\n';
    }
    EXPECT_GT(rows, static_cast<std::size_t>(std::ranges::count(wanted, '\n')));
    EXPECT_GT(std::ranges::count(wanted, '\n'), 2);
    for (const int ranks : {1, 3}) EXPECT_TRUE(trace_of_run(model, {{1, 0}, 2, 9}, ranks) == wanted) << seed;
  }
}

TEST(Trace, EndsWithTheStepThatFailsWhateverTheFilter) {
  const std::string row =
      "main\tfail\t\t\tLP 2, process main, at time 7: torn (the step took the Letter that LP 1 sent at time "
      "5)\t\t\n";
  for (const int ranks : {1, 3}) {
    EXPECT_TRUE(trace_of_run(testing::post_offices(true), {}, ranks).ends_with("\n7\t2\t#1 " + row));
    EXPECT_TRUE(trace_of_run(testing::post_offices(true), {{0}, 0, 1}, ranks).ends_with("\n7\t2\t" + row));
  }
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
