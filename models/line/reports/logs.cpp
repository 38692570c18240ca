#include "models/line/reports/logs.hpp"

#include <fmt/format.h>

#include <chrono>
#include <memory>
#include <ostream>

namespace simwarp::line {
namespace {

/// `.25` for a quarter of a second, and nothing for whole ones.
std::string fraction_of_second(std::int64_t micros) {
  std::string text = fmt::format(".{:06}", micros % 1'000'000);
  text.erase(text.find_last_not_of(".0") + 1);
  return text;
}

/// Exact, and never with an exponent.
std::string exact_seconds(Micros time) {
  const auto micros = static_cast<std::int64_t>(time);
  return std::to_string(micros / 1'000'000) + fraction_of_second(micros);
}

std::string exact_date(Micros start, Micros time) {
  const std::chrono::sys_time<std::chrono::microseconds> date(
      std::chrono::microseconds(static_cast<std::int64_t>(start) + static_cast<std::int64_t>(time)));
  const auto midnight = std::chrono::floor<std::chrono::days>(date);
  const std::chrono::year_month_day calendar(midnight);
  const std::chrono::hh_mm_ss clock(date - midnight);
  return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}{}", static_cast<int>(calendar.year()),
                     static_cast<unsigned>(calendar.month()), static_cast<unsigned>(calendar.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     fraction_of_second(clock.subseconds().count()));
}

/// The cells that name a part's product, order and step.
class LogNames {
 public:
  explicit LogNames(const Plant& plant) : plant_(plant), orders_(names_of_orders(plant)) {
    for (const Product& product : plant.products) {
      std::size_t number = 0;
      for (const Step& step : product.route)
        steps_.emplace_back(&step, step.is_alternative ? number : ++number);
    }
  }

  std::string product(std::uint32_t index) const {
    return index < plant_.products.size() ? csv_cell(plant_.products[index].name) : "";
  }
  std::string order(std::uint32_t index) const {
    return index < orders_.size() ? csv_cell(orders_[index]) : "";
  }
  std::string step(std::uint32_t index) const {
    if (index >= steps_.size()) return "";
    const auto [step, number] = steps_[index];
    return step->name.empty() ? std::to_string(number) : csv_cell(step->name);
  }

 private:
  const Plant& plant_;
  std::vector<std::string_view> orders_;
  std::vector<std::pair<const Step*, std::size_t>> steps_;
};

}  // namespace

std::vector<std::string_view> names_of_orders(const Plant& plant) {
  std::vector<std::string_view> names;
  for (const Source& source : plant.sources) {
    if (!source.book) continue;
    for (const Order& order : source.book->orders) names.emplace_back(order.name);
  }
  return names;
}

// All ranks allocate alike here, or their LPs could not move.
void log_parts(std::ostream* out, const Plant& plant, RunSettings& settings) {
  const bool has_orders = plant.has_orders();
  if (out != nullptr) *out << "part,product,entered,left" << (has_orders ? ",order\n" : "\n");
  settings.on_product = [out, has_orders,
                         names = std::make_shared<const LogNames>(plant)](const FinishedProduct& part) {
    *out << fmt::format("{},{},{},{}{}\n", part.number, names->product(part.product),
                        exact_seconds(part.entered), exact_seconds(part.left),
                        has_orders ? ',' + names->order(part.order) : "");
  };
}

// Dates, where there are any, let `samples` take the breaks and nights out again.
void log_steps(std::ostream* out, const Plant& plant, RunSettings& settings) {
  if (out != nullptr)
    *out << "part,product,order,step,station,machine,"
         << (plant.start ? "start,end\n" : "start (s),end (s)\n");
  settings.on_operation = [out, &plant,
                           names = std::make_shared<const LogNames>(plant)](const FinishedOperation& done) {
    const auto moment = [&](Micros time) {
      return plant.start ? exact_date(*plant.start, time) : exact_seconds(time);
    };
    *out << fmt::format("{},{},{},{},{},{},{},{}\n", done.part.number, names->product(done.part.product),
                        names->order(done.part.order), names->step(done.step),
                        csv_cell(plant.stations.at(done.station).name), done.machine + 1, moment(done.start),
                        moment(done.end));
  };
}

}  // namespace simwarp::line
