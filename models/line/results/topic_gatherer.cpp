#include "models/line/results/topic_gatherer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/line/results/lead_times.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

// The places of the figures, as in form_of().
enum OrderFigure : std::uint8_t { finished, lateness, on_time, completed };
enum VehicleFigure : std::uint8_t { loaded, empty, idle, down, waiting };

}  // namespace

TopicGatherer::TopicGatherer(const Layout& layout)
    : layout_(layout),
      plant_(layout.plant),
      shifts_(rows_of(plant_, Topic::shifts)),
      days_(rows_of(plant_, Topic::days)),
      first_midnight_(first_midnight(plant_)),
      last_release_(last_release(plant_)),
      has_own_delivery_times_(layout.products_may_wait || !layout.orders.all().empty()),
      paced_(paced_stations(plant_)),
      stocks_of_paces_(stocks_of_paces(plant_)) {
  for (const Topic topic : all_topics)
    topics_.emplace_back(rows_of(plant_, topic) * form_of(topic).figures.size());
}

double& TopicGatherer::at(Topic topic, std::size_t row, std::size_t figure) {
  return topics_[static_cast<std::size_t>(topic)][row * form_of(topic).figures.size() + figure];
}

void TopicGatherer::count_for_order(std::uint64_t part_number, Micros time) {
  const std::uint32_t index = layout_.orders.index_of_part(part_number);
  const double lacking =
      layout_.orders.all()[index].described->quantity - at(Topic::orders, index, completed)++;
  if (lacking <= 0) return;
  if (lacking == 1) at(Topic::orders, index, finished) = time;
  longest_pause_ = std::max(longest_pause_, time - std::max(last_progress_, last_release_));
  last_progress_ = time;
}

void TopicGatherer::take(const ProductLeft& record) {
  const Part part = record.part;
  Micros released = part.entered();
  if (part.of_order) {
    released = layout_.orders.of_part(part.number).described->release;
    count_for_order(part.number, record.left);
  } else if (const auto wait = waits_.find(part.number); wait != waits_.end()) {
    released = wait->second.released;
    take(CopiesChanged{part.number, -1});
  }
  const bool is_in_sequence = leaving_order_.add(serial_of(layout_, part), record.left);
  if (record.left <= plant_.warmup) return;
  in_sequence_ += is_in_sequence ? 1 : 0;
  if (has_own_delivery_times_) delivery_times_.add(record.left - released);
  // What leaves just as a shift or a day ends was made in it.
  const Micros made = record.left - 1;
  for (std::size_t shift = 0; shift < shifts_; ++shift)
    at(Topic::shifts, shift, 0) += plant_.shifts[shift].next_on(made) == made ? 1 : 0;
  if (const auto row = static_cast<std::size_t>((made - first_midnight_) / day); row < days_)
    ++at(Topic::days, row, 0);
}

void TopicGatherer::take(const CopiesChanged& record) {
  const auto wait = waits_.find(record.number);
  if (wait == waits_.end()) return;
  wait->second.inside += record.change;
  if (wait->second.inside == 0) waits_.erase(wait);
}

void TopicGatherer::take(const StepRecord& record) {
  at(Topic::steps, record.step, 0) = record.parts;
  at(Topic::steps, record.step, 1) = record.waiting / record.parts / second;
  at(Topic::steps, record.step, 2) = record.staying / record.parts / second;
}

void TopicGatherer::take(const PaceRecord& record) {
  at(Topic::paces, record.pace, 0) = record.stopped;
  at(Topic::paces, record.pace, 1) = record.blocked;
  at(Topic::paces, record.pace, 2) = record.moves;
  at(Topic::paces, record.pace, 3) = record.empty_places;
}

void TopicGatherer::take(const CrewShiftRecord& record) {
  const std::size_t row = record.crew * shifts_ + record.shift;
  at(Topic::crew_shifts, row, 0) = record.held_area / record.present_area;
  at(Topic::crew_shifts, row, 1) = record.present_area;
}

void TopicGatherer::take(const PaceStop& record) {
  const auto row = std::ranges::lower_bound(paced_, layout_.flow.index_of(record.station)) - paced_.begin();
  at(Topic::helpers, static_cast<std::size_t>(row), 0) = record.helped;
}

void TopicGatherer::take(const StockStop& record) {
  const auto row = std::ranges::lower_bound(stocks_of_paces_, StockOfPace{record.pace, record.stock}) -
                   stocks_of_paces_.begin();
  at(Topic::stock_stops, static_cast<std::size_t>(row), 0) = record.stopped;
}

void TopicGatherer::take(const FleetRecord& record) {
  for (std::size_t figure = 0;
       const double value : {record.loaded, record.empty, 0.0, record.down, record.waiting_area})
    at(Topic::vehicles, record.fleet, figure++) = value;
}

void TopicGatherer::take(const PoolRecord& record) {
  if (record.pool < layout_.pallet_provider() && record.walking_area > 0)
    at(Topic::walks, record.pool, 0) = record.walking_area / record.present_area;
  if (record.pool <= layout_.pallet_provider()) return;
  const std::uint32_t carrier = record.pool - layout_.carrier_provider(0);
  at(Topic::carriers, carrier, 0) = record.held_area / plant_.carriers[carrier].count;
  at(Topic::carriers, carrier, 1) = record.waiting_area;
}

