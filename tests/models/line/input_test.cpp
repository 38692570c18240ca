// Files as people save them give the clean file's plant, and bad ones a message that names the cause.
#include <gtest/gtest.h>
#include <unistd.h>

#include "models/line/plant/from.hpp"
#include "models/tables/measured_times.hpp"
#include "models/tables/values.hpp"
#include "tests/models/line/plant_files.hpp"

namespace simwarp::line::testing {
namespace {

void expect_words(const std::string& message, std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words)
    EXPECT_NE(message.find(word), std::string::npos) << word << " in: " << message;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(LineInput, ADurationMayBeWrittenInManyWays) {
  for (const char* text : {"90", "90s", " 90 S ", "90 sec", "1.5min", "1,5 min", "0.025h", "90000ms", "9e1",
                           "+90.0", "0:01:30", "00:01:30,0", "1:30.0", "1min 30s", "90\xC2\xA0s"}) {
    EXPECT_EQ(parse_duration(text), 90 * second) << text;
  }
  EXPECT_EQ(3 * parse_duration("0.1s"), parse_duration("0.3s"));
  for (const char* text : {"1,234.5", "1.234,5", "1 234,5", "1'234.5"})
    EXPECT_EQ(parse_duration(text), 1234.5 * second) << text;
}

TEST(LineInput, WhatIsNoDurationOrIsAmbiguousIsRefused) {
  for (const char* text : {"",        "s",    "-1",     "nan",       "inf",     "1e999",   "0x10",
                           "5m",      "1:30", "1,234",  "1..2",      "1:99:00", "1:2:3:4", "30s 1min",
                           "1min 30", "5 5",  "40000d", "0.0000001", "5%",      ":",       "1::2"}) {
    EXPECT_THROW(parse_duration(text), InputError) << text;
  }
}

TEST(LineInput, AWrongUnitGetsAListOfAllUnits) {
  try {
    parse_duration("5 ns");
    ADD_FAILURE();
  } catch (const InputError& error) {
    EXPECT_STREQ(error.what(), "'5 ns' has an unknown unit; the units are us, ms, s, min, h and d");
  }
}

TEST(LineInput, TablesAsPeopleSaveThemGiveTheSamePlant) {
  for (const char* table : {
           "name,cycle,buffer_after,scrap\nweld,\"normal(5.5s, 1s)\",2,2.5%\n",
           "name,cycle,buffer_after,scrap\nweld,normal(5.5s, sd=1s),2,0.025",
           "sep=;\r\nNAME;Cycle;Buffer-After;Scrap;;\r\nweld;normal(5,5s, 1s);2,0;2,5 %;;\r\n;;;;;\r\n",
           "Hall 2; 2025\n\nname;cycle;bufferAfter;scrap (%)\nweld;\"Normal(SD=1; Mean=5,5)\";2;2,5\n",
           "\tname\tnotes\tcycle [ms]\tbuffer after\tscrap\r\t weld \tsay \"hi\", twice\tnormal(5500, "
           "1000)\t2\t0.025\r\t\tmore notes\r",
           "# by hand\nname,cycle,buffer_after,scrap\n# welding\n\"weld\",\"normal(0:00:05.5, "
           "1)\",\"2\",\"2,5%\"\n"
           "name,cycle,buffer_after,scrap\n",
       }) {
    SCOPED_TRACE(table);
    const Plant plant = load_files(table).plant;
    ASSERT_EQ(plant.stations.size(), 1U);
    const Station& weld = plant.stations[0];
    EXPECT_EQ(weld.name, "weld");
    EXPECT_EQ(weld.cycle.law()->a, 5.5 * second);
    EXPECT_EQ(weld.cycle.law()->b, second);
    EXPECT_EQ(weld.buffer_after, 2U);
    EXPECT_EQ(weld.details->scrap, 0.025);
  }
}

TEST(LineInput, ThreeDigitsAfterAMarkAreReadOnlyWhereTheFileShowsWhatItMeans) {
  const auto cycle = [](const std::string& table) {
    return load_files(table).plant.stations[0].cycle.mean() / second;
  };
  EXPECT_EQ(cycle("name,cycle\na,1.250\n"), 1.25);
  EXPECT_EQ(cycle("name;cycle\na;1,250\n"), 1.25);
  EXPECT_EQ(cycle("name;cycle\na;1.250\nb;2.5\n"), 1.25);
  expect_words(refusal_of("name;cycle\na;1.250\nb;2,5\n"), {"row 2", "1.250", "ambiguous", "1250"});
  expect_words(refusal_of("name,cycle\na,\"1,250\"\n"), {"ambiguous"});
  expect_words(refusal_of("name,cycle\na,5,5\n"), {"row 2", "quotes"});
}

TEST(LineInput, MeasuredTimesAsPeopleSaveThemGiveTheSameValues) {
  const std::vector<Micros> wanted{30 * second, 90 * second};
  for (const char* text :
       {"30\n90", "seconds,notes\n30,\"slow; wet\"\n90,\n", "30,slow\n90\n",
        "Line 4, hall B\ncar,minutes\nA,0.5\nB,1.5\nTotal,2\n", "Zeit;Notiz\n30,0;zu, langsam\n90;\n",
        "date,time\n2025-01-13,30\n2025-01-14,90\n", "seconds\r\n30\r\n\r\n90\r\n",
        "Trial of 2025,,\n,,\ntime,,\n30,,\n90,,\n", "Zeit\n30,0\n90\n", "minutes\n0,5\n1,5\n",
        "time (min)\n\"0,5\"\n1.5", "2025 trials\nt\n0:00:30\n1.5min\n", ";t;\n;30;\n;90;\n"}) {
    EXPECT_EQ(read_time_list(text).times, wanted) << text;
  }
  for (const char* text : {"car,weld\n1,30\n2,\n3,90\n", "Weld\n\nCAR;WELD\n1;30,0\n2;90\n",
                           "weld (min)\tpaint\n0.5\t1\n1.5\n", "weld\n30,0\n90\n"}) {
    EXPECT_EQ(TimeTable(text).column("weld").times, wanted) << text;
  }
}

TEST(LineInput, BadMeasuredTimesNameTheirFileAndRow) {
  const auto refusal = [](const std::string& call, const std::string& text) {
    return refusal_of("name,cycle\na,\"" + call + "\"\n", "", {{"t.csv", text}});
  };
  expect_words(refusal("samples(t.csv)", "time\n5\n\nn/a\n"), {"line.csv", "t.csv", "row 4", "n/a"});
  expect_words(refusal("samples(t.csv)", "time\n#DIV/0!\n6\n"), {"row 2", "#DIV/0!"});
  expect_words(load_files("name,cycle\na,samples(t)", "", {{"t", "time\nabout 5\n6"}}).warnings.at(0),
               {"about 5"});
  expect_words(refusal("samples(t.csv)", "-5\n6\n"), {"row 1", "-5"});
  expect_words(refusal("samples(t.csv)", "5 parsec\n6\n"), {"row 1", "parsec"});
  expect_words(refusal("samples(t.csv)", "car,time\n1,5\n2,6\n"), {"several columns", "car and time"});
  expect_words(refusal("replay(t.csv)", "time\n"), {"no times"});
  expect_words(refusal("samples(t.csv, wled)", "car,weld\n1,5\n"), {"wled", "car and weld"});
  expect_words(refusal("replay(t.csv, 2)", "car,weld\n1,10\n2,20\n3,30\n"), {"'2'", "car and weld"});
  EXPECT_EQ(refusal("replay(t.csv, 20)", "Operations\n10,20\n5,6\n"), "accepted");
  expect_words(refusal("samples(other.csv)", ""), {"other.csv", "No such file"});
}

TEST(LineInput, FilesAreFoundBesideTheFileThatNamesThemAndAllAreFingerprinted) {
  const auto load = [](const std::string& times) {
    return load_files(
        "", "[line]\nstations='sub/s.csv'\n[sources.x]\nat='t.csv'",
        {{"sub/s.csv", "name,cycle,from\na,replay(t.csv),x"}, {"sub/t.csv", times}, {"t.csv", "9\n4"}});
  };
  const LoadedPlant loaded = load("7");
  EXPECT_EQ(loaded.plant.stations[0].cycle.mean(), 7 * second);
  EXPECT_EQ(*loaded.plant.sources[0].at, (std::vector{4 * second, 9 * second}));
  EXPECT_EQ(loaded.fingerprint, load("7").fingerprint);
  EXPECT_NE(loaded.fingerprint, load("8").fingerprint);
}

TEST(LineInput, AColumnLikeAKnownOneIsRefusedAndAnyOtherIgnored) {
  for (const auto& [typed, meant] : NamedFiles{{"buffer", "buffer_after"},
                                               {"mtbff", "mtbf"},
                                               {"Buffer size", "buffer_after"},
                                               {"machine", "machines"},
                                               {"setup_time", "setup"},
                                               {"form", "from"},
                                               {"scrap rate", "scrap"},
                                               {"cycel.A", "cycle"},
                                               {"mttf", "mtbf"}}) {
    expect_words(refusal_of("name,cycle," + typed + "\na,1,1\n"), {typed, "'" + meant + "'"});
  }
  for (const std::string header :
       {"notes", "note", "id", "date", "shift notes", "machine type", "cost", "No."}) {
    const std::vector<std::string> warnings = load_files("name,cycle," + header + "\na,1,x\n").warnings;
    ASSERT_EQ(warnings.size(), 1U);
    expect_words(warnings[0], {header, "ignored"});
  }
}

TEST(LineInput, FromKnowsCountsChoicesAndOddNames) {
  EXPECT_EQ(
      parse_from("left | right + 2 * (a|b) + 4*weld (rear) + 'C++' + 3M tape"),
      (std::vector<Term>{
          {1, {"left", "right"}}, {2, {"a", "b"}}, {4, {"weld (rear)"}}, {1, {"C++"}}, {1, {"3M tape"}}}));
  for (const char* text : {"a +", "+ a", "a | | b", "0*a", "-1*a", "1.5*a", "2*a | b", "a*2", "(a + b)",
                           "((a))", "(a", "a)", "'a"}) {
    EXPECT_THROW(parse_from(text), InputError) << text;
  }
}

TEST(LineInput, ABadTableNamesTheRowTheValueAndWhatWouldBeRight) {
  expect_words(refusal_of("T\n\nname,cycle\r\na,1\r\n\r\nb,fast\r\n"),
               {"line.csv: row 6 (b), cycle", "'fast'", "90s"});
  expect_words(refusal_of("name,cycle\na,\"normal(5)\""), {"normal(mean, sd)"});
  expect_words(refusal_of("name,cycle\na,\"normal(5, var=1)\""), {"normal(mean, sd)"});
  expect_words(refusal_of("name,cycle\na,poisson(5)"), {"poisson", "erlang"});
  expect_words(refusal_of("name,cycle\na,\"uniform(9, 5)\""), {"min", "max"});
  expect_words(refusal_of("name,cycle,machines\na,1,1.5"), {"machines", "1.5", "whole number"});
  expect_words(refusal_of("name,cycle,scrap\na,1,2"), {"scrap", "2%"});
  expect_words(refusal_of("name,cycle,rework\na,1,100%"), {"rework", "below 100%"});
  expect_words(refusal_of("name,cycle,buffer_after,start_with\na,1,1,2\nb,1"),
               {"start_with", "buffer_after"});
  expect_words(refusal_of("name,cycle,travel\na,1,5\nb,1"), {"travel", "buffer_after"});
  expect_words(refusal_of("name,cycle,rework,rework_at\na,1,1%,b\nb,1"), {"rework_at", "earlier"});
  expect_words(refusal_of("name,cycle,from\nwheel,1\nb,1,whel"), {"whel", "did you mean 'wheel'"});
  expect_words(refusal_of("name,cycle,from\na,1,b\nb,1,a"), {"a and b", "circle"});
  expect_words(refusal_of("name,cycle,shift\na,1,day"), {"shift", "day", "study"});
  expect_words(refusal_of("name,cycle,Cycle\na,1,1"), {"twice"});
  expect_words(refusal_of("station,cycle\na,1"), {"'name'", "station"});
  expect_words(refusal_of("name,cycle\nraw,1"), {"raw"});
  expect_words(refusal_of("name,cycle\n,1"), {"row 2", "name"});
  expect_words(refusal_of("name,cycle\na,1\nb,\"2\nc,3\n"), {"row 3", "quote"});
  expect_words(refusal_of(""), {"line.csv", "header"});
  expect_words(refusal_of("name,cycle\nSchwei\xDF"
                          "en,1"),
               {"UTF-8", "line 2"});
  expect_words(refusal_of(std::string("n\0a\0m\0e\0", 8)), {"UTF-8"});
}

TEST(LineInput, ABadStudyNamesTheKey) {
  const auto refusal = [](const std::string& study) { return refusal_of("name,cycle\na,1\n", study); };
  expect_words(refusal("lenght = '8h'"), {"study.toml: line 3", "lenght", "'length'"});
  expect_words(refusal("length = 8h"), {"line 3", "8h", "quotes"});
  expect_words(refusal("[[station]]\ncycle = 10\ncycle.B = 20"), {"line 5", "\"cycle.B\" ="});
  expect_words(refusal("wip_limit = 0"), {"wip_limit", "'0'"});
  expect_words(refusal("seed = -1"), {"seed", "-1"});
  expect_words(refusal("mix = {A = 0.7, B = 0.7}"), {"mix", "1.4"});
  expect_words(refusal("[source.x]\nevery = 1"), {"'sources'"});
  expect_words(refusal("[sources.x]"), {"sources.x", "every"});
  expect_words(refusal("[sources.x]\nevery = 0"), {"sources.x", "never pass"});
  expect_words(refusal("[sources.a]\nevery = 1"), {"'a'", "own name"});
  expect_words(refusal("[crews.c]"), {"crews.c", "size"});
  expect_words(refusal("[shifts.s]\non = [['6h', '25h']]"), {"shifts.s.on", "25h"});
  expect_words(refusal("[stocks.b]\nreorder_at = 5\norder_up_to = 5"), {"stocks.b", "order_up_to"});
  expect_words(refusal("[[station]]\nname = 'b'\ncycle = 1"), {"one way"});
}

TEST(LineInput, TimeMustPassButASingleStationMayTakeNone) {
  expect_words(refusal_of("name,cycle\na,0\nb,exp(0)"), {"(a)", "never pass"});
  expect_words(refusal_of("name,cycle,buffer_after\na,0,inf\nb,5"), {"(a)", "never pass"});
  expect_words(refusal_of("name,cycle,from\na,0\nslow,5,a\nquick,0,a"), {"never pass"});
  expect_words(refusal_of("name,cycle,cycle.A\na,5,0", "mix=['A']"), {"never pass"});
  EXPECT_EQ(refusal_of("name,cycle\na,0\nb,5\nc,0"), "accepted");
  EXPECT_EQ(refusal_of("name,cycle,buffer_after\na,0,inf\nb,5", "wip_limit=3"), "accepted");
  EXPECT_EQ(refusal_of("name,cycle,buffer_after,travel\na,0,2,5\nb,0"), "accepted");
}

TEST(LineInput, AStudyMayHoldItsStations) {
  const Plant plant =
      load_files(
          "",
          "[line]\nwarmup=08:00:00\nseed=7\nmix=['A','B']\n[[station]]\nname='a'\ncycle.A=1.5\ncycle.B='2s'\n"
          "buffer_after=inf\n[[station]]\nname='b'\ncycle=3\n'cycle.B'=4")
          .plant;
  EXPECT_EQ(plant.warmup, 8 * hour);
  EXPECT_EQ(plant.seed, 7U);
  EXPECT_EQ(plant.stations[0].buffer_after, unlimited);
  EXPECT_EQ(plant.stations[0].details->product_cycles[0].cycle.mean(), 1.5 * second);
  EXPECT_EQ(plant.stations[1].details->product_cycles[0].product, "B");
}

TEST(LineInput, ANormalWhoseMeanMovesIsWarnedOf) {
  expect_words(load_files("name,cycle\na,\"normal(10, 10)\"").warnings.at(0), {"(a)", "12.876"});
  EXPECT_TRUE(load_files("name,cycle\na,\"normal(10, 3)\"").warnings.empty());
  const std::string fitting =
      "name,cycle,from,rework,rework_at\nframe,9\nwheel,1,raw\nfit,5,frame + wheel,9%,";
  expect_words(load_files(fitting + "wheel").warnings.at(0), {"(fit)", "rework_at", "wheel"});
  EXPECT_TRUE(load_files(fitting + "frame").warnings.empty());
}

TEST(LineInput, FieldsAreSetByTheNamesThatUsersKnow) {
  Plant plant = load_files("name,cycle\nop.10,1\n", "[stocks.b]\ninitial=1\n[crews.c]\nsize=1").plant;
  set_field(plant, "op.10.machines", "3");
  set_field(plant, "b.initial", "4");
  set_field(plant, "c.size", "5");
  set_field(plant, "wip_limit", "6");
  EXPECT_EQ(
      std::tuple(plant.stations[0].machines, *plant.stocks[0].initial, plant.crews[0].size, plant.wip_limit),
      std::tuple(3U, 4, 5U, 6U));
  for (const char* field : {"op.10.buffer", "op.machines", "op.10.name", "machines", ""}) {
    EXPECT_THROW(set_field(plant, field, "1"), InputError) << field;
  }
}

TEST(LineInput, PastALimitTheRefusalNamesIt) {
  expect_words(refusal_of("name,cycle\n" + repeated("a\n", limits::stations + 1)), {"rows", "limit"});
  expect_words(refusal_of("name,cycle" + repeated(",x", limits::columns)), {"columns", "limit"});
  expect_words(refusal_of("name,cycle\na,\"" + std::string(3'000'000, 'x')), {"row 2", "1 MB"});
  expect_words(refusal_of("name,cycle\n" + std::string(201, 'x') + ",1"), {"200 bytes"});
  expect_words(refusal_of("name,cycle,machines\na,1,1e9"), {"100000"});
  expect_words(refusal_of("name,cycle,from\na,1,raw" + repeated("+raw", limits::supplies)),
               {"names", "limit"});
  expect_words(refusal_of("name,cycle,from\na,1," + std::string(50'000, '(')), {"do not nest"});
  expect_words(refusal_of("name,cycle\na,1", "length='36500d'\nwarmup=1"), {"36500d"});
  expect_words(refusal_of("name,cycle\na,1", repeated("'a,'.", 100'000) + "b=1"), {"nested", "limit"});
  expect_words(refusal_of("name,cycle\na,1", "mix=" + std::string(100'000, '[')), {"nested"});
  std::string crowd = "name,cycle,machines\n";
  for (int i = 0; i < 201; ++i) crowd += "s" + std::to_string(i) + ",1,100000\n";
  expect_words(refusal_of(crowd), {"machines", "20000000"});

  const ScratchFolder folder;
  const std::string huge = folder.write("huge.csv", "");
  ASSERT_EQ(truncate(huge.c_str(), limits::station_table_bytes + 1), 0);
  EXPECT_THROW(load_plant(huge), InputError);
  EXPECT_THROW(load_plant(folder.path()), InputError);
  const std::string book = folder.write("huge.xlsx", "");
  ASSERT_EQ(truncate(book.c_str(), limits::table_bytes + 1), 0);
  expect_words(refusal_of("", "[line]\nstations = '" + book + "'"), {"256 MB"});
}

TEST(LineInput, TheExamplePlantsLoadWithoutAWarning) {
  for (const char* file : {PLANTS "/five-stations.csv", PLANTS "/bicycles/study.toml"}) {
    EXPECT_EQ(load_plant(file).warnings, std::vector<std::string>{}) << file;
  }
}

}  // namespace
}  // namespace simwarp::line::testing
