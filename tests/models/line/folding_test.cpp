// A long table that the ranks read by share gives the plant that loading it whole gives.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "models/line/input/all_stations.hpp"
#include "models/line/layout/time_scales.hpp"
#include "models/line/loading/survey.hpp"
#include "models/line/plant/plant_times.hpp"
#include "models/line/results/estimates.hpp"
#include "models/line/results/run.hpp"
#include "tests/models/line/plant_files.hpp"
#include "tests/support/bytes_read.hpp"
#include "tests/support/soak.hpp"

namespace simwarp::line::testing {
namespace {

constexpr int rows_to_fold = 3000;
constexpr std::string_view folding_study = R"([line]
stations = "line.csv"
mix = ["A", "B"]
length = "4min"
[crews.crew]
size = 40
[shifts.day]
period = "2min"
on = [["0s", "90s"]]
[stocks.bolts]
initial = 100000
[sources.trucks]
every = "3s"
[paces.belt]
takt = "20s"
[carriers.tray]
count = 5
take = "s1500"
free = "s1530"
)";

using Cells = std::map<std::string, std::string>;

/// The notes make it long enough to be surveyed.
std::string table_to_fold(const std::function<Cells(int)>& cells_of, std::string_view line_end = "\n") {
  const std::vector<std::string> columns{
      "name",    "cycle",         "machines", "buffer_after", "start_with", "mtbf",
      "mttr",    "failure_clock", "from",     "scrap",        "rework",     "rework_at",
      "workers", "shift",         "setup",    "cycle.B",      "travel",     "pace"};
  std::string text = fmt::format("\xEF\xBB\xBFThe hall{}", line_end);
  for (const std::string& column : columns) text += column + ',';
  text.append("notes").append(line_end);
  for (int row = 0; row < rows_to_fold; ++row) {
    Cells cells = cells_of(row);
    cells.merge(Cells{{"name", fmt::format("s{}", row)}, {"cycle", "exp(20s)"}, {"buffer_after", "2"}});
    for (const std::string& column : columns) text += '"' + cells[column] + "\",";
    text += fmt::format("\"{:x>400}\"{}{}", cells["notes"], line_end, cells["below"]);
  }
  return text;
}

std::string random_table_to_fold(std::uint64_t seed) {
  Random random(seed);
  const auto one_of = [&]<class T>(std::initializer_list<T> all) {
    return all.begin()[random.randint(0, std::ssize(all) - 1)];
  };
  const std::string line_end = one_of({"\n", "\r\n"});
  const double names_above = one_of({0.0, 0.3, 1.0});
  const double has_machines = one_of({0.0, 0.2});
  Cells zone;
  const auto cells_of = [&](int row) {
    const std::string above = fmt::format("s{}", row - 1);
    const std::string earlier = fmt::format("s{}", random.randint(0, std::max(0, row - 2)));
    if (random.draw(0.01)) zone = one_of({Cells(), Cells{{"workers", "crew"}}, Cells{{"shift", "day"}}});
    if (row >= 2000 && row < 2004) return Cells{{"pace", "belt"}};
    Cells cells = zone;
    cells["cycle"] = one_of({"15s", "exp(20s)", "lognormal(25s, 9s)", "samples(times.csv)", "12.5"});
    cells["start_with"] = one_of({"0", "1", "2"});
    cells["buffer_after"] = one_of({"2", "5", "inf"});
    if (row > 0 && random.draw(names_above)) cells["from"] = above;
    if (random.draw(has_machines)) cells["machines"] = random.draw(0.02) ? "30" : one_of({"2", "3"});
    if (random.draw(0.1)) cells["notes"] = "see" + line_end + "a,\"\"b\"\"" + line_end;
    if (random.draw(0.002)) cells["below"] = one_of({"", "# remark", "# skipped,5s"}) + line_end;
    if (random.draw(0.5)) {
      cells.merge(one_of({Cells{{"mtbf", "3min"}, {"mttr", "20s"}},
                          Cells{{"mtbf", "3min"}, {"mttr", "20s"}, {"failure_clock", "calendar"}},
                          Cells{{"scrap", "3%"}}, Cells{{"rework", "5%"}}, Cells{{"setup", "3s"}},
                          Cells{{"cycle.B", "30s"}}, Cells{{"travel", "5s"}}}));
    }
    if (row < 10 || !random.draw(0.006)) return cells;
    return one_of({Cells{{"from", "raw"}}, Cells{{"from", "trucks"}}, Cells{{"from", above + " + bolts"}},
                   Cells{{"from", above + " | " + earlier}}, Cells{{"from", above + " + " + earlier}},
                   Cells{{"from", 'S' + above.substr(1)}}, Cells{{"rework", "5%"}, {"rework_at", above}},
                   Cells{{"cycle.B", "skip"}}, Cells{{"cycle", "normal(10s, 30s)"}}});
  };
  return table_to_fold(cells_of, line_end) + "Total,99" + line_end;
}

class Folding : public ::testing::Test {
 protected:
  /// The first rank's files serve all.
  void survey(const std::string& table, std::string_view changes = "",
              std::string_view text = folding_study) {
    folder.write("times.csv", "10\n20\n30\n");
    folder.write("line.csv", table);
    study = folder.write("study.toml", std::string(text));
    world.broadcast(study);
    surveyed = {};
    surveyed.make(world, study, changes);
  }
  void TearDown() override {
    world.together([] {});
  }

