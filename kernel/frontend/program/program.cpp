#include <simwarp/detail/kernel/frontend/program/program.hpp>

#include <simwarp/detail/kernel/frontend/program/session.hpp>
#include <simwarp/detail/kernel/frontend/program/signals.hpp>
#include <simwarp/detail/kernel/substrate/cluster/agreement.hpp>
#include <simwarp/detail/kernel/substrate/cluster/lifetime.hpp>
#include <simwarp/detail/lp/memory/input_arena.hpp>

#include <iostream>

namespace simwarp {
namespace {

int exit_status_of(const detail::Fault& fault) {
  if (fault.kind == detail::Fault::Kind::input) return 2;
  return fault.kind == detail::Fault::Kind::deadlock ? 3 : 1;
}

void complain(int argc, const char* const* argv, const std::string& text) {
  const std::string path = argc > 0 ? argv[0] : "simwarp";
  std::cerr << path.substr(path.rfind('/') + 1) + ": " + text + '\n';
}

Program program_around(const Model& model) {
  return {.model = [&model] { return model; }};
}

}  // namespace

int run(int argc, const char* const* argv, const Program& program, const Cluster& cluster) {
  const detail::InputArena::Scope in_kernel(detail::InputArena::Phase::kernel);
  const detail::StopSignals signals;
  const detail::CollectiveWork collective;
  int status = 0;
  const detail::Fault own =
      detail::Fault::of([&] { status = Session(program, cluster).carry_out(argc, argv); });
  const detail::Fault fault = detail::agree_at_end(cluster, own);
  if (!fault && status == 0) return 0;

  if (cluster.rank() == 0)
    complain(argc, argv, fault ? fault.text : "stopped early; the results are partial");
  // A launcher kills all ranks when one ends with a failure, so none ends before the message is out.
  cluster.together([] {});
  if (fault) status = exit_status_of(fault);
  detail::note_agreed_status(status);
  return status;
}

int run(int argc, const char* const* argv, const Program& program) {
  const detail::StopSignals while_mpi_starts;
  Cluster world;
  if (const detail::Fault fault = detail::Fault::of([&] { world = Cluster::world(); })) {
    complain(argc, argv, fault.text);
    return exit_status_of(fault);
  }
  return run(argc, argv, program, world);
}

int run(int argc, const char* const* argv, const Model& model) {
  return run(argc, argv, program_around(model));
}

int run(int argc, const char* const* argv, const Model& model, const Cluster& cluster) {
  return run(argc, argv, program_around(model), cluster);
}

}  // namespace simwarp