Micros TopicGatherer::on_in_window(const Shift& shift, Micros end) const {
  return shift.on_before(std::max(end, plant_.warmup)) - shift.on_before(plant_.warmup);
}

void TopicGatherer::close(Figures& figures, Micros end, bool is_for_good) && {
  const Micros window = std::max(0.0, end - plant_.warmup);
  figures.completed_per_day = figures.completed * day / window;
  figures.delivery_time = has_own_delivery_times_ ? lead_time_of(delivery_times_) : figures.lead_time;
  close_orders(figures, end, is_for_good);
  if (end - first_midnight_ > static_cast<double>(days_) * day)  // a part of the list would mislead
    std::ranges::fill(topics_[static_cast<std::size_t>(Topic::days)], std::nan(""));
  figures.in_sequence = in_sequence_ / figures.completed;
  close_vehicles(end);
  for (const Topic topic : {Topic::stock_waits, Topic::helpers, Topic::stock_stops}) {
    for (double& time : topics_[static_cast<std::size_t>(topic)]) time /= window;
  }
  for (const Topic topic : {Topic::paces, Topic::carriers}) {
    for (std::size_t row = 0; row < rows_of(plant_, topic); ++row) {
      at(topic, row, 0) /= window;
      at(topic, row, 1) /= window;
    }
  }
  for (std::size_t index = 0; index < shifts_; ++index) {
    const Shift& shift = plant_.shifts[index];
    at(Topic::shifts, index, 1) = at(Topic::shifts, index, 0) * shift.turn() / on_in_window(shift, end);
    for (std::size_t crew = 0; crew < plant_.crews.size(); ++crew)
      at(Topic::crew_shifts, crew * shifts_ + index, 1) /= on_in_window(shift, end);
  }
  figures.topics = std::move(topics_);
}

void TopicGatherer::close_vehicles(Micros end) {
  const Micros window = std::max(0.0, end - plant_.warmup);
  for (std::uint32_t fleet = 0; fleet < plant_.fleets.size(); ++fleet) {
    const auto figure = [&](VehicleFigure which) -> double& { return at(Topic::vehicles, fleet, which); };
    const std::uint32_t shift = layout_.flow.held.shift_of_fleet(fleet);
    const Micros there =
        plant_.fleets[fleet].count * (shift != none ? on_in_window(plant_.shifts[shift], end) : window);
    figure(idle) = there - figure(loaded) - figure(empty) - figure(down);
    for (const VehicleFigure share : {loaded, empty, idle, down}) figure(share) /= there;
    figure(waiting) /= window;
  }
}

// An order that is not finished is late once its due date has passed. Before that nobody knows.
void TopicGatherer::close_orders(Figures& figures, Micros end, bool is_for_good) {
  const double unknown = std::nan("");
  const std::size_t orders = layout_.orders.all().size();
  double judged = 0;
  double in_time = 0;
  double made = 0;
  std::size_t open = 0;
  std::size_t first_open = 0;
  for (std::size_t row = 0; row < orders; ++row) {
    const Order& order = *layout_.orders.all()[row].described;
    const bool is_finished = at(Topic::orders, row, completed) >= order.quantity;
    const Micros finish = is_finished ? at(Topic::orders, row, finished) : unknown;
    const bool is_judged = order.due != never && (is_finished || is_for_good || order.due <= end);
    at(Topic::orders, row, finished) = finish / second;
    at(Topic::orders, row, lateness) = is_judged ? (finish - order.due) / second : unknown;
    at(Topic::orders, row, on_time) = !is_judged ? unknown : finish <= order.due ? 1 : 0;
    made += std::min<double>(at(Topic::orders, row, completed), order.quantity);
    if (!is_finished && open++ == 0) first_open = row;
    if (!is_judged || (plant_.warmup > 0 && finish <= plant_.warmup)) continue;
    ++judged;
    in_time += finish <= order.due ? 1 : 0;
  }
  figures.on_time = in_time / judged;
  figures.last_finish = orders > 0 && open == 0 ? last_progress_ / second : unknown;
  figures.rate_to_last_order =
      orders > 0 ? made * hour / std::max(open == 0 ? last_progress_ : end, 1.0) : unknown;
  figures.longest_pause = longest_pause_ / second;
  if (is_for_good) warn_of_orders(figures, open, first_open, end);
}

void TopicGatherer::warn_of_orders(Figures& figures, std::size_t open, std::size_t first_open,
                                   Micros end) const {
  if (open > 0) {
    figures.warnings.push_back(fmt::format(
        "{} of {} orders can never be finished, the first of them {}; nothing of an order was finished after "
        "{}, "
        "and the run gave up at {}",
        open, layout_.orders.all().size(), quote(layout_.orders.all()[first_open].described->name),
        format_duration(last_progress_), format_duration(end)));
  } else if (end <= plant_.warmup) {
    figures.warnings.emplace_back(
        "all orders were finished in the warm-up, so nothing was measured; leave it out");
  }
}

}  // namespace simwarp::line
