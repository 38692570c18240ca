// A cell of a workbook means what it shows, and a workbook that cannot be used is refused with the cause.
#include <gmock/gmock.h>

#include "models/tables/files.hpp"
#include "models/tables/table.hpp"
#include "tests/models/line/plant_files.hpp"
#include "tests/models/line/workbook_files.hpp"

namespace simwarp::line::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;

/// A cell that starts with `<` is XML, and any other is text.
std::string xlsx_rows(const std::vector<std::vector<std::string>>& rows) {
  std::string xml;
  for (const auto& row : rows) {
    xml += "<row>";
    for (const std::string& cell : row)
      xml += cell.starts_with('<') ? cell : "<c t='inlineStr'><is><t>" + cell + "</t></is></c>";
    xml += "</row>";
  }
  return xml;
}

std::string first_cell_of(const std::string& workbook) {
  const ScratchFolder folder;
  const std::string text = Files().read(folder.write("book", workbook), limits::table_bytes);
  return std::string(Table::read(text, '\t', 1)[0][0]);
}

LoadedPlant load_workbook(const std::string& bytes, const std::string& sheet = "") {
  const ScratchFolder folder;
  return load_plant(folder.write("plant.xlsx", bytes) + sheet);
}

std::string refusal_of_workbook(const std::string& bytes, const std::string& sheet = "") {
  try {
    load_workbook(bytes, sheet);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string sheet_with_cycle(const std::string& cell) {
  return xlsx_rows({{"name", "cycle"}, {"press", cell}});
}

TEST(Workbook, BothFormatsAsLibreOfficeSavesThemGiveTheWholePlant) {
  for (const char* file : {PLANTS "/gear-shop.xlsx", WORKBOOKS "/gear-shop.ods"}) {
    SCOPED_TRACE(file);
    const Plant plant = load_plant(file).plant;
    ASSERT_EQ(plant.stations.size(), 5U);
    EXPECT_EQ(plant.stations[2].details->setup.mean(), 40 * minute);  // a formula
    EXPECT_EQ(plant.stations[2].details->scrap, 0.015);
    const std::vector<Step>& gear = plant.products.at(1).route;
    ASSERT_EQ(gear.size(), 5U);
    EXPECT_EQ(gear[1].cycle.mean(), 210 * second);
    EXPECT_EQ(gear[4].cycle.mean(), 124 * second);  // from the sheet `log`
    const std::vector<Order>& orders = plant.sources.at(0).book->orders;
    EXPECT_EQ(orders.at(0).release, 0);
    EXPECT_EQ(orders.at(1).due, 18 * hour);  // at midnight, and not at the end of that day
    EXPECT_EQ(orders.at(2).release, 8 * hour);
    EXPECT_EQ(plant.length, 48 * hour);
  }
}

TEST(Workbook, ANumberMeansWhatItsFormatShows) {
  for (const auto& [value, format, meant] :
       std::vector<std::array<std::string, 3>>{{"0.0625", "h:mm", "1:30:00"},
                                               {"1.0416666666666667E-3", "mm:ss", "0:01:30"},
                                               {"1.5", "[h]:mm:ss", "36:00:00"},
                                               {"0.07", "0%", "7%"},
                                               {"2.46", "0.0 \"min\"", "2.46min"},
                                               {"6000", "#,##0 \"pcs\";[Red]-0", "6000"},
                                               {"2", "0 \"min/pc\"", "2minutes"},
                                               {"2", "\"h\" 0", "2hours"},
                                               {"2", "0\\ \\m\\i\\n", "2min"},
                                               {"2", "0.0 min", "2min"},
                                               {"2", "General\" h\"", "2h"},
                                               {"2", "0 \"kg\"", "2 kg"},
                                               {"7", "\"WO-\"000", "WO-007"},
                                               {"2.5", "0.00\\ \"€\"", "2.5"},
                                               {"2500", "0.0E+00", "2500"},
                                               {"2", "0 [$min-409]", "2min"},
                                               {"59", "d.m.yyyy", "1900-02-28"},
                                               {"10", "000", "010"},
                                               {"0.30000000000000004", "General", "0.3"},
                                               {"46083", "dd.mm.yyyy", "2026-03-02"},
                                               {"46083", "m/d/yy h:mm", "2026-03-02 00:00:00"},
                                               {"46083.25", "[$-409]d-mmm-yy", "2026-03-02 06:00:00"}}) {
    EXPECT_EQ(first_cell_of(xlsx_of({{"a", "<row><c s='1'><v>" + value + "</v></c></row>"}}, format)), meant);
  }
  EXPECT_EQ(first_cell_of(xlsx_of({{"a", "<row><c s='1'><v>44621</v></c></row>"}}, "d-m-y",
                                  "<workbookPr date1904='1'/>")),
            "2026-03-02");
  EXPECT_EQ(first_cell_of(ods_of("<table-row><table-cell o:value-type='float' o:value='2.46'><p>2,5 min</p>"
                                 "<annotation><p>a note</p></annotation></table-cell></table-row>")),
            "2.46min");
}

TEST(Workbook, TextBesideANumberThatIsNoUnitIsRefused) {
  for (const char* format : {"0 \"Std.\"", "0 \"pcs/h\"", "\"ca. \"0", "0 \"m\""}) {
    EXPECT_THAT(refusal_of_workbook(xlsx_of({{"a", sheet_with_cycle("<c s='1'><v>2</v></c>")}}, format)),
                HasSubstr("row 2 (press), cycle"))
        << format;
  }
}

TEST(Workbook, ADateOrATimeMeansTheSameWhenItIsStoredAsText) {
  for (const auto& [value, format, meant] :
       std::vector<std::array<std::string, 3>>{{"2026-03-02T00:00:00Z", "d.m.yy", "2026-03-02"},
                                               {"2026-03-02", "d.m.yy h:mm", "2026-03-02 00:00:00"},
                                               {"2026-03-02T06:00:00.5", "General", "2026-03-02 06:00:00.5"},
                                               {"1899-12-30T00:01:30", "mm:ss", "0:01:30"},
                                               {"1899-12-31T00:01:30", "mm:ss", "0:01:30"},
                                               {"00:01:30", "mm:ss", "0:01:30"},
                                               {"PT36H", "[h]:mm", "36:00:00"}}) {
    EXPECT_EQ(first_cell_of(xlsx_of({{"a", "<row><c t='d' s='1'><v>" + value + "</v></c></row>"}}, format)),
              meant);
  }
  EXPECT_EQ(
      first_cell_of(ods_of("<table-row><table-cell o:value-type='date' o:date-value='2026-03-02T00:00:00'>"
                           "<p>02.03.26</p></table-cell></table-row>")),
      "2026-03-02");
}

TEST(Workbook, OfAValueAndAnInlineTextTheTypeSaysWhichCounts) {
  const auto cell = [](const std::string& type) {
    return first_cell_of(
        xlsx_of({{"a", "<row><c s='1' t='" + type + "'><v>0.0625</v><is><t>x</t></is></c></row>"}}, "h:mm"));
  };
  EXPECT_EQ(cell("n"), "1:30:00");
  EXPECT_EQ(cell("inlineStr"), "x");
}

TEST(Workbook, AFormulaThatGivesNoTextIsEmptyOnlyIfItWasCalculated) {
  const std::string rows =
      xlsx_rows({{"name", "cycle", "machines"}, {"a", "5", "<c t='str'><f>A1</f><v/></c>"}});
  EXPECT_EQ(refusal_of_workbook(xlsx_of({{"a", rows}})), "accepted");
  EXPECT_THAT(refusal_of_workbook(xlsx_of({{"a", rows}}, "0", "<calcPr fullCalcOnLoad='1'/>")),
              HasSubstr("recalculate"));
}

TEST(Workbook, StoredNumbersDoNotDecideWhatATypedCommaMeans) {
  const auto beside_stored = [](const std::string& typed) {
    return xlsx_of(
        {{"a", xlsx_rows({{"name", "cycle"}, {"a", "<c><v>2.125</v></c>"}, {"<c><v>1.1</v></c>", typed}})}});
  };
  const Plant plant = load_workbook(beside_stored("1,5")).plant;
  EXPECT_EQ(plant.stations[0].cycle.mean(), 2.125 * second);
  EXPECT_EQ(plant.stations[1].cycle.mean(), 1.5 * second);
  EXPECT_EQ(plant.stations[1].name, "1.1");
  EXPECT_THAT(refusal_of_workbook(beside_stored("exp(1,250 min)")), HasSubstr("row 3"));
}

TEST(Workbook, AFormulaWithoutAValueIsRefusedOnlyWhereItIsUsed) {
  const std::string error = "<c t='e'><f>1/0</f><v>#DIV/0!</v></c>";
  EXPECT_THAT(refusal_of_workbook(xlsx_of({{"a", sheet_with_cycle(error)}})),
              HasSubstr("B2 holds the error #DIV/0!"));
  EXPECT_THAT(refusal_of_workbook(xlsx_of({{"a", sheet_with_cycle("<c><f>1+1</f></c>")}})),
              HasSubstr("recalculate"));
  EXPECT_EQ(
      refusal_of_workbook(xlsx_of({{"a", xlsx_rows({{"name", "cycle", "remark"}, {"a", "5", error}})}})),
      "accepted");
}

TEST(Workbook, ASheetIsChosenByItsNameAndNeverByItsPlace) {
  const std::string two =
      xlsx_of({{"Today", sheet_with_cycle("5")}, {"Proposal", sheet_with_cycle("4")}, {"Empty", ""}});
  EXPECT_EQ(load_workbook(two, "#proposal").plant.stations[0].cycle.mean(), 4 * second);
  EXPECT_THAT(refusal_of_workbook(two), HasSubstr("several sheets (Proposal and Today)"));
  EXPECT_THAT(refusal_of_workbook(two, "#later"), AllOf(HasSubstr("no sheet 'later'"), HasSubstr("Today")));
  EXPECT_THAT(refusal_of_workbook(two, "#empty"), HasSubstr("is empty"));
}

TEST(Workbook, AStudyNamesTheSheetsThatItUses) {
  const NamedFiles book{
      {"plant.xlsx", xlsx_of({{"stations", sheet_with_cycle("5")},
                              {"routes", xlsx_rows({{"product", "station"}, {"A", "press"}})}})}};
  const std::string study = "[line]\nstations = 'plant.xlsx'\nwip_limit = 2\n";
  EXPECT_TRUE(load_files("", study + "routes = 'plant.xlsx'\n", book).plant.has_routes());
  EXPECT_THAT(load_files("", study, book).warnings, Contains(HasSubstr("plant.xlsx#routes is not used")));
}

TEST(Workbook, ItsStudySheetHasTheKeysOfAStudy) {
  const auto with_size = [](const std::string& size) {
    return xlsx_of(
        {{"stations", xlsx_rows({{"name", "cycle", "workers", "shift"}, {"a", "5", "ops", "day"}})},
         {"study",
          xlsx_rows({{"Key", "Value"}, {}, {"shifts.day.on", "6:00-14:00"}, {"crews.ops.size", size}})}});
  };
  const Plant plant = load_workbook(with_size("3")).plant;
  EXPECT_EQ(plant.crews.at(0).size, 3U);
  EXPECT_EQ(plant.shifts.at(0).name(), "day");
  EXPECT_THAT(refusal_of_workbook(with_size("\"few\\")), HasSubstr("#study: line 4, crews.ops.size"));
}

TEST(Workbook, WhatIsDamagedOrPastTheLimitsIsRefused) {
  const std::string whole = xlsx_of({{"stations", sheet_with_cycle("5")}});
  EXPECT_THAT(refusal_of_workbook(whole.substr(0, whole.size() / 2)), HasSubstr("damaged"));
  EXPECT_THAT(refusal_of_workbook(xlsx_of({{"a", "<row>"}})), HasSubstr("damaged"));
  EXPECT_THAT(refusal_of_workbook(zipped({{"notes.txt", "hello"}})), HasSubstr("no .xlsx or .ods"));
  EXPECT_THAT(refusal_of_workbook("\xD0\xCF\x11\xE0..."), HasSubstr("old .xls"));
  EXPECT_THAT(refusal_of_workbook(xlsx_of({{"a", "<row><c r='XFD1'><v>1</v></c></row>"}})),
              HasSubstr("2000 columns"));

  const auto repeats = [](const std::string& content) {
    return "<table-row number-rows-repeated='1000000'><table-cell number-columns-repeated='1000'>" + content +
           "</table-cell></table-row>";
  };
  EXPECT_THAT(refusal_of_workbook(ods_of(repeats("<p>1</p>"))), HasSubstr("which is the limit"));
  EXPECT_EQ(first_cell_of(ods_of("<table-row><table-cell><p>1</p></table-cell></table-row>" + repeats(""))),
            "1");

  // A part's size stands 22 bytes before its name in the archive's directory.
  std::string huge = whole;
  huge.replace(huge.rfind("xl/stations.xml") - 22, 4, "\xFF\xFF\xFF\x7F");
  EXPECT_THAT(refusal_of_workbook(huge), HasSubstr("unpacked it is larger than 1024 MB"));
}

}  // namespace
}  // namespace simwarp::line::testing
