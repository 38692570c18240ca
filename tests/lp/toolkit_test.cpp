#include <simwarp/toolkit.hpp>

#include "tests/support/engines.hpp"
#include "tests/support/scripted.hpp"

#include <gtest/gtest.h>

#include <deque>

namespace simwarp::testing {
namespace {

TEST(Fifo, KeepsOrderWhileItGrowsAndWraps) {
  Random random(1);
  Fifo<std::string> fifo;
  std::deque<std::string> wanted;
  for (int turn = 0; turn < 5000; ++turn) {
    if (wanted.empty() || random.draw(0.52)) {
      fifo.push(wanted.emplace_back("long enough to need a block " + std::to_string(turn)));
      ASSERT_EQ(fifo[fifo.size() - 1], wanted.back());
    } else {
      ASSERT_EQ(fifo.pop(), wanted.front());
      wanted.pop_front();
    }
    ASSERT_EQ(fifo.size(), wanted.size());
  }
}

struct Pulser : MethodProcess {
  Switch turn() override {
    print(time(), " turn ", ++turns);
    if (turns == 2) return perform(pause());
    return turns == 4 ? passivate() : hold(1);
  }
  Task pause() {
    co_await hold(2);
    if (turns == failing_turn) throw Error("it broke");
  }

  int turns = 0;
  int failing_turn = 0;
};

Model pulsing(int failing_turn) {
  struct Host : LogicalProcess {
    explicit Host(int failing) { pulser.failing_turn = failing; }
    Task main() override {
      co_await activate(pulser);
      co_await hold(1);
      print(time(), " main");
      co_await hold(9);
      print(pulser.idle(), pulser.terminated());
      co_await activate(pulser);
      co_await hold(0.5);
    }
    Pulser pulser;
  };
  return model_of<Host>(1, failing_turn);
}

TEST(MethodProcess, TakesATurnWheneverItGetsControlAndAfterEachProcedure) {
  EXPECT_EQ(expect_same_everywhere(pulsing(0)).output,
            "0 turn 1\n1 turn 2\n1 main\n3 turn 3\n4 turn 4\n10\n10 turn 5\n");
}

TEST(MethodProcess, WhatItSchedulesAfterItsHoldIsNotPutOff) {
  struct Starter : MethodProcess {
    Switch turn() override {
      const Switch rest = hold(5);
      if (time() == 0) spawn(tell());
      return rest;
    }
    static Task tell() {
      print("at ", time());
      co_return;
    }
  };
  struct Host : LogicalProcess {
    Host() { schedule(starter); }
    Starter starter;
  };
  Model model = model_of<Host>(1);
  model.end = 9;
  EXPECT_EQ(observe(model).output, "at 0\n");
}

TEST(MethodProcess, FailsWithItsProcedure) {
  const std::string error = expect_same_everywhere(pulsing(2)).error;
  EXPECT_NE(error.find("Pulser, at time 3: it broke"), std::string::npos) << error;
}

TEST(TokenPool, LetsNoSmallRequestPassALargeOneAndMeasuresExactly) {
  struct Request {
    int count;
  };
  const Model model = scripted(1, [] {
    on<int>([pool = std::make_shared<TokenPool<Request>>(3, 1), bins = Gauge(0, 4)](int count) mutable {
      const auto grant = [](Request request) { print(time(), ": ", request.count); };
      count > 0 ? pool->acquire({count}, grant) : pool->release(-count, grant);
      bins.add(1);
      if (count != 0) return;
      print(static_cast<int>(pool->lent.area()), ' ', static_cast<int>(pool->waiting.area()));
      for (const Gauge::Area area : bins.bins()) print(static_cast<int>(area));
    });
    for (const auto& [moment, count] : {std::pair{0, 2}, {2, 2}, {3, 1}, {5, -2}, {7, 0}})
      send(0, at(moment), count);
  });
  EXPECT_EQ(observe(model).output, "0: 2\n5: 2\n5: 1\n14 5\n7\n11\n");
}

TEST(Percentiles, AreExactForFewAndCloseForMany) {
  Percentiles few;
  EXPECT_TRUE(std::isnan(few.percentile(0.5)));
  for (const double value : {12, 2, 6, 4}) few.add(value);
  EXPECT_EQ(few.percentile(0.5), 5);
  EXPECT_DOUBLE_EQ(few.percentile(0.95), 11.1);
  EXPECT_THROW(few.add(-1), Error);
  Percentiles many;
  for (int value = 0; value <= 1'000'000; ++value) many.add(value);
  EXPECT_NEAR(many.percentile(0.5), 500'000, 500);
  EXPECT_NEAR(many.percentile(0.95), 950'000, 950);
  Percentiles steady;
  for (int turn = 0; turn < 100'000; ++turn) steady.add(turn % 10 == 0 ? 13 : 10.5);
  EXPECT_EQ(steady.percentile(0.5), 10.5);
  EXPECT_EQ(steady.percentile(0.95), 13);
}

TEST(Ziggurat, FollowsTheNormalDistributionIntoItsTails) {
  constexpr double draws = 4e6;
  std::array<double, 40> counts{};  // a quarter wide, from -5
  Random random(1);
  for (int i = 0; i < draws; ++i)
    ++counts.at(static_cast<std::size_t>(std::clamp(4 * random.standard_normal() + 20, 0.0, 39.0)));
  for (std::size_t bin = 1; bin < 39; ++bin) {
    const auto below = [](std::size_t edge) {
      return std::erfc((5 - static_cast<double>(edge) / 4) / std::sqrt(2)) / 2;
    };
    const double wanted = draws * (below(bin + 1) - below(bin));
    EXPECT_NEAR(counts.at(bin), wanted, 4 * std::sqrt(wanted) + 1) << bin;
  }
}

TEST(EndOfInstant, ComesAfterEveryChainOfMessagesAndStageByStage) {
  const auto set_up = [] {
    on<std::string>([](const std::string& words) {
      print(time(), ':', words);
      if (words == "first") send(1, 25);
    });
    on<int>([](int hops) {
      if (hops < 30) return send((id() + 1) % lp_count(), hops + 1);
      print(time(), ":chain");
    });
    on<bool>([](bool) {
      send_at_end_of_instant(std::string(id() == 2 ? "first" : "last"), id() == 2 ? 0 : 2);
      if (id() == 0) send(1, 0);
    });
    if (id() != 1) send(id(), delay(1), true);
  };
  EXPECT_EQ(expect_same_without_rollbacks(scripted(3, set_up)).output, "1:chain\n1:first\n1:chain\n1:last\n");
}

TEST(EndOfInstant, CanBeAskedForMillionsOfTimesInOne) {
  const auto set_up = [] {
    on<int>(
        [](int left) { left > 0 ? send_at_end_of_instant(left - 1, left % 3) : print("done at ", time()); });
    send(0, 2'000'000);
  };
  EXPECT_EQ(observe(scripted(1, set_up)).output, "done at 0\n");
}

}  // namespace
}  // namespace simwarp::testing
