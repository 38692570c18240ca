#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "models/balancing/input/load_tasks.hpp"
#include "tests/models/line/plant_files.hpp"

namespace simwarp::balancing {
namespace {

LoadedTasks load_text(const std::string& text, const std::string& name = "tasks.csv",
                      const std::string& mix = "", const std::vector<simwarp::Assignment>& changes = {}) {
  const line::testing::ScratchFolder folder;
  folder.write("measured.csv", "2\n4\n4\n6\n");
  return load_tasks(folder.write(name, text), mix, changes);
}

/// "a 5; b 7~2 <a": the names, each product's mean and sd in seconds, and the predecessors. Or the refusal.
std::string summary_of(const std::string& text, const std::string& name = "tasks.csv",
                       const std::string& mix = "", const std::vector<simwarp::Assignment>& changes = {}) {
  try {
    const TaskList list = load_text(text, name, mix, changes).list;
    std::vector<std::string> tasks;
    for (TaskId task = 0; task < list.tasks.size(); ++task) {
      std::string& summary = tasks.emplace_back(list.tasks[task].name);
      for (const Moments& time : list.tasks[task].times)
        summary += ' ' + in_seconds(time.mean) +
                   (time.variance > 0 ? '~' + in_seconds(std::sqrt(time.variance)) : "");
      for (const TaskId earlier : list.predecessors[task]) summary += " <" + list.tasks[earlier].name;
    }
    return fmt::format("{}", fmt::join(tasks, "; "));
  } catch (const InputError& error) {
    const std::string message = error.what();
    return message.substr(message.starts_with('/') ? message.find(name) : 0);
  }
}

void expect_refusal(const std::string& found, const std::string& part) {
  EXPECT_NE(found.find(part), std::string::npos) << found;
}

TEST(TaskTable, TakesChangesToItsFields) {
  const auto changed = [](const std::vector<simwarp::Assignment>& changes) {
    return summary_of("task,time.A,time.B,sd,after\n1.1,5,6,1,\nb,7,skip,,1.1\nc,2,2,,\n", "tasks.csv", "",
                      changes);
  };
  EXPECT_EQ(changed({}), "1.1 5~1 6~1; b 7 0 <1.1; c 2 2");
  EXPECT_EQ(changed({{"1.1.time", "8s"}, {"B.Time", "1min"}}), "1.1 8~1 8~1; b 60 0 <1.1; c 2 2");
  EXPECT_EQ(changed({{"1.1.time.a", "skip"}, {"b.time.B", "exp(3s)"}, {"c.sd", "50%"}}),
            "1.1 0 6~1; b 7 3~3 <1.1; c 2~1 2~1");
  EXPECT_EQ(changed({{"b.after", "none"}, {"c.after", "b; 1.1"}}), "1.1 5~1 6~1; b 7 0; c 2 2 <1.1 <b");
  expect_refusal(changed({{"1.1.after", "b"}}), "form a cycle");
  expect_refusal(changed({{"b.time.C", "1s"}}), "--set b.time.C: there is no product 'C'");
  expect_refusal(changed({{"d.time", "1s"}}), "there is no such field");
  expect_refusal(changed({{"c.sd", "1h"}}), "at most 100 times");
}

TEST(TaskTable, IsReadAsPeopleSaveAndTypeIt) {
  for (const char* text : {
           "task,time,after\n1,30,\n2,1.5,1\n3,90,\"1,2\"\n",
           "task,time,after\n1,30,-\n2,1.5,1\n3,90,1,2\n",
           "\xEF\xBB\xBFOur line\r\n\r\nTask;Time;Predecessors\r\n1;30;none\r\n2;1,5;1\r\n3;90;1,2\r\n;;\r\n",
           "ID\tTask\tDuration (min)\tPredecessor(s)\n1\tx\t0.5\t0\n2\ty\t1.5s\t1\n3\tz\t1.5\t1 2 2\n",
           "task,time,after\n-,min,-\n1,0.5,\n2,0.025,1\n3,1.5,2+1\nTotal,2.025,\n",
           "task,successors,time,notes\n# first\n1,2; 3,30,x\n,,,a note\n2,3,1500ms,\n3,,0:01:30,\n",
       }) {
    EXPECT_EQ(summary_of(text), "1 30; 2 1.5 <1; 3 90 <1 <2") << text;
  }
}

TEST(TaskTable, NamesMayHoldSpacesAndCommasAndComeInAnyOrder) {
  EXPECT_EQ(
      summary_of(
          "task,time,after\npack,1,\"Cut, rough; fit lid\"\n\"cut, rough\",2,\nfit lid,3,\"cut, rough\"\n"),
      "pack 1 <cut, rough <fit lid; cut, rough 2; fit lid 3 <cut, rough");
}

TEST(TaskTable, AListOfPredecessorsIsNoDecimal) {
  EXPECT_EQ(summary_of("task,time,after\n1,1.250,\n2,4,\n3,5,\"1,2\"\n"), "1 1.25; 2 4; 3 5 <1 <2");
}

TEST(TaskTable, TimesVaryByAnSdOrADistribution) {
  EXPECT_EQ(summary_of("task,time,sd\na,10,2\nb,20,5%\nc,gamma(9, 3),\nd,7,0\n"),
            "a 10~2; b 20~1; c 9~3; d 7");
  EXPECT_EQ(summary_of("task,time (min),sd (s)\na,1,2\n"), "a 60~2");
  expect_refusal(summary_of("task,time (min),sd\na,1,2\n"), "row 2 (a), sd: '2' has no unit");
  expect_refusal(summary_of("task,time,sd\na,exp(1),2\n"),
                 "row 2 (a), sd: the time is a distribution already");
}

TEST(TaskTable, EveryDistributionGivesItsVariance) {
  const std::vector<std::pair<std::string, double>> variances{{"fixed(5)", 0},
                                                              {"exp(3)", 9},
                                                              {"uniform(2, 8)", 3},
                                                              {"normal(100, 2)", 4},
                                                              {"lognormal(10, 4)", 16},
                                                              {"triangular(1, 4, 10)", 3.5},
                                                              {"erlang(4, 8)", 16},
                                                              {"samples(measured.csv)", 2},
                                                              {"replay(measured.csv)", 2},
                                                              {"normal(0, 1)", 1 - 2 / std::numbers::pi},
                                                              {"weibull(2, 2)", 4 - std::numbers::pi}};
  for (const auto& [time, variance] : variances)
    EXPECT_NEAR(load_text("task,time\na," + time).list.tasks[0].times[0].variance / 1e12, variance, 1e-9)
        << time;
}

constexpr const char* two_products = "task,time,time.A,time.B,sd.B\na,10,,20,2\nb,,,30,\nc,5,skip,,\n";

TEST(Mix, AProductWithoutATimeOfItsOwnHasTheCommonOneOrNone) {
  EXPECT_EQ(summary_of(two_products), "a 10 20~2; b 0 30; c 0 5");
  EXPECT_EQ(summary_of(two_products, "tasks.csv", "b"), "a 20~2; b 30; c 5");
}

TEST(Mix, WeighsTheTimes) {
  for (const char* mix : {"A=75%,B=25%", "b = 0,25; a = 0,75", "3*A,B", "A,B,A,A"}) {
    const TaskList list = load_text(two_products, "tasks.csv", mix).list;
    EXPECT_EQ(list.problem().times, (std::vector<Ticks>{12'500'000, 7'500'000, 1'250'000})) << mix;
    // A takes 10 s and B 55 s, with a variance of 4.
    EXPECT_NEAR(list.time_of({0, 1, 2}).variance / 1e12, 0.75 * 0.25 * 45 * 45 + 0.25 * 4, 1e-9) << mix;
  }
  EXPECT_EQ(load_text(two_products).warnings.back(), "without --mix, the products have equal shares");
}

TEST(Mix, IsRefusedWithTheCause) {
  const auto refusal = [](const char* mix) { return summary_of(two_products, "tasks.csv", mix); };
  expect_refusal(refusal("A=50%,C=50%"), "no column time.C; its products are A and B");
  expect_refusal(refusal("A=50%,B=30%"), "add up to 80%");
  expect_refusal(refusal("A=50%,B"), "'B' has no share");
  expect_refusal(refusal("A=50%,a=50%"), "'a' is there twice");
  expect_refusal(refusal("100000*A,B"), "more than 100000 parts");
  expect_refusal(summary_of("task,time\na,1\n", "tasks.csv", "A"), "no times by product");
}

TEST(Tasks, TheTinyShiftOfANormalsMeanDoesNotCostAStation) {
  EXPECT_EQ(load_text("task,time\na,normal(10, 2)\nb,1.234567\n").list.problem().times,
            (std::vector<Ticks>{10'000'000, 1'234'567}));
}

TEST(Tasks, ATypedMeanIsNotRounded) {
  EXPECT_EQ(load_text("task,time,sd\na,1234.5,2\nb,0.4,0.1\n").list.problem().times,
            (std::vector<Ticks>{1'234'500'000, 400'000}));
}

TEST(TaskTable, IsRefusedWithThePlaceAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "tasks.csv: it is empty"},
      {"a,5\nb,6\n", "found no header"},
      {"task,time,after\n", "it has no tasks"},
      {"task,after\na,\n", "row 1: the header has no column 'time'"},
      {"task,time,predecesors\na,1,\n", "'predecesors' is not a column, but resembles 'predecessors'"},
      {"task,time,before\na,1,\n", "'before' could be read both ways"},
      {"task,time,duration\na,1,2\n", "'duration' says the same as one before it"},
      {"task,time,sd.B\na,1,2\n", "a column sd.B, but no time.B"},
      {"task,time,after\na,1,\nb,soon,a\n", "tasks.csv: row 3 (b), time: 'soon'"},
      {"task,time,after\na,1,\nb,-2,a\n", "row 3 (b), time: '-2'"},
      {"task,time,after\na,1,\nb,,a\n", "row 3 (b): the time is empty"},
      {"task,time,after\na,1,\n,2,a\n", "row 3, task: the name is empty"},
      {"task,time,after\na,1,\na,2,\n", "row 3, task: 'a' is the name of row 2 too"},
      {"task,time,after\nweld,1,\nb,2,wled\n",
       "row 3 (b), after: there is no task 'wled'; did you mean 'weld'?"},
      {"task,after,time\n1,,5\n2,,5\n3,1,2,5\n", "row 4: '5' stands beyond the header's last column"},
      {"task,time,after\na,1,a\n", "task 'a' comes after itself"},
      {"task,time,after\nz,1,a\na,1,c\nb,1,a\nc,1,b\n",
       "cycle: 'a' comes after 'c', which comes after 'b', which comes after 'a'"},
      {"task,time,after\na,0,\n", "every task takes no time"},
      {"task,time,after\na,600d,\nb,600d,\n", "over 1000 days"}};
  for (const auto& [text, message] : cases) expect_refusal(summary_of(text), message);
}

