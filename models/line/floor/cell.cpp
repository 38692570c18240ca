#include "models/line/floor/cell.hpp"

#include "models/line/floor/handover.hpp"
#include "models/line/floor/kit.hpp"
#include "models/line/floor/picker.hpp"
#include "models/line/plant/columns.hpp"

namespace simwarp::line {
namespace {

bool needs_only_time(const Layout& layout, std::uint32_t index, const Station& station) {
  return needs_of(station) == Needs::time && !layout.flow.node(index).is_picked &&
         layout.flow.stock_needs(index).empty();
}

std::unique_ptr<Extras> extras_of(const Station& station, std::string_view name, const Plant& plant) {
  auto extras = std::make_unique<Extras>(Extras{Variates(station.details->setup, name, "setup"),
                                                stream_for(name, "rework"),
                                                stream_for(name, "scrap"),
                                                {}});
  if (station.details->product_cycles.empty()) return extras;
  for (const Product& product : plant.products) {
    std::optional<Variates>& variates = extras->product_cycles.emplace_back();
    const Distribution& cycle = cycle_for(station, product.name);
    if (&cycle != &station.cycle) variates.emplace(cycle, name, "cycle." + product.name);
  }
  return extras;
}

}  // namespace

Cell::Cell(Section& home, std::uint32_t its_position, const Station& described, bool was_folded)
    : section(home),
      index(home.layout.plant.folds.station_at(its_position) & 0xff'ffff),
      is_folded(was_folded),
      position(its_position & 0xff'ffff),
      room_(described.buffer_after == unlimited ? INT64_MAX : described.buffer_after - described.start_with),
      cycle_(Variates(station().cycle, described.name, "cycle")),
      wear(described) {
  const Layout& layout = section.layout;
  fails_on_calendar = can_fail_while_free(described);
  ages = described.mtbf && !fails_on_calendar;
  in_gantt = !section.observation.in_gantt.empty() && section.observation.in_gantt[position];
  is_detailed = in_gantt || node().shift != none || !described.details->services.empty();
  is_plain = needs_only_time(layout, index, described) && !fails_on_calendar;
  if (!is_plain || in_gantt || !layout.flow.has_plain_input(index))
    extras = extras_of(station(), described.name, layout.plant);
  if (!is_plain && described.machines > 1) extras->loads_in_turn = layout.flow.has_plain_input(index);
  if (node().shift != none) extras->shift = &layout.plant.shifts[node().shift];
}

void Cell::connect() {
  const Flow& flow = section.layout.flow;
  buffer_ = section.buffer_at(position);
  if (flow.has_plain_input(index)) {
    if (!loads_in_turn()) plain_input = section.buffer_at(section.layout.plain_supply_of(index, position));
  } else {
    extras->kit = section.kit(index);
    extras->passes_over_down_machines =
        !node().is_picked && (node().has_rival_machines || flow.shares_a_supply(index));
  }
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

void Cell::unload_elsewhere(Part part) {
  if (section.layout.flow.delivers(index)) {
    section.count_out(part);
    room_ = 1;  // there is always room outside
  } else {
    section.post(section.layout.buffers.at(position), Note::Kind::offer, part);
  }
}

void Cell::ask_otherwise(Machine& machine) {
  if (picker() != nullptr) return picker()->set_free(machine);
  node().has_rival_machines || loads_in_turn() ? starved_.push_in_turn(machine) : starved_.push(machine);
  machine.tell_kit(machine.is_down());
  if (extras && extras->kit != nullptr && !extras->kit->has_choice()) return extras->kit->add_machine();
  const Layout& layout = section.layout;
  section.post(layout.intake_of(index, position),
               layout.flow.has_plain_input(index) ? Note::Kind::want_part : Note::Kind::want_kit);
}

Micros Cell::draw_cycle(Part part) {
  if (!extras || extras->product_cycles.empty()) return cycle_.draw();
  std::optional<Variates>& own = extras->product_cycles[part.product];
  return own ? own->draw() : cycle_.draw();
}

bool Cell::draw_rework(double share) {
  if (share == 0 || !extras->rework.draw(share)) return false;
  if (time() > section.warmup) ++extras->reworked;
  return true;
}

bool Cell::draw_scrap(double share) {
  if (share == 0 || !extras->scrap.draw(share)) return false;
  if (time() > section.warmup) ++extras->scrapped;
  return true;
}

std::uint64_t Cell::report(std::span<const std::unique_ptr<Machine>> machines) {
  Standing standing;
  std::uint64_t parts = 0;
  for (const auto& machine : machines) parts += machine->report(standing);
  if (picker() != nullptr) parts += picker()->report(standing);
  std::array<Micros, state_count> spans = extras ? extras->time_in : decltype(spans)();
  for (const State state : {State::down, State::blocked, State::starved, State::busy})
    spans.at(static_cast<std::size_t>(state)) = time_in(state);
  const bool has_services = !station().details->services.empty();
  for (const Micros span : std::span(spans).first(has_services ? state_count : state_count - 1))
    add_to_digest(span);
  add_to_digest(operations_);
  record(CellRecord{position, station().machines, standing, spans, operations_, extras ? extras->scrapped : 0,
                    operations_ + (extras ? extras->batched : 0), extras ? extras->reworked : 0});
  return parts;
}

}  // namespace simwarp::line
