// The file in which finished runs survive a kill. Its lines are only ever appended, and one that is torn or
// damaged costs that one run.
//
// Runs that another build has made count only once one run of their scenario has been repeated, and has given
// the same figures. Until a new run is to be kept and no such check is open, the file stays as it was. If the
// figures differ it stays so for good, and the journal goes on in a successor: NAME.2, then NAME.3.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/job.hpp>
#include <simwarp/detail/kernel/frontend/experiment/journal_file.hpp>
#include <simwarp/detail/kernel/frontend/experiment/journal_line.hpp>

#include <fstream>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace simwarp::detail {

class ResumeJournal {
 public:
  struct Settings {
    std::string path;
    std::vector<std::string> spellings_of_input;  // a line that begins with "program" tells the build
    std::string reports;                          // what decides no figure, but may decide the records
    std::vector<std::string> forerunners;         // a new journal begins as a copy of the first that fits
    std::function<void(const std::string&)> warn;
  };

  /// Throws InputError, leaving the file alone, unless it is new, empty or may be a journal of this input.
  explicit ResumeJournal(Settings settings);

  /// Version 1 does not say whether the input or the build is another. Such a journal must show a run of
  /// this experiment, or be refused.
  bool may_be_of_other_input() const { return may_be_of_other_input_; }
  bool holds(const std::string& scenario, std::uint64_t replication) const;
  [[noreturn]] void refuse_other_input() const;

  /// A run that was kept for other reports may lack records that are wanted now. Only its trial can tell, so
  /// this prepares one for such a scenario. No run may be under way.
  void learn_takers(const Experiment::Run& run);

  /// Whether find() cannot answer until another run of the scenario has been given to keep().
  bool awaits_check(const std::string& scenario, std::uint64_t replication) const;

  /// Among the runs that were there when it was opened. The caller makes one that is not found, and keeps it.
  std::optional<JobResult> find(const Experiment::Run& run, bool is_watched);

  /// Throws InputError if the run shows that a journal of version 1 may be of other input.
  void keep(const Experiment::Run& run, const JobResult& result);

  /// Returns whether every new run that was kept would outlast a power cut.
  bool secure();

  /// How many runs have been repeated and found to agree.
  std::size_t checks_passed() const { return checks_passed_; }

 private:
  struct ScenarioRuns {
    std::map<std::uint64_t, std::streamoff> starts;  // by replication
    bool is_trusted = false;
    bool is_being_checked = false;
    std::optional<std::uint64_t> takers;  // in this job

    /// Other builds that have been seen to encode records as this one does, each with the types in question.
    std::set<std::pair<std::uint64_t, std::uint64_t>> like_encodings;
  };

  [[noreturn]] void refuse(std::string_view reason) const;
  bool is_of_this_input(const std::string& path) const;
  std::string path_of(int generation) const;
  void copy_forerunner() const;
  void open();
  void index_runs();
  bool has_what_is_wanted(const JournalEntry& entry, bool is_watched) const;
  std::optional<JournalEntry> read(const Experiment::Run& run);
  std::uint64_t check(const Experiment::Run& run, const JobResult& made);
  bool write();

  Settings settings_;
  std::string header_;
  std::uint64_t build_;
  std::uint64_t reports_;
  int generation_ = 1;
  std::optional<JournalFile> file_;
  std::ifstream reading_;
  std::map<std::string, ScenarioRuns> scenarios_;
  bool has_unwritten_runs_ = false;
  bool has_warned_of_disk_ = false;
  bool may_be_of_other_input_ = false;
  std::size_t open_checks_ = 0;
  std::size_t checks_passed_ = 0;
};

}  // namespace simwarp::detail
