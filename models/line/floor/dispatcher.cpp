#include "models/line/floor/dispatcher.hpp"

#include <fmt/format.h>

#include "models/line/floor/cell.hpp"
#include "models/line/floor/router.hpp"
#include "models/line/floor/sequencer.hpp"

namespace simwarp::line {

void Dispatcher::add(const Consignment& consignment) {
  const Note note(Note::Kind::dispatch, static_cast<std::uint32_t>(waiting_.size()));
  waiting_.push_back(consignment);
  section_.agenda.defer(Stage::parts, Agenda::Group::calling, static_cast<std::uint32_t>(consignment.from),
                        note);
}

void Dispatcher::dispatch(std::uint32_t slot) {
  Consignment consignment = waiting_[slot];
  if (++dispatched_ == waiting_.size()) {
    waiting_.clear();
    dispatched_ = 0;
  }
  const Layout& layout = section_.layout;
  const std::uint32_t first = step_of(layout, consignment.part);
  const StepRow row = layout.flow.held.row_of(first);
  const std::uint32_t chosen = row.size() > 1 ? choose(row) : first;
  for (std::uint32_t other = first; other < row.end && !layout.sequence.empty(); ++other) {
    if (other != chosen) call_off_step(section_, consignment.part, layout.recipes.of_step(other));
  }
  consignment.part.set_step(static_cast<std::uint32_t>(consignment.part.step) + chosen - first);
  const Recipe& next = layout.recipes.of_step(chosen);
  ++section_.cell(next.home)->tooling->load;
  ship(section_, consignment, next);
}

Dispatcher::Chooser& Dispatcher::chooser_of(StepRow row) {
  if (const auto known = choosers_.find(row.first); known != choosers_.end()) return known->second;
  const Flow& flow = section_.layout.flow.held;
  const std::uint32_t product = flow.steps()[row.first].product;
  const std::string purpose = fmt::format("send.{}", row.first - flow.first_step(product));
  return choosers_
      .emplace(row.first, Chooser{stream_for(section_.layout.plant.products[product].name, purpose)})
      .first->second;
}

std::uint32_t Dispatcher::choose(StepRow row) {
  const auto steps = std::span(section_.layout.flow.held.steps()).subspan(row.first, row.size());
  const Send rule = steps[0].described->send;
  if (rule == Send::least_loaded) return least_loaded(row);
  Chooser& chooser = chooser_of(row);
  if (rule == Send::in_turn) return static_cast<std::uint32_t>(row.first + chooser.turns++ % row.size());
  double left = 0;
  for (const Flow::RouteStep& step : steps) left += step.described->share;
  left *= chooser.random.uniform01();
  std::size_t place = 0;
  while (place + 1 < row.size() && (left -= steps[place].described->share) >= 0) ++place;
  return static_cast<std::uint32_t>(row.first + place);
}

std::uint32_t Dispatcher::least_loaded(StepRow row) const {
  const Layout& layout = section_.layout;
  std::uint32_t best = none;
  double least = never;
  for (auto step = static_cast<std::uint32_t>(row.first); step < row.end; ++step) {
    const double load = static_cast<double>(section_.cell(layout.recipes.of_step(step).home)->tooling->load) /
                        layout.plant.stations[layout.flow.held.steps()[step].station].machines;
    if (load < least) std::tie(best, least) = std::pair(step, load);
  }
  return best;
}

}  // namespace simwarp::line
