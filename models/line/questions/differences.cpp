#include "models/line/questions/differences.hpp"

#include <fmt/format.h>

#include <cmath>

#include "models/line/results/shown.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

constexpr double percentage_point = 0.01;

std::string size_text(const Estimate& difference, double unit = 1) {
  const std::string text = to_text(difference.scaled(1 / unit));
  return text.starts_with('-') ? text.substr(1) : text;
}

std::string joined(const std::vector<std::string>& phrases) {
  return list_of(std::vector<std::string_view>(phrases.begin(), phrases.end()));
}

}  // namespace

bool is_shown(const Estimate& difference) {
  constexpr double rounding = 1e-9;
  return std::abs(difference.mean()) > rounding &&
         (difference.count() == 1 || difference.differs_from_zero());
}

std::string difference_cell(const Estimate& difference, double unit) {
  const bool in_doubt = difference.count() > 1 && !difference.differs_from_zero();
  return (difference.mean() > 0 ? "+" : "") + to_text(difference.scaled(1 / unit)) + (in_doubt ? " ~" : "  ");
}

std::vector<KeyColumn> key_columns(const KeyEstimates& typical, bool has_due_dates) {
  const TimeUnit unit = unit_for(typical[KeyFigure::lead_time].mean());
  std::vector<KeyColumn> columns{
      {KeyFigure::throughput, "an hour"},
      {KeyFigure::wip, "wip"},
      {KeyFigure::lead_time, fmt::format("lead time ({})", unit.name), unit.seconds}};
  if (has_due_dates) columns.push_back({KeyFigure::on_time, "on time (%)", percentage_point});
  if (const Estimate& finish = typical[KeyFigure::last_finish]; finish.count() > 0) {
    const TimeUnit long_unit = unit_for(finish.mean());
    columns.push_back(
        {KeyFigure::last_finish, fmt::format("last order ({})", long_unit.name), long_unit.seconds});
  }
  return columns;
}

std::string difference_in_words(KeyFigure figure, const KeyEstimates& difference, const KeyEstimates& base) {
  const Estimate& change = difference[figure];
  const bool rises = change.mean() > 0;
  const std::string share =
      base[figure].mean() > 0 ? fmt::format(" ({:+.1f}%)", 100 * change.mean() / base[figure].mean()) : "";
  const TimeUnit unit = unit_for(base[figure].mean());
  switch (figure) {
    case KeyFigure::throughput:
      return fmt::format("makes {} {} an hour{}", size_text(change), rises ? "more" : "fewer", share);
    case KeyFigure::lead_time:
      return fmt::format("{} the lead time by {} {}{}", rises ? "lengthens" : "shortens",
                         size_text(change, unit.seconds), unit.name, share);
    case KeyFigure::wip:
      return fmt::format("{} the wip by {}{}", rises ? "raises" : "lowers", size_text(change), share);
    case KeyFigure::on_time:
      return fmt::format("{} the orders on time by {} percentage points", rises ? "raises" : "lowers",
                         size_text(change, percentage_point));
    case KeyFigure::last_finish:
      return fmt::format("finishes the last order {} {} {}", size_text(change, unit.seconds), unit.name,
                         rises ? "later" : "sooner");
    case KeyFigure::rate_to_last_order:
      return fmt::format("makes {} {} an hour up to the last order{}", size_text(change),
                         rises ? "more" : "fewer", share);
  }
  return {};
}

std::string differences_in_words(const KeyEstimates& difference, const KeyEstimates& base) {
  constexpr auto nouns = std::to_array<std::string_view>(
      {"throughput", "lead time", "wip", "orders on time", "the last order's finish"});
  std::vector<std::string> clear;
  std::vector<std::string> unshown;
  for (const KeyFigure figure : std::span(key_figures).first(nouns.size())) {
    if (is_shown(difference[figure])) {
      clear.push_back(difference_in_words(figure, difference, base));
    } else if (difference[figure].count() > 0) {
      unshown.emplace_back(nouns[static_cast<std::size_t>(figure)]);
    }
  }
  if (unshown.empty()) return joined(clear);
  return fmt::format("{}shows no difference in {}", clear.empty() ? "" : joined(clear) + ", but ",
                     joined(unshown));
}

}  // namespace simwarp::line
