#include <simwarp/detail/kernel/frontend/experiment/journal_file.hpp>

#include <simwarp/detail/kernel/checkpoint/disk.hpp>
#include <simwarp/detail/lp/base/errors.hpp>

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

namespace simwarp::detail {

JournalFile::JournalFile(std::string path) : path_(std::move(path)) {
  if (struct stat file{}; stat(path_.c_str(), &file) == 0 && !S_ISREG(file.st_mode))
    throw InputError(fmt::format("the journal '{}' must be an ordinary file", path_));
  file_.reset(std::fopen(path_.c_str(), "a+be"));
  if (!file_) throw InputError(fmt::format("cannot open the journal '{}': {}", path_, std::strerror(errno)));
}

bool JournalFile::write() {
  if (!new_start_.empty() &&
      !(std::fstream(path_, std::ios::binary | std::ios::in | std::ios::out) << new_start_ << std::flush))
    return false;
  new_start_.clear();
  const int file = fileno(file_.get());
  const off_t size = lseek(file, 0, SEEK_END);
  int error = 0;
  pending_.for_each_piece([&](std::string_view piece) {
    while (!piece.empty() && error == 0) {
      const ssize_t written = ::write(file, piece.data(), piece.size());
      if (written >= 0) piece.remove_prefix(static_cast<std::size_t>(written));
      if (written < 0 && errno != EINTR) error = errno;
    }
  });
  if (error == 0) {
    pending_ = {};
    return true;
  }
  // Half a line would join the first of the next try, and so cost that run.
  [[maybe_unused]] const int outcome = ftruncate(file, size);
  errno = error;
  return false;
}

bool JournalFile::sync() {
  if (fdatasync(fileno(file_.get())) != 0 && errno != EINVAL) return false;
  if (std::error_code error; !std::exchange(has_synced_folder_, true))
    put_folder_on_disk(std::filesystem::absolute(path_, error).parent_path());
  return true;
}

}  // namespace simwarp::detail
