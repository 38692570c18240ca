// Keeps a model whose LPs reach outside themselves from giving a wrong answer.
//
// Where that would matter, the run is made under an IsolationGuard. After a breach all ranks put back what
// was changed, and the first makes the run again in the sequential engine. That finds the step at fault, and
// either gives the right results or ends there with an error.
#pragma once

#include <simwarp/detail/kernel/checkpoint/checkpoints.hpp>
#include <simwarp/detail/kernel/substrate/model/outcome.hpp>

#include <functional>

namespace simwarp::detail {

struct RunSetting {
  CheckpointPlace checkpoints;
  bool is_one_of_many = false;  // so that other runs could inherit what its steps change
  bool is_unwatched = false;    // for the benchmark of what watching costs
  bool is_shown_later = false;  // its output waits for that of earlier runs
};

struct IsolatedRun {
  /// Collective. The outcome is that of the first rank.
  Outcome carry_out() const;

  const Options& options;
  const Cluster& cluster;
  const RunSetting& setting;
  bool is_parallel;
  const void* lowest_frame;  // of the caller's frames that stay as they are meanwhile

  std::function<Outcome(const Options&)> attempt;     // collective
  std::function<Outcome(const Options&)> from_start;  // on the first rank, without checkpoints
};

}  // namespace simwarp::detail
