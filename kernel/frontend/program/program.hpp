// A whole program around a model: the common flags, replications, reports, signals and the exit status.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/trial.hpp>
#include <simwarp/detail/kernel/frontend/program/flags.hpp>
#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>

#include <functional>
#include <string>

namespace simwarp {

class Session;

struct Program {
  /// The first line of --help.
  std::string summary;

  Flags flags{};

  /// Returns a Model or a Trial. It is called for each run, once the flags' variables have their values.
  std::function<Trial()> model{};

  /// Instead of `model`, for a program with experiments and reports of its own; see session.hpp.
  std::function<void(Session&)> work{};

  /// Optional. All ranks call it once, after the flags are read and before `model` or `work`. It is the place
  /// for collective loading, since `model` is called only by the ranks that take a run.
  std::function<void(const Cluster&)> load{};
};

/// Collective over all ranks. Returns the exit status: 0 done, 2 bad input or flags, 3 deadlock, 4 stopped
/// early, 1 any other failure. An error is printed once, whichever ranks met it.
int run(int argc, const char* const* argv, const Program& program);
int run(int argc, const char* const* argv, const Model& model);

/// The same on given ranks, for a program that owns MPI.
int run(int argc, const char* const* argv, const Program& program, const Cluster& cluster);
int run(int argc, const char* const* argv, const Model& model, const Cluster& cluster);

}  // namespace simwarp