  LoadedPlant folded() const { return load_plant(study, surveyed.outline()); }

  /// Returns the folded plant's run.
  PlantRun expect_same_as_whole(std::uint32_t stations_per_lp = 0) const {
    const LoadedPlant whole = load_plant(study);
    const LoadedPlant loaded = folded();
    world.together([] {});
    EXPECT_GT(loaded.plant.folds.stations(), rows_to_fold / 2U);
    EXPECT_EQ(loaded.plant.station_count(), whole.plant.stations.size());
    EXPECT_EQ(loaded.warnings, whole.warnings);
    EXPECT_EQ(loaded.files, whole.files);
    EXPECT_EQ(loaded.fingerprint, whole.fingerprint);
    const RunSettings settings{.stations_per_lp = stations_per_lp};
    PlantRun got = run_plant(loaded.plant, settings,
                             {.mode = world.size() > 1 ? Mode::optimistic : Mode::sequential}, world);
    if (world.rank() == 0) {
      const PlantRun wanted = run_plant(whole.plant, settings);
      EXPECT_EQ(got.results.lps, wanted.results.lps);
      EXPECT_EQ(got.results.digest, wanted.results.digest);
      EXPECT_THAT(flatten(got.figures),
                  ::testing::Pointwise(::testing::NanSensitiveDoubleEq(), flatten(wanted.figures)));
      EXPECT_EQ(got.figures.deadlock, wanted.figures.deadlock);
      EXPECT_EQ(got.figures.warnings, wanted.figures.warnings);
    }
    world.together([] {});
    return got;
  }

