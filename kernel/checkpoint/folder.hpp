// The folder that --checkpoint names. Each build of a program has its own inside it, with a note of its
// input, a journal of finished runs, and a folder for each run that is under way.
#pragma once

#include <simwarp/detail/kernel/checkpoint/checkpoints.hpp>

#include <string>
#include <vector>

namespace simwarp::detail {

/// On the first rank. While one exists, no other job can use the folder.
class CheckpointFolder {
 public:
  /// `input` has a line for each thing that the results depend on. `files` names its lines that begin with
  /// "file", and the lines that begin with one of `end_flags` may differ between jobs. Throws InputError if
  /// the folder cannot be used, or was begun with other input.
  CheckpointFolder(const std::string& path, const std::string& input, const std::vector<std::string>& files,
                   const std::vector<std::string>& end_flags);

  /// For place_of_run().
  CheckpointPlace place(double interval) const { return {own_, input_, interval, false, may_be_extended_}; }

  /// Each end has its own.
  std::string journal() const { return own_ / journal_name_; }

  /// The newest first.
  std::vector<std::string> journals_of_other_builds() const;

  /// If only other builds have runs under way here, a sentence that says so.
  const std::string& note() const { return note_; }

  bool has_run(const std::string& scenario, std::uint64_t replication) const;

  /// Both are for runs whose results are safe. They spare a run that is kept for a later end.
  void remove_run(const std::string& scenario, std::uint64_t replication) const;
  void remove_all_runs() const;

 private:
  void lock(const std::string& path);

  Path own_;
  std::uint64_t input_ = 0;
  bool may_be_extended_;
  std::string journal_name_ = "journal";
  File lock_{nullptr, std::fclose};
  std::string note_;
};

CheckpointPlace place_of_run(CheckpointPlace of_all, const std::string& scenario, std::uint64_t replication);

}  // namespace simwarp::detail
