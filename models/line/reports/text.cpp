// The report for people.
#include "models/tables/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ostream>

#include "models/line/input/all_stations.hpp"
#include "models/line/reports/report.hpp"
#include "models/line/results/shown.hpp"

namespace simwarp::line {
namespace {

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string replications_text(Replications count) {
  if (count.most == 0) return "stopped before any replication was finished";
  if (count.are_alike) return counted(count.most, "replication") + "; every seed gives the same figures";
  const std::string_view interval = count.most > 1 ? "; ± is a 95% interval" : "";
  if (count.fewest < count.most)
    return fmt::format("{} or {} replications of each scenario{}", count.fewest, count.most, interval);
  if (count.most == 1) return "1 replication; --replications gives intervals";
  return fmt::format("{} replications{}", count.most, interval);
}

std::string_view failure_clock_of(const Plant& plant) {
  bool working = false;
  bool calendar = false;
  for (const Station& station : plant.stations) {
    if (station.mtbf) (station.details->failure_clock == FailureClock::working ? working : calendar) = true;
  }
  for (const Fold& fold : plant.folds.all()) {
    working = working || fold.working_clocks > 0;
    calendar = calendar || fold.calendar_clocks > 0;
  }
  if (working && calendar) return "working at some stations and calendar at others, as failure_clock says";
  if (calendar) return "calendar (a machine ages whenever it is not down)";
  return working ? "working (a machine ages only during operations)" : "none, as no machine fails";
}

void write_times(std::ostream& out, const Plant& plant) {
  constexpr std::size_t most_shown = 20;
  std::size_t count = 0;
  for (const TimesRead& read : plant.times_read) {
    if (read.times.expired() || ++count > most_shown) continue;
    out << fmt::format(
        "{:15}{}: {}, {}{}, mean {}\n", count == 1 ? "Times" : "", read.origin, counted(read.count, "time"),
        read.unit, read.shift.empty() ? "" : " within " + printable(read.shift), format_duration(read.mean));
  }
  if (count > most_shown)
    out << fmt::format("{:15}and {} more; --json has them all\n", "", count - most_shown);
}

void write_throughput(std::ostream& out, const Plant& plant, const PlantEstimates& estimates) {
  const Estimate& rate = estimates.at(estimates.totals(), "throughput_per_hour");
  const Estimate& scheduled = estimates.at(estimates.last_totals(), "throughput_per_scheduled_hour");
  out << (scheduled.count() > 0 ? fmt::format("Throughput     {} a calendar hour, {} a scheduled hour\n",
                                              shown(rate), shown(scheduled))
                                : fmt::format("Throughput     {} an hour\n", shown(rate)));
  constexpr double telling_share = 0.02;
  const Micros quickest = estimates.at(estimates.lead_time(), "min").mean() * second;
  if (!plant.states_warmup && plant.warmup == 0 && !plant.has_orders() &&
      !(quickest < telling_share * plant.length))
    out << "               This counts the time in which the empty plant fills; --warmup auto leaves that "
           "out.\n";
}

void write_last_finish(std::ostream& out, const Plant& plant, const PlantEstimates& estimates) {
  if (!plant.has_orders()) return;
  const Estimate& finish = estimates.at(estimates.last_totals(), "last_finish");
  const std::uint64_t runs = estimates.at(estimates.last_totals(), "rate_to_last_order").count();
  const TimeUnit unit = unit_for(finish.mean());
  if (finish.count() == 0) {
    out << "Last order     not finished\n";
    return;
  }
  out << fmt::format("Last order     finished at {} {}{}\n", shown(finish, unit.seconds), unit.name,
                     finish.count() < runs
                         ? fmt::format(", but not at all in {} of {} runs", runs - finish.count(), runs)
                         : "");
}

void write_lead_times(std::ostream& out, const Plant& plant, const PlantEstimates& estimates) {
  const double mean = estimates.at(estimates.lead_time(), "mean").mean();
  const TimeUnit unit = unit_for(mean);
  TextRows rows{
      {fmt::format("Lead time ({})", unit.name), "products", "mean", "sd", "min", "p50", "p95", "max"}};
  const auto add_row = [&](std::string_view label, FigureGroup count, FigureGroup times) {
    std::vector<std::string> row{"  " + printable(label), shown(estimates.at(count, "completed"))};
    for (std::size_t i = 2; i < rows.front().size(); ++i)
      row.push_back(shown(estimates.at(times, rows.front()[i]), unit.seconds));
    rows.push_back(std::move(row));
  };
  add_row("all", estimates.totals(), estimates.lead_time());
  for (std::size_t index = 0; index < plant.products.size(); ++index) {
    add_row(plant.products[index].name, estimates.product(index), estimates.product_lead_time(index));
  }
  if (estimates.at(estimates.delivery_time(), "mean").mean() > mean)
    add_row("all, from release", estimates.totals(), estimates.delivery_time());
  write_table(out << '\n', rows);
}

/// All of a short line. Of a long one, those that wait least for other stations, and so hold them up most.
std::vector<std::size_t> stations_to_show(const Plant& plant, const PlantEstimates& estimates) {
  constexpr std::size_t longest_shown_whole = 60;
  constexpr std::size_t worst = 25;
  if (plant.station_count() > longest_shown_whole) return least_waiting(plant, estimates, worst);
  std::vector<std::size_t> stations(plant.station_count());
  std::iota(stations.begin(), stations.end(), 0);
  return stations;
}

void add_names(TextRows& rows, const Plant& plant, const std::vector<std::size_t>& positions) {
  const AllStations stations(plant);
  for (const std::size_t position : positions) rows.push_back({"  " + printable(stations[position].name)});
}

void write_stations(std::ostream& out, const Plant& plant, const PlantEstimates& estimates,
                    const std::vector<std::size_t>& stations) {
  struct StationColumn {
    std::string_view name;
    bool is_share, is_shown_if_zero;
    int decimals;
  };
  TextRows rows{{"Station"}};
  add_names(rows, plant, stations);
  for (const StationColumn& column : {StationColumn{"busy", true, true, 1},
                                      {"starved", true, true, 1},
                                      {"blocked", true, true, 1},
                                      {"down", true, true, 1},
                                      {"service", true, false, 1},
                                      {"setup", true, false, 1},
                                      {"no_worker", true, false, 1},
                                      {"off_shift", true, false, 1},
                                      {"operations", false, true, 0},
                                      {"scrapped", false, false, 0},
                                      {"queue_mean", false, plant.has_routes(), 2},
                                      {"queue_max", false, plant.has_routes(), 0},
                                      {"buffer_mean", false, !plant.has_routes(), 2},
                                      {"buffer_max", false, !plant.has_routes(), 0}}) {
    const auto value = [&](std::size_t index) { return estimates.of_station(index, column.name).mean(); };
    if (!column.is_shown_if_zero &&
        std::none_of(stations.begin(), stations.end(), [&](auto s) { return value(s) > 0; })) {
      continue;
    }
    rows.front().emplace_back(column.name);
    for (std::size_t row = 0; row < stations.size(); ++row) {
      const double number = value(stations[row]) * (column.is_share ? 100 : 1);
      rows[row + 1].push_back(
          std::isnan(number) ? "-"
                             : fmt::format("{:.{}f}{}", number, column.decimals, column.is_share ? "%" : ""));
    }
  }
  write_table(out << '\n', rows);
  if (stations.size() < plant.station_count()) {
    out << fmt::format(
        "  These are the {} of {} stations that are least starved and blocked; --json has them all.\n",
        stations.size(), plant.station_count());
  }
}

void write_effectiveness(std::ostream& out, const Plant& plant, const PlantEstimates& estimates,
                         const std::vector<std::size_t>& stations) {
  const auto has = [&](std::string_view figure) {
    return std::ranges::any_of(stations,
                               [&](auto index) { return estimates.of_station(index, figure).mean() > 0; });
  };
  const bool has_time_off = has("off_shift");
  TextRows rows{{has_time_off ? "Of scheduled time" : "Effectiveness"}};
  add_names(rows, plant, stations);
  const auto add_column = [&](std::string_view name, const auto& figure_of) {
    rows.front().emplace_back(name);
    for (std::size_t row = 0; row < stations.size(); ++row)
      rows[row + 1].push_back(shown_share(figure_of(stations[row])));
  };
  for (const std::string_view state : scheduled_states) {
    if (has_time_off && has(state))
      add_column(state, [&](std::size_t index) { return estimates.of_scheduled_time(index, state); });
  }
  for (const std::string_view factor : {"availability", "performance", "quality", "oee"})
    add_column(factor, [&](std::size_t index) { return estimates.of_station(index, factor); });
  write_table(out << '\n', rows);
}

void write_resources(std::ostream& out, const Plant& plant, const PlantEstimates& estimates) {
  TextRows crews{{"Crew", "size", "busy (%)", "requests waiting"}};
  const bool has_walks = std::ranges::any_of(plant.crews, &Crew::walks);
  if (has_walks) crews.front().emplace_back("walking (%)");
  for (std::size_t index = 0; index < plant.crews.size(); ++index) {
    const FigureGroup crew = estimates.crew(index);
    crews.push_back({"  " + printable(plant.crews[index].name),
                     plant.crews[index].size > 0 ? std::to_string(plant.crews[index].size) : "by shift",
                     shown(estimates.at(crew, "busy"), 0.01), shown(estimates.at(crew, "waiting"))});
    if (has_walks)
      crews.back().push_back(shown(estimates.at(estimates.row(Topic::walks, index), "walking"), 0.01));
  }
  if (!plant.crews.empty()) write_table(out << '\n', crews);

  TextRows stocks{{"Stock"}};
  for (const std::string_view name : estimates.stock(0).names) stocks.front().emplace_back(name);
  stocks.front().emplace_back("starved (%)");
  for (std::size_t index = 0; index < plant.stocks.size(); ++index) {
    stocks.push_back({"  " + printable(plant.stocks[index].name)});
    for (const Estimate& value : estimates.all(estimates.stock(index))) stocks.back().push_back(shown(value));
    stocks.back().push_back(shown(estimates.at(estimates.row(Topic::stock_waits, index), "starved"), 0.01));
  }
  if (!plant.stocks.empty()) write_table(out << '\n', stocks);
}

void write_balance(std::ostream& out, const PlantEstimates& estimates) {
  const auto parts = [&](std::string_view name) {
    const double mean = estimates.at(estimates.balance(), name).mean();
    return fmt::format("{:.{}f}", mean, mean == std::floor(mean) ? 0 : 1);
  };
  out << fmt::format("\nAll parts since time 0: {} in = {} out + {} scrapped + {} built in + {} inside\n",
                     parts("in"), parts("out"), parts("scrapped"), parts("built_in"), parts("inside"));
}

}  // namespace

void write_assumptions(std::ostream& out, const Plant& plant, std::uint64_t seed, Replications replications) {
  std::uint64_t machines = 0;
  for (const Station& station : plant.stations) machines += station.machines;
  for (const Fold& fold : plant.folds.all()) machines += static_cast<std::uint64_t>(fold.machines);
  out << fmt::format("{}: {}, {}{}\n", printable(plant.file), counted(plant.station_count(), "station"),
                     counted(machines, "machine"),
                     plant.wip_limit == unlimited ? "" : ", " + counted(plant.wip_limit, "pallet"));
  out << "Blocking       after service (a finished part stays on its machine until there is room)\n";
  out << fmt::format("Failure clock  {}\n", failure_clock_of(plant));
  out << fmt::format("Seed           {}, {}\n", seed, replications_text(replications));
  out << fmt::format(
      "Window         {}, {}\n",
      plant.runs_to_last_order() ? "until the last order is finished" : format_duration(plant.length),
      plant.warmup == 0 ? "with no warm-up" : "after a warm-up of " + format_duration(plant.warmup));
  write_times(out, plant);
}

void write_text(std::ostream& out, const Plant& plant, const PlantEstimates& estimates) {
  const FigureGroup totals = estimates.totals();
  if (const Micros measured = whole(estimates.at(totals, "measured_seconds").mean() * second);
      measured + 1 < plant.length && !plant.runs_to_last_order()) {
    out << fmt::format("PARTIAL        stopped early; the figures cover {}\n", format_duration(measured));
  }
  write_throughput(out << '\n', plant, estimates);
  out << fmt::format("In the line    {} products on average (wip)\n", shown(estimates.at(totals, "wip")));
  if (const Estimate& on_time = estimates.at(estimates.more_totals(), "on_time"); on_time.count() > 0)
    out << fmt::format("On time        {}% of the orders\n", shown(on_time, 0.01));
  if (goes_by_sequence(plant))
    out << fmt::format("In sequence    {}% of the products\n",
                       shown(estimates.at(estimates.last_totals(), "in_sequence"), 0.01));
  write_last_finish(out, plant, estimates);
  write_lead_times(out, plant, estimates);
  const std::vector<std::size_t> stations = stations_to_show(plant, estimates);
  write_stations(out, plant, estimates, stations);
  write_effectiveness(out, plant, estimates, stations);
  write_resources(out, plant, estimates);
  write_topics(out, plant, estimates);
  write_balance(out, estimates);
}

}  // namespace simwarp::line
