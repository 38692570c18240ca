#include <simwarp/kernel/program/program.hpp>

#include <simwarp/kernel/cluster/agreement.hpp>
#include <simwarp/kernel/program/session.hpp>
#include <simwarp/kernel/program/signals.hpp>
#include <simwarp/lp/memory/input_arena.hpp>

#include <iostream>

namespace simwarp {
namespace {

int exit_status_of(const detail::Fault& fault) {
  if (fault.kind == detail::Fault::Kind::input) return 2;
  return fault.kind == detail::Fault::Kind::deadlock ? 3 : 1;
}

Program program_around(const Model& model) {
  return {.model = [&model] { return model; }};
}

}  // namespace

int run(int argc, const char* const* argv, const Program& program, const Cluster& cluster) {
  const detail::InputArena::Scope in_kernel(detail::InputArena::Phase::kernel);
  const detail::StopSignals signals;
  int status = 0;
  const detail::Fault own =
      detail::Fault::of([&] { status = Session(program, cluster).carry_out(argc, argv); });
  const detail::Fault fault = detail::agree_at_end(cluster, own);
  if (!fault && status == 0) return 0;

  if (cluster.rank() == 0) {
    const std::string path = argc > 0 ? argv[0] : "simwarp";
    const std::string name = path.substr(path.rfind('/') + 1);
    std::cerr << name + ": " + (fault ? fault.text : "stopped early; the results are partial") + '\n';
  }
  // A launcher kills all ranks when one ends with a failure, so none ends before the message is out.
  cluster.together([] {});
  return fault ? exit_status_of(fault) : status;
}

int run(int argc, const char* const* argv, const Program& program) {
  const detail::StopSignals while_mpi_starts;
  return run(argc, argv, program, Cluster::world());
}

int run(int argc, const char* const* argv, const Model& model) {
  return run(argc, argv, program_around(model));
}

int run(int argc, const char* const* argv, const Model& model, const Cluster& cluster) {
  return run(argc, argv, program_around(model), cluster);
}

}  // namespace simwarp
