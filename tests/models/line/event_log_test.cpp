// Times are taken from logs as they are exported, and never from a column that nobody meant.
#include <gmock/gmock.h>

#include "tests/models/line/plant_files.hpp"

namespace simwarp::line::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string station_that_replays(const std::string& query) {
  return "name,cycle\npress,\"replay(log.csv, " + query + ")\"\n";
}

LoadedPlant load_log(const std::string& query, const std::string& log) {
  return load_files(station_that_replays(query), "", {{"log.csv", log}});
}

std::string refusal_of_log(const std::string& query, const std::string& log) {
  return refusal_of(station_that_replays(query), "", {{"log.csv", log}});
}

std::vector<double> in_seconds(std::vector<Micros> times) {
  for (Micros& time : times) time /= second;
  return times;
}

std::vector<double> logged_seconds(const std::string& query, const std::string& log) {
  return in_seconds(*load_log(query, log).plant.stations[0].cycle.law()->values);
}

const std::string fed_by_jobs = "name,cycle,from\ns,60,jobs\n";
const std::string jobs_from_file = "[sources.jobs]\nat = 'in.csv'\n";

std::vector<double> arrival_seconds(const std::string& study, const std::string& file) {
  return in_seconds(*load_files(fed_by_jobs, study, {{"in.csv", file}}).plant.sources[0].at);
}

TEST(EventLog, TheDifferenceOfTwoColumnsIsTakenInTheRowsThatMatch) {
  const std::string log =
      "part,station,start,end,status\n"
      "1,press,2026-03-02 06:00:00,2026-03-02 06:00:04,ok\n"
      "1,weld,2026-03-02 06:00:04,2026-03-02 06:01:00,ok\n"
      "2,Press,2026-03-02 23:59:58,2026-03-03 00:00:03.5,scrap\n"
      "3,press 2,2026-03-03 00:01:00,2026-03-03 00:01:07,ok\n";
  EXPECT_THAT(logged_seconds("end - start, station = press", log), ElementsAre(4, 5.5));
  EXPECT_THAT(logged_seconds("End-Start, station = press*, status != scrap", log), ElementsAre(4, 7));
  EXPECT_THAT(logged_seconds("end - start, station = weld | 'press 2'", log), ElementsAre(56, 7));
  EXPECT_THAT(refusal_of_log("end - start, station = drill", log),
              AllOf(HasSubstr("drill"), HasSubstr("weld")));
  EXPECT_THAT(refusal_of_log("start - end", log), HasSubstr("did you mean end - start?"));
  EXPECT_THAT(refusal_of_log("end - begin", log), HasSubstr("no column 'begin'"));
}

TEST(EventLog, AValueThatNoRowHasIsPointedOut) {
  const std::string log = "station,start,end,took,status\npress,1,5,4,ok\npress,5,7,2,scrap\nweld,5,8,3,ok\n";
  for (const std::string times : {"took", "end - start"}) {
    EXPECT_THAT(load_log(times + ", status != scarp", log).warnings,
                ElementsAre(HasSubstr("no row has 'scarp' under status")));
    EXPECT_THAT(load_log(times + ", station = press | wled*", log).warnings,
                ElementsAre(HasSubstr("'wled*'")));
    EXPECT_THAT(load_log(times + ", station = weld, status != scrap | ''", log).warnings, ElementsAre());
  }
}

TEST(EventLog, TimestampsMayBeWrittenInManyWays) {
  for (const char* row :
       {"02.03.2026 23:59:30;03.03.2026 00:01:00", "3/2/2026 11:59:00 AM;3/2/2026 12:00:30 PM",
        "2026-03-29T01:59:30+01:00;2026-03-29T03:01:00+02:00", "23:59:30;00:01:00",
        "2 Mar 2026 06:00;2 Mar 2026 06:01:30", "10,5;100,5"}) {
    EXPECT_THAT(logged_seconds("end - start", std::string("Export\n\nStart;End\n") + row), ElementsAre(90))
        << row;
  }
  EXPECT_THAT(refusal_of_log("end - start", "start,end\n3/2/2026 23:00,3/3/2026 01:00\n"),
              HasSubstr("ambiguous"));
}

TEST(EventLog, ADateThatHasLostItsFormatDoesNotPassForSeconds) {
  EXPECT_THAT(refusal_of_log("end - start", "start,end\n46083.25,46083.28125\n"), HasSubstr("may be a date"));
  EXPECT_THAT(logged_seconds("end - start", "start (s),end (s)\n46083.25,46083.28125\n"),
              ElementsAre(0.03125));
  EXPECT_THAT(refusal_of(fed_by_jobs, jobs_from_file, {{"in.csv", "46083.28125\n"}}),
              HasSubstr("may be dates"));
  EXPECT_THAT(arrival_seconds(jobs_from_file, "seconds\n46083.28125\n"), ElementsAre(46083.28125));
}

TEST(EventLog, ZonesCountOnlyWhereTheStartHasOneToo) {
  const std::string log = "2026-03-02 06:01:00+01\n";
  EXPECT_THAT(arrival_seconds("start = 2026-03-02T06:00:00\n" + jobs_from_file, log), ElementsAre(60));
  EXPECT_THAT(arrival_seconds("start = 2026-03-02T07:00:00+02:00\n" + jobs_from_file, log), ElementsAre(60));
  const Plant plant =
      load_files(fed_by_jobs, "start = 2026-03-02T06:00:00\n[sources.jobs]\nfile = 'in.csv'\n",
                 {{"in.csv", "order,release\nA," + log}})
          .plant;
  EXPECT_EQ(plant.sources[0].book->orders.at(0).release, minute);
}

