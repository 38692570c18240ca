#include <simwarp/detail/kernel/frontend/experiment/resume_journal.hpp>

#include <simwarp/detail/kernel/checkpoint/disk.hpp>
#include <simwarp/detail/kernel/frontend/experiment/journal_migrations.hpp>
#include <simwarp/detail/kernel/substrate/system/fixed_addresses.hpp>
#include <simwarp/detail/lp/base/hash.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace simwarp::detail {
namespace {

constexpr std::string_view journal_mark = "simwarp journal ";

std::string journal_header(std::string_view input) {
  return fmt::format("{}2\ninput {:016x}\n", journal_mark, fold_text(0, input));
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
  if (!kept.is_measured || !made.is_measured) return kept.results.digest == made.results.digest;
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

ResumeJournal::ResumeJournal(Settings settings)
    : settings_(std::move(settings)),
      header_(journal_header(without_build(settings_.spellings_of_input.front()))),
      build_(
          fold_text(fold_text(program_fingerprint(), settings_.spellings_of_input.front()), SIMWARP_VERSION)),
      reports_(fold_text(1, settings_.reports)) {
  copy_forerunner();
  std::error_code error;
  const bool may_have_successors = is_of_this_input(settings_.path);
  for (int later = 2; may_have_successors && std::filesystem::exists(path_of(later), error); ++later) {
    if (is_of_this_input(path_of(later))) generation_ = later;
  }
  open();
}

std::string ResumeJournal::path_of(int generation) const {
  return generation == 1 ? settings_.path : fmt::format("{}.{}", settings_.path, generation);
}

bool ResumeJournal::is_of_this_input(const std::string& path) const {
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return false;
  std::string found(header_.size(), '\0');
  std::ifstream(path, std::ios::binary).read(found.data(), std::ssize(found));
  return std::ranges::any_of(settings_.spellings_of_input, [&](const std::string& spelling) {
    return found == journal_header(without_build(spelling));
  });
}

void ResumeJournal::copy_forerunner() const {
  std::error_code error;
  if (std::filesystem::exists(settings_.path, error)) return;
  for (const std::string& path : settings_.forerunners) {
    if (!is_of_this_input(path) || std::filesystem::file_size(path, error) <= header_.size()) continue;
    const std::string partial = settings_.path + ".partial";
    if (std::filesystem::copy_file(path, partial, std::filesystem::copy_options::overwrite_existing, error))
      std::filesystem::rename(partial, settings_.path, error);
    if (!error) return;
    settings_.warn(fmt::format("The finished runs in '{}' could not be copied ({}), and are repeated.", path,
                               error.message()));
    std::filesystem::remove(partial, error);
    return;
  }
}

void ResumeJournal::open() {
  file_.emplace(path_of(generation_));
  reading_ = std::ifstream(file_->path(), std::ios::binary);
  std::string found(header_.size(), '\0');
  found.resize(reading_.read(found.data(), std::ssize(found)).gcount());
  if (is_of_this_input(file_->path())) {
    index_runs();
  } else if (header_.starts_with(found)) {
    file_->add(header_.substr(found.size()));
    write();
  } else if (!found.starts_with(journal_mark)) {
    refuse("is not a simwarp journal");
  } else if (is_heading_of_version_1(found)) {
    file_->replace_start(header_);
    index_runs();
    may_be_of_other_input_ = !scenarios_.empty();
  } else if (found.substr(journal_mark.size()).starts_with("2\n")) {
    refuse_other_input();
  } else {
    refuse("is a journal in a version of the format that this simwarp cannot read");
  }
}

void ResumeJournal::refuse(std::string_view reason) const {
  throw InputError(fmt::format("'{}' {}; give --resume another file", file_->path(), reason));
}

void ResumeJournal::refuse_other_input() const {
  refuse("is a journal of other input: a file, a flag or the seed has changed");
}

void ResumeJournal::index_runs() {
  std::streamoff start = std::ssize(header_);
  for (std::string line; std::getline(reading_, line); start += std::ssize(line) + 1) {
    if (const auto entry = from_journal_line(line)) {
      ScenarioRuns& runs = scenarios_[entry->scenario];
      runs.starts[entry->replication] = start;
      runs.is_trusted = runs.is_trusted || entry->build == build_;
      if (entry->build == build_) {
        if (entry->reports == reports_) runs.takers = runs.takers.value_or(entry->result.records.takers);
        if (entry->like_build != 0)
          runs.like_encodings.emplace(entry->like_build, entry->result.records.types);
      }
    }
    if (reading_.eof()) file_->add("\n");  // a kill tore this line, and the next must not join it
  }
}

bool ResumeJournal::holds(const std::string& scenario, std::uint64_t replication) const {
  const auto runs = scenarios_.find(scenario);
  return runs != scenarios_.end() && runs->second.starts.contains(replication);
}

void ResumeJournal::learn_takers(const Experiment::Run& run) {
  if (!holds(run.scenario->name, run.replication)) return;
  ScenarioRuns& runs = scenarios_.at(run.scenario->name);
  if (runs.is_trusted && !runs.takers) runs.takers = takers_of(*prepare_trial(run));
}

bool ResumeJournal::awaits_check(const std::string& scenario, std::uint64_t replication) const {
  return open_checks_ > 0 && holds(scenario, replication) && scenarios_.at(scenario).is_being_checked;
}

std::optional<JobResult> ResumeJournal::find(const Experiment::Run& run, bool is_watched) {
  if (!holds(run.scenario->name, run.replication)) return {};
  ScenarioRuns& runs = scenarios_.at(run.scenario->name);
  if (!runs.is_trusted) {
    runs.is_being_checked = true;
    ++open_checks_;
    return {};
  }
  std::optional<JournalEntry> entry = read(run);
  if (!entry || !has_what_is_wanted(*entry, is_watched)) return {};
  entry->result.awaits_replay = is_watched || entry->result.records.takers != 0;
  return std::move(entry->result);
}

bool ResumeJournal::has_what_is_wanted(const JournalEntry& entry, bool is_watched) const {
  const ScenarioRuns& runs = scenarios_.at(entry.scenario);
  const RecordLog::Label& records = entry.result.records;
  const bool has_same_reports = entry.reports == reports_;
  if (!(entry.build == build_ && has_same_reports) && runs.takers != records.takers) return false;
  if (!is_watched && records.takers == 0) return entry.result.is_measured;
  if (is_watched && !(records.is_watched && has_same_reports)) return false;
  return entry.build == build_ || runs.like_encodings.contains({entry.build, records.types});
}

std::optional<JournalEntry> ResumeJournal::read(const Experiment::Run& run) {
  const Scenario& scenario = *run.scenario;
  const std::streamoff start = scenarios_.at(scenario.name).starts.at(run.replication);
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
      append_to(result.earlier_output, *text);
    } else if (const auto records = from_piece_line(PieceOf::records, line)) {
      append_to(result.record_log, *records);
    } else if (const auto rows = from_piece_line(PieceOf::table, line)) {
      add_piece_to(result.table, *rows);
    } else {
      return {};
    }
  }
  move_figures_to_table(scenario, result);
  return entry;
}

