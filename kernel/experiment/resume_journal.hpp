// The file in which finished runs survive a kill. It is only ever appended to, and a line that is torn or
// damaged costs that one run.
#pragma once

#include <simwarp/kernel/experiment/job.hpp>

#include <cstdint>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <utility>

namespace simwarp::detail {

class ResumeJournal {
 public:
  /// Throws InputError, leaving the file alone, unless it is new, empty or a journal of the same `input`.
  ResumeJournal(std::string path, std::string_view input);

  /// Among the runs that were there when it was opened.
  std::optional<JobResult> find(const std::string& scenario, std::uint64_t replication);

  /// Throws Error if the disk is full.
  void keep(const std::string& scenario, std::uint64_t replication, const JobResult& result);

 private:
  void check_header(const std::string& found, const std::string& expected) const;
  void index_runs(std::streamoff start);
  void append(std::string_view bytes);

  std::string path_;
  std::ifstream reading_;
  std::ofstream writing_;
  std::map<std::pair<std::string, std::uint64_t>, std::streamoff> starts_;
};

}  // namespace simwarp::detail
