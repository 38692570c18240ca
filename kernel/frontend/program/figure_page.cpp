#include <simwarp/detail/kernel/frontend/program/figure_page.hpp>

#include <simwarp/detail/kernel/frontend/program/figure_report.hpp>
#include <simwarp/detail/kernel/frontend/program/html_page.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <sstream>

namespace simwarp::detail {

extern const std::string_view model_page_script;  // the build makes it from page/model.js

namespace {

constexpr std::size_t most_curves = 8;
constexpr std::size_t most_charts = 100;

struct Sample {
  double place;  // the end of a window, an LP or a scenario
  Estimate value;
};
using Samples = std::vector<Sample>;

/// The first few headline figures, each with a list of samples for every curve.
class FigureSamples {
 public:
  explicit FigureSamples(std::size_t curves) : curves_(curves) {}

  void add(std::size_t curve, double place, const Estimates& part) {
    for (std::size_t figure = 0; figure < part.names.size(); ++figure) {
      if (!is_headline(part, figure) || !std::isfinite(part.values[figure].mean())) continue;
      std::string name = dotted_name(part.names[figure]);
      if (kept_.size() == most_charts && !kept_.contains(name)) {
        left_out_.insert(std::move(name));
      } else {
        kept_.try_emplace(std::move(name), curves_)
            .first->second[curve]
            .push_back({place, part.values[figure]});
      }
    }
  }

  /// `write_curve` adds the members of one curve.
  template <class WriteCurve>
  void write(JsonWriter& json, const WriteCurve& write_curve) {
    json.begin_object().member("count", kept_.size() + left_out_.size()).key("figures").begin_array();
    for (auto& [name, curves] : kept_) {
      json.begin_object().member("name", name).key("curves").begin_array();
      for (Samples& samples : curves) {
        write_curve(json.begin_object().member("count", samples.size()), samples);
        json.end_object();
      }
      json.end_array().end_object();
    }
    json.end_array().end_object();
  }

 private:
  std::size_t curves_;
  std::map<std::string, std::vector<Samples>> kept_;
  std::set<std::string> left_out_;
};

/// Each is [x, y, low, high]. Many samples are drawn as their mean and range.
void write_points(JsonWriter& json, std::span<const Sample> samples) {
  constexpr std::size_t most_points = 400;
  const std::size_t together = samples.size() / most_points + 1;
  json.key("points").begin_array();
  for (std::size_t first = 0; first < samples.size(); first += together) {
    Estimate x;
    Estimate y;
    double low = INFINITY;
    double high = -INFINITY;
    for (const auto& [place, value] : samples.subspan(first, std::min(together, samples.size() - first))) {
      x.add(place);
      y.add(value.mean());
      low = std::min(low, value.mean() - std::fmax(value.ci95(), 0));
      high = std::max(high, value.mean() + std::fmax(value.ci95(), 0));
    }
    json.begin_array().value(x.mean()).value(y.mean()).value(low).value(high).end_array();
  }
  json.end_array();
}

/// From the highest to the lowest; of many, those at both ends.
template <class NameOf>
void write_ends(JsonWriter& json, Samples& samples, const NameOf& name_of) {
  constexpr std::size_t at_each_end = 8;
  std::ranges::stable_sort(samples, std::greater(), [](const Sample& each) { return each.value.mean(); });
  json.key("ends").begin_array();
  for (std::size_t rank = 0; rank < samples.size(); ++rank) {
    if (rank >= at_each_end && rank + at_each_end < samples.size()) continue;
    json.begin_object().member("name", name_of(static_cast<std::size_t>(samples[rank].place)));
    json.member("value", samples[rank].value).end_object();
  }
  json.end_array();
}

FigureSamples samples_in(std::span<const Breakdown> scenarios, Breakdown::Parts Breakdown::*parts) {
  FigureSamples samples(scenarios.size());
  for (std::size_t curve = 0; curve < scenarios.size(); ++curve) {
    for (const auto& [place, part] : scenarios[curve].*parts) samples.add(curve, place, part);
  }
  return samples;
}

void write_charts(JsonWriter& json, const Sweep& sweep, const std::vector<Breakdown>& scenarios) {
  const auto drawn = std::span(scenarios).first(std::min(scenarios.size(), most_curves));
  json.member("scenario_count", sweep.size()).key("scenarios").begin_array();
  for (std::size_t scenario = 0; scenario < drawn.size(); ++scenario) json.value(sweep.name(scenario));
  json.end_array();

  FigureSamples totals(1);
  for (std::size_t scenario = 0; scenario < scenarios.size(); ++scenario)
    totals.add(0, static_cast<double>(scenario), scenarios[scenario].whole);
  totals.write(json.key("totals"), [&](JsonWriter& curve, Samples& samples) {
    write_ends(curve, samples, [&](std::size_t scenario) { return sweep.name(scenario); });
  });
  samples_in(drawn, &Breakdown::windows).write(json.key("series"), write_points);
  samples_in(drawn, &Breakdown::lps).write(json.key("by_lp"), [](JsonWriter& curve, Samples& samples) {
    write_points(curve, samples);
    write_ends(curve, samples, [](std::size_t lp) { return fmt::format("LP {}", lp); });
  });
}

}  // namespace

void write_page(std::ostream& out, std::string_view program, std::string_view summary, const Sweep& sweep,
                const std::vector<Breakdown>& scenarios, const RunLedger& ledger) {
  std::ostringstream report;
  write_figures(report, sweep, scenarios);
  report << fmt::format("Runs: {}. LPs: {}. Digest: {:016x}.\n", ledger.runs, ledger.lps, ledger.digest);
  write_html_page(out, program, {model_page_script}, [&](JsonWriter& json) {
    json.member("program", program).member("summary", summary).member("report", report.view());
    json.member("partial", ledger.stopped_at.has_value()).member("lps", ledger.lps);
    json.key("warnings").begin_array();
    for (const std::string& warning : ledger.warnings) json.value(warning);
    write_charts(json.end_array(), sweep, scenarios);
  });
}

}  // namespace simwarp::detail
