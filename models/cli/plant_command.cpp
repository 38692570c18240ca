#include "models/cli/plant_command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <iostream>
#include <set>

#include "models/line/input/design_table.hpp"
#include "models/line/layout/layout.hpp"
#include "models/line/loading/load.hpp"
#include "models/line/reports/logs.hpp"
#include "models/line/reports/reports.hpp"
#include "models/line/reports/workbook/workbook.hpp"
#include "models/tables/text.hpp"
#include "models/tables/values.hpp"

namespace simwarp::cli {
namespace {

void warn(const Session& session, const std::string& warning) {
  if (session.cluster().rank() == 0) std::cerr << "warning: " + warning + '\n';
}

std::size_t place_of_figure(const line::Plant& plant, const std::string& name) {
  const line::FigurePlaces places(plant);
  if (name.empty() || name == "throughput_per_hour") return places.totals().place_of("throughput_per_hour");
  if (name == "wip") return places.totals().place_of("wip");
  if (name == "lead_time" || name == "lead_time.mean") return places.lead_time().place_of("mean");
  if (name == "lead_time.p95") return places.lead_time().place_of("p95");
  if (name == "delivery_time" || name == "delivery_time.mean") return places.delivery_time().place_of("mean");
  if (name == "on_time") {
    if (line::rows_of(plant, line::Topic::orders) == 0)
      line::refuse("--precision-of on_time: the plant has no orders");
    return places.more_totals().place_of(name);
  }
  for (std::size_t stock = 0; stock < plant.stocks.size(); ++stock) {
    for (const char* cost : {"cost_per_hour", "long_run_cost"}) {
      if (name == plant.stocks[stock].name + '.' + cost) return places.stock(stock).place_of(cost);
    }
  }
  line::refuse(
      "--precision-of '{}': it must be throughput_per_hour, wip, lead_time.mean, lead_time.p95, "
      "delivery_time.mean, on_time, STOCK.cost_per_hour or STOCK.long_run_cost",
      name);
}

line::Stretch parse_stretch(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) throw InputError("it is written FROM..TO, such as 8h..10h");
  const line::Stretch stretch{line::parse_duration(line::trim(text.substr(0, dots))),
                              line::parse_duration(line::trim(text.substr(dots + 2)))};
  if (stretch.to <= stretch.from) throw InputError("it must end after it begins");
  return stretch;
}

using Warmup = line::WindowRequest::Warmup;

std::string window_in_words(const line::ChosenWindow& window, const line::WindowRequest& request,
                            const line::Plant& plant) {
  const bool finds_warmup = request.warmup != Warmup::given;
  if (plant.runs_to_last_order()) {
    return fmt::format(
        "No length was given, so each run went on until its last order was finished, or never could be.{}\n",
        request.warmup == Warmup::asked_for ? " The orders ran out, so there is no warm-up." : "");
  }
  const std::string in_periods =
      window.period > 0 ? " in whole periods of " + line::format_duration(window.period) : "";
  std::string text;
  if (finds_warmup && window.runs_out) {
    text = fmt::format("The {} ran out in the pilot runs, so there is no steady state and no warm-up.\n",
                       plant.has_orders() ? "orders" : "arrivals or stock");
  } else if (finds_warmup) {
    text = fmt::format("MSER chose a warm-up of {}, from pilot runs{}.{}\n",
                       line::format_duration(window.warmup), in_periods,
                       window.settled ? "" : " The plant had not settled by then, and may never.");
  }
  if (request.has_length) return text;
  return text + fmt::format("No length was given, so {} were measured{}{}; --length sets another.\n",
                            line::format_duration(window.length),
                            window.runs_out ? ", up to the last product" : "",
                            in_periods.empty() ? "" : "," + in_periods);
}

void report_window(Session& session, const line::ChosenWindow& window, const line::WindowRequest& request,
                   const line::Plant& plant) {
  session.text() << window_in_words(window, request, plant);
  JsonWriter* json = session.json();
  if (json == nullptr) return;
  if (request.warmup != Warmup::given)
    json->key("warmup")
        .begin_object()
        .member("time", plant.warmup / line::second)
        .member("settled", window.settled)
        .end_object();
  json->key("window").begin_object().member("warmup", plant.warmup / line::second);
  json->member("length", plant.runs_to_last_order() ? std::nan("") : plant.length / line::second);
  json->member("to_last_order", plant.runs_to_last_order()).end_object();
}

/// Before the window was chosen, it was 40 hours from time 0. Those flags open a journal from then.
void tie_journal_to_window(Plan& plan, const PlantRequest& request, const line::Plant& plant) {
  if (request.warmup == 0 && !request.finds_warmup) plan.former_defaults.emplace_back("--warmup");
  if (request.length == 40 * line::hour) plan.former_defaults.emplace_back("--length");
  if (!plant.states_length && ((!plant.states_warmup && !request.finds_warmup) || plant.runs_to_last_order()))
    plan.input += "chosen window\n";
}

}  // namespace

