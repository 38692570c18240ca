// The first rank's part of a batch. It hands out jobs as groups come free and takes the results in order.
// It also runs jobs itself, and serves the others from inside those runs.
#pragma once

#include <simwarp/detail/kernel/checkpoint/folder.hpp>
#include <simwarp/detail/kernel/frontend/experiment/batch.hpp>
#include <simwarp/detail/kernel/frontend/experiment/progress.hpp>
#include <simwarp/detail/kernel/frontend/experiment/resume_journal.hpp>

#include <map>
#include <optional>
#include <vector>

namespace simwarp::detail {

/// What lasts from one batch to the next.
struct ExperimentState {
  RunLedger ledger;
  std::optional<CheckpointFolder> checkpoints;
  std::optional<ResumeJournal> journal;
  ProgressDisplay progress;
  std::ostream& output;
  double deadline;      // on wall_clock()
  std::ostream* trace;  // until the first run has been traced
  bool shows_warnings;
  std::size_t memory_limit;
  double seconds_a_job = forever;  // lately
};

class Dispatcher {
 public:
  Dispatcher(const JobBatch& batch, const Arrangement& arrangement, ExperimentState& shared,
             JobRunner& runner, Mailbox& mailbox);

  /// Returns the fault of the first job that had one, so that it does not depend on who was quicker.
  Fault run();

 private:
  void require_run_in_journal() const;
  void run_here(std::uint64_t job);
  void serve(double share_of_own_job);
  void read_mail();
  void hand_out();
  void order(int group, std::uint64_t job);
  std::uint64_t jobs_to_hold() const;
  std::optional<std::uint64_t> claim();
  void arrive(int group, BatchMail&& mail);
  void show(std::string_view output);
  void take_in_order(std::uint64_t job, JobResult&& result);
  void take(JobResult&& result);
  void replay(JobResult& result);
  void keep_in_journal(std::uint64_t job, const JobResult& result);
  bool is_watched(std::uint64_t job) const;
  bool is_fatal(std::uint64_t job, const Fault& fault) const;
  void guarded(const std::function<void()>& work);
  void stop_all();
  void tell_others(BatchNote::Kind kind);

  const JobBatch& batch_;
  const Arrangement arrangement_;
  ExperimentState& shared_;
  JobRunner& runner_;
  Mailbox& mailbox_;
  const int ranks_;

  std::uint64_t next_ = 0;  // to hand out
  std::uint64_t taken_ = 0;
  std::optional<std::uint64_t> shown_job_;  // its output was shown as it came
  std::vector<std::uint64_t> held_;         // jobs, by group
  std::uint64_t under_way_ = 0;
  std::map<std::uint64_t, JobResult> early_;                          // they wait for the jobs before them
  std::map<std::uint64_t, std::shared_ptr<LongText>> output_so_far_;  // of jobs under way
  std::map<std::uint64_t, std::shared_ptr<LongText>> records_so_far_;
  std::map<std::uint64_t, FigureTable> tables_so_far_;
  std::size_t early_bytes_ = 0;
  int goodbyes_ = 0;
  bool is_in_run_ = false;
  bool closed_ = false;    // nothing more is handed out
  bool stopping_ = false;  // all ranks have been told to cut their runs short
  Fault fault_;
};

}  // namespace simwarp::detail
