// A run's figures as one list of numbers, which is what replications average, and the way back to their
// names.
#pragma once

#include <simwarp/experiments.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "models/line/plant/plant.hpp"
#include "models/line/results/figures.hpp"
#include "models/line/results/topics.hpp"

namespace simwarp::line {

inline constexpr auto scheduled_states =
    std::to_array<std::string_view>({"busy", "starved", "blocked", "down", "service", "setup", "no_worker"});

/// The first is throughput_per_hour.
std::vector<double> flatten(const Figures& figures);

/// Figures that belong together, under their names in the JSON, and where they stand in the list.
struct FigureGroup {
  std::span<const std::string_view> names;
  std::size_t first = 0;

  std::size_t place_of(std::string_view name) const;
};

/// Depends only on how many stations, stocks, crews, products and rows of topics the plant has. Stored
/// journals hold these lists, so a new figure goes at the end.
class FigurePlaces {
 public:
  explicit FigurePlaces(const Plant& plant) : FigurePlaces(plant, !plant.tabulates_stations) {}
  FigurePlaces(const Plant& plant, bool has_stations);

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
  FigureGroup more_totals() const;  // on_time, completed_per_day
  FigureGroup delivery_time() const;
  FigureGroup more_of_station(std::size_t index) const;  // service, the queue before it, OEE, stopped_pace
  FigureGroup row(Topic topic, std::size_t index) const;
  FigureGroup last_totals()
      const;  // throughput_per_scheduled_hour, last_finish, rate_to_last_order, in_sequence

  /// Of the figures before more_totals().
  std::size_t core_size() const { return more_; }

 private:
  std::size_t stations_, stocks_, crews_, products_, more_;  // where each kind starts
  std::array<std::size_t, all_topics.size()> topics_{};
  std::size_t size_;
};

/// Takes the stations' figures out of a list from a build that kept them there.
Trial::Table tabulate_stations(const Plant& plant, std::vector<double>& values);

/// The means of flatten() over replications, and of the stations' table if the plant has one. It keeps a view
/// of both. Stations go by position.
class PlantEstimates : public FigurePlaces {
 public:
  PlantEstimates(const Plant& plant, std::span<const Estimate> values, const Estimates::Table& table)
      : FigurePlaces(plant), values_(values), table_(plant.tabulates_stations ? &table : nullptr) {}

  /// In the order of the names of station().
  std::vector<Estimate> of_station(std::size_t index) const;
  /// In the order of the names of more_of_station().
  std::vector<Estimate> more_estimates_of_station(std::size_t index) const;
  /// Any of either.
  Estimate of_station(std::size_t index, std::string_view name) const;

  /// A state's share of the time that the station is on shift.
  Estimate of_scheduled_time(std::size_t station, std::string_view state) const;

  const Estimate& at(FigureGroup group, std::string_view name) const { return values_[group.place_of(name)]; }
  std::span<const Estimate> all(FigureGroup group) const {
    return values_.subspan(group.first, group.names.size());
  }

 private:
  std::vector<Estimate> in_table(std::size_t row, std::size_t first, std::size_t count) const;

  std::span<const Estimate> values_;
  const Estimates::Table* table_;
};

/// Those of labels_of() that a report shows. A plant that runs to its last order has room for more days than
/// it takes.
std::vector<RowLabel> labels_to_show(const Plant& plant, const PlantEstimates& estimates, Topic topic);

/// Up to `most` stations, first those that wait least for others, and so hold them up most.
std::vector<std::size_t> least_waiting(const Plant& plant, const PlantEstimates& estimates, std::size_t most);

}  // namespace simwarp::line
