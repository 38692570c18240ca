// A ring of queues as a user's program, with flags that make it misbehave. See program_test.py.
#include <simwarp/input.hpp>
#include <simwarp/mpi.hpp>
#include <simwarp/simwarp.hpp>

#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace {

using namespace simwarp;

struct Settings {
  LpId lps = 4;
  double service = 1;
  double fails_below = 0;
  int printed = 0;
};

struct Customer {
  Time arrived;
};

/// In lines, as the launcher of Open MPI 5 takes minutes over a single long one.
std::string dots(int count) {
  std::string text;
  for (int dot = 1; dot <= count; ++dot) text += dot % 10'000 == 0 ? ".\n" : ".";
  return text;
}

struct Server : LogicalProcess {
  const Settings& settings;
  Inbox<Customer> queue;
  Random random = stream("service");
  Tally stay{"stay"};

  explicit Server(const Settings& given) : settings(given) {}

  Task main() override {
    if (id() == 0) {
      const double luck = random.uniform01();
      if (settings.printed > 0) print("luck ", luck, dots(settings.printed));
      if (luck < settings.fails_below) throw std::runtime_error("bad luck " + std::to_string(luck));
      report("luck", luck);
    }
    for (int customer = 0; customer < 3; ++customer) send(id(), delay(0), Customer{0});
    for (;;) {
      const Customer customer = co_await queue.receive();
      co_await hold(settings.service * random.negexp(1));
      stay.add(time() - customer.arrived);
      send((id() + 1) % settings.lps, delay(0), Customer{time()});
    }
  }
};

int run_queues(int argc, char** argv, const Cluster& cluster) {
  Settings settings;
  int unreadable_on = -1;
  std::string marks;
  Program program{"A ring of queues."};
  program.flags.add("--lps", settings.lps, "Servers");
  program.flags.add("--service", settings.service, "Mean service time");
  program.flags.add("--fails-below", settings.fails_below, "Share of runs that throw");
  program.flags.add("--print", settings.printed, "Dots that each run prints");
  program.flags.add("--unreadable-on", unreadable_on, "A rank on which the model cannot be built");
  const auto check_here = [&](std::string_view rank) {
    if (rank == std::to_string(cluster.rank())) throw InputError("not here");
  };
  program.flags.add("--refused-on", "RANK", check_here, "A rank that refuses this flag");
  const auto leave_pid = [&](std::string_view folder) {
    marks = folder;
    std::ofstream(marks + "/rank" + std::to_string(cluster.rank())) << getpid();
  };
  program.flags.add("--marks", "FILE", leave_pid, "A folder for the ranks' ids and a sign that a run began");
  std::string servers;
  program.flags.add("--servers", servers, "A file with a line for each server");
  program.load = [&](const Cluster& ranks) {
    if (!servers.empty()) settings.lps = InputLines(ranks, servers).size();
  };
  program.model = [&] {
    if (cluster.rank() == unreadable_on) throw InputError("cannot read the input");
    if (!marks.empty()) std::ofstream(marks + "/started").put('\n');
    Model model = model_of<Server>(settings.lps, settings);
    model.end = 100;
    return model;
  };
  return run(argc, argv, program, cluster);
}

}  // namespace

int main(int argc, char** argv) {
  if (std::getenv("OWNS_MPI") == nullptr) return run_queues(argc, argv, Cluster::world());
  // The first rank stays out, as if it had other work.
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm others = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank == 0 ? MPI_UNDEFINED : 1, rank, &others);
  const int status = rank == 0 ? 0 : run_queues(argc, argv, cluster_of(others));
  MPI_Finalize();
  return status;
}
