// simwarp balance
#include <simwarp/experiments.hpp>

#include <iostream>

#include "models/balancing/input/load_tasks.hpp"
#include "models/balancing/report.hpp"
#include "models/cli/command.hpp"
#include "models/cli/plant_input.hpp"
#include "models/line/reports/workbook/workbook.hpp"
#include "models/tables/error.hpp"
#include "models/tables/files.hpp"
#include "models/tables/text.hpp"
#include "models/tables/values.hpp"

namespace simwarp::cli {
namespace {

line::HeaderMap headers_in(const std::vector<std::string>& columns) {
  line::HeaderMap headers;
  for (const std::string& text : columns) {
    const Assignment column = line::at_place([&] { return "--column " + line::quote(text); },
                                             [&] { return parse_assignment(text); });
    headers.emplace_back(column.name, column.value);
  }
  return headers;
}

class BalanceCommand {
 public:
  void add_flags(Flags& flags);
  void work(Session& session) const;

 private:
  const balancing::TaskList& load(Session& session) const;
  balancing::Goal goal_for(const balancing::TaskList& list) const;
  bool writes_study() const { return line::lower(plant_file_).ends_with(".toml"); }

  std::string file_;
  balancing::Goal goal_;
  std::string mix_;
  std::vector<std::string> set_;
  std::vector<std::string> columns_;
  line::Micros time_limit_ = 10 * line::second;
  std::string plant_file_;
  std::string assignment_file_;
  std::string xlsx_file_;
  std::string html_file_;
  balancing::Coupling coupling_;
  std::size_t candidates_ = 5;
  std::optional<line::Micros> warmup_;
  std::optional<line::Micros> length_;
};

void BalanceCommand::add_flags(Flags& flags) {
  const auto add = [&flags](const char* name, const char* placeholder, auto& value, auto parse,
                            const char* help) {
    flags.add(
        name, placeholder, [&value, parse](std::string_view text) { value = parse(text); }, help);
  };
  const auto duration = [](std::string_view text) { return line::parse_duration(text); };
  const auto positive_duration = [](std::string_view text) {
    const line::Micros span = line::parse_duration(text);
    if (span == 0) throw InputError("it must be above 0");
    return span;
  };
  const auto count_up_to = [](std::int64_t most) {
    return [most](std::string_view text) {
      return static_cast<std::uint32_t>(line::parse_count(text, 1, most));
    };
  };
  const auto places = [](std::string_view text) { return line::parse_limit(text, 0); };
  const auto some_text = [](std::string_view text) {
    if (text.empty() || text.starts_with("--")) throw InputError("a value must follow the flag");
    return text;
  };
  flags.add("FILE", file_, "The tasks: a table with task, time and after, or an .alb or .IN2 file");
  add("--takt", "D", goal_.takt, positive_duration, "Find the fewest stations for this takt");
  add("--stations", "N", goal_.stations, count_up_to(balancing::limits::tasks),
      "Find the shortest takt for this many stations");
  add("--mix", "MIX", mix_, some_text,
      "Shares such as A=60%,B=40%, or a sequence such as 2*A,B [equal shares]");
  flags.add("--set", set_, "FIELD=VALUE, such as fork.time=30s or fork.after=frame, in place of the file's");
  flags.add("--column", columns_,
            "OURS=THEIRS, such as task=Activity or 'time (min)=Std Time', for a table with other headers");
  add("--time-limit", "D", time_limit_, duration, "Wall time for the search [10s]");
  const auto plant_name = [some_text](std::string_view text) {
    if (line::is_workbook(some_text(text)))
      throw InputError("the plant is written as text; end the name in .toml or .csv");
    return text;
  };
  add("--out", "FILE", plant_file_, plant_name, "Write the plant: a study (.toml) or a station table (.csv)");
  add("--assignment", "FILE", assignment_file_, some_text, "Write a row for each task, as CSV");
  add("--html", "FILE", html_file_, some_text, "Write a report with charts, which works offline");
  const auto workbook_name = [some_text](std::string_view text) {
    line::require_workbook_writer();
    return some_text(text);
  };
  add("--xlsx", "FILE", xlsx_file_, workbook_name, "Write the results as a workbook");
  add("--buffer", "N", coupling_.buffer, places, "Places between two stations, or inf [0]");
  flags.add("--paced", coupling_.is_paced,
            "All parts move on together, once the takt has passed and all are done");
  add("--candidates", "N", candidates_, count_up_to(100),
      "Where times vary, simulate this many balances [5]");
  add("--warmup", "D", warmup_, duration, "Simulated time that is not measured [enough to fill the line]");
  add("--length", "D", length_, positive_duration,
      "Simulated time that is measured [2,000 takts, if times vary]");
}

const balancing::TaskList& BalanceCommand::load(Session& session) const {
  const auto& loaded = session.cluster().load_shared(
      [this] { return balancing::load_tasks(file_, mix_, parse_assignments(set_), headers_in(columns_)); });
  for (const std::string& path : loaded.files) session.depends_on(path);
  for (const std::string& warning : loaded.warnings) {
    if (session.cluster().rank() == 0) std::cerr << "warning: " + warning + '\n';
  }
  if (!plant_file_.empty() && !writes_study() && (coupling_.is_paced || !loaded.list.products.empty())) {
    line::refuse("--out {}: a {} needs a study; end the name in .toml", line::quote(plant_file_),
                 coupling_.is_paced ? "paced line" : "mix");
  }
  return loaded.list;
}

balancing::Goal BalanceCommand::goal_for(const balancing::TaskList& list) const {
  const balancing::Goal goal = goal_.takt || goal_.stations ? goal_ : list.goal;
  if (goal.takt.has_value() == goal.stations.has_value())
    throw InputError("give either --takt, for the fewest stations, or --stations, for the shortest takt");
  line::at_place([&] { return line::printable(file_); }, [&] { balancing::check_goal(list, goal); });
  return goal;
}

void BalanceCommand::work(Session& session) const {
  const Cluster& cluster = session.cluster();
  Plan& plan = session.plan();
  if (!plan.precision_of.empty() && plan.precision_of != "throughput_per_hour")
    throw InputError("--precision-of: balances are compared by throughput_per_hour alone");
  if (coupling_.is_paced && coupling_.buffer > 0)
    throw InputError("a paced line has no buffers; give --paced or --buffer");
  const balancing::TaskList& list = load(session);
  balancing::Answer answer{list, goal_for(list)};
  std::ostream* plant = plant_file_.empty() ? nullptr : session.result_file(plant_file_);
  std::ostream* assignment = assignment_file_.empty() ? nullptr : session.result_file(assignment_file_);
  std::ostream* xlsx = xlsx_file_.empty() ? nullptr : session.result_file(xlsx_file_);
  std::ostream* html = html_file_.empty() ? nullptr : session.result_file(html_file_);

  // One rank searches, as the clock would end each rank's search at another point.
  cluster.together([&] {
    const balancing::Allowance allowance{time_limit_ / line::second, plan.options.wall_limit, candidates_};
    if (cluster.rank() == 0)
      answer.balances = balancing::find_balances(list, answer.goal, coupling_, allowance);
  });
  cluster.broadcast(answer.balances);

  balancing::LineSettings& settings = answer.settings;
  settings =
      balancing::usual_settings(list, answer.balances.candidates[0].assignment, coupling_, answer.takt());
  settings.warmup = warmup_.value_or(settings.warmup);
  settings.length = length_.value_or(settings.length);
  if (session.given("--replications")) settings.replications = plan.replications;
  plan.replications = settings.replications;
  std::vector<std::string> studies;
  for (const balancing::Candidate& candidate : answer.balances.candidates) {
    studies.push_back(balancing::study_text(list, candidate.assignment, settings));
    plan.input += fmt::format("plant {:016x}\n", std::hash<std::string>()(studies.back()));
  }
  answer.comparison = balancing::compare_studies(session.experiment(), studies);
  if (cluster.rank() != 0) return;

  balancing::write_text(session.text(), answer);
  if (JsonWriter* json = session.json()) balancing::write_json(*json, answer);
  if (std::ostream* csv = session.csv()) balancing::write_figures_csv(*csv, answer);
  if (assignment != nullptr) balancing::write_assignment_csv(*assignment, answer);
  if (html != nullptr)
    balancing::write_page(*html, answer, file_, session.experiment().ledger().stopped_at.has_value());
  if (xlsx != nullptr) {
    line::write_workbook(*xlsx, [&](JsonWriter& json) {
      if (session.experiment().ledger().stopped_at) json.member("partial", true);
      balancing::write_json(json, answer);
      json.member("unit_of_time", "seconds");
    });
  }
  if (plant != nullptr) {
    *plant << (writes_study() ? studies[answer.comparison.recommended]
                              : balancing::station_table_text(list, answer.recommended(), settings));
  }
}

}  // namespace

int balance_main(int argc, char** argv) {
  BalanceCommand command;
  Program program{"Assign tasks to the stations of a line, for a takt or a number of stations."};
  command.add_flags(program.flags);
  program.work = [&](Session& session) { command.work(session); };
  return run(argc, argv, program);
}

}  // namespace simwarp::cli
