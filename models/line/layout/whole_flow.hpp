// A Flow with its folds opened: stations and supplies go by position.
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

  /// Its `rework_at` is an index.
  const Flow::Node& node(std::uint32_t station) const { return held.node(index_of(station)); }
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

  const Flow& held;

 private:
  Place place_of(std::uint32_t position) const {
    if (folds_.empty()) return {position, true, true};
    if (recent_ == nullptr || !recent_->holds(position)) recent_ = folds_.holding(position);
    if (recent_ != nullptr) return {recent_->station, false, position + 1 == recent_->end()};
    const std::uint32_t index = folds_.station_at(position);
    return {index, true, folds_.after(index) == nullptr};
  }

  const Folds& folds_;
  mutable const Fold* recent_ = nullptr;
};

}  // namespace simwarp::line
