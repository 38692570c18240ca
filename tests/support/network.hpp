// Many ranks in one process, on a network with seeded delays and stalls. A seed replays exactly.
#pragma once

#include <simwarp/detail/kernel/checkpoint/checkpoints.hpp>
#include <simwarp/detail/kernel/time_warp/policy/tuning.hpp>
#include <simwarp/simwarp.hpp>

#include <cstdint>

namespace simwarp::testing {

/// Times are simulated wall seconds.
struct Network {
  int ranks = 3;
  std::uint64_t seed = 1;
  double step = 100e-9;
  double latency = 2e-6;
  double jitter = 20e-6;       // the mean of what is added to a latency
  double stall_chance = 0.01;  // in each turn of a rank
  double stall = 200e-6;       // mean
  int slow_rank = -1;          // its steps take `slowness` times as long
  double interrupt_at = forever;
  int interrupted_rank = 0;
  bool near = false;  // as if the ranks shared memory
  detail::Tuning tuning{.may_give_up = false};
  double slowness = 50;
  detail::CheckpointPlace checkpoints;
  int ranks_in_node = 1;
  double latency_in_node = latency;
  double send_cost = 200e-9;  // of a batch, to its sender
  double look_cost = 100e-9;  // of a look at the mail
  double sum_cost = 1e-6;     // of a vote
  double relay_cost = 0;      // of an event, to a rank that passes it on
};

/// What a rank does in one GVT round, on average over the middle half of a run.
struct RoundWork {
  double steps = 0;  // undone ones too
  double sums = 0;
  double batches = 0;  // sent
  double events_in_batch = 0;
  double most_batches = 0;  // sent and received, by the rank that has most
};

struct Traffic {
  double seconds = 0;
  std::uint64_t sums = 0;            // reductions over all ranks
  std::size_t most_partners = 0;     // that any rank has sent events to
  int changes_of_saving = 0;         // from saving to not, or back, on the first rank
  double idle_seconds = 0;           // of all ranks
  std::uint64_t events_carried = 0;  // by all batches, so once for each hop
  RoundWork round;
};

/// Like simulate(). It also throws std::logic_error if a GVT passes the true minimum, or the run hangs.
Results simulate_on(const Network& network, const Model& model, const Options& options = {},
                    Traffic* traffic = nullptr);

}  // namespace simwarp::testing
