#include <simwarp/detail/kernel/substrate/system/launcher.hpp>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

namespace simwarp::detail {
namespace {

long number_in(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? std::strtol(value, nullptr, 10) : 0;
}

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

// The shell of `srun --pty bash` is the task, and all that is typed there inherits its variables.
bool is_typed_in_a_slurm_shell() {
  const long task = number_in("SLURM_TASK_PID");
  if (!is_set("SLURM_PTY_PORT") || task == getpid()) return false;
  std::array<char, 64> link{};
  std::snprintf(link.data(), link.size(), "/proc/%ld/fd/0", task);
  std::array<char, 16> target{};
  return readlink(link.data(), target.data(), target.size() - 1) > 0 &&
         std::string_view(target.data()).starts_with("/dev/pts/");
}

}  // namespace

// An mpirun inside a job goes first, as its ranks also have Slurm's variables.
std::optional<Launch> launch_of_this_process() {
  if (number_in("SIMWARP_ALONE") != 0) return std::nullopt;
  for (const char* size : {"OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE"}) {
    if (is_set(size)) return Launch{number_in(size), size};
  }
  const bool is_from_hydra = is_set("MPI_LOCALNRANKS");
  if (!is_from_hydra && is_typed_in_a_slurm_shell()) return std::nullopt;
  if (is_set("PMI_SIZE")) return Launch{number_in("PMI_SIZE"), "PMI_SIZE"};
  if (is_set("FLUX_TASK_RANK")) return Launch{number_in("FLUX_JOB_SIZE"), "FLUX_JOB_SIZE"};
  if (is_from_hydra || is_set("ALPS_APP_PE") || is_set("PALS_RANKID")) return Launch{};
  const long tasks = number_in("SLURM_STEP_NUM_TASKS");
  const bool has_pmi = std::ranges::any_of(std::array{"PMIX_RANK", "PMI_RANK", "PMI_FD", "PMI_PORT"}, is_set);
  if (tasks > 1 || has_pmi) return Launch{tasks, "SLURM_STEP_NUM_TASKS"};
  return std::nullopt;
}

}  // namespace simwarp::detail
