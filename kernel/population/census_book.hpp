// Calls the functions of Model::every, and remembers what they decided. A run that goes back or starts over
// comes to their instants again, and must then not call them twice.
#pragma once

#include <simwarp/detail/kernel/substrate/model/model.hpp>

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace simwarp::detail {

/// The statistics of all LPs at one instant.
struct CensusFigures {
  /// LPs must come in the order of their ids, so that the sums round alike on any ranks. Throws ModelError if
  /// two statistics of one name do not fit together.
  void add(std::uint32_t lp, std::vector<Reading> of_lp);

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& time& readings;
  }

  Time time = 0;
  std::vector<Reading> readings;
  std::unordered_map<std::string, std::size_t> places;
};

class CensusBook {
 public:
  bool has(Time time) const { return time <= last_time_; }

  void call_functions(const Model& model, const CensusFigures& figures, std::ostream& output);

  /// For a time that it has.
  CensusOrders orders_at(Time time) const;

 private:
  std::vector<CensusFunction> functions_;  // copies, so that each run begins with their captures as they were
  std::map<Time, CensusOrders> orders_;    // only those that order anything
  Time last_time_ = 0;
};

}  // namespace simwarp::detail
