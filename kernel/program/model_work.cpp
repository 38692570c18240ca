#include <simwarp/kernel/program/model_work.hpp>

#include <simwarp/kernel/program/figure_report.hpp>

#include <ostream>

namespace simwarp::detail {
namespace {

Time parse_model_time(std::string_view text) {
  const Time time = parse_number(text);
  if (time < 0) throw InputError("it must be 0 or more");
  return time;
}

}  // namespace

void ModelWork::add_flags(Flags& flags) {
  flags.add(
      "--end", "T", [this](std::string_view text) { end_ = parse_model_time(text); },
      "End at this model time");
  flags.add(
      "--warmup", "T", [this](std::string_view text) { warmup_ = parse_model_time(text); },
      "Statistics cover the time after this");
}

Trial ModelWork::prepare() const {
  Trial trial = program_.model();
  if (end_) trial.model.end = *end_ / trial.model.time_scale;
  if (warmup_) trial.model.warmup = *warmup_ / trial.model.time_scale;
  return trial;
}

void ModelWork::carry_out(Session& session) {
  const Estimates summary =
      session.experiment().replicate({.prepare = [this](std::uint64_t) { return prepare(); }});
  write_figures(session.text(), summary);
  if (JsonWriter* json = session.json()) write_figures(json->key("results"), summary.names, summary.values);
  if (std::ostream* csv = session.csv()) {
    *csv << "subject,figure,mean,ci95,replications\n";
    for (std::size_t place = 0; place < summary.names.size(); ++place) {
      const Estimate& estimate = summary.values[place];
      *csv << csv_cell(summary.names[place].subject) << ',' << csv_cell(summary.names[place].figure) << ','
           << csv_cell(estimate.mean()) << ',' << csv_cell(estimate.ci95()) << ',' << estimate.count()
           << '\n';
    }
  }
}

}  // namespace simwarp::detail