  const Cluster world = Cluster::world();
  const ScratchFolder folder;
  std::string study;
  Survey surveyed;
};

TEST_F(Folding, ChangesNothingAboutRandomPlantsOnAnyRanks) {
  std::uint64_t rolled_back = 0;
  for (const std::uint64_t seed : simwarp::testing::seeds(4)) {
    SCOPED_TRACE(seed);
    survey(random_table_to_fold(seed));
    rolled_back += expect_same_as_whole(seed % 2 == 0 ? 0 : 7).results.events_rolled_back;
  }
  EXPECT_EQ(rolled_back > 0, world.size() > 1);
}

TEST_F(Folding, ChangesNothingAboutTheWindowThatIsChosen) {
  for (const std::uint64_t seed : simwarp::testing::seeds(2)) {
    survey(random_table_to_fold(seed));
    const LoadedPlant whole = load_plant(study);
    const LoadedPlant part = folded();
    const TimeScales expected(whole.plant, *whole.flow);
    const TimeScales found(part.plant, *part.flow);
    EXPECT_NEAR(found.fill, expected.fill, 1);
    EXPECT_NEAR(found.window, expected.window, 1e-9 * expected.window);
    EXPECT_EQ(is_random(part.plant), is_random(whole.plant));
  }
}

TEST_F(Folding, HasTheOtherRanksReadOnlyTheirShare) {
  const std::string table = table_to_fold([](int) { return Cells(); });
  const std::int64_t before = simwarp::testing::bytes_read_so_far();
  survey(table);
  const std::int64_t read = simwarp::testing::bytes_read_so_far() - before;
  EXPECT_LT(folded().plant.stations.size(), rows_to_fold / 10U);
  if (world.rank() == 0) return;
  // Once to check its blocks, and once for the rows that stay.
  EXPECT_LT(read, 2 * std::ssize(table) / world.size() + 200'000);
}

TEST_F(Folding, NamesTheFoldedStationsOfADeadlock) {
  survey(table_to_fold([](int row) {
    return row == 2500 ? Cells{{"from", "s2499 + s2540"}} : row == 2541 ? Cells{{"from", "s2540"}} : Cells();
  }));
  const std::string deadlock = expect_same_as_whole().figures.deadlock;
  if (world.rank() == 0) {
    EXPECT_THAT(deadlock, ::testing::HasSubstr("s2520 waits for a part from s2519"));
  }
}

TEST_F(Folding, FindsCarriersThatAreHeldForGoodBehindAFold) {
  const std::string carriers = "[carriers.skid]\ncount = 1\ntake = 's2990'\nfree = 's2992'\n";
  const auto expect_deadlock = [&] {
    const std::string deadlock = expect_same_as_whole().figures.deadlock;
    EXPECT_EQ(deadlock.find("waits for a carrier skid") != std::string::npos, world.rank() == 0) << deadlock;
  };
  // In a kit that needs two parts, each on the only carrier.
  survey(table_to_fold([](int row) {
           return row == 2990 ? Cells{{"from", "raw"}} : row == 2991 ? Cells{{"from", "2*s2990"}} : Cells();
         }),
         "", "[line]\nstations = 'line.csv'\nlength = '4min'\n" + carriers);
  expect_deadlock();
  // On a route, before a batch that needs two.
  folder.write("routes.csv", "product,station,batch\nA,s2990,\nA,s2991,2\nA,s2992,\n");
  survey(
      table_to_fold([](int row) {
        return row == 0 || row == 2993 ? Cells{{"from", "raw"}} : Cells();
      }),
      "",
      "[line]\nstations = 'line.csv'\nlength = '4min'\nroutes = 'routes.csv'\nwip_limit = 1000\n" + carriers);
  expect_deadlock();
}

TEST_F(Folding, TakesTheDecimalMarkFromAnyRow) {
  survey(table_to_fold([](int row) {
    return Cells{{"cycle", row == 2000 ? "1,234" : row == rows_to_fold - 20 ? "2.5" : "7"}};
  }));
  const Plant plant = folded().plant;
  ASSERT_NE(plant.folds.holding(2000), nullptr);
  EXPECT_EQ(AllStations(plant)[2000].cycle.mean(), 1234 * second);
}

TEST_F(Folding, LeavesTwinsAndStationsToBeChangedUnfolded) {
  const auto with_twin = [](const char* name) {
    return table_to_fold([name](int row) { return row == 2800 ? Cells{{"name", name}} : Cells(); });
  };
  survey(with_twin("S700"), "S1234.machines=2");
  const Plant plant = folded().plant;
  for (const std::uint32_t position : {700U, 1234U, 2800U}) EXPECT_EQ(plant.folds.holding(position), nullptr);
  EXPECT_NE(plant.folds.holding(1240), nullptr);
  world.together([] {});
  survey(with_twin("s700"));
  EXPECT_THAT([&] { folded(); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("already used in row 703")));
}

TEST_F(Folding, IsGivenUpWhereItCannotHelp) {
  const auto at_row = [](const Cells& cells) {
    return table_to_fold([&](int row) { return row == 2800 ? cells : Cells(); });
  };
  for (const std::string& table :
       {at_row({{"cycle", "soon"}}), at_row({{"notes", "\xE4"}}), at_row({}) + "last,\"1\n",
        table_to_fold([](int) { return Cells(); }, "\r"), table_to_fold([](int) {
          return Cells{{"from", "raw"}};
        })}) {
    survey(table);
    EXPECT_EQ(surveyed.outline(), nullptr);
  }
}

TEST_F(Folding, ServesEveryRankAfterTheTableIsOverwritten) {
  survey(table_to_fold([](int) { return Cells(); }));
  const Plant plant = folded().plant;
  world.together([] {});
  folder.write("line.csv", "name,cycle\n");
  world.together([] {});
  const AllStations stations(plant);
  EXPECT_EQ(stations[400].name, "s400");
  EXPECT_EQ(stations[2600].name, "s2600");
}

}  // namespace
}  // namespace simwarp::line::testing
