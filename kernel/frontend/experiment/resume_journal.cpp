#include <simwarp/detail/kernel/frontend/experiment/resume_journal.hpp>

#include <simwarp/detail/kernel/frontend/experiment/journal_line.hpp>
#include <simwarp/detail/lp/base/hash.hpp>

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace simwarp::detail {
namespace {

constexpr std::string_view journal_mark = "simwarp journal ";

std::string journal_header(int version, std::string_view input) {
  return fmt::format("{}{}\ninput {:016x}\n", journal_mark, version, fold_text(0, input));
}

std::string without_build(std::string input) {
  if (const std::size_t line = input.find("\nprogram "); line != std::string::npos)
    input.erase(line, input.find('\n', line + 1) - line);
  return input;
}

/// An upgraded table has NaN for the figures that its build lacked.
bool tables_agree(const FigureTable& kept, const FigureTable& made) {
  if (kept.rows() != made.rows()) return false;
  for (std::size_t row = 0; row < kept.rows(); ++row) {
    if (!std::ranges::equal(kept.row(row), made.row(row),
                            [](double a, double b) { return a == b || std::isnan(a); }))
      return false;
  }
  return true;
}

bool figures_agree(const JobResult& kept, const JobResult& made) {
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  // A later build may add figures at the end of a list that has no names.
  const std::span<const double> values = made.figures.values;
  const std::size_t shared =
      kept.figures.values.empty() ? values.size() : std::min(values.size(), kept.figures.values.size());
  return kept.fault.kind == made.fault.kind && tables_agree(kept.table, made.table) &&
         kept.figures.names == made.figures.names &&
         std::ranges::equal(kept.figures.values, values.first(shared), same) &&
         (!kept.figures.values.empty() || kept.results.digest == made.results.digest);
}

}  // namespace

ResumeJournal::ResumeJournal(std::string path, const std::vector<std::string>& spellings_of_input)
    : path_(std::move(path)),
      header_(journal_header(2, without_build(spellings_of_input.front()))),
      build_(fold_text(fold_text(0, spellings_of_input.front()), SIMWARP_VERSION)) {
  const std::string& input = spellings_of_input.front();
  if (struct stat file{}; stat(path_.c_str(), &file) == 0 && !S_ISREG(file.st_mode)) {
    throw InputError(fmt::format("the journal '{}' must be an ordinary file", path_));
  }
  writing_.open(path_, std::ios::binary | std::ios::app);
  if (writing_) reading_.open(path_, std::ios::binary);
  if (!reading_.is_open())
    throw InputError(fmt::format("cannot open the journal '{}': {}", path_, std::strerror(errno)));

  std::string found(header_.size(), '\0');
  found.resize(reading_.read(found.data(), std::ssize(found)).gcount());
  const auto is_found = [&](const std::string& spelling) {
    return found == journal_header(2, without_build(spelling));
  };
  if (std::ranges::any_of(spellings_of_input, is_found)) {
    index_runs(false);
  } else if (header_.starts_with(found)) {
    pending_.append(header_.substr(found.size()));
    write_pending();
  } else if (!found.starts_with(journal_mark)) {
    refuse("is not a simwarp journal");
  } else if (found.substr(journal_mark.size()).starts_with("1\n")) {
    has_old_header_ = true;
    const bool is_matched = found == journal_header(1, fmt::format("{} simwarp {}", input, SIMWARP_VERSION));
    index_runs(is_matched);
    may_be_of_other_input_ = !is_matched && !scenarios_.empty();
  } else if (found.substr(journal_mark.size()).starts_with("2\n")) {
    refuse_other_input();
  } else {
    refuse("is a journal in a version of the format that this simwarp cannot read");
  }
}

void ResumeJournal::refuse(std::string_view reason) const {
  throw InputError(fmt::format("'{}' {}; give --resume another file", path_, reason));
}

void ResumeJournal::refuse_other_input() const {
  refuse("is a journal of other input: a file, a flag or the seed has changed");
}

void ResumeJournal::index_runs(bool trusts_all) {
  std::streamoff start = std::ssize(header_);
  for (std::string line; std::getline(reading_, line); start += std::ssize(line) + 1) {
    if (const auto entry = from_journal_line(line)) {
      ScenarioRuns& runs = scenarios_[entry->scenario];
      runs.starts[entry->replication] = start;
      runs.is_trusted = runs.is_trusted || trusts_all || entry->build == build_;
    }
    if (reading_.eof()) pending_.append("\n");  // a kill tore this line, and the next must not join it
  }
}

bool ResumeJournal::holds(const std::string& scenario, std::uint64_t replication) const {
  const auto runs = scenarios_.find(scenario);
  return runs != scenarios_.end() && runs->second.starts.contains(replication);
}

bool ResumeJournal::awaits_check(const std::string& scenario, std::uint64_t replication) const {
  return open_checks_ > 0 && holds(scenario, replication) && scenarios_.at(scenario).is_being_checked;
}

std::optional<JobResult> ResumeJournal::find(const Scenario& scenario, std::uint64_t replication) {
  if (!holds(scenario.name, replication)) return {};
  ScenarioRuns& runs = scenarios_.at(scenario.name);
  if (runs.is_trusted) return read(scenario, replication);
  runs.is_being_checked = true;
  ++open_checks_;
  return {};
}

std::optional<JobResult> ResumeJournal::read(const Scenario& scenario, std::uint64_t replication) {
  const std::streamoff start = scenarios_.at(scenario.name).starts.at(replication);
  reading_.clear();
  std::string line;
  std::getline(reading_.seekg(start), line);
  std::optional<JournalEntry> entry = from_journal_line(line);
  if (!entry) return {};
  JobResult& result = entry->result;
  reading_.clear();
  for (reading_.seekg(start - entry->piece_lines_size); reading_.tellg() != start;) {
    if (!std::getline(reading_, line)) return {};
    if (const auto text = from_piece_line(PieceOf::output, line)) {
      if (!result.earlier_output) result.earlier_output = std::make_shared<LongText>();
      result.earlier_output->append(*text);
    } else if (const auto rows = from_piece_line(PieceOf::table, line)) {
      add_piece_to(result.table, *rows);
    } else {
      return {};
    }
  }
  if (scenario.upgrade && !result.fault && result.table.rows() == 0)
    result.table = scenario.upgrade(result.figures);
  return std::move(result);
}

void ResumeJournal::keep(const Scenario& scenario, std::uint64_t replication, const JobResult& result) {
  const std::string& name = scenario.name;
  if (const auto known = scenarios_.find(name); known == scenarios_.end() || known->second.is_trusted) {
    has_new_runs_pending_ = has_new_runs_pending_ || !holds(name, replication);
  } else if (ScenarioRuns& runs = known->second; runs.starts.contains(replication)) {
    if (const auto kept = read(scenario, replication); !kept || !figures_agree(*kept, result)) {
      refuse(fmt::format(
          "is a journal of another build or of other input, and a run{} that was repeated gave other figures",
          name.empty() ? "" : " of " + name));
    }
    runs.is_trusted = true;
    runs.is_being_checked = may_be_of_other_input_ = false;
    --open_checks_;
    ++checks_passed_;
  } else {
    return;  // its line would vouch for the others
  }
  JournalEntry entry{name, replication, result, build_};
  const auto add_line = [&](PieceOf kind, std::string_view piece) {
    const std::string line = to_piece_line(kind, piece) + '\n';
    entry.piece_lines_size += std::ssize(line);
    pending_.append(line);
  };
  if (result.earlier_output)
    result.earlier_output->for_each_piece([&](std::string_view piece) { add_line(PieceOf::output, piece); });
  for_each_piece_of(result.table, [&](std::string&& piece) { add_line(PieceOf::table, piece); });
  pending_.append(to_journal_line(entry) + '\n');
  if (has_new_runs_pending_ && open_checks_ == 0 && !may_be_of_other_input_) write_pending();
}

// The headers of both versions are of one length, and version 2 takes the lines of version 1 as they are.
void ResumeJournal::write_pending() {
  has_new_runs_pending_ = false;
  const bool has_header = !std::exchange(has_old_header_, false) ||
                          std::fstream(path_, std::ios::binary | std::ios::in | std::ios::out)
                              << header_ << std::flush;
  if (has_header)
    std::exchange(pending_, {}).for_each_piece([&](std::string_view piece) { writing_ << piece; });
  if (!has_header || !writing_.flush())
    throw Error(fmt::format("cannot write the journal '{}': {}", path_, std::strerror(errno)));
}

}  // namespace simwarp::detail
