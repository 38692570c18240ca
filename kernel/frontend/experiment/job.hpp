// Carries out one run of an experiment on a group of ranks, and packs what it gave.
#pragma once

#include <simwarp/detail/kernel/checkpoint/checkpoints.hpp>
#include <simwarp/detail/kernel/frontend/experiment/experiment.hpp>
#include <simwarp/detail/kernel/frontend/experiment/record_log.hpp>
#include <simwarp/detail/kernel/frontend/simulate/isolated_run.hpp>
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
    archive& results& figures& output& fault& first_rank& resumed& records& is_measured& awaits_replay;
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

  RecordLog::Label records;
  std::shared_ptr<LongText> record_log;  // it too travels apart
  bool is_measured = true;               // if not, it has no figures until it is replayed
  bool awaits_replay = false;
};

/// What becomes of a run's records, if they are for more than its figures.
struct RecordRoute {
  bool is_direct = true;  // the run is on the first rank, and its turn has come
  bool is_watched = false;
  RecordLog::Sink sink;  // only a direct run may have none
};

/// The trial lies in the input arena, as an LP may refer to what Model::make has captured.
std::unique_ptr<Trial> prepare_trial(const Experiment::Run& run);

/// Stands for the types of records that the trial must get on the first rank. 0 if there are none.
std::uint64_t takers_of(const Trial& trial);

/// Collective over `group`. It fills in the results and figures, on the group's first rank.
void run_trial(Trial& trial, Options options, const Cluster& group, const RunSetting& setting,
               const RecordRoute& route, JobResult& result);

/// Gives a new trial the logged records of a run that was made elsewhere or earlier, and measures it.
void replay_trial(Trial& trial, std::ostream* output, std::ostream* trace, JobResult& result);

}  // namespace simwarp::detail
