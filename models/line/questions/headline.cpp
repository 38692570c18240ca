#include "models/line/questions/headline.hpp"

#include <algorithm>

namespace simwarp::line {

Headline::Headline(const Findings& findings, const Alternative& alternative) {
  const PlantEstimates estimates = alternative.figures();
  value = KeyEstimates(estimates, alternative.estimates.values);
  difference = KeyEstimates(estimates, alternative.estimates.differences);
  stock = value[KeyFigure::wip];
  if (findings.search && findings.search->stock)
    stock = estimates.at(estimates.stock(*findings.search->stock), "on_hand");

  const auto costed = costed_stock(findings);
  if (!costed) return;
  const std::vector<Stock>& stocks = alternative.plant->stocks;
  const auto own = std::ranges::find(stocks, findings.plant->stocks[*costed].name, &Stock::name);
  if (own == stocks.end()) return;
  const bool compares = findings.search || findings.alternatives.size() > 1;
  cost = estimates.at(estimates.stock(static_cast<std::size_t>(own - stocks.begin())),
                      compares ? "long_run_cost" : "cost_per_hour");
}

std::optional<std::size_t> costed_stock(const Findings& findings) {
  if (findings.search && findings.search->stock) return findings.search->stock;
  std::optional<std::size_t> costed;
  for (std::size_t index = findings.plant->stocks.size(); index-- > 0;) {
    const Stock& stock = findings.plant->stocks[index];
    const auto is_its_own = [&](const std::string& field) { return field.starts_with(stock.name + '.'); };
    const Sweep::Design* design = findings.sweep.design();
    if (std::ranges::any_of(findings.sweep.axes(), is_its_own, &Axis::name) ||
        (design != nullptr && std::ranges::any_of(design->settings, is_its_own)))
      return index;
    if (stock.holding_cost + stock.backlog_cost + stock.order_cost > 0) costed = index;
  }
  return costed;
}

}  // namespace simwarp::line
