// Who takes what from whom, for all stations. Stations and supplies go by position.
#pragma once

#include <cstdint>
#include <functional>
#include <ranges>

#include "models/line/layout/flow.hpp"

namespace simwarp::line {

/// It has the Flow's functions of the same names, and holds nothing for a folded station.
class WholeFlow {
  struct Place {
    std::uint32_t index;
    bool is_first, is_last;  // of those that the index stands for
  };

  /// Within a fold there is only the one link. Elsewhere they are the Flow's, with positions put in.
  template <class T, class ToPosition>
  static auto links(bool is_in_fold, T only, std::span<const T> of_held, ToPosition to_position) {
    return std::views::iota(std::size_t{0}, is_in_fold ? 1 : of_held.size()) |
           std::views::transform(
               [=](std::size_t place) { return is_in_fold ? only : to_position(of_held[place]); });
  }

  auto to_last_position() const {
    return [this](std::uint32_t index) { return folds_.last_position_of(index); };
  }

 public:
  /// Both must outlive it.
  WholeFlow(const Plant& plant, const Flow& flow) : held(flow), folds_(plant.folds) {}

  std::uint32_t stations() const { return held.stations() + folds_.stations(); }
  std::uint32_t supplies() const { return held.supplies() + folds_.stations(); }
  std::uint32_t need_count() const { return held.need_count() + (folds_.empty() ? 0 : stations()); }
  bool is_source(std::uint32_t supply) const { return supply >= stations(); }

  /// Among those that are held: its own, or that of the station that stands for it.
  std::uint32_t index_of(std::uint32_t position) const { return place_of(position).index; }
  std::uint32_t position_of(std::uint32_t index) const { return folds_.position_of(index); }
  bool is_folded(std::uint32_t position) const { return !place_of(position).is_first; }

  Flow::Node node(std::uint32_t station) const {
    Flow::Node found = held.node(index_of(station));
    if (found.rework_at != none) found.rework_at = position_of(found.rework_at);
    return found;
  }
  bool has_plain_input(std::uint32_t station) const { return held.has_plain_input(index_of(station)); }
  bool has_choice(std::uint32_t station) const { return held.has_choice(index_of(station)); }
  bool shares_a_supply(std::uint32_t station) const { return held.shares_a_supply(index_of(station)); }
  bool carries_products(std::uint32_t supply) const { return held.carries_products(index_of(supply)); }
  const ProductSet* products_taken(Flow::Need need, std::uint32_t supply) const {
    return held.products_taken(need, index_of(supply));
  }
  const ProductSet* products_leaving(std::uint32_t supply) const {
    return held.products_leaving(index_of(supply));
  }
  std::span<const Flow::StockNeed> stock_needs(std::uint32_t station) const {
    return held.stock_needs(index_of(station));
  }
  bool delivers(std::uint32_t station) const { return held.delivers(index_of(station)); }
  bool releases_to_routes(std::uint32_t supply) const { return held.releases_to_routes(index_of(supply)); }

  /// The one need of a folded station is numbered by its position, after all others.
  auto needs(std::uint32_t station) const {
    const Place place = place_of(station);
    return links(!place.is_first, Flow::Need{1, held.need_count() + station}, held.needs(place.index),
                 std::identity());
  }
  auto choices(Flow::Need need) const {
    const bool is_in_fold = need.id >= held.need_count();
    return links(is_in_fold, need.id - held.need_count() - 1,
                 is_in_fold ? std::span<const std::uint32_t>() : held.choices(need), to_last_position());
  }
  auto inputs(std::uint32_t station) const {
    const Place place = place_of(station);
    return links(!place.is_first, station - 1, held.inputs(place.index), to_last_position());
  }
  auto takers(std::uint32_t supply) const {
    const Place place = place_of(supply);
    return links(!place.is_last, Flow::Taker{supply + 1, held.need_count() + supply + 1},
                 held.takers(place.index), [this](Flow::Taker taker) {
                   return Flow::Taker{position_of(taker.station), taker.need};
                 });
  }

  /// Empty off the routes.
  std::span<const std::uint32_t> steps_at(std::uint32_t station) const {
    return node(station).is_routed ? held.steps_at(index_of(station)) : std::span<const std::uint32_t>();
  }
  std::uint32_t station_of_step(std::uint32_t step) const { return position_of(held.steps()[step].station); }
  std::uint32_t step_count() const { return static_cast<std::uint32_t>(held.steps().size()); }
  std::uint32_t product_of_step(std::uint32_t step) const { return held.steps()[step].product; }
  std::uint32_t first_step(std::uint32_t product) const { return held.first_step(product); }
  std::uint32_t route_end(std::uint32_t product) const { return position_of(held.route_end(product)); }

  const Teams& teams() const { return held.teams(); }
  auto paced_stations(std::uint32_t pace) const {
    return held.paced_stations(pace) |
           std::views::transform([this](std::uint32_t index) { return position_of(index); });
  }
  std::uint32_t shift_of_pace(std::uint32_t pace) const { return held.shift_of_pace(pace); }
  std::uint32_t shift_of_source(std::uint32_t supply) const { return held.shift_of_source(index_of(supply)); }
  Flow::CarrierLoop carrier_loop(std::uint32_t carrier) const {
    return {position_of(held.carrier_loops()[carrier].take), position_of(held.carrier_loops()[carrier].free)};
  }

  const Flow& held;

 private:
  Place place_of(std::uint32_t position) const {
    if (folds_.empty()) return {position, true, true};
    if (const Fold* fold = folds_.holding(position))
      return {fold->station, false, position + 1 == fold->end()};
    const std::uint32_t index = folds_.station_at(position);
    return {index, true, folds_.holding(position + 1) == nullptr};
  }

  const Folds& folds_;
};

}  // namespace simwarp::line