PlantCommand::PlantCommand(std::string summary, Files files) : program_{std::move(summary)}, files_(files) {
  const auto take_warmup = [this](std::string_view text) {
    request_.finds_warmup = text == "auto";
    request_.warmup = request_.finds_warmup ? 0 : line::parse_duration(text);
  };
  const auto take_length = [this](std::string_view text) {
    request_.length = line::parse_duration(text);
    if (*request_.length == 0) throw InputError("it must be above 0");
  };
  const auto take_cut = [this](std::string_view text) {
    request_.stations_per_lp = static_cast<std::uint32_t>(line::parse_count(text, 1, line::limits::count));
  };
  if (files == Files::one) {
    flags().add("FILE", request_.files.emplace_back(), "A station table (.csv) or a study (.toml)");
  } else {
    flags().add("FILE", request_.files, "Station tables (.csv) or studies (.toml); the first is the base");
  }
  flags().add("--set", set_, "FIELD=VALUE, such as weld.machines=2, in place of what the file says");
  flags().add(
      "--warmup", "D", take_warmup,
      "Time that is not measured, such as 8h, or auto [the study's; else 0 with a length, and auto without]");
  flags().add("--length", "D", take_length,
              "Time that is measured [the study's; else to the last order, or long enough]");
  flags().add("--stations-per-lp", "N", take_cut,
              "Cut the plant into LPs of at most N stations [chosen from the plant]");
  flags().add(
      "--html", "FILE", [this](std::string_view path) { html_file_ = path; },
      "Write a report with charts, which works offline");
  flags().add_for_report(
      "--gantt", "FROM..TO", [this](std::string_view text) { gantt_ = parse_stretch(text); },
      "The stretch that the page replays, from time 0, such as 8h..10h [as much as it holds]");
  const auto take_xlsx = [this](std::string_view path) {
    line::require_workbook_writer();
    xlsx_file_ = path;
  };
  flags().add("--xlsx", "FILE", take_xlsx, "Write the results as a workbook, with a sheet for each table");
  flags().add(
      "--parts", "FILE", [this](std::string_view path) { parts_file_ = path; },
      "Write a row for each finished product of the first run, as CSV");
  flags().add(
      "--steps", "FILE", [this](std::string_view path) { steps_file_ = path; },
      "Write a row for each operation of the first run, as CSV");
}

