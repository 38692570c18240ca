// A run's figures as one list of numbers, which is what replications average, and the way back to their
// names.
#pragma once

#include <simwarp/experiments.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "models/line/figures.hpp"
#include "models/line/plant.hpp"

namespace simwarp::line {

/// The first is throughput_per_hour.
std::vector<double> flatten(const Figures& figures);

/// Figures that belong together, under their names in the JSON, and where they stand in the list.
struct FigureGroup {
  std::span<const std::string_view> names;
  std::size_t first = 0;

  std::size_t place_of(std::string_view name) const;
};

/// Depends only on how many stations, stocks, crews and products the plant has.
class FigurePlaces {
 public:
  explicit FigurePlaces(const Plant& plant, bool has_stations = true);

  /// Of the whole list.
  std::size_t size() const { return size_; }

  FigureGroup totals() const;  // throughput_per_hour, completed, wip, measured_seconds
  FigureGroup lead_time() const;
  FigureGroup balance() const;
  FigureGroup station(std::size_t index) const;
  FigureGroup stock(std::size_t index) const;
  FigureGroup crew(std::size_t index) const;
  FigureGroup product(std::size_t index) const;
  FigureGroup product_lead_time(std::size_t index) const;

 private:
  std::size_t stations_, stocks_, crews_, products_;  // where each kind starts
  std::size_t size_;
};

/// The means of flatten() over replications. It keeps a view of `values`. The stations' figures of a single
/// run may be in a spool instead.
class PlantEstimates : public FigurePlaces {
 public:
  PlantEstimates(const Plant& plant, std::span<const Estimate> values,
                 const Spool<StationFigures>* spool = nullptr)
      : FigurePlaces(plant, spool == nullptr), values_(values), spool_(spool) {}

  /// In the order of the names of station().
  std::vector<Estimate> of_station(std::size_t index) const;
  Estimate of_station(std::size_t index, std::string_view name) const;

  const Estimate& at(FigureGroup group, std::string_view name) const { return values_[group.place_of(name)]; }
  std::span<const Estimate> all(FigureGroup group) const {
    return values_.subspan(group.first, group.names.size());
  }

 private:
  std::span<const Estimate> values_;
  const Spool<StationFigures>* spool_;
};

/// Up to `most` stations, first those that wait least for others, and so hold them up most.
std::vector<std::size_t> least_waiting(const Plant& plant, const PlantEstimates& estimates, std::size_t most);

}  // namespace simwarp::line
