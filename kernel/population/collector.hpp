// Where committed effects and the ranks' totals end up, on the first rank. Both engines feed it alike.
#pragma once

#include <simwarp/detail/kernel/population/outlet.hpp>
#include <simwarp/detail/kernel/substrate/model/model.hpp>
#include <simwarp/detail/kernel/substrate/model/results.hpp>
#include <simwarp/detail/lp/event/event.hpp>

#include <cstdint>
#include <memory>
#include <simwarp/detail/kernel/population/warnings.hpp>
#include <simwarp/detail/lp/statistics/series.hpp>
#include <string>
#include <unordered_map>
#include <vector>

namespace simwarp::detail {

/// What one rank knows when the run is over.
struct RankTotals {
  std::uint64_t digest = 0;
  std::uint64_t dropped_messages = 0;
  std::vector<LpId> waiting_mains;
  std::vector<LpId> waiting_processes;
  RankProfile profile;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& digest& dropped_messages& waiting_mains& waiting_processes& profile;
  }
};

class Collector {
 public:
  Collector(const Model& model, const Options& options);

  /// Effects must come in the order of the run. Throws ModelError for an error.
  void take(const Effect& effect);

  /// After all effects up to its instant.
  CensusOrders hold_census(const CensusFigures& figures);

  /// From now on `copy` gets every effect that is taken.
  void copy_effects_to(std::function<void(const Effect&)> copy) { copy_ = std::move(copy); }

  /// Shows what has been printed so far. Throws if it could not be written.
  void flush() { outlet_->flush(); }

  /// `totals` are in order of rank.
  Results conclude(Ending ending, Time end_time, std::vector<RankTotals> totals);

 private:
  void take_record(const Effect& effect);
  void pool_statistics(const Effect& effect);
  void take_warning(const Effect& effect);
  [[noreturn]] void refuse(const std::string& fault);

  const Model& model_;
  std::unique_ptr<Outlet> own_outlet_;
  Outlet* outlet_;
  bool traces_;
  std::function<void(const Effect&)> copy_;
  bool is_checked_;
  Warnings warnings_;
  SeriesPool series_;
  Results results_;
  std::unordered_map<std::string, std::size_t> statistic_places_;
};

}  // namespace simwarp::detail