TEST(TaskTable, TakesTasksUpToTheLimit) {
  std::string text = "task,time\n";
  for (std::size_t task = 0; task < limits::tasks; ++task) text += fmt::format("t{},1\n", task);
  EXPECT_EQ(load_text(text).list.tasks.size(), limits::tasks);
  expect_refusal(summary_of(text + "more,1\n"), "more than 5000 tasks");
}

constexpr const char* alb_text =
    "<number of tasks>\r\n3\r\n\r\n<cycle time>\r\n10\r\n\r\n<order strength>\r\n0,667\r\n\r\n<task "
    "times>\r\n"
    "1 6\r\n3\t5\r\n2 2\r\n\r\n<precedence relations>\r\n1,2\r\n3,2\r\n\r\n<end>";

TEST(NumberedFiles, AreKnownByTheirNameOrTheirContent) {
  const std::string expected = "1 6; 2 2 <1 <3; 3 5";
  EXPECT_EQ(summary_of(alb_text, "x.alb"), expected);
  EXPECT_EQ(summary_of(alb_text, "x.txt"), expected);
  EXPECT_EQ(summary_of("3\r\n6\r\n2\r\n5\r\n1,2\r\n3,2\r\n-1,-1\r\nA remark\x1a", "X.IN2"), expected);
  EXPECT_EQ(summary_of("3\n6\n2\n5\n1,2\n3,2\n-1,-1\ngel\x94scht:\n1,3\n", "x.in2"), expected);
  EXPECT_EQ(summary_of("\xEF\xBB\xBF 3\n6\n2\n5\n1,2\n3,2\n-1,-1\n", "x.in2"), expected);
  EXPECT_EQ(summary_of(" 3\n6\n2\n5\n\n1, 2\n3 2\n", "x.in2"), expected);
  EXPECT_EQ(summary_of("3\n6\n2\n5\n1,2\n3,2\n-1,-1\nA remark\n", "x.txt"), expected);
}

