#include "models/line/floor/cell.hpp"

#include "models/line/floor/handover.hpp"
#include "models/line/floor/intake.hpp"
#include "models/line/floor/paced_line.hpp"
#include "models/line/floor/routine.hpp"
#include "models/line/plant/columns.hpp"

namespace simwarp::line {

Cell::Cell(Section& home, std::uint32_t its_position, const Station& station)
    : section(home),
      position(its_position),
      room_(has_chain(station) && !home.layout.flow.delivers(its_position) ? 0
            : station.buffer_after == unlimited                            ? INT64_MAX
                                                : station.buffer_after - station.start_with),
      cycle_(Variates(section.descriptions.keep(station.cycle), station.name, "cycle")),
      wear(section.descriptions.keep_failures(station, section.layout.flow.node(position).repair_crew),
           station.name) {
  const WholeFlow& flow = section.layout.flow;
  const Flow::Node node = flow.node(position);
  fails_on_calendar = can_fail_while_free(station);
  ages = station.mtbf && !fails_on_calendar;
  is_plain = needs_of(station) == Needs::time && !node.is_picked && !node.is_caller &&
             flow.stock_needs(position).empty();
  is_detailed = node.shift != none || !station.details->services.empty() ||
                section.observation.charts(position) || section.observation.has_operations;
  // Machines that differ, by their setups or their wear, must get their parts in a set order. Plain ones with
  // a continuous cycle time are never free in the same instant, unless they were blocked and so have an
  // order.
  const bool may_tie = !is_plain || (station.mtbf && can_repeat(station.cycle.law()));
  const bool needs_intake = !flow.has_plain_input(position) || (station.machines > 1 && may_tie);
  if (!is_plain || needs_intake || is_detailed) tooling = std::make_unique<Tooling>(*this, station);
  if (needs_intake) tooling->intake = std::make_unique<Intake>(*this, station);
}

void Cell::connect(SharedBays& bays) {
  buffer_ = section.buffer(position);
  if (tooling) tooling->connect(section);
  if (intake() != nullptr) return intake()->connect(bays);
  plain_input = section.buffer(section.layout.flow.inputs(position).front());
  plain_input->serve_only(*this);
}

Surroundings Cell::surroundings(const Machine& machine) const {
  const auto distance = [&](const void* piece) {
    const auto from = reinterpret_cast<std::intptr_t>(&machine);
    return piece == nullptr ? 0 : static_cast<std::int32_t>(reinterpret_cast<std::intptr_t>(piece) - from);
  };
  const Cell* upstream = plain_input != nullptr ? plain_input->supplier() : nullptr;
  return {distance(plain_input), distance(buffer_),
          distance(upstream != nullptr ? &upstream->room_ : nullptr)};
}

void Cell::offer_elsewhere(Part part) {
  if (const Address buffer = section.layout.buffers[position]; buffer.section != none) {
    section.post(buffer, Note::Kind::offer, part);
  } else {
    section.census.count_out(part);
    room_ = 1;  // there is always room outside
  }
}

void Cell::ask_intake(Machine& machine) {
  machine.routine() == nullptr || machine.routine()->note_part_gone() ? intake()->set_free(machine)
                                                                      : machine.hand_on_next();
}

void Cell::tell_paced_line() {
  require_awaited(tooling && tooling->line != nullptr);
  tooling->line->has_room();
}

std::uint64_t Cell::report(std::span<const std::unique_ptr<Machine>> machines) {
  Standing standing{.names_parts = !section.layout.sequence.empty()};
  std::uint64_t parts = 0;
  for (const auto& machine : machines) parts += machine->report(standing);
  if (intake() != nullptr) parts += intake()->report(standing);
  CellRecord figures{
      position, static_cast<std::uint32_t>(machines.size()), standing, {}, operations_, 0, operations_, 0};
  if (tooling) tooling->report(figures);
  for (const State state : {State::down, State::blocked, State::starved, State::busy})
    figures.time_in.at(static_cast<std::size_t>(state)) = time_in(state);
  const bool has_services = tooling && !tooling->services.empty();
  for (const Micros span : std::span(figures.time_in).first(has_services ? state_count : state_count - 1))
    add_to_digest(span);
  add_to_digest(operations_);
  record(figures);
  return parts;
}

}  // namespace simwarp::line
