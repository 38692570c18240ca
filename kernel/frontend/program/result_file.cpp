#include <simwarp/detail/kernel/frontend/program/result_file.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>

namespace simwarp::detail {
namespace {

bool is_open_as(const struct stat& file, int descriptor) {
  struct stat open {};
  return fstat(descriptor, &open) == 0 && open.st_dev == file.st_dev && open.st_ino == file.st_ino;
}

/// A link is followed even if its target is not there yet.
std::string with_links_followed(std::filesystem::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int links = 0; links < most_links && std::filesystem::is_symlink(path, error); ++links) {
    path = path.parent_path() / std::filesystem::read_symlink(path, error);
  }
  const auto whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : whole;
}

}  // namespace

ResultFile::ResultFile(std::string path, Kind kind)
    : path_(std::move(path)), kind_(kind), buffer_(std::size_t{1} << 20) {
  setp(buffer_.data(), buffer_.data() + buffer_.size());
  stream_.exceptions(std::ios::badbit);

  struct stat file {};
  const bool exists = stat(path_.c_str(), &file) == 0;
  if (path_ == "-" || (exists && is_open_as(file, STDOUT_FILENO))) {
    standard_output_ = true;
    descriptor_ = dup(STDOUT_FILENO);
  } else if (exists && is_open_as(file, STDERR_FILENO)) {
    descriptor_ = dup(STDERR_FILENO);
  } else if (exists &&
             (!S_ISREG(file.st_mode) || path_.starts_with("/dev/fd/") || path_.starts_with("/proc/"))) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else if (exists ? access(path_.c_str(), W_OK) == 0 : errno == ENOENT && !path_.empty()) {
    // Only a trial: a run that is killed should leave nothing behind.
    target_ = with_links_followed(path_);
    if (open_temporary()) {
      discard();
      return;
    }
  }
  if (descriptor_ < 0) throw InputError(complaint());
}

ResultFile::~ResultFile() { discard(); }

bool ResultFile::replaces(const std::string& path) const { return target_ == with_links_followed(path); }

void ResultFile::finish() {
  write_buffer(pptr());
  if (!target_.empty() && fsync(descriptor_) != 0 && errno != EINVAL) throw Error(complaint());
  if (close(std::exchange(descriptor_, -1)) != 0) throw Error(complaint());
}

void ResultFile::publish() {
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) throw Error(complaint());
  temporary_.clear();
}

ResultFile::int_type ResultFile::overflow(int_type letter) {
  const std::size_t line_end =
      kind_ == Kind::growing ? std::string_view(pbase(), pptr()).rfind('\n') : std::string_view::npos;
  write_buffer(line_end != std::string_view::npos ? pbase() + line_end + 1 : pptr());
  return letter == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(letter));
}

int ResultFile::sync() {
  if (kind_ == Kind::growing) write_buffer(pptr());
  return 0;
}

void ResultFile::write_buffer(const char* end) {
  if (descriptor_ < 0 && !open_temporary()) throw Error(complaint());
  if (kind_ == Kind::growing) publish();
  for (const char* next = pbase(); next < end;) {
    const ssize_t written = write(descriptor_, next, end - next);
    if (written < 0 && errno != EINTR) throw Error(complaint());
    if (written > 0) next += written;
  }
  const std::ptrdiff_t rest = pptr() - end;
  std::memmove(buffer_.data(), end, rest);
  setp(buffer_.data(), buffer_.data() + buffer_.size());
  pbump(static_cast<int>(rest));
}

bool ResultFile::open_temporary() {
  const std::string name = ".simwarp-" + std::to_string(std::random_device()()) + ".partial";
  const std::string beside = std::filesystem::path(target_).replace_filename(name);
  descriptor_ = open(beside.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) return false;
  temporary_ = beside;
  if (struct stat old{}; stat(target_.c_str(), &old) == 0) fchmod(descriptor_, old.st_mode & 0777);
  return true;
}

void ResultFile::discard() {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
  if (!temporary_.empty()) unlink(std::exchange(temporary_, {}).c_str());
}

std::string ResultFile::complaint() const {
  const std::string cause = std::strerror(errno);
  return "cannot write '" + path_ + "': " + cause;
}

}  // namespace simwarp::detail
