// The data of the page's map: its stations, and how parts move between them.
#pragma once

#include <cstdint>
#include <map>
#include <simwarp/experiments.hpp>
#include <unordered_map>
#include <vector>

#include "models/line/input/all_stations.hpp"
#include "models/line/layout/whole_flow.hpp"
#include "models/line/results/estimates.hpp"

namespace simwarp::line {

inline constexpr std::size_t most_mapped = 10'000;

/// A page needs no more digits, and is half the size without them.
double rounded_for_page(double value);

class FlowView {
 public:
  /// Both must outlive it. Stations go by position.
  FlowView(const Plant& plant, const PlantEstimates& estimates);

  /// The nearest to the worst station, in either direction; then, if there is room, those around the next
  /// worst. They come in the order of the flow.
  std::vector<std::uint32_t> stations_around(const std::vector<std::size_t>& worst) const;

  /// Each station says whom it takes from: by place in the list if that is drawn, and otherwise by name
  /// among its "sources" and "stocks".
  void write(JsonWriter& json, const std::vector<std::uint32_t>& drawn) const;

  /// The facts of each, as a list.
  void write_list(JsonWriter& json, const std::vector<std::size_t>& stations);

 private:
  /// The parts that routes move between a station and each other one.
  using Moves = std::map<std::uint32_t, double>;

  using Places = std::unordered_map<std::uint32_t, std::size_t>;  // of stations in a list

  void write_facts(JsonWriter& json, std::size_t station) const;
  double parts_at(std::uint32_t step) const;
  Moves moves_of(std::uint32_t station, bool inward) const;
  std::vector<double> places_on_routes() const;  // by index
  void write_origins(JsonWriter& json, std::uint32_t station, const Places& drawn) const;

  const Plant& plant_;
  const PlantEstimates& estimates_;
  AllStations stations_;
  Flow held_;
  WholeFlow flow_;
};

}  // namespace simwarp::line
