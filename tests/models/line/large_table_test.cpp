// A table that is long enough to be read in pieces gives what a reading from top to bottom would.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "models/tables/table.hpp"
#include "tests/models/line/plant_files.hpp"

namespace simwarp::line::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr int long_table_stations = 40'000;

/// Station n is in row n + 2, and has a cycle of n + 1 seconds unless `others` has its row.
std::string long_table(const std::map<int, std::string>& others, std::string_view header = "name,cycle") {
  std::string text = fmt::format("{}\n", header);
  for (int station = 0; station < long_table_stations; ++station) {
    const auto other = others.find(station);
    text += other != others.end() ? other->second : fmt::format("station number {},{}", station, station + 1);
    text += '\n';
  }
  return text;
}

TEST(LargeTable, KeepsCellsAndRowNumbersWhereverAPieceBegins) {
  // Most line ends lie inside quotes, and what follows them would pass for rows.
  for (const std::string line_end : {"\n", "\r\n"}) {
    const auto note = [&](int row) { return fmt::format("x{0}{1},a{0}{0}b,'{1}", line_end, row); };
    std::string text;
    for (int row = 0; row < 60'000; ++row)
      text += fmt::format("{0},\"{1}\",5\" bolt{2},,{2}", row, note(row), line_end);
    const Table table = Table::read(text, ',', 60'000);
    ASSERT_EQ(table.size(), 60'000U);
    for (int row = 0; row < 60'000; ++row) {
      ASSERT_THAT(table[row].filled_cells(), ElementsAre(std::to_string(row), note(row), "5\" bolt"));
      ASSERT_EQ(table[row].number(), 2U * row + 1);
      ASSERT_EQ(table[row].above(0), row == 0 ? "" : std::to_string(row - 1));
    }
    EXPECT_THROW(Table::read(text, ',', 30'000), InputError);
    EXPECT_THROW(Table::read(text, ',', 60'000, 179'999), InputError);
  }
}

TEST(LargeTable, LeavesOutCommentsAndWarnsInTheOrderOfItsRows) {
  const LoadedPlant loaded = load_files(long_table({{9'000, "Total,7"},
                                                    {12'000, ""},
                                                    {20'000, "name,cycle"},
                                                    {25'000, "# skipped,7"},
                                                    {30'000, "odd,normal(1s, 5s)"},
                                                    {35'000, "# skipped too,7"}}));
  ASSERT_EQ(loaded.plant.stations.size(), long_table_stations - 4U);
  for (const Station& station : loaded.plant.stations) {
    if (!station.name.starts_with("station")) continue;
    ASSERT_EQ(station.name, fmt::format("station number {}", station.row - 2));
    ASSERT_EQ(station.cycle.mean(), (station.row - 1) * second);
  }
  EXPECT_THAT(loaded.warnings, ElementsAre(HasSubstr("row 9002 ('Total') is taken for a station"),
                                           HasSubstr("row 25002 ('# skipped') is skipped"),
                                           HasSubstr("row 30002 (odd): cycle: negative draws")));
}

TEST(LargeTable, IsRefusedForItsFirstFault) {
  EXPECT_THAT(refusal_of(long_table({{20'000, "a,soon"}, {30'000, "b,later"}})), HasSubstr("row 20002 (a)"));
  EXPECT_THAT(refusal_of(long_table({{20'000, "a,"}, {30'000, "b,"}})), HasSubstr("row 20002 (a)"));
  EXPECT_THAT(refusal_of(long_table({{39'000, "a,\"1"}})), HasSubstr("row 39002 opens a quote"));
  EXPECT_THAT(refusal_of(long_table({{39'000, "a" + std::string(3000, ',') + "1"}})),
              HasSubstr("row 39002 has more than 2000 columns"));
  EXPECT_THAT(
      refusal_of(long_table({{20'000, "station number 9000,1"}, {30'000, "station number 5,1"}})),
      HasSubstr(
          "row 20002 (station number 9000): the name 'station number 9000' is already used in row 9002"));
}

TEST(LargeTable, IsCheckedForUtf8AcrossItsPieces) {
  std::string notes;
  for (int letter = 0; letter < 20'000; ++letter) notes += "€";
  std::map<int, std::string> rows;
  for (int station = 0; station < 100; ++station) rows[station] = fmt::format("s{},1,{}", station, notes);
  EXPECT_EQ(refusal_of(long_table(rows, "name,cycle,notes")), "accepted");
  rows[39'000] = "\xE4,1";
  EXPECT_THAT(refusal_of(long_table(rows, "name,cycle,notes")), HasSubstr("byte 0xE4 in line 39002"));
}

TEST(LargeTable, TakesItsDecimalMarkFromAnyRow) {
  EXPECT_THAT(refusal_of(long_table({{5, "a,1.234"}, {39'000, "b,\"2,5\""}})), HasSubstr("ambiguous"));
  EXPECT_EQ(load_files(long_table({{5, "a,\"1,234\""}, {39'000, "b,2.5"}})).plant.stations[5].cycle.mean(),
            1234 * second);
}

TEST(LargeTable, ReadsAMatrixOnceUnderAnyName) {
  const ScratchFolder folder;
  const std::string matrix = folder.write("m.csv", ",A,B\nA,,5\nB,7,\n");
  folder.write("line.csv", long_table({{5, "a,1,matrix(m.csv)"},
                                       {20'000, "b,1,matrix(m.csv)"},
                                       {30'000, "c,1,matrix(" + matrix + ")"}},
                                      "name,cycle,setup"));
  const LoadedPlant loaded =
      load_plant(folder.write("study.toml", "[line]\nstations = 'line.csv'\nmix = ['A', 'B']\n"));
  EXPECT_EQ(std::ranges::count(loaded.files, matrix), 1);
  for (const int station : {20'000, 30'000})
    EXPECT_EQ(loaded.plant.stations[station].details->setup_matrix,
              loaded.plant.stations[5].details->setup_matrix);
}

TEST(LargeTable, ReadsEachFileOfTimesOnce) {
  const LoadedPlant loaded = load_files(long_table({{5, "a,samples(early.csv)"},
                                                    {10'000, "b,samples(early.csv)"},
                                                    {20'000, "c,samples(late.csv)"},
                                                    {30'000, "d,samples(late.csv)"}}),
                                        "", {{"early.csv", "4\n6\n"}, {"late.csv", "7\n9\n"}});
  const auto times = [&](int station) { return loaded.plant.stations[station].cycle.law()->values.get(); };
  EXPECT_EQ(times(5), times(10'000));
  EXPECT_EQ(times(20'000), times(30'000));
  EXPECT_EQ(loaded.plant.stations[30'000].cycle.mean(), 8 * second);
  EXPECT_THAT(loaded.files,
              ElementsAre(HasSubstr("line.csv"), HasSubstr("early.csv"), HasSubstr("late.csv")));
}

}  // namespace
}  // namespace simwarp::line::testing
