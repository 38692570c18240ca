#include "models/line/results/topic_gatherer.hpp"

#include <cmath>

#include "models/line/results/lead_times.hpp"

namespace simwarp::line {
namespace {

// The places of the figures, as in form_of().
enum OrderFigure : std::uint8_t { finished, lateness, on_time, completed };

}  // namespace

TopicGatherer::TopicGatherer(const Layout& layout)
    : layout_(layout),
      plant_(layout.plant),
      shifts_(rows_of(plant_, Topic::shifts)),
      days_(rows_of(plant_, Topic::days)),
      first_midnight_(first_midnight(plant_)),
      has_own_delivery_times_(layout.products_may_wait || !layout.orders.all().empty()) {
  for (const Topic topic : all_topics)
    topics_.emplace_back(rows_of(plant_, topic) * form_of(topic).figures.size());
}

double& TopicGatherer::at(Topic topic, std::size_t row, std::size_t figure) {
  return topics_[static_cast<std::size_t>(topic)][row * form_of(topic).figures.size() + figure];
}

void TopicGatherer::take(const ProductLeft& record) {
  const Part part = record.part;
  Micros released = part.entered();
  if (part.of_order) {
    const std::uint32_t index = layout_.orders.index_of_part(part.number);
    const PlannedOrder& order = layout_.orders.all()[index];
    released = order.described->release;
    if (++at(Topic::orders, index, completed) == order.described->quantity)
      at(Topic::orders, index, finished) = record.left;
  } else if (const auto wait = waits_.find(part.number); wait != waits_.end()) {
    released = wait->second.released;
    take(CopiesChanged{part.number, -1});
  }
  if (record.left <= plant_.warmup) return;
  if (has_own_delivery_times_) delivery_times_.add(record.left - released);
  // What leaves just as a shift or a day ends was made in it.
  const Micros made = record.left - 1;
  for (std::size_t shift = 0; shift < shifts_; ++shift)
    at(Topic::shifts, shift, 0) += plant_.shifts[shift].next_on(made) == made ? 1 : 0;
  if (days_ > 0) ++at(Topic::days, static_cast<std::size_t>((made - first_midnight_) / day), 0);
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

void TopicGatherer::take(const PoolRecord& record) {
  const std::uint32_t carrier = record.pool - layout_.carrier_pool(0);
  at(Topic::carriers, carrier, 0) = record.held_area / plant_.carriers[carrier].count;
  at(Topic::carriers, carrier, 1) = record.waiting_area;
}

Micros TopicGatherer::on_in_window(const Shift& shift, Micros end) const {
  return shift.on_before(std::max(end, plant_.warmup)) - shift.on_before(plant_.warmup);
}

void TopicGatherer::close(Figures& figures, Micros end) && {
  const Micros window = std::max(0.0, end - plant_.warmup);
  figures.completed_per_day = figures.completed * day / window;
  figures.delivery_time = has_own_delivery_times_ ? lead_time_of(delivery_times_) : figures.lead_time;
  close_orders(figures, end);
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

// An order that is not finished is late once its due date has passed. Before that nobody knows.
void TopicGatherer::close_orders(Figures& figures, Micros end) {
  const double unknown = std::nan("");
  double judged = 0;
  double in_time = 0;
  for (std::size_t row = 0; row < layout_.orders.all().size(); ++row) {
    const Order& order = *layout_.orders.all()[row].described;
    const bool is_finished = at(Topic::orders, row, completed) >= order.quantity;
    const Micros finish = is_finished ? at(Topic::orders, row, finished) : unknown;
    const bool is_judged = order.due != never && (is_finished || order.due <= end);
    at(Topic::orders, row, finished) = finish / second;
    at(Topic::orders, row, lateness) = is_judged ? (finish - order.due) / second : unknown;
    at(Topic::orders, row, on_time) = !is_judged ? unknown : finish <= order.due ? 1 : 0;
    judged += is_judged ? 1 : 0;
    in_time += is_judged && finish <= order.due ? 1 : 0;
  }
  figures.on_time = in_time / judged;
}

}  // namespace simwarp::line
