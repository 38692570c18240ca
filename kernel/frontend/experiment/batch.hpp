// A numbered list of runs, and what every rank needs to do its part of them.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/arrangement.hpp>
#include <simwarp/detail/kernel/frontend/experiment/job.hpp>
#include <simwarp/detail/kernel/substrate/cluster/mailbox.hpp>

#include <cstdint>
#include <functional>
#include <optional>

namespace simwarp::detail {

struct JobBatch {
  std::uint64_t size = 0;
  std::function<Experiment::Run(std::uint64_t job)> run;

  /// Called on the first rank, in the order of the jobs.
  std::function<void(std::uint64_t job, JobResult&&)> take;

  bool prints = false;        // what the model prints is shown
  bool opens_report = false;  // job 0 is traced, and taken even if it is cut short
};

/// All that ranks tell one another during a batch, besides results.
struct BatchNote {
  enum class Kind : std::uint8_t {
    run,      // to each rank of a group
    output,   // to the first rank: a piece of what a job has printed
    table,    // to the first rank: a piece of its table
    records,  // to the first rank: a piece of its record log
    stop,     // to the first rank: a signal came; from it: cut the runs short
    end,      // from the first rank, and back as the last letter
  };
  Kind kind;
  std::uint64_t job = 0;
};

struct BatchMail {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& note.kind& note.job& seconds& result;
  }

  BatchNote note{};  // `run` for the result of that job
  double seconds = 0;
  JobResult result;
};

class JobRunner {
 public:
  /// `first_trial` is that of job 0, if it has been built already.
  JobRunner(const JobBatch& batch, Options options, Cluster group, RunSetting setting,
            std::unique_ptr<Trial> first_trial);
  ~JobRunner();
  JobRunner(const JobRunner&) = delete;
  JobRunner& operator=(const JobRunner&) = delete;

  /// `look_around` gets the share done, about once a millisecond. What the model prints goes to `shown`
  /// if that is not null, and also to `keep`, if that is set: in long pieces, and the rest into the result.
  BatchMail run(std::uint64_t job, std::ostream* shown, const std::function<void(std::string&&)>& keep,
                const RecordRoute& route, const std::function<void(double)>& look_around);

  /// Ends this rank's runs early, until the batch is over.
  void cut_short();

  bool leads_group() const { return group_.rank() == 0; }

 private:
  const JobBatch& batch_;
  Options options_;
  double deadline_;
  Cluster group_;
  RunSetting setting_;  // with the checkpoints of all runs
  std::unique_ptr<Trial> first_trial_;
  bool interrupt_is_ours_ = false;
};

/// The part of every rank but the first: runs what it is told to, until the batch ends.
void work_for_dispatcher(JobRunner& runner, Mailbox& mailbox);

}  // namespace simwarp::detail
