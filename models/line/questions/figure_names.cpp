#include "models/line/questions/figure_names.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "models/line/input/all_stations.hpp"
#include "models/tables/files.hpp"

namespace simwarp::line {
namespace {

// The first figure's name tells a station from a stock that is called the same, and a label's texts tell the
// third step of one route from that of another.
std::string identity_of(const NamedGroup& named) {
  std::string identity = std::string(named.prefix).append(named.group.names.front());
  identity.append(1, '\0').append(named.subject);
  if (named.label == nullptr) return identity;
  for (const auto& [key, text] : named.label->texts) identity.append(1, '\0').append(text);
  return identity;
}

/// For each of `other`, the position of its namesake in `first`, or `none`. Empty if that is always its own.
std::vector<std::uint32_t> namesakes(const Plant& first, const Plant& other) {
  const AllStations firsts(first);
  const AllStations others(other);
  std::uint32_t alike = 0;
  while (alike < std::min(first.station_count(), other.station_count()) &&
         firsts[alike].name == others[alike].name)
    ++alike;
  if (alike == other.station_count()) return {};
  // The names would take several times the room.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> by_hash;
  by_hash.reserve(first.station_count() - alike);
  for (std::uint32_t position = alike; position < first.station_count(); ++position)
    by_hash.emplace_back(fingerprint_of(firsts[position].name), position);
  std::ranges::sort(by_hash);
  std::vector<std::uint32_t> positions(other.station_count());
  std::iota(positions.begin(), positions.end(), 0);
  for (std::uint32_t& position : std::span(positions).subspan(alike)) {
    const std::uint64_t hash = fingerprint_of(others[position].name);
    const auto found = std::ranges::lower_bound(by_hash, std::pair(hash, 0U));
    position = found != by_hash.end() && found->first == hash ? found->second : none;
  }
  return positions;
}

}  // namespace

void for_each_group(const Plant& plant, const FigurePlaces& places, Groups groups,
                    const std::function<void(const NamedGroup&)>& visit) {
  const AllStations stations(plant);
  const std::size_t station_count =
      groups == Groups::in_list && plant.tabulates_stations ? 0 : plant.station_count();
  visit({"", "", places.totals()});
  visit({"", "lead_time.", places.lead_time()});
  visit({"", "balance.", places.balance()});
  for (std::size_t index = 0; index < station_count; ++index)
    visit({stations[index].name, "", places.station(index), index});
  for (std::size_t index = 0; index < plant.stocks.size(); ++index)
    visit({plant.stocks[index].name, "", places.stock(index)});
  for (std::size_t index = 0; index < plant.crews.size(); ++index)
    visit({plant.crews[index].name, "crew.", places.crew(index)});
  for (std::size_t index = 0; index < plant.products.size(); ++index) {
    visit({plant.products[index].name, "product.", places.product(index)});
    visit({plant.products[index].name, "product.lead_time.", places.product_lead_time(index)});
  }
  visit({"", "", places.more_totals()});
  visit({"", "delivery_time.", places.delivery_time()});
  for (std::size_t index = 0; index < station_count; ++index)
    visit({stations[index].name, "", places.more_of_station(index), index});
  for (const Topic topic : all_topics) {
    std::size_t row = 0;
    for (const RowLabel& label : labels_of(plant, topic))
      visit({label.name, form_of(topic).prefix, places.row(topic, row++), {}, &label});
  }
  visit({"", "", places.last_totals()});
}

FigurePairing::FigurePairing(const Plant& first) : size_(FigurePlaces(first).size()) {
  for_each_group(first, FigurePlaces(first), Groups::in_list,
                 [&](const NamedGroup& named) { starts_[identity_of(named)].push_back(named.group.first); });
}

std::vector<std::size_t> FigurePairing::counterparts_of(const Plant& other) const {
  const FigurePlaces places(other);
  std::vector<std::size_t> counterparts(places.size(), Scenario::unpaired);
  std::unordered_map<const void*, std::size_t> namesakes_seen;
  bool is_alike = places.size() == size_;
  for_each_group(other, places, Groups::in_list, [&](const NamedGroup& named) {
    const auto found = starts_.find(identity_of(named));
    const std::size_t turn = found != starts_.end() && named.label != nullptr ? namesakes_seen[&*found]++ : 0;
    const bool is_paired = found != starts_.end() && turn < found->second.size();
    is_alike = is_alike && is_paired && found->second[turn] == named.group.first;
    if (!is_paired) return;
    const auto own = std::span(counterparts).subspan(named.group.first, named.group.names.size());
    std::iota(own.begin(), own.end(), found->second[turn]);
  });
  if (is_alike) return {};
  return counterparts;
}

std::function<std::size_t(std::size_t)> pair_stations(std::shared_ptr<const Plant> first,
                                                      std::shared_ptr<const Plant> other) {
  return [first = std::move(first), other = std::move(other),
          found = std::optional<std::vector<std::uint32_t>>()](std::size_t row) mutable -> std::size_t {
    if (!found) found = namesakes(*first, *other);
    if (found->empty()) return row;
    return (*found)[row] == none ? Scenario::unpaired : (*found)[row];
  };
}

std::string_view name_of(KeyFigure figure) {
  constexpr std::array<std::string_view, key_figures.size()> names{
      "throughput_per_hour", "lead_time", "wip", "on_time", "last_finish", "rate_to_last_order"};
  return names[static_cast<std::size_t>(figure)];
}

std::size_t place_of(KeyFigure figure, const FigurePlaces& places) {
  if (figure == KeyFigure::lead_time) return places.lead_time().place_of("mean");
  if (figure > KeyFigure::on_time) return places.last_totals().place_of(name_of(figure));
  return (figure == KeyFigure::on_time ? places.more_totals() : places.totals()).place_of(name_of(figure));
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
