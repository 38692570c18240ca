#include "models/line/results/estimates.hpp"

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
constexpr auto more_total_names = names_of("on_time", "completed_per_day");
constexpr auto more_station_names = names_of("service", "queue_mean", "queue_max", "availability",
                                             "performance", "quality", "oee", "stopped_pace");
constexpr auto last_total_names =
    names_of("throughput_per_scheduled_hour", "last_finish", "rate_to_last_order", "in_sequence");
constexpr std::size_t per_product = product_names.size() + lead_time_names.size();

std::array<double, station_names.size()> numbers_of(const StationFigures& s) {
  return {s.busy,      s.starved,    s.blocked,  s.down,        s.setup,     s.no_worker,
          s.off_shift, s.operations, s.scrapped, s.buffer_mean, s.buffer_max};
}

std::array<double, more_station_names.size()> more_numbers_of(const StationFigures& s) {
  return {s.service,     s.queue_mean, s.queue_max, s.availability,
          s.performance, s.quality,    s.oee,       s.stopped_pace};
}

static_assert(station_names.size() + more_station_names.size() == StationRow().size());

}  // namespace

std::vector<double> flatten(const Figures& figures) {
  std::vector<double> values;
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
  add(figures.on_time, figures.completed_per_day);
  add_lead_time(figures.delivery_time);
  for (const StationFigures& station : figures.stations) std::apply(add, more_numbers_of(station));
  for (const std::vector<double>& topic : figures.topics)
    values.insert(values.end(), topic.begin(), topic.end());
  add(figures.throughput_per_scheduled_hour, figures.last_finish, figures.rate_to_last_order,
      figures.in_sequence);
  return values;
}

std::size_t FigureGroup::place_of(std::string_view name) const {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw std::logic_error("there is no figure " + std::string(name));
  return first + static_cast<std::size_t>(found - names.begin());
}

FigurePlaces::FigurePlaces(const Plant& plant, bool has_stations)
    : stations_(total_names.size() + lead_time_names.size() + balance_names.size()),
      stocks_(stations_ + (has_stations ? plant.station_count() * station_names.size() : 0)),
      crews_(stocks_ + plant.stocks.size() * stock_names.size()),
      products_(crews_ + plant.crews.size() * crew_names.size()),
      more_(products_ + plant.products.size() * per_product),
      size_(more_of_station(has_stations ? plant.station_count() : 0).first) {
  for (const Topic topic : all_topics) {
    topics_.at(static_cast<std::size_t>(topic)) = size_;
    size_ += rows_of(plant, topic) * form_of(topic).figures.size();
  }
  size_ += last_total_names.size();
}

FigureGroup FigurePlaces::last_totals() const { return {last_total_names, size_ - last_total_names.size()}; }

FigureGroup FigurePlaces::more_totals() const { return {more_total_names, more_}; }

FigureGroup FigurePlaces::delivery_time() const { return {lead_time_names, more_ + more_total_names.size()}; }

FigureGroup FigurePlaces::more_of_station(std::size_t index) const {
  return {more_station_names,
          delivery_time().first + lead_time_names.size() + index * more_station_names.size()};
}

FigureGroup FigurePlaces::row(Topic topic, std::size_t index) const {
  const auto names = form_of(topic).figures;
  return {names, topics_.at(static_cast<std::size_t>(topic)) + index * names.size()};
}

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

Trial::Table tabulate_stations(const Plant& plant, std::vector<double>& values) {
  const FigurePlaces listed(plant, true);
  if (values.size() < listed.core_size()) return {};
  const std::size_t count = plant.station_count();
  const std::size_t known = values.size();
  values.resize(std::max(known, listed.more_of_station(count).first), std::nan(""));
  Trial::Table table(count, StationRow().size());
  const auto at = [&](FigureGroup group) {
    return values.begin() + static_cast<std::ptrdiff_t>(group.first);
  };
  for (std::size_t row = 0; row < count; ++row) {
    const auto rest =
        std::copy(at(listed.station(row)), at(listed.station(row + 1)), table.edit_row(row).begin());
    std::copy(at(listed.more_of_station(row)), at(listed.more_of_station(row + 1)), rest);
  }
  values.erase(at(listed.more_of_station(0)), at(listed.more_of_station(count)));
  values.resize(std::min(values.size(), known));
  values.erase(at(listed.station(0)), at(listed.station(count)));
  return table;
}

std::vector<Estimate> PlantEstimates::in_table(std::size_t row, std::size_t first, std::size_t count) const {
  if (table_->rows() == 0) return std::vector<Estimate>(count);
  std::vector<Estimate> estimates = table_->row(row);
  estimates.erase(estimates.begin(), estimates.begin() + static_cast<std::ptrdiff_t>(first));
  estimates.resize(count);
  return estimates;
}

std::vector<Estimate> PlantEstimates::of_station(std::size_t index) const {
  if (table_ != nullptr) return in_table(index, 0, station_names.size());
  return {all(station(index)).begin(), all(station(index)).end()};
}

std::vector<Estimate> PlantEstimates::more_estimates_of_station(std::size_t index) const {
  if (table_ != nullptr) return in_table(index, station_names.size(), more_station_names.size());
  return {all(more_of_station(index)).begin(), all(more_of_station(index)).end()};
}

Estimate PlantEstimates::of_station(std::size_t index, std::string_view name) const {
  if (std::ranges::count(more_station_names, name) > 0)
    return more_estimates_of_station(index)[FigureGroup{more_station_names}.place_of(name)];
  return of_station(index)[FigureGroup{station_names}.place_of(name)];
}

Estimate PlantEstimates::of_scheduled_time(std::size_t station, std::string_view state) const {
  return of_station(station, state).scaled(1 / (1 - of_station(station, "off_shift").mean()));
}

std::vector<RowLabel> labels_to_show(const Plant& plant, const PlantEstimates& estimates, Topic topic) {
  std::vector<RowLabel> labels = labels_of(plant, topic);
  if (topic != Topic::days || !plant.runs_to_last_order()) return labels;
  const auto has_output = [&](std::size_t row) {
    return std::abs(estimates.at(estimates.row(topic, row), "completed").mean()) > 0;
  };
  while (!labels.empty() && !has_output(labels.size() - 1)) labels.pop_back();
  return labels;
}

std::vector<std::size_t> least_waiting(const Plant& plant, const PlantEstimates& estimates,
                                       std::size_t most) {
  // Until a long line has filled, many stations never wait. The slowest of them comes first.
  std::priority_queue<std::tuple<double, double, std::size_t>> least;
  for (std::size_t index = 0; index < plant.station_count(); ++index) {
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
