#include <simwarp/detail/kernel/substrate/system/temporary_file.hpp>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace simwarp::detail {

File open_temporary_file() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "simwarp-XXXXXX";
  const int descriptor = error ? -1 : mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return {nullptr, std::fclose};
  unlink(path.c_str());
  return {fdopen(descriptor, "w+b"), std::fclose};
}

bool is_within_file_size_limit(std::size_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes < limit.rlim_cur;
}

}  // namespace simwarp::detail
