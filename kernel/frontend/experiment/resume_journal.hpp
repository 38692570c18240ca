// The file in which finished runs survive a kill. Its lines are only ever appended, and one that is torn or
// damaged costs that one run.
//
// Runs that another build has made count only once one run of their scenario has been repeated, and has given
// the same figures. Until a new run is to be kept and no such check is open, the file stays as it was.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/job.hpp>

#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace simwarp::detail {

class ResumeJournal {
 public:
  /// Throws InputError, leaving the file alone, unless it is new, empty or may be a journal of this `input`.
  /// A line of that which begins with "program" tells the build.
  ResumeJournal(std::string path, const std::vector<std::string>& spellings_of_input);

  /// Version 1 does not say whether the input or the build is another. Such a journal must show a run of
  /// this experiment, or be refused.
  bool may_be_of_other_input() const { return may_be_of_other_input_; }
  bool holds(const std::string& scenario, std::uint64_t replication) const;
  [[noreturn]] void refuse_other_input() const;

  /// Whether find() cannot answer until another run of the scenario has been given to keep().
  bool awaits_check(const std::string& scenario, std::uint64_t replication) const;

  /// Among the runs that were there when it was opened. The caller makes one that is not found, and keeps it.
  std::optional<JobResult> find(const Scenario& scenario, std::uint64_t replication);

  /// Throws InputError if another build got other figures in that run, and Error if the disk is full.
  void keep(const Scenario& scenario, std::uint64_t replication, const JobResult& result);

  /// How many runs have been repeated and found to agree.
  std::size_t checks_passed() const { return checks_passed_; }

 private:
  struct ScenarioRuns {
    std::map<std::uint64_t, std::streamoff> starts;  // by replication
    bool is_trusted = false;
    bool is_being_checked = false;
  };

  [[noreturn]] void refuse(std::string_view reason) const;
  void index_runs(bool trusts_all);
  std::optional<JobResult> read(const Scenario& scenario, std::uint64_t replication);
  void write_pending();

  std::string path_;
  std::string header_;
  std::uint64_t build_;
  std::ifstream reading_;
  std::ofstream writing_;
  std::map<std::string, ScenarioRuns> scenarios_;
  LongText pending_;
  bool has_new_runs_pending_ = false;
  bool has_old_header_ = false;
  bool may_be_of_other_input_ = false;
  std::size_t open_checks_ = 0;
  std::size_t checks_passed_ = 0;
};

}  // namespace simwarp::detail
