#include "models/cli/plant_command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "models/line/experiments/page/page.hpp"
#include "models/line/experiments/reports.hpp"
#include "models/line/experiments/workbook/workbook.hpp"
#include "models/line/input/values.hpp"
#include "models/line/layout/layout.hpp"
#include "models/line/load.hpp"
#include "models/line/report/report.hpp"

namespace simwarp::cli {
namespace {

struct LaidOutPlant {
  LaidOutPlant(line::LoadedPlant read, std::uint32_t stations_per_lp)
      : loaded(std::move(read)), layout(loaded.plant, stations_per_lp) {}
  LaidOutPlant(const LaidOutPlant&) = delete;
  LaidOutPlant& operator=(const LaidOutPlant&) = delete;

  line::LoadedPlant loaded;
  line::Layout layout;
};

void warn(const Session& session, const std::string& warning) {
  if (session.cluster().rank() == 0) std::cerr << "warning: " + warning + '\n';
}

std::size_t place_of_figure(const line::Plant& plant, const std::string& name) {
  const line::FigurePlaces places(plant);
  if (name.empty() || name == "throughput_per_hour") return places.totals().place_of("throughput_per_hour");
  if (name == "wip") return places.totals().place_of("wip");
  if (name == "lead_time" || name == "lead_time.mean") return places.lead_time().place_of("mean");
  if (name == "lead_time.p95") return places.lead_time().place_of("p95");
  for (std::size_t stock = 0; stock < plant.stocks.size(); ++stock) {
    for (const char* cost : {"cost_per_hour", "long_run_cost"}) {
      if (name == plant.stocks[stock].name + '.' + cost) return places.stock(stock).place_of(cost);
    }
  }
  line::refuse(
      "--precision-of '{}': it must be throughput_per_hour, wip, lead_time.mean, lead_time.p95, "
      "STOCK.cost_per_hour or STOCK.long_run_cost",
      name);
}

void report_warmup(Session& session, const line::ChosenWarmup& warmup) {
  session.text() << fmt::format("MSER chose a warm-up of {}, from pilot runs.{}\n",
                                line::format_duration(warmup.time),
                                warmup.settled ? "" : " The plant had not settled by then, and may never.");
  if (JsonWriter* json = session.json()) {
    json->key("warmup").begin_object().member("time", warmup.time / line::second);
    json->member("settled", warmup.settled).end_object();
  }
}

}  // namespace

PlantCommand::PlantCommand(std::string summary) : program_{std::move(summary)} {
  const auto take_warmup = [this](std::string_view text) {
    automatic_warmup_ = text == "auto";
    warmup_ = automatic_warmup_ ? 0 : line::parse_duration(text);
  };
  const auto take_length = [this](std::string_view text) {
    length_ = line::parse_duration(text);
    if (*length_ == 0) throw InputError("it must be above 0");
  };
  const auto take_cut = [this](std::string_view text) {
    stations_per_lp_ = static_cast<std::uint32_t>(line::parse_count(text, 1, line::limits::count));
  };
  flags().add("FILE", file_, "A station table (.csv) or a study (.toml)");
  flags().add("--warmup", "D", take_warmup,
              "Time that is not measured, such as 8h, or auto [0, or the study's]");
  flags().add("--length", "D", take_length, "Time that is measured [40h, or the study's]");
  flags().add("--stations-per-lp", "N", take_cut,
              "Cut the plant into LPs of at most N stations [chosen from the plant]");
  flags().add(
      "--html", "FILE", [this](std::string_view path) { html_file_ = path; },
      "Write a report with charts, which works offline");
  const auto take_xlsx = [this](std::string_view path) {
    line::require_workbook_writer();
    xlsx_file_ = path;
  };
  flags().add("--xlsx", "FILE", take_xlsx, "Write the results as a workbook, with a sheet for each table");
  flags().add(
      "--parts", "FILE", [this](std::string_view path) { parts_file_ = path; },
      "Write a row for each finished product of the first run, as CSV");
}

void PlantCommand::add_sweep() {
  flags().add("--vary", varied_, "FIELD=VALUES, such as weld.buffer_after=0..10 or press.machines=1,2");
  require("--vary");
}

void PlantCommand::add_effort() {
  const auto take = [this](std::string_view text) {
    effort_ = line::parse_number(text);
    if (effort_ < 0.01 || effort_ > 10'000) throw InputError("it must be from 0.01 to 10000");
  };
  flags().add("--effort", "X", take, "Multiplies the runs that the search may take [1]");
}

int PlantCommand::run(int argc, char** argv,
                      const std::function<line::Findings(line::ScenarioRunner&)>& question) {
  const std::string_view words = argv[0];
  program_.work = [&](Session& session) { work(session, words.substr(words.find(' ') + 1), question); };
  return simwarp::run(argc, argv, program_);
}

// The study fills in what the flags leave open, in the plan too.
const line::Layout& PlantCommand::load(Session& session) {
  if (!required_.empty() && !session.given(required_))
    throw InputError(required_ + " is required; see --help");
  sweep_ = Sweep::parse(varied_);
  const auto& [loaded, layout] = session.cluster().load_shared([this] {
    line::LoadedPlant read = line::load_plant(file_);
    read.plant.warmup = warmup_.value_or(read.plant.warmup);
    read.plant.length = length_.value_or(read.plant.length);
    return LaidOutPlant(std::move(read), stations_per_lp_);
  });
  const line::Plant& plant = loaded.plant;
  Plan& plan = session.plan();
  if (plant.seed && !session.given("--seed")) plan.options.seed = *plant.seed;
  if (plant.replications && !session.given("--replications")) plan.replications = *plant.replications;
  plan.precision_place = place_of_figure(plant, plan.precision_of);
  for (const std::string& path : loaded.files) session.depends_on(path);
  plan.input += fmt::format("plant {:016x}\n", loaded.fingerprint);
  for (const std::string& warning : loaded.warnings) warn(session, warning);
  if (!varied_.empty()) {
    const line::NotesOnInput notes = line::check_sweep(plant, sweep_);
    for (const std::string& path : notes.files) session.depends_on(path);
    for (const std::string& warning : notes.warnings) warn(session, warning);
  }
  return layout;
}

// Paired runs need one warm-up. The first and last scenarios of a sweep stand for all of it.
line::ChosenWarmup PlantCommand::choose_warmup(line::ScenarioRunner& runner) const {
  line::ChosenWarmup chosen = line::choose_warmup(runner, sweep_.name(0), line::change_in_sweep(sweep_, 0));
  if (const std::size_t last = sweep_.size() - 1; last > 0) {
    const line::ChosenWarmup other =
        line::choose_warmup(runner, sweep_.name(last), line::change_in_sweep(sweep_, last));
    chosen = {std::max(chosen.time, other.time), chosen.settled && other.settled};
  }
  runner.experiment().announce("");
  runner.set_warmup(chosen.time);
  return chosen;
}

void PlantCommand::work(Session& session, std::string_view name,
                        const std::function<line::Findings(line::ScenarioRunner&)>& question) {
  const line::Layout& layout = load(session);
  line::RunSettings watching{.stations_per_lp = stations_per_lp_, .layout = &layout};
  if (parts_file_) {
    // All ranks allocate alike, or their LPs could not move. Only the first is given products.
    std::ostream* parts = session.result_file(*parts_file_);
    if (parts != nullptr) line::write_parts_header(*parts);
    watching.on_product = [parts, &layout](const line::FinishedProduct& part) {
      line::write_part(*parts, layout.plant, part);
    };
  }
  std::ostream* html = html_file_ ? session.result_file(*html_file_) : nullptr;
  std::ostream* xlsx = xlsx_file_ ? session.result_file(*xlsx_file_) : nullptr;
  if (html_file_) line::watch_for_page(watching);

  line::ScenarioRunner runner(session.experiment(), std::move(watching));
  const line::ChosenWarmup warmup = automatic_warmup_ ? choose_warmup(runner) : line::ChosenWarmup();
  const line::Findings findings = question(runner);
  if (session.cluster().rank() != 0) return;

  line::write_findings(session.text(), findings, session.plan().options.seed);
  if (automatic_warmup_) report_warmup(session, warmup);
  for (const std::string& warning : runner.details().warnings) {
    session.text() << "Warning: " << warning << '\n';
    if (isatty(STDOUT_FILENO) == 0) warn(session, warning);  // nobody may be reading the report
  }
  session.text() << '\n';
  if (JsonWriter* json = session.json()) line::write_findings(*json, findings);
  if (std::ostream* csv = session.csv())
    line::write_tidy_findings(*csv, findings, session.experiment().ledger().stopped_at.has_value());
  if (xlsx != nullptr) {
    line::write_workbook(*xlsx, findings, session.plan().options.seed,
                         session.experiment().ledger().stopped_at.has_value());
  }
  if (html != nullptr) line::write_page(*html, findings, runner, name);
}

}  // namespace simwarp::cli
