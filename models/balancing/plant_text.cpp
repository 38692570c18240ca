#include "models/balancing/plant_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <simwarp/experiments.hpp>

#include <algorithm>
#include <cmath>

#include "models/tables/text.hpp"

namespace simwarp::balancing {
namespace {

/// The line has no time that is a sum of others, so this is one with the sum's mean and variance. A lognormal
/// takes one normal draw whatever its parameters, which keeps different balances on the same random numbers.
std::string time_text(const Moments& time) {
  const Micros mean = tables::whole(time.mean);
  const Micros sd = std::min(tables::whole(std::sqrt(time.variance)), 100 * mean);
  if (sd == 0) return in_seconds(mean) + 's';
  return fmt::format("lognormal({}s, {}s)", in_seconds(mean), in_seconds(sd));
}

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : tables::printable(text)) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

std::string mix_text(const TaskList& list) {
  std::vector<std::string> terms;
  terms.reserve(std::max(list.sequence.size(), list.products.size()));
  for (const std::size_t product : list.sequence) terms.push_back(toml_string(list.products[product]));
  if (!terms.empty()) return fmt::format("[{}]", fmt::join(terms, ", "));
  for (std::size_t product = 0; product < list.products.size(); ++product)
    terms.push_back(fmt::format("{} = {:.12g}", toml_string(list.products[product]), list.shares[product]));
  return fmt::format("{{ {} }}", fmt::join(terms, ", "));
}

std::string places_text(std::uint32_t buffer) {
  return buffer == tables::unlimited ? "inf" : std::to_string(buffer);
}

}  // namespace

std::string station_name(std::size_t station) { return fmt::format("station {}", station + 1); }

std::string names_of(const TaskList& list, const std::vector<TaskId>& tasks) {
  std::string names;
  for (const TaskId task : tasks) names.append(names.empty() ? "" : ", ").append(list.tasks[task].name);
  return tables::printable(names);
}

std::string study_text(const TaskList& list, const Assignment& assignment, const LineSettings& settings) {
  std::string text =
      fmt::format("[line]\nwarmup = \"{}s\"\nlength = \"{}s\"\nreplications = {}\n",
                  in_seconds(settings.warmup), in_seconds(settings.length),
                  std::min<std::uint64_t>(settings.replications, tables::limits::replications));
  if (!list.products.empty()) text += fmt::format("mix = {}\n", mix_text(list));
  if (settings.coupling.is_paced)
    text += fmt::format("\n[paces.line]\ntakt = \"{}s\"\n", in_seconds(settings.takt));
  const auto stations = list.by_station(assignment);
  for (std::size_t station = 0; station < stations.size(); ++station) {
    text += fmt::format("\n[[station]]\n# tasks: {}\nname = \"{}\"\n", names_of(list, stations[station]),
                        station_name(station));
    for (std::size_t product = 0; product < list.shares.size(); ++product) {
      text += fmt::format("{} = \"{}\"\n",
                          list.products.empty() ? "cycle" : "cycle." + toml_string(list.products[product]),
                          time_text(list.time_of(stations[station], product)));
    }
    if (settings.coupling.is_paced) {
      text += "pace = \"line\"\n";
    } else if (station + 1 < stations.size()) {
      text += fmt::format("buffer_after = {}\n", places_text(settings.coupling.buffer));
    }
  }
  return text;
}

std::string station_table_text(const TaskList& list, const Assignment& assignment,
                               const LineSettings& settings) {
  std::string text = "name,cycle,buffer_after\n";
  const auto stations = list.by_station(assignment);
  for (std::size_t station = 0; station < stations.size(); ++station) {
    text += fmt::format("{}\n{},{},{}\n", csv_cell("# tasks: " + names_of(list, stations[station])),
                        station_name(station), csv_cell(time_text(list.time_of(stations[station], 0))),
                        station + 1 < stations.size() ? places_text(settings.coupling.buffer) : "");
  }
  return text;
}

}  // namespace simwarp::balancing
