// Carries out one run of an experiment on a group of ranks, and packs what it gave.
#pragma once

#include <simwarp/detail/kernel/checkpoint/checkpoints.hpp>
#include <simwarp/detail/kernel/frontend/experiment/experiment.hpp>
#include <simwarp/detail/kernel/substrate/cluster/agreement.hpp>

#include <simwarp/detail/kernel/frontend/experiment/long_text.hpp>
#include <string>

namespace simwarp::detail {

/// The subject of a figure of one window, or of one LP, ends in one of these and a number.
inline constexpr std::string_view window_mark = "@until=";
inline constexpr std::string_view lp_mark = "@lp=";

struct JobResult {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& results& figures& output& fault& first_rank& resumed;
  }

  bool was_cut_short() const { return results.ending == Ending::interrupted; }

  Results results;  // with the end time scaled, and without what `figures` has taken over
  Measurements figures;
  std::string output;  // what the model printed, unless that was shown at once
  Fault fault;
  int first_rank = 0;  // of the group that ran it
  bool resumed = false;
  std::shared_ptr<LongText> earlier_output;  // what comes before `output`, on the first rank
  FigureTable table;                         // it travels apart, in pieces
};

/// The trial lies in the input arena, as an LP may refer to what Model::make has captured.
std::unique_ptr<Trial> prepare_trial(const Experiment::Run& run);

/// Collective over `group`. It fills in the results and figures, on the group's first rank.
void run_trial(Trial& trial, const Options& options, const Cluster& group, const CheckpointPlace& place,
               JobResult& result);

}  // namespace simwarp::detail
