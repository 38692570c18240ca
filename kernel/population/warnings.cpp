#include <simwarp/detail/kernel/population/warnings.hpp>

#include <fmt/format.h>

#include <array>

namespace simwarp::detail {
namespace {

struct TrapText {
  std::string_view what;
  std::string_view advice;
};

constexpr std::array<TrapText, 5> trap_texts{{
    {"main returned, which ended its LP and cut off processes",
     "To let them run, end main with `co_await passivate()`."},
    {"a stream was made again with the same name, and gives the same numbers again",
     "Make it once, as a member of the LP, or give each a name of its own."},
    {"a record had no taker, and was dropped",
     "Model::on_record needs the very type that record() is given."},
    {"a message or record seems to hold a pointer",
     "Another rank may have something else there; pass values."},
    {"a global, static or thread_local variable points into an LP",
     "A rollback, a move or the end of the run takes that memory away; keep the data in the LP."},
}};

}  // namespace

std::vector<std::string> Warnings::sentences() const {
  std::vector<std::string> all;
  for (const auto& [trap, known] : cases_) {
    const TrapText& text = trap_texts.at(static_cast<std::size_t>(trap));
    all.push_back(fmt::format("{} ({}{}). {}", text.what, known.first,
                              known.times > 1 ? fmt::format("; {} such cases in all", known.times) : "",
                              text.advice));
  }
  return all;
}

bool Warnings::are_alike(std::string_view one, std::string_view other) {
  return one.substr(0, one.find('(')) == other.substr(0, other.find('('));
}

}  // namespace simwarp::detail
