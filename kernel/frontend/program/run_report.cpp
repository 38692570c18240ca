#include <simwarp/detail/kernel/frontend/program/run_report.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ostream>
#include <span>

namespace simwarp::detail {
namespace {

constexpr std::array<std::pair<const char*, double TimeSpent::*>, 7> reported_activities{
    {{"model", &TimeSpent::model},
     {"scheduling", &TimeSpent::scheduling},
     {"saving", &TimeSpent::saving},
     {"rollback", &TimeSpent::rollback},
     {"messages", &TimeSpent::messages},
     {"gvt", &TimeSpent::gvt},
     {"idle", &TimeSpent::idle}}};

/// The share of the steps taken here that were kept.
double efficiency_of(const RunLedger& ledger) {
  double committed = 0;
  for (const RankProfile& rank : ledger.ranks) committed += static_cast<double>(rank.events_committed);
  return ledger.events_rolled_back == 0
             ? 1
             : committed / (committed + static_cast<double>(ledger.events_rolled_back));
}

std::uint64_t peak_memory_of(const RunLedger& ledger) {
  std::uint64_t bytes = 0;
  for (const RankProfile& rank : ledger.ranks) bytes += rank.peak_memory_bytes;
  return bytes;
}

std::string counted_noun(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string arrangement_text(const RunLedger& ledger, Mode asked) {
  const std::size_t ranks = ledger.ranks.size();
  if (ledger.mode == Mode::optimistic) {
    if (ledger.side_by_side == 1) return "under Time Warp on " + counted_noun(ledger.ranks_per_run, "rank");
    return fmt::format("under Time Warp in {} groups of up to {} ranks", ledger.side_by_side,
                       ledger.ranks_per_run);
  }
  if (ledger.side_by_side > 1) return fmt::format("side by side on {} ranks", ledger.side_by_side);
  if (ranks == 1) return "on the sequential engine";
  const bool never_tried = asked == Mode::automatic && ledger.ranks_per_run == 1;
  return fmt::format("on the sequential engine, on 1 of {} ranks{}", ranks,
                     never_tried ? " (too small to gain from Time Warp; --mode optimistic insists)" : "");
}

/// Only the run that opens a report is kept when it is cut short, so only its time says anything.
std::string when_stopped(const RunLedger& ledger) {
  if (ledger.ending == Ending::interrupted) {
    return fmt::format("at time {}{}", ledger.end_time, ledger.runs > 1 ? " of the first replication" : "");
  }
  return ledger.runs == 0 ? "before any run was finished" : "after " + counted_noun(ledger.runs, "whole run");
}

void write_time_spent(JsonWriter& json, const TimeSpent& time) {
  json.begin_object();
  for (const auto& [name, seconds] : reported_activities) json.member(name, time.*seconds);
  json.end_object();
}

void write_rank(JsonWriter& json, const RankProfile& rank, bool timed) {
  json.begin_object().member("lps", rank.lps).member("events_committed", rank.events_committed);
  json.member("events_rolled_back", rank.events_rolled_back).member("events_replayed", rank.events_replayed);
  json.member("rollbacks", rank.rollbacks).member("states_saved", rank.states_saved);
  json.member("anti_messages", rank.anti_messages).member("messages_sent", rank.messages_sent);
  json.member("batches_sent", rank.batches_sent).member("peak_optimism_bytes", rank.peak_optimism_bytes);
  json.member("peak_memory_bytes", rank.peak_memory_bytes).member("moves", rank.moves);
  json.member("lps_moved_in", rank.lps_moved_in).member("lps_moved_out", rank.lps_moved_out);
  if (timed) {
    write_time_spent(json.key("time"), rank.time);
    json.key("slices").begin_array();
    for (const TimeSpent& slice : rank.slices) write_time_spent(json, slice);
    json.end_array();
  }
  json.end_object();
}

void write_profile_table(std::ostream& text, const RunLedger& ledger) {
  std::vector<std::vector<std::string>> rows{{"rank", "LPs", "moved in", "moved out", "committed", "undone"}};
  for (const auto& [name, seconds] : reported_activities) rows[0].emplace_back(name);
  rows[0].emplace_back("peak memory");
  for (const RankProfile& rank : ledger.ranks) {
    std::vector row{std::to_string(rows.size() - 1),       std::to_string(rank.lps),
                    std::to_string(rank.lps_moved_in),     std::to_string(rank.lps_moved_out),
                    std::to_string(rank.events_committed), std::to_string(rank.events_rolled_back)};
    for (const auto& [name, seconds] : reported_activities)
      row.push_back(fmt::format("{:.2f} s", rank.time.*seconds));
    row.push_back(fmt::format("{:.0f} MB", static_cast<double>(rank.peak_memory_bytes) / 1e6));
    rows.push_back(std::move(row));
  }
  write_table(text << '\n', rows);
  const std::uint64_t moves = std::ranges::max(ledger.ranks, {}, &RankProfile::moves).moves;
  if (moves > 0) text << "The ranks stopped " << counted_noun(moves, "time") << " to move LPs.\n";
}

constexpr std::size_t most_lps_named = 10;

RankProfile harm_on_all_ranks(const RunLedger& ledger) {
  RankProfile all;
  for (const RankProfile& rank : ledger.ranks) {
    for (const auto& [sender, harm] : rank.harm_by_sender) all.add_harm(sender, harm);
  }
  return all;
}

void write_rollback_causes(std::ostream& text, const RunLedger& ledger) {
  const RankProfile all = harm_on_all_ranks(ledger);
  if (all.harm_by_sender.empty()) return;
  std::vector<std::vector<std::string>> rows{{"late messages from", "rollbacks", "events undone"}};
  for (const LpId lp : all.worst_senders(most_lps_named)) {
    const RankProfile::Harm harm = all.harm_by_sender.at(lp);
    rows.push_back(
        {fmt::format("LP {}", lp), std::to_string(harm.rollbacks), std::to_string(harm.events_rolled_back)});
  }
  write_table(text << '\n', rows);
}

void write_rollback_causes(JsonWriter& json, const RunLedger& ledger) {
  const RankProfile all = harm_on_all_ranks(ledger);
  json.key("rollback_causes").begin_array();
  for (const LpId lp : all.worst_senders(most_lps_named)) {
    const RankProfile::Harm harm = all.harm_by_sender.at(lp);
    json.begin_object().member("lp", lp).member("rollbacks", harm.rollbacks);
    json.member("events_rolled_back", harm.events_rolled_back).end_object();
  }
  json.end_array();
}

void write_parallelism(std::ostream& text, const Results::Parallelism& found) {
  text << fmt::format("Parallelism {:.1f}: of {}, the longest chain of dependent ones has {}.\n",
                      found.value(), counted_noun(found.steps, "step"), found.chain_steps);
  if (found.chain_lps.empty()) return;
  std::vector<std::string> parts;
  for (const auto& [lp, steps] :
       std::span(found.chain_lps).first(std::min(found.chain_lps.size(), most_lps_named)))
    parts.push_back(fmt::format("LP {} ({})", lp, counted_noun(steps, "step")));
  const std::size_t more = found.chain_lps.size() - parts.size();
  text << fmt::format("That chain passes through {}{}.\n", fmt::join(parts, ", "),
                      more > 0 ? " and " + counted_noun(more, "more LP") : "");
}

void write_parallelism(JsonWriter& json, const Results::Parallelism& found) {
  json.member("parallelism", found.value());
  json.key("longest_chain").begin_object().member("steps", found.chain_steps).key("lps").begin_array();
  for (const auto& [lp, steps] : found.chain_lps)
    json.begin_object().member("lp", lp).member("steps", steps).end_object();
  json.end_array().end_object();
}

void write_waiting(std::ostream& text, std::string_view who, std::vector<LpId> lps) {
  if (lps.empty()) return;
  lps.erase(std::unique(lps.begin(), lps.end()), lps.end());
  const auto shown = std::span(lps).first(std::min(lps.size(), most_lps_named));
  text << fmt::format(
      "Nothing was left to happen, with {} still waiting in LP {}{}.\n", who, fmt::join(shown, ", "),
      shown.size() < lps.size() ? fmt::format(" and {} more", lps.size() - shown.size()) : "");
}

void write_loose_ends(std::ostream& text, const RunLedger& ledger) {
  write_waiting(text, "main", ledger.waiting_mains);
  const std::size_t processes = ledger.waiting_processes.size();
  write_waiting(text, fmt::format("{} process{}", processes, processes == 1 ? "" : "es"),
                ledger.waiting_processes);
  if (ledger.restarted_at)
    text << fmt::format("Went on from a checkpoint at time {}.\n", *ledger.restarted_at);
  for (const std::string& note : ledger.notes) text << note << '\n';
  if (ledger.precision_missed) text << "The precision was not reached, and no more replications are tried.\n";
  if (ledger.dropped_messages > 0) {
    text << counted_noun(ledger.dropped_messages, "message") << " came to an LP whose main had ended.\n";
  }
}

}  // namespace

void write_run(JsonWriter& json, const Experiment& experiment, double wall_seconds) {
  const RunLedger& ledger = experiment.ledger();
  json.begin_object().member("ranks", ledger.ranks.size());
  json.member("mode", ledger.mode == Mode::optimistic ? "optimistic" : "sequential");
  json.member("lps", ledger.lps).member("events_committed", ledger.events_committed);
  json.member("events_rolled_back", ledger.events_rolled_back).member("anti_messages", ledger.anti_messages);
  json.member("gvt_rounds", ledger.gvt_rounds).member("wall_seconds", wall_seconds);
  json.member("digest", fmt::format("{:016x}", ledger.digest));
  if (ledger.stopped_at) json.member("stopped_at", *ledger.stopped_at);
  if (ledger.restarted_at) json.member("restarted_at", *ledger.restarted_at);
  json.member("partial", ledger.stopped_at.has_value()).member("end_time", ledger.end_time);
  json.member("seed", experiment.plan().options.seed).member("runs", ledger.runs);
  json.member("runs_resumed", ledger.runs_resumed).member("runs_side_by_side", ledger.side_by_side);
  json.member("ranks_per_run", ledger.ranks_per_run).member("efficiency", efficiency_of(ledger));
  json.member("peak_memory_bytes", peak_memory_of(ledger))
      .member("dropped_messages", ledger.dropped_messages);
  if (experiment.plan().precision > 0)
    json.member("precision_reached", !ledger.precision_missed && !ledger.stopped_at);
  json.member("waiting_mains", ledger.waiting_mains.size());
  json.member("waiting_processes", ledger.waiting_processes.size()).member("version", SIMWARP_VERSION);
  json.key("notes").begin_array();
  for (const std::string& note : ledger.notes) json.value(note);
  json.end_array();
  json.key("warnings").begin_array();
  for (const std::string& warning : ledger.warnings) json.value(warning);
  json.end_array();
  if (ledger.parallelism) write_parallelism(json, *ledger.parallelism);
  if (experiment.plan().options.profile) write_rollback_causes(json, ledger);
  json.key("profile").begin_array();
  for (const RankProfile& rank : ledger.ranks) write_rank(json, rank, experiment.plan().options.profile);
  json.end_array().end_object();
}

void write_run(std::ostream& text, const Experiment& experiment, double wall_seconds) {
  const RunLedger& ledger = experiment.ledger();
  const Options& options = experiment.plan().options;
  write_loose_ends(text, ledger);
  text << fmt::format("{} of {} {}", counted_noun(ledger.runs, "run"), counted_noun(ledger.lps, "LP"),
                      arrangement_text(ledger, options.mode));
  if (ledger.runs_resumed > 0) text << ", " << ledger.runs_resumed << " of them from the journal";
  text << fmt::format(".\n{} in {:.2f} s", counted_noun(ledger.events_committed, "event"), wall_seconds);
  if (ledger.mode == Mode::optimistic) {
    text << fmt::format(", {} more rolled back (efficiency {:.1f}%)", ledger.events_rolled_back,
                        100 * efficiency_of(ledger));
  }
  text << fmt::format("; digest {:016x}.\n", ledger.digest);
  if (ledger.parallelism) write_parallelism(text, *ledger.parallelism);
  if (options.profile) write_profile_table(text, ledger);
  write_rollback_causes(text, ledger);
  if (ledger.stopped_at) text << "Partial results: stopped early, " << when_stopped(ledger) << ".\n";
}

}  // namespace simwarp::detail
