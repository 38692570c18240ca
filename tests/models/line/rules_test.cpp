// The rules of the line, on plants small enough to work by hand. Each is run whole and with a station to an
// LP.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "models/line/layout/layout.hpp"
#include "models/line/results/run.hpp"
#include "tests/models/line/plant_files.hpp"

namespace simwarp::line::testing {
namespace {

using Seconds = std::vector<double>;

class LineRule : public ::testing::TestWithParam<std::uint32_t> {
 protected:
  Figures run(double length, const std::string& table, const std::string& study = "") {
    Plant plant = load_files(table, study).plant;
    plant.length = length * second;
    RunSettings settings{.stations_per_lp = GetParam()};
    entered.clear();
    left.clear();
    settings.on_product = [&](const FinishedProduct& product) {
      entered.push_back(product.entered / second);
      left.push_back(product.left / second);
      numbers.insert(product.number);
    };
    return run_plant(plant, settings).figures;
  }

  Seconds entered, left;
  std::set<std::uint64_t> numbers;
};

INSTANTIATE_TEST_SUITE_P(StationsPerLp, LineRule, ::testing::Values(0U, 1U),
                         ::testing::PrintToStringParamName());

TEST_P(LineRule, AMergeTakesThePartThatHasWaitedLongest) {
  run(100, "name,cycle,from,buffer_after\na,1,x,5\nb,1,y,5\njoin,10,a | b\n",
      "[sources.x]\nat=[0,3]\n[sources.y]\nat=[2,4]");
  EXPECT_EQ(entered, (Seconds{0, 2, 3, 4}));
  EXPECT_EQ(left, (Seconds{11, 21, 31, 41}));
  EXPECT_EQ(numbers.size(), 4U);
}

TEST_P(LineRule, ASplitServesTheMachineThatHasBeenFreeLongest) {
  // Whoever gets the first two, quick is free again first, and then slow has waited longer.
  const Figures figures =
      run(100, "name,cycle,from\ncut,1,x\nslow,7,cut\nquick,2,cut\n", "[sources.x]\nat=[0,1,20,40]");
  EXPECT_EQ(Seconds(left.begin() + 2, left.end()), (Seconds{23, 48}));
  EXPECT_EQ(figures.stations[1].operations, 2);
}

TEST_P(LineRule, MachinesOfAStationFillOneAfterAnother) {
  run(100, "name,cycle,from,machines\npack,10,2*x,2\n", "[sources.x]\nat=[0,1,2,3]");
  EXPECT_EQ(left, (Seconds{11, 13}));
}

TEST_P(LineRule, AProductThatIsBuiltIntoAnotherLeavesWipAndFreesItsPallet) {
  const Figures figures = run(10, "name,cycle,from\npack,4,2*x\n", "wip_limit=2\n[sources.x]\nat=[0,1,2,3]");
  EXPECT_EQ(entered, (Seconds{0, 2}));
  EXPECT_EQ(left, (Seconds{5, 9}));
  EXPECT_DOUBLE_EQ(figures.wip, 1.2);
  EXPECT_EQ(figures.balance.built_in, 2U);
}

TEST_P(LineRule, ArrivalsEnterOnlyWhenTheyGetAPallet) {
  run(100, "name,cycle,from\na,2,x\nb,3,a\n", "wip_limit=1\n[sources.x]\nat=[0,0,20]");
  EXPECT_EQ(entered, (Seconds{0, 5, 20}));
}

TEST_P(LineRule, StartingPartsHoldPallets) {
  run(9, "name,cycle,buffer_after,start_with\na,1,2,2\nb,3\n", "wip_limit=2");
  EXPECT_EQ(entered, (Seconds{0, 0, 3}));
  EXPECT_EQ(numbers, (std::set<std::uint64_t>{1, 2, 3}));
}

TEST_P(LineRule, ABlockedPartTravelsOnlyOnceItHasAPlace) {
  const Figures figures =
      run(40, "name,cycle,from,buffer_after,travel\na,1,x,1,10\nb,2\n", "[sources.x]\nat=[0,0,0]");
  EXPECT_EQ(left, (Seconds{13, 23, 33}));
  EXPECT_DOUBLE_EQ(figures.stations[0].blocked, 18.0 / 40);
  EXPECT_DOUBLE_EQ(figures.stations[0].buffer_mean, 30.0 / 40);
}

TEST_P(LineRule, TheNextMachineCollectsWhileStockIsInBacklog) {
  const Figures figures =
      run(20, "name,cycle,from,machines\nfit,1,x + 2*bolts,2\n",
          "[sources.x]\nat=[1,3]\n[stocks.bolts]\ninitial=1\nreorder_at=0\norder_up_to=5\n"
          "lead_time=10\nbacklog_cost=1\norder_cost=1");
  EXPECT_EQ(left, (Seconds{12, 12}));
  EXPECT_DOUBLE_EQ(figures.stocks[0].backlog, (1 * 2 + 3 * 8) / 20.0);
  EXPECT_DOUBLE_EQ(figures.stocks[0].on_hand, (1 + 3 * 9) / 20.0);
  EXPECT_DOUBLE_EQ(figures.stocks[0].cost_per_hour, 1.3 + 180);
  EXPECT_DOUBLE_EQ(figures.stations[0].starved, 38 / 40.0);
}

TEST_P(LineRule, AnOperationThatEndsWhenAFailureIsDueIsFinishedFirst) {
  for (const std::string clock : {"working", "calendar"}) {
    const Figures figures =
        run(11, "name,cycle,from,mtbf,mttr,failure_clock\na,4,x,fixed(4),fixed(3)," + clock + "\nb,0",
            "[sources.x]\nat=[0,5]");
    EXPECT_EQ(left, (Seconds{4, 11})) << clock;
    EXPECT_DOUBLE_EQ(figures.stations[0].down, 3.0 / 11);
  }
}

TEST_P(LineRule, AnOperationThatEndsWithTheShiftIsFinishedFirst) {
  run(30, "name,cycle,shift\na,4,day\nb,0,day\n", "[shifts.day]\nperiod=24\non=[[0,8]]");
  EXPECT_EQ(left, (Seconds{4, 8, 28}));
}

TEST_P(LineRule, ANightShiftRunsOverMidnight) {
  const Figures figures =
      run(48 * 3600, "name,cycle,shift\na,5h,night\n", "[shifts.night]\non=[['22:00','06:00']]");
  EXPECT_EQ(left, (Seconds{5 * 3600, 26 * 3600, 47 * 3600}));
  EXPECT_DOUBLE_EQ(figures.stations[0].off_shift, 2.0 / 3);
}

TEST_P(LineRule, TheWorkerStaysDuringAFailure) {
  const Figures figures =
      run(40, "name,cycle,from,workers,mtbf,mttr\na,4,x,crew,fixed(3),fixed(10)\nb,1,y,crew\n",
          "[crews.crew]\nsize=1\n[sources.x]\nat=[0]\n[sources.y]\nat=[1]");
  EXPECT_EQ(left, (Seconds{14, 15}));
  EXPECT_DOUBLE_EQ(figures.crews[0].busy, 15.0 / 40);
}

TEST_P(LineRule, ABlockedMachineAndOneOffShiftHoldNoWorker) {
  run(100, "name,cycle,from,workers,shift\nlate,1,x,crew,late\na,1,y,crew\nb,10,a,crew\n",
      "[crews.crew]\nsize=1\n[sources.x]\nat=[0]\n[sources.y]\nat=[1,5]\n[shifts.late]\nperiod=100\non=[[50,"
      "100]]");
  EXPECT_EQ(left, (Seconds{12, 23, 51}));
}

TEST_P(LineRule, SetupsDoNotAgeAMachineAndTheFirstProductNeedsNone) {
  const Figures figures = run(13, "name,cycle,setup,mtbf,mttr\na,1,5,fixed(3),fixed(50)\n", "mix=['A','B']");
  EXPECT_EQ(left, (Seconds{1, 7, 13}));
  EXPECT_EQ(figures.products[0].completed, 2);
  EXPECT_EQ(figures.products[1].lead_time.mean, 6);
}

TEST_P(LineRule, AReworkPartNeedsNoNewPartsStockOrPallet) {
  const Figures figures = run(
      5000, "name,cycle,from,rework,rework_at\nwheel,0.1\nfit,1,raw + wheel + bolts\ntest,1,fit,50%,fit\n",
      "wip_limit=1\n[stocks.bolts]\nreorder_at=0\norder_up_to=1");
  EXPECT_EQ(figures.deadlock, "");
  EXPECT_EQ(figures.stations[1].operations, 2500);
  EXPECT_NEAR(figures.completed, 1250, 100);
  EXPECT_NEAR(figures.stocks[0].orders, figures.completed, 1);
  EXPECT_NEAR(static_cast<double>(figures.balance.built_in), figures.completed, 1);
}

TEST_P(LineRule, AMixOfSharesKeepsThem) {
  const Figures figures = run(20000, "name,cycle.A,cycle.B\na,1,1\n", "mix={A=0.7,B='30%'}");
  EXPECT_NEAR(figures.products[0].completed, 14000, 250);
}

TEST_P(LineRule, ADeadlockNamesItsCircleAndItsTimeWhileTheRestRunsOn) {
  const Figures figures =
      run(100,
          "name,cycle,from\nfeed,1,raw\nfork,2,feed\nside,1,3*fork\njoin,1,fork + side\nafter,1,join\n"
          "first,2,raw\nlast,3,first + back\nback,1,last\nout,1,back\nfree,1,raw\n");
  EXPECT_NE(figures.deadlock.find(
                "deadlock at 0 s: last waits for a part from back and back waits for a part from last."),
            std::string::npos)
      << figures.deadlock;
  EXPECT_EQ(figures.stations.back().operations, 100);
}

TEST_P(LineRule, TooFewPalletsAreADeadlock) {
  EXPECT_NE(run(100, "name,cycle,from\ncut,4,raw\npack,1,3*cut\n", "wip_limit=2")
                .deadlock.find("at 8 s: cut waits for a pallet and pack waits for a part from cut"),
            std::string::npos);
}

TEST_P(LineRule, AWorkerWhoWaitsForHisOwnCrewIsADeadlock) {
  const std::string table = "name,cycle,workers,repair_crew,mtbf,mttr\nloom,5,crew,crew,fixed(12),1\n";
  EXPECT_NE(run(100, table, "[crews.crew]\nsize=1").deadlock.find("at 12 s: loom holds crew"),
            std::string::npos);
  EXPECT_EQ(run(100, table, "[crews.crew]\nsize=2").deadlock, "");
}

TEST_P(LineRule, RunningOutOfOrdersOrStockIsNoDeadlock) {
  EXPECT_EQ(
      run(100, "name,cycle,from\nwheel,1,raw\npack,1,2*x + wheel\n", "[sources.x]\nat=[0,1,2]").deadlock, "");
  const Figures figures = run(100, "name,cycle,from\na,1,raw + bolts\n", "[stocks.bolts]\ninitial=3");
  EXPECT_EQ(figures.completed, 3);
  EXPECT_EQ(figures.deadlock, "");
  EXPECT_EQ(figures.warnings.size(), 1U);
}

TEST_P(LineRule, OnlyAQueueThatGrowsWithoutEndIsWarnedOf) {
  const auto warnings = [&](const std::string& cycle, const std::string& more) {
    return run(20000, "name,cycle,from\na," + cycle + ",x\n", more + "\n[sources.x]\nevery='exp(1)'")
        .warnings.size();
  };
  EXPECT_EQ(warnings("exp(0.95)", ""), 0U);
  EXPECT_EQ(warnings("exp(1.1)", ""), 1U);
  EXPECT_EQ(warnings("exp(1.1)", "wip_limit=3"), 1U);
  EXPECT_EQ(run(1000, "name,cycle,buffer_after\na,1,inf\nb,2\n").warnings.size(), 1U);
}

TEST_P(LineRule, ChangingOneStationLeavesTheDrawsOfTheOthersAlone) {
  const double alone = run(1000, "name,cycle,mtbf,mttr\na,exp(1),50,5\n").completed;
  EXPECT_EQ(run(1000, "name,cycle,mtbf,mttr,from\nnew,exp(2)\na,exp(1),50,5,raw\n").stations[1].operations,
            alone);
  EXPECT_EQ(run(1000, "name,cycle,mtbf,mttr,scrap\na,exp(1),50,5,10%\n").stations[0].operations, alone);
}

TEST(LineCut, FollowsTheFlowAndNotTheRowsAndSharedResourcesDoNotJoinSections) {
  std::string table = "name,cycle,from,workers\n";
  for (int i = 0; i < 1000; ++i) {  // ten lines, with their rows shuffled together
    table += fmt::format("s{},1,{} + bolts,crew\n", i, i < 10 ? "raw" : fmt::format("s{}", i - 10));
  }
  const Plant plant = load_files(table, "wip_limit=9\n[crews.crew]\nsize=9\n[stocks.bolts]\ninitial=9").plant;
  const Layout layout(plant, 20);
  EXPECT_EQ(layout.sections, 50U);
  int crossings = 0;
  for (std::uint32_t i = 10; i < 1000; ++i)
    crossings += layout.cells[i].section != layout.cells[i - 10].section ? 1 : 0;
  EXPECT_EQ(crossings, 40);
  EXPECT_GT(Layout(plant, 0).sections, 5U);
  EXPECT_EQ(Layout(load_files("name,cycle\na,1\nb,1").plant, 0).sections, 1U);
}

TEST(LineCut, ExpectsLessWorkOfAStationThatIsHeldBack) {
  const Plant plant = load_files("name,cycle,from\nwheel,1,raw\nfit,1,raw + 4*wheel\nslow,60,fit\n").plant;
  const Layout layout(plant, 1);
  EXPECT_EQ((std::vector{layout.traffic.of(0).load, layout.traffic.of(1).load, layout.traffic.of(2).load}),
            (std::vector<double>{240, 60, 60}));
}

TEST(Shifts, AgreeWithCountingEveryMicrosecond) {
  const Shift shift("s", 20, {{15, 20}, {0, 3}, {7, 10}, {9, 12}});
  const auto is_on = [](int time) {
    return time % 20 < 3 || (time % 20 >= 7 && time % 20 < 12) || time % 20 >= 15;
  };
  for (int start = 0; start < 45; ++start) {
    int worked = 0;
    for (int time = start; time < 100; ++time) {
      if (is_on(time)) {
        EXPECT_EQ(shift.finish(start, ++worked), time + 1);
      }
      EXPECT_EQ(shift.on_before(time + 1) - shift.on_before(start), worked);
    }
    EXPECT_EQ(shift.next_on(start), shift.finish(start, 1) - 1);
  }
}

TEST(Size, APlainStationTakesUnderNineHundredBytes) {
  std::string table = "name,cycle,buffer_after,start_with,mtbf,mttr\n";
  for (int station = 0; station < 10'000; ++station)
    table += "s" + std::to_string(station) + ",\"lognormal(60s, 20s)\",5,2,100min,5min\n";
  Plant plant = load_files(table).plant;
  plant.length = 30 * minute;
  EXPECT_GT(run_plant(plant, {}, {.memory_limit = 9'000'000}).figures.completed, 0);
  EXPECT_THROW(run_plant(plant, {}, {.memory_limit = 4'000'000}), Error);
}

}  // namespace
}  // namespace simwarp::line::testing
