// What Program::work gets: the ranks, the common flags' values, the experiment and the reports.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/experiment.hpp>
#include <simwarp/detail/kernel/frontend/program/formats.hpp>
#include <simwarp/detail/kernel/frontend/program/program.hpp>

#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>

namespace simwarp {

/// The work runs on every rank. It may throw on some ranks only: the others learn of it in their next call
/// of the experiment, result_file() or Cluster::together().
class Session {
 public:
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  const Cluster& cluster() const;

  /// Whether the command line has this flag, such as `--seed`.
  bool given(std::string_view flag) const;

  /// What the flags ask for. It can be changed until the first call of experiment().
  Plan& plan();
  Experiment& experiment();

  /// Names a file that the results depend on. No result may replace it, and a journal is tied to its bytes.
  void depends_on(const std::string& path);

  /// Collective, and best called before any run. The file appears once the work has returned, and never after
  /// an exception. Null on all ranks but the first.
  std::ostream* result_file(const std::string& path);

  /// The report for standard output, which ends with a few lines on the run. Only the first rank's is shown.
  std::ostream& text();

  /// For --json, inside the top object, between "format" and "run". Null without it and on other ranks.
  JsonWriter* json();

  /// For --csv. Null without it and on other ranks.
  std::ostream* csv();

 private:
  friend int run(int argc, const char* const* argv, const Program& program, const Cluster& cluster);
  struct State;

  Session(const Program& program, const Cluster& cluster);
  int carry_out(int argc, const char* const* argv);

  std::unique_ptr<State> state_;
};

}  // namespace simwarp
