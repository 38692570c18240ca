// A census: each rank reads its LPs' statistics, and the first calls the model's functions and tells all what
// they decided.
#pragma once

#include <simwarp/detail/kernel/time_warp/cuts/task.hpp>

#include <functional>
#include <map>
#include <vector>

namespace simwarp::detail {

class CensusTaking final : public CutTask {
 public:
  /// `decide` is called on the first rank.
  CensusTaking(Rank& rank, std::function<CensusOrders(const CensusFigures&)> decide);

  void send(const Cut& cut) override;
  void receive(const Cut& cut) override;
  void conclude(const Cut& cut) override;

 private:
  using ReadingsByLp = std::map<std::uint32_t, std::vector<Reading>>;

  Rank& rank_;
  std::function<CensusOrders(const CensusFigures&)> decide_;
  ReadingsByLp readings_;  // on the first rank
  bool is_anything_left_ = false;
  CensusOrders orders_;
};

}  // namespace simwarp::detail
