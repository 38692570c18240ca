// A file that is read by share gives the lines that a plain reading would.
#include <simwarp/input.hpp>
#include <simwarp/simwarp.hpp>

#include "tests/support/scratch_file.hpp"

#include <gtest/gtest.h>

namespace simwarp::testing {
namespace {

std::vector<std::string> lines_of(const std::string& text) {
  const ScratchFile file(text);
  const InputLines lines({}, file.path);
  std::vector<std::string> all;
  all.reserve(lines.size());
  for (std::int64_t line = 0; line < lines.size(); ++line) all.push_back(lines[line]);
  return all;
}

TEST(InputLines, AreTheSameHoweverTheFileWasSaved) {
  for (const char* text : {"a,1\nb,2\n", "a,1\nb,2", "a,1\r\nb,2\r\n", "a,1\rb,2\r", "\uFEFFa,1\nb,2\n",
                           "\n\na,1\n \t\n\nb,2\n\n "}) {
    EXPECT_EQ(lines_of(text), (std::vector<std::string>{"a,1", "b,2"})) << text;
  }
  EXPECT_EQ(lines_of("\t5\t7\t\n"), std::vector<std::string>{"\t5\t7\t"});
  EXPECT_TRUE(lines_of("").empty());
  EXPECT_TRUE(lines_of("\xEF\xBB\xBF").empty());
}

TEST(InputLines, OfAnyLengthAreFoundInAnyOrder) {
  Random random(1);
  std::vector<std::string> wanted;
  std::string text;
  for (int line = 0; line < 30'000; ++line) {
    const std::int64_t length = random.draw(0.001) ? random.randint(0, 60'000) : random.randint(0, 6);
    text += wanted.emplace_back(std::to_string(line) + std::string(length, 'x'));
    text += random.draw(0.5) ? "\n" : "\r\n  \r\n";
  }
  EXPECT_EQ(lines_of(text), wanted);
  const ScratchFile file(text);
  const InputLines lines({}, file.path);
  for (int tries = 0; tries < 3000; ++tries) {
    const std::int64_t line = random.randint(0, lines.size() - 1);
    ASSERT_EQ(lines[line], wanted[line]);
  }
}

TEST(InputLines, ThatCannotBeReadGiveTheCause) {
  const auto refusal = [](const auto& read) {
    try {
      read();
    } catch (const InputError& error) {
      return std::string(error.what());
    }
    return std::string("accepted");
  };
  const ScratchFile file("a\n" + std::string(100'000, 'b') + "\nc\n");
  const InputLines lines({}, file.path);
  EXPECT_NE(refusal([&] { return lines[3]; }).find("has 3 lines"), std::string::npos);
  EXPECT_NE(refusal([&] { return lines[-1]; }).find("has 3 lines"), std::string::npos);
  EXPECT_EQ(lines[0], "a");
  std::filesystem::resize_file(file.path, 2);
  EXPECT_NE(refusal([&] { return lines[2]; }).find("has changed"), std::string::npos);
  EXPECT_NE(refusal([&] { return InputLines({}, file.path + "-gone"); }).find("-gone"), std::string::npos);
  EXPECT_NE(refusal([] { return InputLines({}, "/"); }).find("not a plain file"), std::string::npos);
  EXPECT_NE(refusal([] { return lines_of("\xFF\xFEx"); }).find("UTF-16"), std::string::npos);
}

}  // namespace
}  // namespace simwarp::testing
