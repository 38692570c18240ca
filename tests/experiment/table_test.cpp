// Figures in a table come out as they would in a list.
#include <simwarp/experiments.hpp>

#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/scratch_file.hpp"

namespace simwarp {
namespace {

constexpr std::size_t table_rows = 40'000;

double figure_in_row(std::size_t row, double scale, std::uint64_t replication) {
  return row == 7 && replication == 1 ? std::nan("") : scale * static_cast<double>(row + replication);
}

Trial::Table table_of(std::span<const double> figures) {
  Trial::Table table(figures.size(), 2);
  for (std::size_t row = 0; row < figures.size(); ++row) table.edit_row(row)[1] = figures[row];
  return table;
}

enum class Kept : std::uint8_t { in_list, in_table };

Scenario scaled_by(double scale, Kept kept) {
  const auto prepare = [=](std::uint64_t replication) {
    std::vector<double> figures(table_rows);
    for (std::size_t row = 0; row < table_rows; ++row) figures[row] = figure_in_row(row, scale, replication);
    Trial trial = model_of<LogicalProcess>(1);
    trial.measure = [=](const Results&, Measurements& all) {
      all.values = {scale};
      if (kept == Kept::in_list) all.values.insert(all.values.end(), figures.begin(), figures.end());
    };
    if (kept == Kept::in_table) trial.measure_table = [=] { return table_of(figures); };
    return trial;
  };
  return {.name = std::to_string(scale), .prepare = prepare};
}

TEST(FigureTable, GivesMeansAndPairedDifferences) {
  Scenario shifted = scaled_by(3, Kept::in_table);
  shifted.counterpart_of_row = [](std::size_t row) { return row == 0 ? Scenario::unpaired : row - 1; };
  const std::vector<Estimates> found =
      Experiment({.replications = 3}).compare({scaled_by(1, Kept::in_table), shifted});
  ASSERT_EQ(found[0].table.rows(), table_rows);
  EXPECT_EQ(found[0].table.row(30'000)[1].mean(), 30'001);
  EXPECT_EQ(found[0].table.row(7)[1].count(), 2U);
  EXPECT_EQ(found[0].table_of_differences.rows(), 0U);
  EXPECT_EQ(found[1].table_of_differences.row(0)[1].count(), 0U);
  EXPECT_EQ(found[1].table_of_differences.row(100)[1].mean(), 3 * 101 - 100);
  EXPECT_THROW(found[1].table.row(table_rows), Error);
  EXPECT_THROW(Estimates::Table(found[0].table).add({5, 2}), Error);
}

TEST(FigureTable, ComesBackFromAJournalEvenOneThatListedIt) {
  for (const Kept kept : {Kept::in_table, Kept::in_list}) {
    const testing::ScratchFile journal("");
    Experiment({.replications = 2, .journal = journal.path}).replicate(scaled_by(2, kept));
    Scenario scenario = scaled_by(2, Kept::in_table);
    scenario.upgrade = [](Measurements& all) {
      Trial::Table table = table_of(std::span(all.values).subspan(1));
      all.values.resize(1);
      return table;
    };
    Experiment resumed({.replications = 3, .journal = journal.path});
    const Estimates found = resumed.replicate(scenario);
    EXPECT_EQ(resumed.ledger().runs_resumed, 2U);
    EXPECT_EQ(found.values.size(), 1U);
    EXPECT_EQ(found.table.row(table_rows - 1)[1].mean(), 2 * table_rows);
    EXPECT_EQ(found.table.row(table_rows - 1)[1].count(), 3U);
  }
}

}  // namespace
}  // namespace simwarp
