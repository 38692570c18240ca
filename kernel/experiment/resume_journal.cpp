#include <simwarp/kernel/experiment/resume_journal.hpp>

#include <simwarp/kernel/experiment/journal_line.hpp>
#include <simwarp/lp/hash.hpp>

#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>

namespace simwarp::detail {
namespace {

constexpr std::string_view journal_mark = "simwarp journal ";
constexpr int journal_version = 1;

}  // namespace

ResumeJournal::ResumeJournal(std::string path, std::string_view input) : path_(std::move(path)) {
  if (struct stat file{}; stat(path_.c_str(), &file) == 0 && !S_ISREG(file.st_mode)) {
    throw InputError(fmt::format("the journal '{}' must be an ordinary file", path_));
  }
  writing_.open(path_, std::ios::binary | std::ios::app);
  if (writing_) reading_.open(path_, std::ios::binary);
  if (!reading_.is_open())
    throw InputError(fmt::format("cannot open the journal '{}': {}", path_, std::strerror(errno)));

  const std::string header =
      fmt::format("{}{}\ninput {:016x}\n", journal_mark, journal_version, fold_text(0, input));
  std::string found(header.size(), '\0');
  found.resize(reading_.read(found.data(), std::ssize(found)).gcount());
  check_header(found, header);
  if (found == header) {
    index_runs(std::ssize(header));
  } else {
    append(header.substr(found.size()));
  }
}

void ResumeJournal::check_header(const std::string& found, const std::string& expected) const {
  if (expected.starts_with(found)) return;
  const std::string_view reason =
      !found.starts_with(journal_mark) ? "is not a simwarp journal"
      : !found.starts_with(expected.substr(0, expected.find('\n') + 1))
          ? "is a journal in a version of the format that this simwarp cannot read"
          : "is a journal of other input: a file, a flag, the seed or the program has changed";
  throw InputError(fmt::format("'{}' {}; give --resume another file", path_, reason));
}

void ResumeJournal::index_runs(std::streamoff start) {
  for (std::string line; std::getline(reading_, line); start += std::ssize(line) + 1) {
    if (auto entry = from_journal_line(line))
      starts_[{std::move(entry->scenario), entry->replication}] = start;
    if (reading_.eof()) append("\n");  // a kill tore this line, and the next must not join it
  }
}

std::optional<JobResult> ResumeJournal::find(const std::string& scenario, std::uint64_t replication) {
  const auto start = starts_.find({scenario, replication});
  if (start == starts_.end()) return {};
  reading_.clear();
  std::string line;
  std::getline(reading_.seekg(start->second), line);
  std::optional<JournalEntry> entry = from_journal_line(line);
  if (!entry) return {};
  return std::move(entry->result);
}

void ResumeJournal::keep(const std::string& scenario, std::uint64_t replication, const JobResult& result) {
  append(to_journal_line({scenario, replication, result}) + '\n');
}

void ResumeJournal::append(std::string_view bytes) {
  if (writing_.write(bytes.data(), std::ssize(bytes)).flush()) return;
  throw Error(fmt::format("cannot write the journal '{}': {}", path_, std::strerror(errno)));
}

}  // namespace simwarp::detail
