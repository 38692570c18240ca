#include <simwarp/detail/kernel/frontend/program/figure_page.hpp>

#include <simwarp/detail/kernel/frontend/program/chart.hpp>

#include <fmt/format.h>

#include <cmath>
#include <ostream>
#include <simwarp/detail/kernel/frontend/program/figure_report.hpp>
#include <span>
#include <sstream>

namespace simwarp::detail {
namespace {

constexpr std::size_t most_curves = 6;
constexpr std::size_t most_charts = 100;

constexpr std::string_view page_style = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; max-width: 1100px; margin: auto; padding: 16px }
pre { overflow-x: auto; background: #f4f6f8; padding: 12px; font-size: 13px }
section { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 340px), 1fr)); gap: 16px }
figure { margin: 0 }
figcaption { font-weight: 600; overflow-wrap: anywhere }
.warning { border-left: 4px solid #d55e00; padding-left: 12px }
text { font-size: 13px; fill: #4a5565 }
text:not([text-anchor]) { text-anchor: middle }
path { stroke: #dde2e8 }
polygon { fill: currentColor; opacity: .15 }
polyline { fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round }
.c0 { color: #0072b2 } .c1 { color: #d55e00 } .c2 { color: #007a59 }
.c3 { color: #a8457f } .c4 { color: #8a6d00 } .c5 { color: #1c2430 }
)";

void write_charts(std::ostream& out, std::string_view heading, std::string_view x_label, const Sweep& sweep,
                  std::span<const Breakdown> scenarios, Breakdown::Parts Breakdown::*parts) {
  std::map<std::string, std::vector<Curve>> charts;
  bool has_more = false;
  for (std::size_t row = 0; row < scenarios.size(); ++row) {
    for (const auto& [x, part] : scenarios[row].*parts) {
      for (std::size_t place = 0; place < part.names.size(); ++place) {
        const Estimate& value = part.values[place];
        if (!is_headline(part, place) || !std::isfinite(value.mean())) continue;
        const std::string name = dotted_name(part.names[place]);
        if (charts.size() == most_charts && !charts.contains(name)) {
          has_more = true;
          continue;
        }
        Curve& curve = charts.try_emplace(name, scenarios.size()).first->second[row];
        if (curve.points.empty()) curve.name = sweep.name(row);
        curve.points.push_back({x, value.mean(), value.ci95()});
      }
    }
  }
  if (charts.empty()) return;
  out << "<h2>" << heading << "</h2>\n<p>";
  for (std::size_t row = 0; row < scenarios.size() && !sweep.axes().empty(); ++row)
    out << fmt::format("<b class='c{}'>&#9644; {}</b> ", row, html_text(sweep.name(row)));
  if (sweep.size() > most_curves || has_more) out << "Only the first are drawn; --csv and --json have all. ";
  out << "A band shows the 95% interval, and the range of points that are drawn as one.</p>\n<section>\n";
  for (const auto& [name, curves] : charts) write_chart(out, name, x_label, curves);
  out << "</section>\n";
}

}  // namespace

void write_page(std::ostream& out, std::string_view title, const Sweep& sweep,
                const std::vector<Breakdown>& scenarios, const RunLedger& ledger) {
  out << fmt::format(
      "<!DOCTYPE html>\n<html lang='en'><meta charset='utf-8'>"
      "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
      "<title>{0}</title><style>{1}</style>\n<h1>{0}</h1>\n",
      html_text(title), page_style);
  if (ledger.stopped_at)
    out << "<p class='warning'>The run was stopped early, so these results are partial.</p>\n";
  for (const std::string& warning : ledger.warnings)
    out << "<p class='warning'>Warning: " << html_text(warning) << "</p>\n";
  const auto drawn = std::span(scenarios).first(std::min(scenarios.size(), most_curves));
  write_charts(out, "Over time", "end of the window", sweep, drawn, &Breakdown::windows);
  write_charts(out, "By LP", "LP", sweep, drawn, &Breakdown::lps);
  std::ostringstream report;
  write_figures(report, sweep, scenarios);
  out << fmt::format(
      "<h2>The whole run</h2>\n<pre>{}</pre>\n<p>Runs: {}. LPs: {}. Digest: {:016x}.</p>\n</html>\n",
      html_text(report.view()), ledger.runs, ledger.lps, ledger.digest);
}

}  // namespace simwarp::detail
