#include <simwarp/detail/kernel/checkpoint/folder.hpp>

#include <simwarp/detail/kernel/substrate/system/fixed_addresses.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <sstream>
#include <thread>

namespace simwarp::detail {
namespace {

std::vector<Path> entries_named(const Path& folder, std::string_view start) {
  std::vector<Path> found;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (entry->path().filename().string().starts_with(start)) found.push_back(entry->path());
  }
  return found;
}

std::vector<std::string> lines_of_input(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string without_flags(const std::string& input, const std::vector<std::string>& flags) {
  std::string rest;
  for (const std::string& line : lines_of_input(input)) {
    if (std::ranges::none_of(flags, [&](const std::string& flag) { return line.starts_with(flag + ' '); }))
      rest += line + '\n';
  }
  return rest;
}

bool is_kept(const Path& run) {
  std::error_code error;
  return std::filesystem::exists(run / mark_of_kept_run, error);
}

void remove_unless_kept(const Path& run) {
  std::error_code error;
  if (!is_kept(run)) std::filesystem::remove_all(run, error);
}

std::string difference_between(const std::string& before, const std::string& now,
                               const std::vector<std::string>& files) {
  std::vector<std::string> gone = lines_of_input(before);
  std::vector<std::string> added;
  std::size_t files_seen = 0;
  for (std::string& line : lines_of_input(now)) {
    const bool is_file = line.starts_with("file ");
    files_seen += is_file ? 1 : 0;
    if (const auto same = std::ranges::find(gone, line); same != gone.end()) {
      gone.erase(same);
    } else if (is_file && files_seen <= files.size()) {
      return fmt::format("'{}' has changed", files[files_seen - 1]);
    } else {
      added.push_back(std::move(line));
    }
  }
  if (gone.empty() && added.empty()) return "the order of its flags' values has changed";
  if (gone.empty()) return fmt::format("it did not have '{}'", fmt::join(added, "', '"));
  if (added.empty()) return fmt::format("it also had '{}'", fmt::join(gone, "', '"));
  return fmt::format("it had '{}' where this job has '{}'", fmt::join(gone, "', '"),
                     fmt::join(added, "', '"));
}

}  // namespace

CheckpointFolder::CheckpointFolder(const std::string& path, const std::string& input,
                                   const std::vector<std::string>& files,
                                   const std::vector<std::string>& end_flags)
    : may_be_extended_(!end_flags.empty()) {
  const std::uint64_t build =
      scramble(fold(code_fingerprint(), ByteHash::of(read_whole_file("/proc/self/exe"))));
  own_ = std::filesystem::absolute(path) / fmt::format("build-{:016x}", build);
  input_ = fold_text(build, without_flags(input, end_flags));
  const std::string about = fmt::format("simwarp checkpoints {}\n{}\n", checkpoint_format, input);
  try {
    lock(path);
    const std::string found = read_whole_file(own_ / "input");
    if (found.empty()) {
      write_whole_file(own_ / "input", about);
    } else if (const std::string before = without_flags(found, end_flags),
               now = without_flags(about, end_flags);
               before != now) {
      throw InputError(
          fmt::format("the checkpoints in '{}' are of another run: {}. Give --checkpoint another folder",
                      path, difference_between(before, now, files)));
    } else if (found != about) {
      journal_name_ += fmt::format("-{:016x}", fold_text(0, about));
    }
    const auto has_runs = [](const Path& build_folder) {
      return !std::ranges::all_of(entries_named(build_folder, "run-"), is_kept);
    };
    if (found.empty() && std::ranges::any_of(entries_named(path, "build-"), has_runs)) {
      note_ = fmt::format(
          "The checkpoints in '{}' are of another build of the program or its libraries. "
          "They are left alone, and runs that were under way start from time 0.",
          path);
    }
  } catch (const Error& error) {
    throw InputError(error.what());
  }
}

// The ranks of a job that was killed may linger for a moment. Some file systems have no locks, and on GPFS
// only those of fcntl reach other nodes.
void CheckpointFolder::lock(const std::string& path) {
  constexpr double patience = 10;
  lock_ = open_file(own_ / "lock", "abe");
  struct flock whole_file {};
  whole_file.l_type = F_WRLCK;
  for (const double began = wall_clock();
       fcntl(fileno(lock_.get()), F_SETLK, &whole_file) != 0 && (errno == EAGAIN || errno == EACCES);) {
    if (wall_clock() > began + patience)
      throw Error(fmt::format("another job is using the checkpoints in '{}'", path));
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

std::vector<std::string> CheckpointFolder::journals_of_other_builds() const {
  std::vector<std::pair<std::filesystem::file_time_type, std::string>> found;
  for (const Path& build : entries_named(own_.parent_path(), "build-")) {
    for (const Path& journal : build == own_ ? std::vector<Path>() : entries_named(build, "journal")) {
      std::error_code error;
      found.emplace_back(std::filesystem::last_write_time(journal, error), journal);
    }
  }
  std::ranges::sort(found, std::greater());
  std::vector<std::string> paths;
  paths.reserve(found.size());
  for (auto& [time, path] : found) paths.push_back(std::move(path));
  return paths;
}

bool CheckpointFolder::has_run(const std::string& scenario, std::uint64_t replication) const {
  std::error_code error;
  return std::filesystem::exists(place_of_run(place(0), scenario, replication).folder, error);
}

void CheckpointFolder::remove_run(const std::string& scenario, std::uint64_t replication) const {
  remove_unless_kept(place_of_run(place(0), scenario, replication).folder);
}

void CheckpointFolder::remove_all_runs() const {
  for (const Path& run : entries_named(own_, "run-")) remove_unless_kept(run);
}

CheckpointPlace place_of_run(CheckpointPlace of_all, const std::string& scenario, std::uint64_t replication) {
  if (of_all.folder.empty()) return of_all;
  of_all.folder += fmt::format("/run-{:016x}-{}", fold_text(0, scenario), replication);
  of_all.input = fold_text(fold(of_all.input, replication), scenario);
  return of_all;
}

}  // namespace simwarp::detail