void PlantCommand::add_sweep() {
  flags().add("--vary", varied_, "FIELD=VALUES, such as weld.buffer_after=0..10 or press.machines=1,2");
  flags().add(
      "--design", "FILE", [this](std::string_view path) { design_file_ = path; },
      "A table whose header names fields; each row is a scenario");
  sweeps_ = true;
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

void PlantCommand::check_flags(const Session& session) const {
  if (!required_.empty() && !session.given(required_))
    throw InputError(required_ + " is required; see --help");
  if (sweeps_ && varied_.empty() && !design_file_)
    throw InputError("--vary is required, or --design; see --help");
  if (files_ == Files::several && request_.files.size() < 2)
    throw InputError(
        "it takes at least two files to compare; --vary on simwarp sweep compares variants of one");
  if (gantt_ && !html_file_) throw InputError("--gantt needs --html FILE, which holds the chart");
}

void PlantCommand::load_design(Session& session) {
  const auto& [design, notes] = session.cluster().load_shared([this] {
    line::Files files;
    Sweep::Design read = line::at_place([&] { return line::printable(*design_file_); },
                                        [&] { return line::read_design(*design_file_, files); });
    return std::pair(std::move(read), line::NotesOnInput{files.paths(), files.warnings()});
  });
  request_.sweep.add_design(design);
  for (const std::string& path : notes.files) session.depends_on(path);
  for (const std::string& warning : notes.warnings) warn(session, warning);
  if (line::names_sheet(design.file))
    session.plan().input += design.file.substr(design.file.rfind('#')) + '\n';
}

// The study fills in what the flags leave open, in the plan too.
const line::Layout& PlantCommand::load(Session& session) {
  check_flags(session);
  request_.sweep = Sweep::parse(varied_);
  if (design_file_) load_design(session);
  request_.assigned = parse_assignments(set_);
  request_.logs_steps = steps_file_.has_value();
  request_.has_seed = session.given("--seed");
  request_.has_replications = session.given("--replications");
  const PlantInput& input = load_input(session.cluster(), request_, surveys_);
  const line::Plant& plant = input.layout.plant;
  Plan& plan = session.plan();
  if (plant.seed && !session.given("--seed")) plan.options.seed = *plant.seed;
  plan_replications(session, input);
  tie_journal_to_window(plan, request_, plant);
  // The page's timeline, pilot runs and the cut of a plant with listed arrivals all follow from the length.
  const auto is_steady = [](const line::Source& source) { return static_cast<bool>(source.every); };
  if (!is_question_ && !html_file_ && !request_.finds_warmup && std::ranges::all_of(plant.sources, is_steady))
    plan.end_flags.emplace_back("--length");
  plan.model_bytes = input.model_bytes;
  plan.precision_place = place_of_figure(plant, plan.precision_of);
  std::uint64_t fingerprint = 0;
  std::set<std::string_view> warned;  // plants may share a table
  for (const line::LoadedPlant& loaded : input.loaded) {
    plants_.push_back(&loaded.plant);
    for (const std::string& path : loaded.files) session.depends_on(path);
    fingerprint = 31 * fingerprint + loaded.fingerprint;
    for (const std::string& warning : loaded.warnings) {
      if (warned.insert(warning).second) warn(session, warning);
    }
  }
  plan.input += fmt::format("plant {:016x}\n", fingerprint);
  if (!input.sweep_fault.empty()) throw InputError(input.sweep_fault);
  for (const std::string& path : input.on_sweep.files) session.depends_on(path);
  for (const std::string& warning : input.on_sweep.warnings) warn(session, warning);
  return input.layout;
}

void PlantCommand::plan_replications(Session& session, const PlantInput& input) {
  constexpr std::uint64_t least_for_a_question = 10;
  const std::optional<std::uint32_t> stated = input.layout.plant.replications;
  Plan& plan = session.plan();
  chance_.exists = input.is_random;
  if (session.given("--replications")) return;
  const bool is_open = !stated && is_question_ && input.is_random;
  plan.replications = stated.value_or(is_open ? least_for_a_question : 1);
  chance_.may_add_runs = is_open && plan.precision == 0;
}

line::WindowRequest PlantCommand::window_request(const line::Plant& plant) const {
  const bool is_given = plant.states_warmup || plant.states_length;
  return {request_.finds_warmup ? Warmup::asked_for
          : is_given            ? Warmup::given
                                : Warmup::left_open,
          plant.states_length, files_ == Files::several, is_question_};
}

void PlantCommand::work(Session& session, std::string_view name,
                        const std::function<line::Findings(line::ScenarioRunner&)>& question) {
  const line::Layout& layout = load(session);
  line::RunSettings watching{.stations_per_lp = request_.stations_per_lp, .layout = &layout};
  if (parts_file_ || steps_file_) {
    // They are of the first scenario, whose orders and products may not be the file's.
    const line::Plant& logged = !sweep().varies() ? layout.plant : session.cluster().load_shared([&] {
      line::Plant first = layout.plant;
      line::set_scenario(first, sweep(), 0);
      return first;
    });
    if (parts_file_) line::log_parts(session.result_file(*parts_file_), logged, watching);
    if (steps_file_) line::log_steps(session.result_file(*steps_file_), logged, watching);
  }
  std::ostream* html = html_file_ ? session.result_file(*html_file_) : nullptr;
  std::ostream* xlsx = xlsx_file_ ? session.result_file(*xlsx_file_) : nullptr;
  if (html_file_) line::watch_for_page(watching);

  line::ScenarioRunner runner(session.experiment(), session.cluster(), std::move(watching), chance_);
  const line::WindowRequest wanted = window_request(layout.plant);
  const bool is_window_given = wanted.has_length && wanted.warmup == Warmup::given;
  const line::ChosenWindow window =
      line::choose_window(runner,
                          is_window_given            ? std::vector<line::Variant>()
                          : files_ == Files::several ? line::variants_in(plants_)
                                                     : line::variants_in(sweep()),
                          wanted);
  runner.set_window(window);
  if (const line::Micros end = runner.plant().warmup + runner.plant().length; gantt_ && gantt_->from >= end) {
    line::refuse("--gantt begins at {}, but the run ends at {}", line::format_duration(gantt_->from),
                 line::format_duration(end));
  }
  line::Findings findings = question(runner);
  const line::Recording recording =
      html_file_ ? line::record_for_page(findings, runner, gantt_) : line::Recording();
  if (session.cluster().rank() != 0) return;
  findings.assigned = request_.assigned;

  line::write_findings(session.text(), findings, session.plan().options.seed);
  report_window(session, window, wanted, *findings.plant);
  for (const std::string& warning : runner.details().warnings) {
    session.text() << "Warning: " << warning << '\n';
    if (isatty(STDOUT_FILENO) == 0) warn(session, warning);  // nobody may be reading the report
  }
  session.text() << '\n';
  if (JsonWriter* json = session.json()) line::write_findings(*json, findings);
  if (std::ostream* csv = session.csv())
    line::write_tidy_findings(*csv, findings, session.experiment().ledger().stopped_at.has_value());
  if (html != nullptr) line::write_page(*html, findings, runner, name, recording);
  if (xlsx != nullptr) {
    line::write_workbook(*xlsx, findings, session.plan().options.seed,
                         session.experiment().ledger().stopped_at.has_value());
  }
}

}  // namespace simwarp::cli
