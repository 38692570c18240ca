#include <simwarp/detail/kernel/substrate/cluster/lifetime.hpp>

#include <simwarp/detail/kernel/substrate/cluster/mailbox.hpp>
#include <simwarp/detail/kernel/substrate/system/launcher.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>
#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/base/own_variables.hpp>
#include <simwarp/detail/lp/memory/context.hpp>

#include <fmt/format.h>
#include <mpi.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace simwarp::detail {
namespace {

std::atomic<int> collective_works = 0;
std::atomic<int> agreed_status = 0;
MPI_Comm leaving_ranks = MPI_COMM_NULL;
pid_t process_with_mpi = 0;

const OwnVariables variables_of_lifetime([](OwnVariables::List& list) {
  list.add(collective_works, agreed_status);
});

bool all_leave_within(double seconds) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(leaving_ranks, &request);
  const double deadline = wall_clock() + seconds;
  int done = 0;
  for (Patience patience; done == 0 && wall_clock() < deadline; patience.wait())
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  return done != 0;
}

void end_mpi(int status, void* /*argument*/) {
  if (getpid() != process_with_mpi || mpi_has_ended()) return;
  context.heap = nullptr;  // a step may have called exit()
  const double patience = collective_works > 0 ? 1 : status == 0 || status == agreed_status ? forever : 10;
  if (all_leave_within(patience)) {
    MPI_Finalize();
    return;
  }
  int rank = 0;
  MPI_Comm_rank(leaving_ranks, &rank);
  fmt::print(stderr, "simwarp: rank {} exited with status {} while the others went on\n", rank, status);
  std::fflush(nullptr);
  MPI_Abort(MPI_COMM_WORLD, status != 0 ? status : 1);
}

// MPI's threads inherit the mask, so SIGTERM goes to one of the program's own.
void start_mpi() {
  sigset_t terminate;
  sigset_t before;
  sigemptyset(&terminate);
  sigaddset(&terminate, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &terminate, &before);
  // A second thread watches for stalls; it never calls MPI.
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  MPI_Comm_dup(MPI_COMM_WORLD, &leaving_ranks);
  process_with_mpi = getpid();
  on_exit(end_mpi, nullptr);
}

}  // namespace

// Starting MPI in a lone process costs a third of a second, and fails on some login nodes.
bool start_mpi_if_launched() {
  int started = 0;
  MPI_Initialized(&started);
  const std::optional<Launch> launch = launch_of_this_process();
  if (!launch) return started != 0;
  if (started == 0) start_mpi();
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > 1 || launch->ranks <= 1 || process_with_mpi == 0) return true;
  throw InputError(fmt::format(
      "the launcher started {} ranks ({}), but MPI sees only this one, so each would run the whole model and "
      "write the same files. Use the mpirun of the MPI that this program was built with, or srun with "
      "--mpi=pmix or --mpi=pmi2 (srun --mpi=list shows them). If separate runs are meant, set "
      "SIMWARP_ALONE=1",
      launch->ranks, launch->variable));
}

bool mpi_has_ended() {
  int ended = 0;
  MPI_Finalized(&ended);
  return ended != 0;
}

CollectiveWork::CollectiveWork() { ++collective_works; }

CollectiveWork::~CollectiveWork() { --collective_works; }

void note_agreed_status(int status) { agreed_status = status; }

}  // namespace simwarp::detail
