// When the functions of Model::every are due, and how what they decide enters a rank's run.
#pragma once

#include <simwarp/detail/kernel/population/population.hpp>
#include <simwarp/detail/kernel/population/run_end.hpp>

#include <functional>
#include <vector>

namespace simwarp::detail {

class CensusClock {
 public:
  /// No instant has steps this deep, so a census comes after them, and before what it broadcasts.
  static constexpr std::uint32_t depth = 0xE000'0000;

  /// All up to and including `time` has been done.
  CensusClock(const Model& model, Time time) : model_(&model) { advance_past(time); }

  /// `forever` if there is none.
  Time next_time() const { return next_; }
  Stamp next_stamp() const { return {next_, depth}; }

  /// Whether a run without an end has had its last census, as nothing was left to happen.
  bool has_run_out() const { return has_run_out_; }

  /// Gives `take` the statistics of each LP of this rank, as of the next census.
  void read(Population& population,
            const std::function<void(std::uint32_t, std::vector<Reading>)>& take) const;

  /// Ends that census. `was_anything_left` is of all ranks. Returns the broadcasts, which the caller queues.
  std::vector<Event> conclude(const CensusOrders& orders, bool was_anything_left, RunEnd& end);

 private:
  void advance_past(Time time);

  const Model* model_;
  Time next_ = forever;
  bool has_run_out_ = false;
};

}  // namespace simwarp::detail