/// Returns the build that made the run before, if its records were the very same, and else 0.
std::uint64_t ResumeJournal::check(const Experiment::Run& run, const JobResult& made) {
  const std::string& name = run.scenario->name;
  const std::optional<JournalEntry> kept = read(run);
  if (kept && figures_agree(kept->result, made)) {
    ScenarioRuns& runs = scenarios_.at(name);
    runs.is_trusted = true;
    runs.is_being_checked = may_be_of_other_input_ = false;
    runs.takers = made.records.takers;
    --open_checks_;
    ++checks_passed_;
    if (made.records.checksum == 0 || made.records.checksum != kept->result.records.checksum) return 0;
    runs.like_encodings.emplace(kept->build, made.records.types);
    return kept->build;
  }
  const std::string finding =
      fmt::format("a run{} that was repeated gave other figures", name.empty() ? "" : " of " + name);
  if (may_be_of_other_input_) refuse("is a journal of another build or of other input, and " + finding);
  const std::string old_path = file_->path();
  for (std::error_code error; std::filesystem::exists(path_of(generation_), error);) ++generation_;
  settings_.warn(fmt::format(
      "The journal '{}' is of another build, and {}. It is left as it is; the runs are made afresh, and kept "
      "in '{}'.",
      old_path, finding, path_of(generation_)));
  scenarios_.clear();
  open_checks_ = checks_passed_ = 0;
  has_unwritten_runs_ = true;
  open();
  return 0;
}

void ResumeJournal::keep(const Experiment::Run& run, const JobResult& result) {
  const std::string& name = run.scenario->name;
  JournalEntry entry{name, run.replication, result, build_, reports_};
  if (const auto known = scenarios_.find(name); known == scenarios_.end() || known->second.is_trusted) {
    has_unwritten_runs_ = true;
  } else if (known->second.starts.contains(run.replication)) {
    entry.like_build = check(run, result);
    has_unwritten_runs_ = has_unwritten_runs_ || result.records.is_watched;
  } else {
    return;  // its line would vouch for the others
  }
  const auto add_lines = [&](PieceOf kind) {
    return [&, kind](std::string_view piece) {
      const std::string line = to_piece_line(kind, piece) + '\n';
      entry.piece_lines_size += std::ssize(line);
      file_->add(line);
    };
  };
  if (result.earlier_output) result.earlier_output->for_each_piece(add_lines(PieceOf::output));
  if (result.record_log) result.record_log->for_each_piece(add_lines(PieceOf::records));
  for_each_piece_of(result.table, add_lines(PieceOf::table));
  file_->add(to_journal_line(entry) + '\n');
  if (has_unwritten_runs_ && open_checks_ == 0 && !may_be_of_other_input_ && write())
    has_unwritten_runs_ = false;
}

bool ResumeJournal::write() {
  if (file_->write()) return true;
  if (!std::exchange(has_warned_of_disk_, true)) {
    settings_.warn(
        fmt::format("The journal '{}' could not be written ({}). The runs go on, but a later job may have to "
                    "repeat them.",
                    file_->path(), std::strerror(errno)));
  }
  return false;
}

bool ResumeJournal::secure() { return !has_unwritten_runs_ && open_checks_ == 0 && file_->sync(); }

}  // namespace simwarp::detail