TEST(EventLog, RowsWithGapsAreLeftOutAndCounted) {
  const LoadedPlant loaded =
      load_log("end - start", "start,end\n06:00:00,06:00:09\n06:01:00,\nNULL,06:02:00\n06:03:00,#N/A\n");
  EXPECT_THAT(*loaded.plant.stations[0].cycle.law()->values, ElementsAre(9 * second));
  EXPECT_THAT(loaded.warnings, Contains(HasSubstr("3 rows with a gap are left out (the first is row 3)")));
  EXPECT_THAT(refusal_of_log("end - start", "start,end\n06:00:00,\n"), HasSubstr("has a gap"));
  EXPECT_THAT(refusal_of_log("end - start", "start,end\n06:00:00,soon\n"), HasSubstr("row 2, end"));
}

TEST(EventLog, EventsOnRowsOfTheirOwnArePairedByPart) {
  const LoadedPlant loaded = load_log("exit - entry, per car",
                                      "car,event,when\n"
                                      "b,Exit,2026-03-02 06:00:50\n"
                                      "a,Entry,2026-03-02 06:00:00\n"
                                      "b,Entry,2026-03-02 06:00:10\n"
                                      "c,Entry,2026-03-02 06:00:20\n"
                                      "a,Exit,2026-03-02 06:00:30\n");
  EXPECT_THAT(in_seconds(*loaded.plant.stations[0].cycle.law()->values), ElementsAre(30, 40));
  EXPECT_THAT(loaded.warnings,
              Contains(AllOf(HasSubstr("1 row with 'entry' but no 'exit'"), HasSubstr("row 5"))));
}

TEST(EventLog, AHeaderOfTwoRowsNamesAColumnByBoth) {
  const std::string log = "trial,weld,\n,hand,robot\nT1,40,30\nT2,44,-\nT3,-,32\ncount,2,2\n";
  EXPECT_THAT(logged_seconds("weld/robot, trial = T*", log), ElementsAre(30, 32));
  EXPECT_THAT(refusal_of_log("weld, trial = T*", log), HasSubstr("weld/hand or weld/robot"));
}

TEST(EventLog, ArrivalsAreNeverTakenFromAColumnByGuessing) {
  for (const char* file : {"order,qty\nA,400\nB,250\n", "order,weight\nA,1\nB,2\n", "A,1\nB,2\n",
                           "order,due\nA,2026-03-02 14:00\n", "order,setup time\nA,5min\n",
                           "order,release,qty\nA,0,400\nB,60,250\n"}) {
    EXPECT_THAT(refusal_of(fed_by_jobs, "start = 2026-03-02\n" + jobs_from_file, {{"in.csv", file}}),
                AllOf(HasSubstr("in.csv"), HasSubstr("several columns"), HasSubstr("column = ")))
        << file;
  }
  for (const char* file :
       {"120\n60\n", "whatever\n60\n120\n", "job,arrival\nA,60\nB,120\n", "job,time (min)\nA,1\nB,2\n"})
    EXPECT_THAT(arrival_seconds(jobs_from_file, file), ElementsAre(60, 120)) << file;
}

TEST(EventLog, ASourceNamesItsColumnAndCountsDatesFromTheStart) {
  const std::string log =
      "qty,gate,seen\n9,in,2026-03-02 06:02\n8,out,2026-03-02 06:03\n7,in,2026-03-02 06:01\n";
  const std::string source = jobs_from_file + "column = 'seen, gate = in'\n";
  EXPECT_THAT(arrival_seconds("start = 2026-03-02T06:00:00\n" + source, log), ElementsAre(60, 120));
  EXPECT_THAT(refusal_of(fed_by_jobs, source, {{"in.csv", log}}), HasSubstr("start = "));
  EXPECT_THAT(refusal_of(fed_by_jobs, "[sources.jobs]\nevery = 5\ncolumn = 'seen'\n"), HasSubstr("needs at"));

  const ScratchFolder folder;
  folder.write("in.csv", log);
  folder.write("line.csv", fed_by_jobs);
  Plant plant =
      load_plant(
          folder.write("s.toml", "[line]\nstations = 'line.csv'\nstart = 2026-03-02T06:00:00\n" + source))
          .plant;
  set_field(plant, "start", "2026-03-02 05:59");
  EXPECT_THAT(in_seconds(*plant.sources[0].at), ElementsAre(120, 180));
  set_field(plant, "jobs.column", "seen, gate = out");
  EXPECT_THAT(in_seconds(*plant.sources[0].at), ElementsAre(240));
}

TEST(LineInput, ACommaGroupsThousandsWhereDecimalsArePoints) {
  EXPECT_EQ(load_files("name,cycle\na,50.5\nb,\"1,200\"\n").plant.stations[1].cycle.mean(), 1200 * second);
  EXPECT_EQ(load_files("name;cycle\na;50,5\nb;1,200\n").plant.stations[1].cycle.mean(), 1.2 * second);
  EXPECT_EQ(load_files("name,cycle,buffer_after\na,50,\"6,000\"\nb,50\n").plant.stations[0].buffer_after,
            6000U);
  EXPECT_THAT(refusal_of("name\tcycle\tbuffer_after\na\t50\t6,000\nb\t50\n"), HasSubstr("ambiguous"));
}

}  // namespace
}  // namespace simwarp::line::testing
