#include "models/line/experiments/figure_names.hpp"

#include <algorithm>
#include <numeric>

namespace simwarp::line {

void for_each_group(const Plant& plant, const FigurePlaces& places,
                    const std::function<void(const NamedGroup&)>& visit) {
  visit({"", "", places.totals()});
  visit({"", "lead_time.", places.lead_time()});
  visit({"", "balance.", places.balance()});
  for (std::size_t index = 0; index < plant.stations.size(); ++index)
    visit({plant.stations[index].name, "", places.station(index), index});
  for (std::size_t index = 0; index < plant.stocks.size(); ++index)
    visit({plant.stocks[index].name, "", places.stock(index)});
  for (std::size_t index = 0; index < plant.crews.size(); ++index)
    visit({plant.crews[index].name, "crew.", places.crew(index)});
  for (std::size_t index = 0; index < plant.mix.products.size(); ++index) {
    visit({plant.mix.products[index], "product.", places.product(index)});
    visit({plant.mix.products[index], "product.lead_time.", places.product_lead_time(index)});
  }
}

FigurePairing::FigurePairing(const Plant& first) : size_(FigurePlaces(first).size()) {
  for_each_group(first, FigurePlaces(first),
                 [&](const NamedGroup& named) { starts_.emplace(key_of_group(named), named.group.first); });
}

// The first figure's name tells a station from a stock that is called the same.
FigurePairing::Key FigurePairing::key_of_group(const NamedGroup& named) {
  return Key(named.subject, named.prefix, named.group.names.front());
}

std::vector<std::size_t> FigurePairing::counterparts_of(const Plant& other) const {
  const FigurePlaces places(other);
  std::vector<std::size_t> counterparts(places.size(), Scenario::unpaired);
  bool is_alike = places.size() == size_;
  for_each_group(other, places, [&](const NamedGroup& named) {
    const auto start = starts_.find(key_of_group(named));
    is_alike = is_alike && start != starts_.end() && start->second == named.group.first;
    if (start == starts_.end()) return;
    const auto own = std::span(counterparts).subspan(named.group.first, named.group.names.size());
    std::iota(own.begin(), own.end(), start->second);
  });
  if (is_alike) return {};
  return counterparts;
}

std::string_view name_of(KeyFigure figure) {
  constexpr std::array<std::string_view, key_figures.size()> names{"throughput_per_hour", "lead_time", "wip"};
  return names[static_cast<std::size_t>(figure)];
}

std::size_t place_of(KeyFigure figure, const FigurePlaces& places) {
  if (figure == KeyFigure::lead_time) return places.lead_time().place_of("mean");
  return places.totals().place_of(name_of(figure));
}

KeyEstimates::KeyEstimates(const FigurePlaces& places, std::span<const Estimate> all) {
  for (std::size_t key = 0; key < key_figures.size(); ++key) {
    if (const std::size_t place = place_of(key_figures[key], places); place < all.size())
      estimates_[key] = all[place];
  }
}

KeyEstimates::KeyEstimates(std::span<const Estimate> keys) {
  std::copy_n(keys.begin(), std::min(keys.size(), estimates_.size()), estimates_.begin());
}

}  // namespace simwarp::line
