// Seeded properties of the parsers: what is written is read back, and damaged text is never worse than
// refused.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <simwarp/detail/lp/drawing/random.hpp>

#include "models/line/plant/from.hpp"
#include "models/tables/table.hpp"
#include "models/tables/times.hpp"
#include "tests/models/line/parser_checks.hpp"
#include "tests/support/soak.hpp"

namespace simwarp::line::testing {
namespace {

using Words = std::vector<std::string>;

std::string one_of(Random& random, const Words& words) {
  return words[random.randint(0, std::ssize(words) - 1)];
}

std::string spelled(Random& random, std::int64_t micros) {
  const std::int64_t seconds = micros / 1'000'000;
  return one_of(random,
                {fmt::format("{}.{:06}", seconds, micros % 1'000'000), fmt::format("{}us", micros),
                 fmt::format("{}.{:03} MS", micros / 1000, micros % 1000),
                 fmt::format("{}:{:02}:{:02}.{:06}", seconds / 3600, seconds / 60 % 60, seconds % 60,
                             micros % 1'000'000),
                 fmt::format("{}h {}min {}us", seconds / 3600, seconds / 60 % 60, micros % 60'000'000)});
}

TEST(LineParsers, ATimeIsReadBackToTheMicrosecond) {
  for (const std::uint64_t seed : simwarp::testing::seeds(3000)) {
    Random random(seed);
    const auto min = static_cast<std::int64_t>(std::pow(10, random.uniform(0, 14)));
    const std::int64_t max = min + random.randint(1, min);
    const std::string low = spelled(random, min);
    const std::string high = spelled(random, max);
    const std::string text = one_of(random, {fmt::format("uniform({},{})", low, high),
                                             fmt::format(" Uniform ( max = {} , {} )", high, low),
                                             fmt::format("UNIFORM(min={}; max={})", low, high)});
    Files files;
    const Distribution time = parse_time(text, Plain::fixed, {}, "", files);
    ASSERT_EQ(std::pair(time.law()->a, time.law()->b), (std::pair<double, double>(min, max))) << text;
  }
}

TEST(LineParsers, FromIsReadBack) {
  for (const std::uint64_t seed : simwarp::testing::seeds(3000)) {
    Random random(seed);
    std::vector<Term> terms(random.randint(1, 4));
    Words written;
    for (Term& term : terms) {
      Words names(random.randint(1, 3));
      for (std::string& name : names) {
        term.names.push_back(
            one_of(random, {"a", "12", "op 10", "weld (a+b)", "塗装", "x-1.5", "C++", "a|b"}));
        name = term.names.back().size() == 3 || random.draw(0.2) ? "'" + term.names.back() + "'"
                                                                 : term.names.back();
      }
      const std::string choice = fmt::format("{}", fmt::join(names, one_of(random, {"|", " | "})));
      term.count = random.draw(0.5) ? 1 : static_cast<std::uint32_t>(random.randint(2, 999));
      written.push_back(term.count == 1 ? choice
                                        : fmt::format("{} *{}", term.count,
                                                      names.size() > 1 ? "(" + choice + ")" : choice));
    }
    const std::string text = fmt::format("{}", fmt::join(written, one_of(random, {"+", "  + "})));
    ASSERT_EQ(parse_from(text), terms) << text;
  }
}

TEST(LineParsers, ATableIsReadBackWithItsRowNumbers) {
  for (const std::uint64_t seed : simwarp::testing::seeds(1000)) {
    Random random(seed);
    const char separator = separators.at(seed % separators.size());
    const std::string line_end = one_of(random, {"\n", "\r\n", "\r"});
    std::vector<Words> rows(random.randint(1, 6));
    std::string text;
    for (Words& row : rows) {
      row.resize(random.randint(0, 4));
      for (std::string& cell : row) {
        cell = one_of(random, {"", "a", "1,5", "x;y\tz|", "say \"no\"", "two\r\nlines", "é"});
        std::string quoted;
        for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
        text += (cell.size() > 2 || random.draw(0.3) ? '"' + quoted + '"' : cell) + separator;
      }
      text += line_end;
      while (!row.empty() && row.back().empty()) row.pop_back();
    }
    const Table table = Table::read(text, separator, 100);
    std::vector<Words> read(rows.size());
    for (std::size_t index = 0; index < table.size(); ++index) {
      const Table::Row row = table[index];
      for (std::size_t column = 0; column < row.size(); ++column)
        read.at(row.number() - 1).emplace_back(row[column]);
    }
    ASSERT_EQ(read, rows) << text;
  }
}

TEST(LineParsers, DamagedTextGivesASoundValueOrAMessage) {
  const std::string table =
      "name,cycle,buffer_after,from,mtbf,mttr,rework,rework_at\na,\"exp(5)\",2,raw,100,5\nb,"
      "0,inf,a | c,,,1%,a\nc,1,,b\nd,1,,2*b\n";
  const std::string study =
      "[line]\nmix=['A']\nwip_limit=3\n[[station]]\nname='a'\ncycle.A=1\nfrom='x+b'\nshift='"
      "s'\nworkers='c'\n[sources.x]\nat=[1]\n"
      "[shifts.s]\non=[['6:00','2h']]\n[crews.c]\nsize=1\n[stocks.b]\ninitial=2\n";
  const Words samples{"1h 30min",
                      "0:01:30.5",
                      "2.5%",
                      "lognormal(mean=55s, sd=8s)",
                      "triangular(1,5; 2; 3)",
                      "weibull(2, 20s)",
                      "erlang(4, 1min)",
                      "frame + 4*wheel + 2*(left | 'right')",
                      "Title\nseconds\n5,5\n6\n",
                      table,
                      study};
  const Words pieces{",",        ";", "\t", "\n", "\r", "\"",    "'",   "(",   ")",   "[",
                     "]",        "{", "=",  "+",  "|",  "*",     ":",   ".",   "-",   " ",
                     "%",        "#", "0",  "9",  "e",  "1e308", "inf", "nan", "raw", "999999999999",
                     "\xC2\xA0", "ß", ""};
  int accepted = 0;
  for (const std::uint64_t seed : simwarp::testing::seeds(6000)) {
    Random random(seed);
    std::string text = one_of(random, samples);
    for (std::int64_t edits = random.randint(1, 4); edits > 0; --edits) {
      const auto place = [&] { return static_cast<std::size_t>(random.randint(0, std::ssize(text))); };
      const std::string piece = random.draw(0.2) ? text.substr(place(), 8) : one_of(random, pieces);
      text.replace(place(), static_cast<std::size_t>(random.randint(0, 2)), piece);
    }
    ASSERT_NO_THROW(accepted += try_every_parser(text)) << text;
  }
  EXPECT_GT(accepted, 100);
}

TEST(LineParsers, ADamagedSheetGivesATableOrAMessage) {
  const Words samples{
      "0.0 \"min/pc\"\n<row r='2'><c r='B2' s='1'><v>2.5</v></c><c t='d' s='1'><v>2026-03-02T06:00:00</v></c>"
      "<c t='str'><f>A1</f><v>x</v><is><t>y_x000D_</t></is></c></row>",
      "<table-row number-rows-repeated='2'><table-cell o:value-type='time' o:time-value='PT1H30M'/>"
      "<table-cell o:value-type='float' o:value='2' number-rows-spanned='2'><p>2 "
      "min</p></table-cell></table-row>"};
  const Words pieces{"0", "9999999999", "-", "1e308", "T", "P", ":", "\\", "[", ";", "\"", "%", "h", "ß", ""};
  int accepted = 0;
  for (const std::uint64_t seed : simwarp::testing::seeds(1500)) {
    Random random(seed);
    std::string text = one_of(random, samples);
    const auto place = static_cast<std::size_t>(random.randint(0, std::ssize(text)));
    text.replace(place, static_cast<std::size_t>(random.randint(0, 2)), one_of(random, pieces));
    ASSERT_NO_THROW(accepted += try_workbook_readers(text)) << text;
  }
  EXPECT_GT(accepted, 30);
}

}  // namespace
}  // namespace simwarp::line::testing
