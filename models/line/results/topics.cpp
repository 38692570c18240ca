#include "models/line/results/topics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <set>

#include "models/line/plant/name_index.hpp"

namespace simwarp::line {
namespace {

std::string name_of_day(const Plant& plant, Micros midnight) {
  if (!plant.start) return fmt::format("day {}", midnight / day + 1);
  const std::chrono::year_month_day date(
      std::chrono::sys_days(std::chrono::days(std::lround((*plant.start + midnight) / day))));
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

void label_orders(const Plant& plant, std::vector<RowLabel>& labels) {
  for (const Source& source : plant.sources) {
    if (!source.book) continue;
    for (const Order& order : source.book->orders) {
      labels.push_back({order.name,
                        {{"product", plant.products.empty() ? "" : plant.products[order.product].name}},
                        {{"quantity", order.quantity},
                         {"release", order.release / second},
                         {"due", order.due == never ? std::nan("") : order.due / second}}});
    }
  }
}

void label_steps(const Plant& plant, std::vector<RowLabel>& labels) {
  for (const Product& product : plant.products) {
    for (std::size_t place = 0, number = 0; place < product.route.size(); ++place) {
      const Step& step = product.route[place];
      number += step.is_alternative ? 0 : 1;
      const std::string of_choice = product.row_at(place).size() > 1 ? "." + step.station : "";
      labels.push_back(
          {product.name + "." + (step.name.empty() ? std::to_string(number) : step.name) + of_choice,
           {{"product", product.name}, {"station", step.station}},
           {}});
    }
  }
}

void label_supplies(const Plant& plant, Topic topic, std::vector<RowLabel>& labels) {
  if (topic == Topic::vehicles) {
    for (const Fleet& fleet : plant.fleets) labels.push_back({fleet.name, {}, {{"count", fleet.count}}});
  } else if (topic == Topic::walks) {
    for (const Crew& crew : plant.crews) labels.push_back({crew.name, {}, {}});
  } else if (topic == Topic::stock_waits) {
    for (const Stock& stock : plant.stocks) labels.push_back({stock.name, {}, {}});
  } else if (topic == Topic::helpers) {
    for (const std::uint32_t station : paced_stations(plant))
      labels.push_back({plant.stations[station].name, {}, {}});
  } else if (topic == Topic::stock_stops) {
    for (const auto [pace, index] : stocks_of_paces(plant)) {
      const Stock& stock = plant.stocks[index];
      labels.push_back({plant.paces[pace].name + "." + stock.name,
                        {{"pace", plant.paces[pace].name}, {"stock", stock.name}, {"by", stock.by}},
                        {}});
    }
  }
}

}  // namespace

TopicForm form_of(Topic topic) {
  static constexpr auto orders =
      std::to_array<std::string_view>({"finished", "lateness", "on_time", "completed"});
  static constexpr auto steps = std::to_array<std::string_view>({"parts", "waiting", "lead_time"});
  static constexpr auto paces =
      std::to_array<std::string_view>({"stopped", "blocked", "moves", "empty_places"});
  static constexpr auto carriers = std::to_array<std::string_view>({"busy", "waiting"});
  static constexpr auto shifts = std::to_array<std::string_view>({"completed", "completed_per_shift"});
  static constexpr auto days = std::to_array<std::string_view>({"completed"});
  static constexpr auto crew_shifts = std::to_array<std::string_view>({"busy", "present"});
  static constexpr auto vehicles =
      std::to_array<std::string_view>({"loaded", "empty", "idle", "down", "waiting"});
  static constexpr auto walks = std::to_array<std::string_view>({"walking"});
  static constexpr auto stock_waits = std::to_array<std::string_view>({"starved"});
  static constexpr auto helpers = std::to_array<std::string_view>({"helped"});
  static constexpr auto stock_stops = std::to_array<std::string_view>({"stopped"});
  static constexpr auto forms =
      std::to_array<TopicForm>({{"orders", "order.", orders},
                                {"steps", "step.", steps},
                                {"paces", "pace.", paces},
                                {"carriers", "carrier.", carriers},
                                {"shifts", "shift.", shifts},
                                {"days", "day.", days},
                                {"crew_shifts", "crew_shift.", crew_shifts},
                                {"vehicles", "vehicle.", vehicles},
                                {"walks", "crew.", walks, false},
                                {"stock_waits", "", stock_waits, false},
                                {"helpers", "", helpers, false},
                                {"stock_stops", "stock_stop.", stock_stops, false}});
  return forms.at(static_cast<std::size_t>(topic));
}

std::vector<std::size_t> stations_of_pace(const Plant& plant, std::size_t pace) {
  NameIndex paces;
  for (const Pace& each : plant.paces) paces.add(each.name);
  std::vector<std::size_t> stations;
  for (std::uint32_t index = 0; index < plant.stations.size(); ++index) {
    const std::string& name = plant.stations[index].details->pace;
    if (!name.empty() && paces.look_up(name) == pace) stations.push_back(plant.folds.position_of(index));
  }
  return stations;
}

bool goes_by_sequence(const Plant& plant) {
  return std::ranges::any_of(plant.stations,
                             [](const Station& station) { return picks_by_sequence(*station.details); }) ||
         std::ranges::any_of(plant.sources, [](const Source& source) { return !source.called_by.empty(); });
}

std::vector<std::uint32_t> paced_stations(const Plant& plant) {
  std::vector<std::uint32_t> stations;
  for (std::uint32_t index = 0; !plant.paces.empty() && index < plant.stations.size(); ++index) {
    if (!plant.stations[index].details->pace.empty()) stations.push_back(index);
  }
  return stations;
}

std::vector<StockOfPace> stocks_of_paces(const Plant& plant) {
  if (plant.fleets.empty()) return {};
  NameIndex paces;
  NameIndex stocks;
  NameIndex stations;
  for (const Pace& pace : plant.paces) paces.add(pace.name);
  for (const Stock& stock : plant.stocks) stocks.add(stock.name);
  std::set<StockOfPace> found;
  const auto add = [&](const Station& station, const std::vector<Term>& terms) {
    for (const Term& term : terms) {
      if (const std::uint32_t stock = stocks.look_up(term.names.front());
          stock != none && plant.stocks[stock].bin > 0)
        found.insert({paces.look_up(station.details->pace), stock});
    }
  };
  const std::vector<std::uint32_t> paced = paced_stations(plant);
  for (const std::uint32_t index : paced) {
    stations.add(plant.stations[index].name);
    add(plant.stations[index], plant.stations[index].details->from);
  }
  for (const Product& product : plant.products) {
    for (const Step& step : product.route) {
      if (const std::uint32_t place = stations.look_up(step.station); place != none)
        add(plant.stations[paced[place]], step.with);
    }
  }
  return {found.begin(), found.end()};
}

Micros first_midnight(const Plant& plant) {
  return plant.warmup - time_of_day(plant.start.value_or(0) + plant.warmup);
}

std::size_t rows_of(const Plant& plant, Topic topic) {
  constexpr double most_days = 1100;
  const std::size_t shifts = plant.counted_shifts();
  const double days = plant.runs_to_last_order()
                          ? most_days
                          : std::ceil((plant.warmup + plant.length - first_midnight(plant)) / day);
  std::size_t rows = 0;
  switch (topic) {
    case Topic::orders:
      for (const Source& source : plant.sources) rows += source.book ? source.book->orders.size() : 0;
      break;
    case Topic::steps:
      for (const Product& product : plant.products) rows += product.route.size();
      break;
    case Topic::paces: return plant.paces.size();
    case Topic::carriers: return plant.carriers.size();
    case Topic::shifts: return shifts;
    case Topic::days:
      return (plant.start || !plant.shifts.empty()) && days <= most_days ? static_cast<std::size_t>(days) : 0;
    case Topic::crew_shifts: return plant.crews.size() * shifts;
    case Topic::vehicles: return plant.fleets.size();
    case Topic::walks: return plant.crews.size();
    case Topic::stock_waits: return plant.stocks.size();
    case Topic::helpers: return paced_stations(plant).size();
    case Topic::stock_stops: return stocks_of_paces(plant).size();
  }
  return rows;
}

std::vector<RowLabel> labels_of(const Plant& plant, Topic topic) {
  std::vector<RowLabel> labels;
  if (topic == Topic::orders) label_orders(plant, labels);
  if (topic == Topic::steps) label_steps(plant, labels);
  label_supplies(plant, topic, labels);
  for (std::size_t row = labels.size(), rows = rows_of(plant, topic); row < rows; ++row) {
    RowLabel& label = labels.emplace_back();
    if (topic == Topic::paces)
      label = {plant.paces[row].name, {}, {{"takt", plant.paces[row].takt / second}}};
    if (topic == Topic::carriers)
      label = {plant.carriers[row].name, {}, {{"count", plant.carriers[row].count}}};
    if (topic == Topic::shifts) label.name = plant.shifts[row].name();
    if (topic == Topic::days)
      label.name = name_of_day(plant, first_midnight(plant) + static_cast<double>(row) * day);
    if (topic != Topic::crew_shifts) continue;
    const std::string& crew = plant.crews[row / plant.shifts.size()].name;
    const std::string& shift = plant.shifts[row % plant.shifts.size()].name();
    label = {fmt::format("{}.{}", crew, shift), {{"crew", crew}, {"shift", shift}}, {}};
  }
  return labels;
}

}  // namespace simwarp::line
