#include "models/line/questions/headline.hpp"

#include <algorithm>

#include "models/line/input/named_fields.hpp"

namespace simwarp::line {

Headline::Headline(const Findings& findings, const Alternative& alternative) {
  const PlantEstimates estimates = alternative.figures();
  value = KeyEstimates(estimates, alternative.estimates.values);
  difference = KeyEstimates(estimates, alternative.estimates.differences);
  stock = value[KeyFigure::wip];
  if (findings.search && findings.search->stock)
    stock = estimates.at(estimates.stock(*findings.search->stock), "on_hand");

  const std::vector<Stock>& stocks = alternative.plant->stocks;
  const bool compares = findings.search || findings.alternatives.size() > 1;
  const std::vector<std::size_t> costed = costed_stocks(findings);
  double sum = 0;
  for (const std::size_t index : costed) {
    const std::string& name = findings.plant->stocks[index].name;
    std::size_t own = index;
    if (own >= stocks.size() || stocks[own].name != name)
      own = static_cast<std::size_t>(std::ranges::find(stocks, name, &Stock::name) - stocks.begin());
    cost = own < stocks.size()
               ? estimates.at(estimates.stock(own), compares ? "long_run_cost" : "cost_per_hour")
               : Estimate();
    sum += cost.mean();
  }
  if (costed.size() > 1) cost = Estimate({&sum, 1});
}

std::vector<std::size_t> costed_stocks(const Findings& findings) {
  if (findings.search && findings.search->stock) return {*findings.search->stock};
  std::vector<std::size_t> changed;
  std::vector<std::size_t> costly;
  const Sweep::Design* design = findings.sweep.design();
  for (std::size_t index = 0; index < findings.plant->stocks.size(); ++index) {
    const Stock& stock = findings.plant->stocks[index];
    const auto is_its_own = [&](std::string_view field) { return is_field_of(stock, field); };
    if (std::ranges::any_of(findings.sweep.axes(), is_its_own, &Axis::name) ||
        (design != nullptr && std::ranges::any_of(design->settings, is_its_own)))
      changed.push_back(index);
    if (stock.holding_cost + stock.backlog_cost + stock.order_cost > 0) costly.push_back(index);
  }
  return changed.empty() ? costly : changed;
}

std::optional<std::string> name_of_costed(const Findings& findings) {
  const std::vector<std::size_t> costed = costed_stocks(findings);
  if (costed.empty()) return {};
  return costed.size() == 1 ? findings.plant->stocks[costed[0]].name
                            : std::to_string(costed.size()) + " stocks";
}

}  // namespace simwarp::line
