#include <simwarp/detail/kernel/frontend/program/model_work.hpp>

#include <simwarp/detail/kernel/frontend/experiment/window_pilot.hpp>
#include <simwarp/detail/kernel/frontend/program/command_line.hpp>
#include <simwarp/detail/kernel/frontend/program/design_file.hpp>
#include <simwarp/detail/kernel/frontend/program/figure_report.hpp>
#include <simwarp/detail/kernel/frontend/program/values.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <simwarp/detail/kernel/frontend/program/figure_page.hpp>

namespace simwarp::detail {

ModelWork::ModelWork(const Program& program, const std::vector<Flag>& own_flags)
    : program_(program),
      own_flags_(own_flags),
      end_flag_{.name = "--end", .take = [this](std::string_view text) { end_ = parse_model_time(text); }} {}

void ModelWork::add_flags(Flags& flags) {
  const auto take_warmup = [this](std::string_view text) {
    automatic_warmup_ = text == "auto";
    if (!automatic_warmup_) warmup_ = parse_model_time(text);
  };
  flags.add(end_flag_.name, "T", end_flag_.take, "End at this model time");
  flags.add("--warmup", "T", take_warmup,
            "Statistics cover the time after this; auto lets pilot runs choose");
  const auto take_interval = [this](std::string_view text) {
    series_interval_ = parse_model_time(text);
    if (series_interval_ == 0) throw InputError("it must be above 0");
  };
  const auto take_page = [this](std::string_view text) {
    if (text.empty() || text.starts_with("--")) throw InputError("a name must follow the flag");
    page_path_ = text;
  };
  flags.add("--series", "T", take_interval,
            "Also keep the statistics for each window of this much model time");
  flags.add("--by-lp", by_lp_, "Also keep the statistics of each LP");
  flags.add("--html", "FILE", take_page, "Write a page that plots the statistics");
  if (own_flags_.empty()) return;
  flags.add("--vary", varied_, "Compare values of a flag above: NAME=1,2,5 or NAME=0..10:2");
  flags.add(
      "--design", "FILE", [this](std::string_view path) { design_path_ = path; },
      "Compare the rows of a CSV file, whose header names flags above");
}

const Flag& ModelWork::varied_flag(const std::string& setting) const {
  std::string known;
  for (const Flag& flag : own_flags_) {
    const std::string name = flag.name.substr(flag.name.find_first_not_of('-'));
    if (flag.repeats) continue;
    if (setting == name || setting == flag.name) return flag;
    known += (known.empty() ? "" : ", ") + name;
  }
  if (setting == "end" || setting == end_flag_.name) return end_flag_;
  throw InputError(fmt::format("{} '{}': the name must be one of {}, end",
                               std::ranges::count(design_.settings, setting) > 0 ? "--design" : "--vary",
                               setting, known));
}

// Every value is tried here, before hours of runs.
void ModelWork::plan_sweep(Session& session) {
  sweep_ = Sweep::parse(varied_);
  for (const Axis& axis : sweep_.axes()) {
    for (const std::string& value : axis.values) give(varied_flag(axis.name), value);
  }
  const auto in_design = [&](const std::string& place, const auto& action) {
    try {
      action();
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}{}: {}", design_path_, place, error.what()));
    }
  };
  if (!design_path_.empty()) {
    session.cluster().together([&] {
      if (session.cluster().rank() == 0) in_design("", [&] { design_ = read_design_file(design_path_); });
    });
    session.cluster().broadcast(design_);
    session.depends_on(design_path_);
    sweep_.add_design(design_);
  }
  for (const std::string& setting : sweep_.settings()) varied_flags_.push_back(&varied_flag(setting));
  for (const Sweep::Design::Point& point : design_.points) {
    in_design(fmt::format(": row {}", point.row), [&] {
      for (std::size_t column = 0; column < point.values.size(); ++column)
        give(*varied_flags_[column], point.values[column]);
    });
  }
}

Trial ModelWork::prepare(std::size_t scenario) const {
  const std::vector<std::string> values = sweep_.values(scenario);
  for (std::size_t axis = 0; axis < values.size(); ++axis) give(*varied_flags_[axis], values[axis]);
  Trial trial = program_.model();
  Model& model = trial.model;
  if (end_) model.end = *end_ / model.time_scale;
  if (warmup_) model.warmup = *warmup_ / model.time_scale;
  if ((end_ || warmup_) && model.warmup > 0 && model.warmup >= model.end) {
    throw InputError(fmt::format("the warm-up ({}) must be over before the end ({}); see --warmup and --end",
                                 model.warmup * model.time_scale, model.end * model.time_scale));
  }
  return trial;
}

Trial ModelWork::prepare_with_parts(std::size_t scenario) const {
  constexpr double windows_on_page = 100;
  Trial trial = prepare(scenario);
  Model& model = trial.model;
  if (series_interval_) model.series_interval = *series_interval_ / model.time_scale;
  if (!page_path_.empty() && model.series_interval == 0 && model.end < forever)
    model.series_interval = model.end / windows_on_page;
  model.statistics_by_lp = model.statistics_by_lp || by_lp_;
  return trial;
}

// Paired runs need one warm-up. The corners of a sweep stand for all of it.
void ModelWork::choose_warmup(Session& session) {
  warmup_ = 0;
  ChosenWarmup chosen;
  for (std::size_t scenario = 0; scenario < sweep_.size();
       scenario += std::max<std::size_t>(sweep_.size() - 1, 1)) {
    const ChosenWarmup here =
        pilot_by_windows(session.experiment(), sweep_.name(scenario), [&] { return prepare(scenario); });
    chosen = {std::max(chosen.time, here.time), chosen.settled && here.settled};
  }
  warmup_ = chosen.time;
  session.text() << fmt::format(
      "Warm-up chosen by MSER: {:g}.{}\n\n", chosen.time,
      chosen.settled ? "" : " The model had not settled by then; try a later --end.");
  if (JsonWriter* json = session.json()) {
    json->key("warmup")
        .begin_object()
        .member("time", chosen.time)
        .member("settled", chosen.settled)
        .end_object();
  }
}

void ModelWork::carry_out(Session& session, std::string_view program_name) {
  plan_sweep(session);
  if ((series_interval_ || by_lp_) && page_path_.empty() && !session.given("--csv") &&
      !session.given("--json"))
    throw InputError("--series and --by-lp need --csv, --json or --html");
  std::ostream* const page = page_path_.empty() ? nullptr : session.result_file(page_path_);
  if (page != nullptr && !series_interval_) session.plan().input += "--html\n";
  if (std::ranges::count(own_flags_, end_flag_.name, &Flag::name) == 0)
    session.plan().end_flags.push_back(end_flag_.name);
  if (automatic_warmup_) choose_warmup(session);

  std::vector<Scenario> scenarios(sweep_.size());
  for (std::size_t scenario = 0; scenario < sweep_.size(); ++scenario) {
    scenarios[scenario] = {
        .name = sweep_.name(scenario),
        .prepare = [this, scenario](std::uint64_t) { return prepare_with_parts(scenario); },
        .may_deadlock = sweep_.size() > 1};
  }
  session.experiment().announce("");
  std::vector<Estimates> estimates = session.experiment().compare(scenarios);
  if (session.cluster().rank() != 0) return;

  std::vector<Breakdown> results;
  results.reserve(estimates.size());
  for (Estimates& scenario : estimates) results.emplace_back(std::move(scenario));
  write_figures(session, sweep_, results);
  if (page != nullptr)
    write_page(*page, program_name, program_.summary, sweep_, results, session.experiment().ledger());
}

}  // namespace simwarp::detail
