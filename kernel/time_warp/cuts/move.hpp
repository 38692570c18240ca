// Moving LPs as the balancer has ordered. At a cut nothing is in flight to an LP, and it has no past to take
// along. The givers send the LPs' bytes, and tell every rank where they went.
#pragma once

#include <simwarp/detail/kernel/time_warp/balance/balancer.hpp>
#include <simwarp/detail/kernel/time_warp/cuts/task.hpp>

namespace simwarp::detail {

class Move final : public CutTask {
 public:
  Move(Rank& rank, Balancer& balancer);

  void send(const Cut& cut) override;
  void receive(const Cut& cut) override;
  void conclude(const Cut& cut) override;

 private:
  struct Arrival {
    std::uint32_t lp;
    int rank;
  };

  Rank& rank_;
  Balancer& balancer_;
  std::vector<Arrival> arrivals_;  // on all ranks
  std::vector<std::string> cargoes_;
  double began_ = 0;
  bool has_moved_ = false;
};

}  // namespace simwarp::detail
