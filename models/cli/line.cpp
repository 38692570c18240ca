// simwarp line
#include <unistd.h>

#include <ostream>

#include "models/cli/command.hpp"
#include "models/cli/plant_flags.hpp"
#include "models/line/report/report.hpp"
#include "models/line/report/trial.hpp"

namespace simwarp::cli {
namespace {

void simulate_line(Session& session, const PlantFlags& flags, const std::string& parts_file) {
  const auto plant = std::make_shared<const line::Plant>(flags.load(session));
  line::RunSettings settings;
  settings.stations_per_lp = flags.stations_per_lp();

  // The list of products and the warnings are those of the first replication.
  line::RunSettings first_settings = settings;
  if (std::ostream* parts = parts_file.empty() ? nullptr : session.result_file(parts_file)) {
    line::write_parts_header(*parts);
    first_settings.on_product = [&, parts](const line::FinishedProduct& part) {
      line::write_part(*parts, *plant, part);
    };
  }
  std::vector<std::string> warnings;
  const auto keep_warnings = [&](line::Figures& figures) { warnings = std::move(figures.warnings); };

  Scenario scenario;
  scenario.watched = !parts_file.empty();
  scenario.prepare = [&](std::uint64_t replication) {
    return replication == 0 ? line::trial_of(plant, first_settings, keep_warnings)
                            : line::trial_of(plant, settings);
  };
  const Estimates found = session.experiment().replicate(scenario);
  if (session.cluster().rank() != 0 || found.values.empty()) return;

  const line::PlantEstimates estimates(*plant, found.values);
  line::write_assumptions(session.text(), *plant, session.plan().options.seed, found.replications);
  line::write_text(session.text(), *plant, estimates);
  for (const std::string& warning : warnings) {
    session.text() << "Warning: " << warning << '\n';
    if (isatty(STDOUT_FILENO) == 0) warn(session, warning);  // nobody may be reading the report
  }
  if (JsonWriter* json = session.json()) line::write_json(json->key("results"), *plant, estimates);
}

}  // namespace

int line_main(int argc, char** argv) {
  PlantFlags flags;
  std::string parts_file;
  Program program{
      "Simulate an assembly line: throughput, lead time, stock, and why each machine stands idle."};
  flags.add_to(program.flags);
  program.flags.add(
      "--parts", "F", [&](std::string_view path) { parts_file = path; },
      "Write a row for each finished product of the first replication, as CSV");
  program.work = [&](Session& session) { simulate_line(session, flags, parts_file); };
  return run(argc, argv, program);
}

}  // namespace simwarp::cli
