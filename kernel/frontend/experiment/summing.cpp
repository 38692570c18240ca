#include <simwarp/detail/kernel/frontend/experiment/summing.hpp>

#include <simwarp/detail/lp/base/hash.hpp>

#include <algorithm>
#include <bit>
#include <limits>
#include <simwarp/detail/kernel/population/warnings.hpp>

namespace simwarp::detail {
namespace {

constexpr double unmeasured = std::numeric_limits<double>::quiet_NaN();

void add_time_spent(TimeSpent& sum, const TimeSpent& more) {
  for (const auto activity :
       {&TimeSpent::model, &TimeSpent::scheduling, &TimeSpent::saving, &TimeSpent::rollback,
        &TimeSpent::messages, &TimeSpent::gvt, &TimeSpent::idle}) {
    sum.*activity += more.*activity;
  }
}

void add_rank_profile(RankProfile& sum, const RankProfile& more) {
  for (const auto count :
       {&RankProfile::events_committed, &RankProfile::events_rolled_back, &RankProfile::events_replayed,
        &RankProfile::rollbacks, &RankProfile::states_saved, &RankProfile::anti_messages,
        &RankProfile::messages_sent, &RankProfile::batches_sent, &RankProfile::moves,
        &RankProfile::lps_moved_in, &RankProfile::lps_moved_out}) {
    sum.*count += more.*count;
  }
  for (const auto peak :
       {&RankProfile::lps, &RankProfile::peak_optimism_bytes, &RankProfile::peak_memory_bytes}) {
    sum.*peak = std::max(sum.*peak, more.*peak);
  }
  add_time_spent(sum.time, more.time);
  for (const auto& [sender, harm] : more.harm_by_sender) sum.add_harm(sender, harm);
  sum.keep_worst_senders();
  if (sum.slices.empty()) sum.slices = more.slices;  // those of different runs do not line up
}

}  // namespace

void add_to_ledger(RunLedger& ledger, const JobResult& result, bool opens_report) {
  const Results& results = result.results;
  ledger.digest = ledger.runs++ == 0 ? results.digest : scramble(fold(ledger.digest, results.digest));
  if (opens_report) {
    ledger.ending = results.ending;
    ledger.end_time = results.end_time;
    ledger.waiting_mains = results.waiting_mains;
    ledger.waiting_processes = results.waiting_processes;
  }
  if (results.parallelism) ledger.parallelism = results.parallelism;
  ledger.lps = std::max(ledger.lps, results.lps);
  ledger.events_committed += results.events_committed;
  ledger.dropped_messages += results.dropped_messages;
  for (const std::string& warning : results.warnings) {
    const auto is_alike = [&](const std::string& known) { return Warnings::are_alike(known, warning); };
    if (std::ranges::none_of(ledger.warnings, is_alike)) ledger.warnings.push_back(warning);
  }
  if (result.resumed) {
    ++ledger.runs_resumed;
    return;
  }
  if (results.mode == Mode::optimistic) ledger.mode = Mode::optimistic;
  ledger.events_rolled_back += results.events_rolled_back;
  ledger.anti_messages += results.anti_messages;
  ledger.gvt_rounds += results.gvt_rounds;
  constexpr std::size_t most_notes = 5;
  for (const std::string& note : results.notes) {
    if (ledger.notes.size() < most_notes && std::ranges::count(ledger.notes, note) == 0)
      ledger.notes.push_back(note);
  }
  for (std::size_t rank = 0; rank < results.ranks.size(); ++rank) {
    add_rank_profile(ledger.ranks.at(result.first_rank + rank), results.ranks[rank]);
  }
}

void Summaries::add(std::size_t scenario, JobResult&& result) {
  Estimates& summary = summaries_[scenario];
  if (scenario == 0) {
    baseline_.clear();
    baseline_table_ = {};
  }
  if (!summary.deadlock.empty()) return;
  if (result.fault) {
    summary = {.deadlock = std::move(result.fault.text)};
    return;
  }
  ++summary.replications;
  const Measurements& figures = result.figures;
  if (std::optional<std::uint64_t>& likeness = likeness_[scenario]; likeness || summary.replications == 1) {
    std::uint64_t hash = result.results.digest;
    for (const double value : figures.values) hash = fold(hash, std::bit_cast<std::uint64_t>(value));
    likeness = hash == likeness.value_or(hash) ? std::optional(hash) : std::nullopt;
  }
  summary.first_figure.push_back(figures.values.empty() ? unmeasured : figures.values[0]);
  const std::vector<std::size_t>& kept = scenarios_[scenario].kept;
  summary.kept.resize(kept.size());
  for (std::size_t index = 0; index < kept.size(); ++index)
    summary.kept[index].push_back(kept[index] < figures.values.size() ? figures.values[kept[index]]
                                                                      : unmeasured);
  if (figures.names.empty()) summary.values.reserve(figures.values.size());
  for (std::size_t figure = 0; figure < figures.values.size(); ++figure) {
    const std::size_t place = place_of(scenario, figures, figure);
    const double value = figures.values[figure];
    if (place == summary.values.size()) summary.values.emplace_back();
    summary.values[place].add(value);
    if (scenario > 0) {
      summary.differences.resize(summary.values.size());
      summary.differences[place].add(value - in_baseline(scenario, figures, figure));
    } else if (summaries_.size() > 1) {
      baseline_.resize(summary.values.size(), unmeasured);
      baseline_[place] = value;
    }
  }
  if (result.table.rows() == 0) return;
  summary.table.add(result.table);
  if (scenario > 0) summary.table_of_differences.add(differences_from_baseline(scenario, result.table));
  if (scenario == 0 && summaries_.size() > 1) baseline_table_ = result.table;
}

bool Summaries::are_alike(std::size_t scenario) const {
  return summaries_[scenario].replications > 1 && likeness_[scenario];
}

FigureTable Summaries::differences_from_baseline(std::size_t scenario, const FigureTable& table) const {
  const auto& counterpart_of = scenarios_[scenario].counterpart_of_row;
  FigureTable differences(table.rows(), table.columns());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::span<double> figures = differences.edit_row(row);
    std::ranges::copy(table.row(row), figures.begin());
    const std::size_t other = counterpart_of ? counterpart_of(row) : row;
    const auto base = other < baseline_table_.rows() ? baseline_table_.row(other) : std::span<const double>();
    for (std::size_t column = 0; column < figures.size(); ++column)
      figures[column] -= column < base.size() ? base[column] : unmeasured;
  }
  return differences;
}

std::size_t Summaries::place_of(std::size_t scenario, const Measurements& figures, std::size_t figure) {
  if (figures.names.empty()) return figure;
  std::vector<FigureName>& names = summaries_[scenario].names;
  if (figure < names.size() && names[figure] == figures.names[figure]) return figure;
  const auto [place, is_new] = places_[scenario].try_emplace(figures.names.at(figure), names.size());
  if (is_new) names.push_back(place->first);
  return place->second;
}

double Summaries::in_baseline(std::size_t scenario, const Measurements& figures, std::size_t figure) const {
  if (!figures.names.empty()) {
    const auto place = places_[0].find(figures.names[figure]);
    if (place == places_[0].end()) return unmeasured;
    figure = place->second;
  } else if (const auto& counterparts = scenarios_[scenario].counterparts; !counterparts.empty()) {
    figure = figure < counterparts.size() ? counterparts[figure] : Scenario::unpaired;
  }
  return figure < baseline_.size() ? baseline_[figure] : unmeasured;
}

}  // namespace simwarp::detail