TEST(NumberedFiles, AnAlbFileBringsItsGoalAndWarnsOfWhatIsIgnored) {
  EXPECT_EQ(load_text(alb_text, "x.alb").list.goal.takt, 10 * line::second);
  const LoadedTasks loaded = load_text(
      "<number of tasks>\n1\n<number of stations>\n1\n<task times>\n1 4\n<linked tasks>\n1,1\n", "x.alb");
  EXPECT_EQ(loaded.list.goal.stations, 1U);
  expect_refusal(loaded.warnings.at(0), "ignores <linked tasks>");
}

TEST(NumberedFiles, AreRefusedWithTheLineAndTheCause) {
  expect_refusal(summary_of("3\n6\n2\n1,2\n", "x.in2"),
                 "x.in2: line 4: '1,2' is a precedence, but only 2 of 3");
  expect_refusal(summary_of("2\n6\n2\n7\n1,2\n", "x.in2"), "line 4: expected a precedence");
  expect_refusal(summary_of("2\r\n6\r\n2\r\n1,3\r\n", "x.in2"), "line 4: no such task: '3'");
  expect_refusal(summary_of("2\n6\n2\n1,2\n2,1\n", "x.in2"), "form a cycle");
  expect_refusal(summary_of("5001\n", "x.in2"), "line 1: the number of tasks: '5001'");
  expect_refusal(summary_of("<number of tasks>\n2\n<task times>\n1 4\n", "x.alb"), "task 2 of 2 has no time");
  expect_refusal(summary_of("<number of tasks>\n2\n<task times>\n1 4\n1 5\n", "x.alb"),
                 "line 5: task 1 has a time");
  expect_refusal(summary_of("<task times>\n1 4\n", "x.alb"), "<number of tasks> must come first");
  expect_refusal(summary_of("<number of tasks>\n1\n<precedence relation>\n", "x.alb"),
                 "line 3: '<precedence");
}

}  // namespace
}  // namespace simwarp::balancing
