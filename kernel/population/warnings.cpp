#include <simwarp/detail/kernel/population/warnings.hpp>

#include <fmt/format.h>

#include <array>

namespace simwarp::detail {
namespace {

struct TrapText {
  std::string_view what;
  std::string_view advice;
};

constexpr std::array<TrapText, 2> trap_texts{{
    {"a message or record seems to hold a pointer",
     "Another rank may have something else there; pass values."},
    {"main returned, which ended its LP and cut off processes",
     "To let them run, end main with `co_await passivate()`."},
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
