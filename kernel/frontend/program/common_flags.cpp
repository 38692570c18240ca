#include <simwarp/detail/kernel/frontend/program/common_flags.hpp>

#include <simwarp/detail/kernel/frontend/program/values.hpp>

#include <unistd.h>

#include <array>
#include <charconv>
#include <cstdlib>

namespace simwarp::detail {
namespace {

Mode parse_mode(std::string_view text) {
  if (text == "auto") return Mode::automatic;
  if (text == "sequential") return Mode::sequential;
  if (text == "optimistic") return Mode::optimistic;
  throw InputError("it must be auto, sequential or optimistic");
}

// mpirun gives its ranks a pipe, and copies what comes through it to its own standard error.
bool errors_reach_a_terminal() {
  if (isatty(STDERR_FILENO) != 0) return true;
  if (std::getenv("OMPI_COMM_WORLD_RANK") == nullptr) return false;
  const std::string link = "/proc/" + std::to_string(getppid()) + "/fd/2";
  std::array<char, 16> target{};
  if (readlink(link.c_str(), target.data(), target.size() - 1) < 0) return false;
  const std::string_view device = target.data();
  return device.starts_with("/dev/pts/") || device.starts_with("/dev/tty");
}

Progress parse_progress(std::string_view text) {
  if (text == "auto") return errors_reach_a_terminal() ? Progress::terminal : Progress::lines;
  if (text == "terminal") return Progress::terminal;
  if (text == "lines") return Progress::lines;
  if (text == "off") return Progress::off;
  throw InputError("it must be auto, terminal, lines or off");
}

std::uint64_t parse_seed(std::string_view text) {
  std::uint64_t seed = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error == std::errc() && rest == text.data() + text.size()) return seed;
  throw InputError("it must be a whole number from 0 to 18446744073709551615");
}

std::uint64_t parse_replications(std::string_view text) { return parse_integer(text, 1, 100'000'000); }

std::string parse_name(std::string_view text) {
  if (text.empty() || text.starts_with("--")) throw InputError("a name must follow the flag");
  return std::string(text);
}

}  // namespace

Flags common_flags(CommonSettings& settings) {
  Flags flags;
  const auto add = [&flags](const char* name, const char* placeholder, auto& value, auto parse,
                            const char* help) {
    flags.add(
        name, placeholder, [&value, parse](std::string_view text) { value = parse(text); }, help);
  };
  Plan& plan = settings.plan;
  Options& options = plan.options;
  plan.progress = parse_progress("auto");

  add("--seed", "N", options.seed, parse_seed, "Root of all random streams [1]");
  add("--replications", "N", plan.replications, parse_replications, "Independent runs [1]");
  add("--precision", "SHARE", plan.precision, parse_share,
      "Add runs until the 95% interval is within, say, 1%");
  add("--precision-of", "FIGURE", plan.precision_of, parse_name,
      "The figure that --precision watches [the first]");
  add("--mode", "MODE", options.mode, parse_mode,
      "auto, sequential (whole runs side by side) or optimistic (Time Warp)");
  add("--json", "FILE", settings.json, parse_name, "Write the results as JSON");
  add("--csv", "FILE", settings.csv, parse_name, "Write a row for each scenario and figure");
  add("--trace", "FILE", settings.trace, parse_name,
      "Write the steps and messages of the first run; a .json file is for Perfetto");
  add("--trace-lp", "LPS", options.trace_filter.lps, parse_lps, "Trace only these LPs, such as 3,10..12");
  add("--trace-from", "T", options.trace_filter.from, parse_model_time, "Trace from this model time on");
  add("--trace-until", "T", options.trace_filter.until, parse_model_time, "Trace up to this model time");
  Options::Inspection& inspection = options.inspection;
  add("--why", "LP@TIME", inspection.why, parse_point, "Print the steps and messages that led there");
  add("--dump", "LP@TIME", inspection.dumps, parse_points,
      "List the LP's processes then; several take commas");
  add("--break-at", "LP@TIME", inspection.break_at, parse_point, "Stop a debugger at that step");
  flags.add("--parallelism", inspection.parallelism, "Report how much more ranks could help at best");
  add("--resume", "FILE", plan.journal, parse_name, "Keep finished runs in this journal, and go on from it");
  add("--checkpoint", "DIR", plan.checkpoint, parse_name, "Save runs in this folder, and go on from it");
  add("--checkpoint-every", "D", plan.checkpoint_every, parse_wall_time,
      "Wall time between checkpoints [10min]");
  add("--progress", "STYLE", plan.progress, parse_progress, "auto, terminal, lines or off");
  add("--wall-limit", "D", options.wall_limit, parse_wall_time, "Stop after this long, with partial results");
  add("--stall-limit", "D", options.stall_limit, parse_wall_time,
      "Give up if model time stands still this long [60s]");
  add("--memory-limit", "SIZE", options.memory_limit, parse_size,
      "For each rank, such as 200MB [its share of the machine]");
  flags.add("--check-rollback", options.check_rollback, "Run every step, undo it, run it again and compare");
  flags.add("--system-allocator", options.system_allocator,
            "Let sanitizers and Valgrind see into LPs (sequential only)");
  flags.add("--no-balance", settings.keeps_lps_in_place, "Never move LPs between ranks during a run");
  flags.add("--profile", options.profile, "Report where each rank's time went, and who caused rollbacks");
  return flags;
}

}  // namespace simwarp::detail
