#include <simwarp/detail/kernel/substrate/cluster/opened_input.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace simwarp::detail {

OpenedInput::OpenedInput(std::string path) : path_(std::move(path)) {
  struct stat status {};
  if (stat(path_.c_str(), &status) != 0) refuse(std::strerror(errno));
  if (!S_ISREG(status.st_mode)) refuse("it is not a plain file");
  file_.reset(std::fopen(path_.c_str(), "rbe"));
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) refuse(std::strerror(errno));
  size_ = status.st_size;
  modified_ = status.st_mtim;
}

void OpenedInput::require_same_everywhere(const Cluster& cluster) const {
  std::int64_t size_on_first_rank = size_;
  cluster.broadcast(size_on_first_rank);
  cluster.together([&] {
    if (size_ != size_on_first_rank) refuse("the ranks see different files under that name");
  });
}

std::int64_t OpenedInput::read(std::int64_t offset, std::span<char> into) const {
  const std::int64_t wanted = std::min<std::int64_t>(std::ssize(into), size_ - offset);
  for (std::int64_t done = 0; done < wanted;) {
    const ssize_t got = pread(fileno(file_.get()), into.data() + done,
                              static_cast<std::size_t>(wanted - done), offset + done);
    if (got < 0) refuse(std::strerror(errno));
    if (got == 0) refuse_as_changed();
    done += got;
  }
  return wanted;
}

void OpenedInput::require_unchanged() const {
  struct stat status {};
  if (fstat(fileno(file_.get()), &status) != 0) refuse(std::strerror(errno));
  if (status.st_size != size_ || status.st_mtim.tv_sec != modified_.tv_sec ||
      status.st_mtim.tv_nsec != modified_.tv_nsec)
    refuse_as_changed();
}

void OpenedInput::refuse(std::string_view reason) const {
  throw InputError(fmt::format("cannot read '{}': {}", path_, reason));
}

}  // namespace simwarp::detail
