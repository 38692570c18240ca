#include <simwarp/detail/kernel/frontend/program/formats.hpp>
#include <simwarp/detail/lp/drawing/random.hpp>

#include <gtest/gtest.h>

#include <sstream>

#include "tests/experiment/flag_checks.hpp"
#include "tests/support/soak.hpp"

namespace simwarp {
namespace {

using Texts = std::vector<std::string>;

TEST(FlagValues, SizesTimesAndSharesAreReadAsPeopleWriteThem) {
  EXPECT_EQ(detail::parse_size("200MB"), 200'000'000U);
  EXPECT_EQ(detail::parse_size("200 mb"), 200'000'000U);
  EXPECT_EQ(detail::parse_size("1.5GiB"), 3U << 29);
  EXPECT_EQ(detail::parse_wall_time("1.5min"), 90);
  EXPECT_EQ(detail::parse_wall_time("250ms"), 0.25);
  EXPECT_EQ(detail::parse_wall_time("1:30:00"), 5400);
  EXPECT_EQ(detail::parse_wall_time("0:90:00"), 5400);
  EXPECT_EQ(detail::parse_wall_time("1H 30 min"), 5400);
  EXPECT_EQ(detail::parse_wall_time("inf"), forever);
  EXPECT_EQ(detail::parse_share("1%"), 0.01);
  EXPECT_EQ(detail::parse_integer("1e6", 0, 1'000'000), 1'000'000);
}

TEST(FlagValues, WhatIsWrongOrAmbiguousIsRefused) {
  for (const char* text : {"", "MB", "-1", "0", "1e30", "nan", "inf", "5 parsec", "1,5GB"}) {
    EXPECT_THROW(detail::parse_size(text), InputError) << text;
  }
  for (const char* text : {"0", "5m", "1:30", "1:-1:0", "1:2:3:4", "nan"})
    EXPECT_THROW(detail::parse_wall_time(text), InputError) << text;
  for (const char* text : {"0", "1", "5", "100%"})
    EXPECT_THROW(detail::parse_share(text), InputError) << text;
  for (const char* text : {"1.5", "11", "3x", "99999999999999999999"})
    EXPECT_THROW(detail::parse_integer(text, 0, 10), InputError) << text;
}

TEST(Vary, ListsRangesStepsUnitsAndBracketsMix) {
  EXPECT_EQ(parse_axis("a.b=0..2,5,inf").values, (Texts{"0", "1", "2", "5", "inf"}));
  EXPECT_EQ(parse_axis("a = 0.1 .. 0.3 : 0.1").values, (Texts{"0.1", "0.2", "0.3"}));
  EXPECT_EQ(parse_axis("a=40s..60s:10s").values, (Texts{"40s", "50s", "60s"}));
  EXPECT_EQ(parse_axis("a=-1..1,1").values, (Texts{"-1", "0", "1"}));
  EXPECT_EQ(parse_axis("a=normal(5, sd=1),samples(../t.csv)").values,
            (Texts{"normal(5, sd=1)", "samples(../t.csv)"}));
  EXPECT_EQ(parse_axis("=1+1.machines=1,2").name, "=1+1.machines");
}

TEST(Vary, ListsAndTablesInBracketsStayOneValue) {
  const Axis axis = parse_axis("mix=[A, B],{ A = 0.5, B = 0.5 }");
  EXPECT_EQ(axis.name, "mix");
  EXPECT_EQ(axis.values, (std::vector<std::string>{"[A, B]", "{ A = 0.5, B = 0.5 }"}));
}

TEST(Assignment, IsDividedAtTheLastEqualsSignOutsideBrackets) {
  const Assignment parsed = parse_assignment("a=b.cycle = normal(5s, sd=1s)");
  EXPECT_EQ(parsed.name, "a=b.cycle");
  EXPECT_EQ(parsed.value, "normal(5s, sd=1s)");
  EXPECT_THROW(parse_assignment("cycle"), InputError);
  EXPECT_THROW(parse_assignment(" =5"), InputError);
}

TEST(Vary, NonsenseAndHugeSweepsAreRefused) {
  for (const char* text : {"a", "=1", "a=", "a=1,,2", "a=3..1", "a=1..3:0", "a=1s..3min", "a=exp(1",
                           "a=1...3", "a=0.01..0.05", "a=0..999999999999"}) {
    EXPECT_THROW(parse_axis(text), InputError) << text;
  }
  EXPECT_THROW(Sweep::parse({"a=1", "a=2"}), InputError);
  EXPECT_THROW(Sweep::parse({"a=1..1000", "b=1..1000"}), InputError);
}

TEST(Vary, EveryCombinationComesOnceWithTheLastAxisFastest) {
  const Sweep sweep = Sweep::parse({"a=1,2", "b=x,y,z"});
  ASSERT_EQ(sweep.size(), 6U);
  EXPECT_EQ(sweep.name(1), "a=1, b=y");
  EXPECT_EQ(sweep.name(5), "a=2, b=z");
}

TEST(Vary, ARangeHoldsExactlyItsSteps) {
  for (const std::uint64_t seed : testing::seeds(300)) {
    Random random(seed);
    const std::int64_t first = random.randint(-500, 500);
    const std::int64_t step = random.randint(1, 40);
    const std::int64_t last = first + random.randint(0, 400);
    const auto hundredths = [](std::int64_t count) {
      return detail::number_text(static_cast<double>(count) / 100);
    };
    Texts expected;
    for (std::int64_t value = first; value <= last; value += step) expected.push_back(hundredths(value));
    EXPECT_EQ(parse_axis("a=" + hundredths(first) + ".." + hundredths(last) + ":" + hundredths(step)).values,
              expected);
  }
}

detail::JournalEntry random_entry(Random& random) {
  const auto text = [&] {
    std::string letters(random.randint(0, 6), ' ');
    for (char& letter : letters)
      letter = static_cast<char>(random.draw(0.5) ? random.randint(0, 255) : "% '\n"[random.randint(0, 3)]);
    return letters;
  };
  detail::JournalEntry entry{text(), static_cast<std::uint64_t>(random.randint(0, 1LL << 40))};
  entry.result.output = text();
  entry.result.results.waiting_mains = {random.randint(0, 9)};
  for (const double value :
       {random.normal(0, 1e9), random.uniform01() * 1e-310, -0.0, forever, std::nan("")}) {
    entry.result.figures.add(text(), text(), value);
  }
  return entry;
}

TEST(JournalLine, AnyNamesAndNumbersComeBackExactly) {
  for (const std::uint64_t seed : testing::seeds(500)) {
    Random random(seed);
    const detail::JournalEntry entry = random_entry(random);
    const auto back = detail::from_journal_line(detail::to_journal_line(entry));
    ASSERT_TRUE(back) << seed;
    EXPECT_EQ(detail::encode(back->result.figures), detail::encode(entry.result.figures)) << seed;
    EXPECT_EQ(back->scenario, entry.scenario);
    EXPECT_EQ(back->replication, entry.replication);
    EXPECT_EQ(back->result.output, entry.result.output);
  }
}

TEST(JournalLine, EveryCutAndEveryFlippedBitIsNoticed) {
  for (const std::uint64_t seed : testing::seeds(10)) {
    Random random(seed);
    const std::string line = detail::to_journal_line(random_entry(random));
    for (std::size_t place = 0; place < line.size(); ++place) {
      EXPECT_FALSE(detail::from_journal_line(line.substr(0, place)));
      for (int bit = 0; bit < 8; ++bit) {
        std::string damaged = line;
        damaged[place] = static_cast<char>(damaged[place] ^ (1 << bit));
        EXPECT_FALSE(detail::from_journal_line(damaged));
      }
    }
  }
}

TEST(Parsers, MutatedTextIsTakenSoundlyOrRefused) {
  const Texts pieces{"..",
                     ",",
                     ":",
                     "=",
                     "(",
                     ")",
                     "%",
                     "-",
                     ".",
                     " ",
                     "'",
                     "9",
                     "0",
                     "e9",
                     "nan",
                     "\xff",
                     std::string(1, '\0')};
  int taken = 0;
  for (const std::uint64_t seed : testing::seeds(10'000)) {
    Random random(seed);
    const Texts sound{"200MB",
                      "1:30:00",
                      "1.5%",
                      "7",
                      "a.b=0..9:3,exp(mean=1s)",
                      seed % 12 < 6 ? detail::to_journal_line(random_entry(random)).substr(16)
                                    : " 'a%20b 3 0 10 99 5 0 2 1 7 2 1.5 nan 2 ' 'x 's 'y 'out%0a '"};
    std::string text = sound[seed % sound.size()];
    for (std::int64_t edits = random.randint(1, 3); edits > 0; --edits) {
      text.replace(random.randint(0, std::ssize(text)), random.randint(0, 2),
                   pieces[random.randint(0, std::ssize(pieces) - 1)]);
    }
    taken += testing::check_flag_parsers(text);
  }
  EXPECT_GT(taken, 0);
}

TEST(Formats, TextStaysTextInASpreadsheet) {
  EXPECT_EQ(csv_cell("=1+1"), "'=1+1");
  EXPECT_EQ(csv_cell(" @SUM(A1)"), "' @SUM(A1)");
  EXPECT_EQ(csv_cell("-cmd"), "'-cmd");
  EXPECT_EQ(csv_cell("-5"), "-5");
  EXPECT_EQ(csv_cell("a,\"b\""), "\"a,\"\"b\"\"\"");
}

TEST(Formats, JsonIsValidForAnyTextAndCannotEndAScript) {
  std::ostringstream out;
  JsonWriter(out)
      .begin_array()
      .value("</script>\n\xff")
      .value(std::nan(""))
      .setting("5")
      .setting("5s")
      .end_array();
  EXPECT_EQ(out.str(), "[\n  \"\\u003c/script>\\n\xef\xbf\xbd\",\n  null,\n  5,\n  \"5s\"\n]\n");
}

}  // namespace
}  // namespace simwarp
