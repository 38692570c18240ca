#include "models/line/report/estimates.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <queue>
#include <stdexcept>
#include <string>
#include <tuple>

namespace simwarp::line {
namespace {

// Each list of names is in the order in which flatten() adds the values.
template <class... Names>
constexpr auto names_of(Names... names) {
  return std::array<std::string_view, sizeof...(names)>{names...};
}
constexpr auto total_names = names_of("throughput_per_hour", "completed", "wip", "measured_seconds");
constexpr auto lead_time_names = names_of("mean", "sd", "min", "max", "p50", "p95");
constexpr auto balance_names = names_of("in", "out", "scrapped", "built_in", "inside");
constexpr auto station_names = names_of("busy", "starved", "blocked", "down", "setup", "no_worker",
                                        "off_shift", "operations", "scrapped", "buffer_mean", "buffer_max");
constexpr auto stock_names = names_of("on_hand", "backlog", "cost_per_hour", "orders", "long_run_cost");
constexpr auto crew_names = names_of("busy", "waiting");
constexpr auto product_names = names_of("completed");
constexpr std::size_t per_product = product_names.size() + lead_time_names.size();

std::array<double, station_names.size()> numbers_of(const StationFigures& s) {
  return {s.busy,      s.starved,    s.blocked,  s.down,        s.setup,     s.no_worker,
          s.off_shift, s.operations, s.scrapped, s.buffer_mean, s.buffer_max};
}

}  // namespace

std::vector<double> flatten(const Figures& figures) {
  std::vector<double> values;
  values.reserve(station_names.size() * figures.stations.size() + stock_names.size() * figures.stocks.size() +
                 crew_names.size() * figures.crews.size() + per_product * figures.products.size() +
                 total_names.size() + lead_time_names.size() + balance_names.size());
  const auto add = [&](auto... more) { (values.push_back(static_cast<double>(more)), ...); };
  const auto add_lead_time = [&](const LeadTime& t) { add(t.mean, t.sd, t.min, t.max, t.p50, t.p95); };
  add(figures.throughput_per_hour, figures.completed, figures.wip, figures.measured);
  add_lead_time(figures.lead_time);
  const Balance& parts = figures.balance;
  add(parts.in, parts.out, parts.scrapped, parts.built_in, parts.inside);
  for (const StationFigures& station : figures.stations) std::apply(add, numbers_of(station));
  for (const StockFigures& stock : figures.stocks)
    add(stock.on_hand, stock.backlog, stock.cost_per_hour, stock.orders, stock.long_run_cost);
  for (const CrewFigures& crew : figures.crews) add(crew.busy, crew.waiting);
  for (const ProductFigures& product : figures.products) {
    add(product.completed);
    add_lead_time(product.lead_time);
  }
  return values;
}

std::size_t FigureGroup::place_of(std::string_view name) const {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw std::logic_error("there is no figure " + std::string(name));
  return first + static_cast<std::size_t>(found - names.begin());
}

FigurePlaces::FigurePlaces(const Plant& plant, bool has_stations)
    : stations_(total_names.size() + lead_time_names.size() + balance_names.size()),
      stocks_(stations_ + (has_stations ? plant.stations.size() * station_names.size() : 0)),
      crews_(stocks_ + plant.stocks.size() * stock_names.size()),
      products_(crews_ + plant.crews.size() * crew_names.size()),
      size_(products_ + plant.mix.products.size() * per_product) {}

FigureGroup FigurePlaces::totals() const { return {total_names, 0}; }

FigureGroup FigurePlaces::lead_time() const { return {lead_time_names, total_names.size()}; }

FigureGroup FigurePlaces::balance() const {
  return {balance_names, total_names.size() + lead_time_names.size()};
}

FigureGroup FigurePlaces::station(std::size_t index) const {
  return {station_names, stations_ + index * station_names.size()};
}

FigureGroup FigurePlaces::stock(std::size_t index) const {
  return {stock_names, stocks_ + index * stock_names.size()};
}

FigureGroup FigurePlaces::crew(std::size_t index) const {
  return {crew_names, crews_ + index * crew_names.size()};
}

FigureGroup FigurePlaces::product(std::size_t index) const {
  return {product_names, products_ + index * per_product};
}

FigureGroup FigurePlaces::product_lead_time(std::size_t index) const {
  return {lead_time_names, product(index).first + product_names.size()};
}

std::vector<Estimate> PlantEstimates::of_station(std::size_t index) const {
  if (spool_ == nullptr) return {all(station(index)).begin(), all(station(index)).end()};
  std::vector<Estimate> estimates(station_names.size());
  if (spool_->size() == 0) return estimates;
  const auto numbers = numbers_of(spool_->get(index));
  for (std::size_t place = 0; place < numbers.size(); ++place) estimates[place].add(numbers[place]);
  return estimates;
}

Estimate PlantEstimates::of_station(std::size_t index, std::string_view name) const {
  return of_station(index)[FigureGroup{station_names}.place_of(name)];
}

std::vector<std::size_t> least_waiting(const Plant& plant, const PlantEstimates& estimates,
                                       std::size_t most) {
  // Until a long line has filled, many stations never wait. The slowest of them comes first.
  std::priority_queue<std::tuple<double, double, std::size_t>> least;
  for (std::size_t index = 0; index < plant.stations.size(); ++index) {
    const auto mean_of = [figures = estimates.of_station(index)](std::string_view name) {
      return figures[FigureGroup{station_names}.place_of(name)].mean();
    };
    const double of_time_on = (mean_of("starved") + mean_of("blocked")) / (1 - mean_of("off_shift"));
    std::isnan(of_time_on) ? least.emplace(1, 0, index)
                           : least.emplace(of_time_on, mean_of("operations"), index);
    if (least.size() > most) least.pop();
  }
  std::vector<std::size_t> stations(least.size());
  for (; !least.empty(); least.pop()) stations[least.size() - 1] = std::get<2>(least.top());
  return stations;
}

}  // namespace simwarp::line
