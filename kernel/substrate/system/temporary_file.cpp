#include <simwarp/detail/kernel/substrate/system/temporary_file.hpp>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace simwarp::detail {
namespace {

std::uint64_t inode_of(std::FILE* file) {
  struct stat status {};
  return fstat(fileno(file), &status) == 0 ? status.st_ino : 0;
}

}  // namespace

File open_temporary_file() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "simwarp-XXXXXX";
  const int descriptor = error ? -1 : mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return {nullptr, std::fclose};
  unlink(path.c_str());
  return {fdopen(descriptor, "w+b"), std::fclose};
}

FileLink link_to(std::FILE* file) {
  return {"/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(fileno(file)), inode_of(file)};
}

File open_linked(const FileLink& link) {
  File file(link.path.empty() ? nullptr : std::fopen(link.path.c_str(), "rbe"), std::fclose);
  // In a container of its own, a rank would find another process under that number.
  if (file && inode_of(file.get()) != link.inode) file.reset();
  return file;
}

bool is_within_file_size_limit(std::size_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes < limit.rlim_cur;
}

}  // namespace simwarp::detail
