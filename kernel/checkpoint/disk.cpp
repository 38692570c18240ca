#include <simwarp/detail/kernel/checkpoint/disk.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

namespace simwarp::detail {
namespace {

[[noreturn]] void fail_on_file(std::string_view verb, const Path& path) {
  throw Error(
      fmt::format("cannot {} '{}': {}", verb, path.string(), std::strerror(errno == 0 ? EIO : errno)));
}

}  // namespace

// Some file systems cannot do it, and need not.
void put_folder_on_disk(const Path& path) {
  const int folder = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

File open_file(const Path& path, const char* mode) {
  const bool writes = mode[0] != 'r';
  if (std::error_code error; writes) std::filesystem::create_directories(path.parent_path(), error);
  File file(std::fopen(path.c_str(), mode), std::fclose);
  if (!file) fail_on_file(writes ? "write" : "read", path);
  return file;
}

void put_on_disk(std::FILE* file, const Path& path) {
  if (std::fflush(file) != 0 || std::ferror(file) != 0 || (fdatasync(fileno(file)) != 0 && errno != EINVAL))
    fail_on_file("write", path);
}

void write_whole_file(const Path& path, std::string_view bytes) {
  const Path temporary = Path(path).concat(".partial");
  File file = open_file(temporary, "wbe");
  std::fwrite(bytes.data(), 1, bytes.size(), file.get());
  put_on_disk(file.get(), path);
  if (std::fclose(file.release()) != 0 || std::rename(temporary.c_str(), path.c_str()) != 0)
    fail_on_file("write", path);
  put_folder_on_disk(path.parent_path());
  put_folder_on_disk(path.parent_path().parent_path());
}

std::string read_whole_file(const Path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

}  // namespace simwarp::detail
