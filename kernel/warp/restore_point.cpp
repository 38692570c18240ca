#include <simwarp/kernel/warp/restore_point.hpp>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace simwarp::detail {
namespace {

std::FILE* open_nameless_file() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "simwarp-XXXXXX";
  const int descriptor = error ? -1 : mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  unlink(path.c_str());
  return fdopen(descriptor, "w+b");
}

// Writing past this limit would end the process with a signal.
bool is_within_file_size_limit(std::size_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && 2 * bytes + 4096 < limit.rlim_cur;
}

}  // namespace

bool RestorePoint::write(const Population& population) {
  if (!file_) file_.reset(open_nameless_file());
  if (!file_ || !is_within_file_size_limit(population.bytes())) return false;
  std::rewind(file_.get());
  const MessageIndex messages(population);
  CargoWriter writer(file_.get());
  for (std::uint32_t slot = 0; slot < population.placement.size(); ++slot)
    writer.write(population.lp_in(slot), messages.of(slot));
  bytes_ = writer.bytes();
  placement_ = population.placement;
  return std::fflush(file_.get()) == 0 && std::ferror(file_.get()) == 0;
}

void RestorePoint::read(Population& population) const {
  population.abandon(*placement_);
  CargoReader(file_.get(), bytes_).unload(population);
  population.require_all_admitted();
}

}  // namespace simwarp::detail
