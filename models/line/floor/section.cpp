#include "models/line/floor/section.hpp"

#include <stdexcept>

#include "models/line/floor/arrivals.hpp"
#include "models/line/floor/breakdown.hpp"
#include "models/line/floor/courier.hpp"
#include "models/line/floor/depot.hpp"
#include "models/line/floor/dispatcher.hpp"
#include "models/line/floor/handover.hpp"
#include "models/line/floor/intake.hpp"
#include "models/line/floor/inventory.hpp"
#include "models/line/floor/order_ledger.hpp"
#include "models/line/floor/paced_line.hpp"
#include "models/line/floor/pool.hpp"
#include "models/line/floor/roster.hpp"

namespace simwarp::line {

Section::Section(const Layout& plant_layout, const StationSource& stations, const Observation& wanted,
                 std::uint32_t index)
    : layout(plant_layout),
      warmup(layout.plant.warmup),
      agenda(*this, layout.traffic.is_secluded(index)),
      census(*this, warmup, wanted.bin_width),
      observation(wanted),
      index_(index) {
  on<Announced>([this](const Announced& coming) { take_after(1, coming.note); });
  on<EndOfInstant>([this](EndOfInstant end) { agenda.settle_after([&] { agenda.decide(end.stage); }); });
  on<Note>([this](const Note& note) { agenda.settle_after([&] { take(note); }); });
  if (layout.plant.has_routes())
    on<Consignment>([this](const Consignment& each) { agenda.settle_after([&] { consign(index_, each); }); });
  agenda.settle_after([&] {
    build(stations);
    connect(stations);
  });
  for (const auto& machine : machines_) agenda.settle_after([&] { agenda.set_free(*machine); });
  agenda.begin();
}

Section::~Section() = default;

// The pieces are made side by side, so that those of one station lie together in memory.
void Section::build(const StationSource& stations) {
  const auto positions = layout.cells.in(index_);
  const auto supplies = layout.buffers.in(index_);
  cells_.reserve(positions.size());
  for (const std::uint32_t provider : layout.providers.in(index_))
    providers_.push_back(make_provider(provider));
  machines_.reserve(positions.size());
  buffers_.reserve(supplies.size());
  for (const std::uint32_t position : positions) descriptions.keep_name(stations.at(position).name);
  for (std::uint32_t slot = 0; slot < std::max(positions.size(), supplies.size()); ++slot) {
    if (slot < positions.size()) {
      const Station& station = stations.at(positions[slot]);
      Cell& cell = *cells_.emplace_back(std::make_unique<Cell>(*this, positions[slot], station));
      for (std::uint32_t number = 0; number < station.machines; ++number)
        machines_.push_back(std::make_unique<Machine>(cell, station, number));
    }
    if (slot < supplies.size()) buffers_.push_back(std::make_unique<Buffer>(*this, supplies[slot], stations));
  }
  for (const std::uint32_t source : layout.sources.in(index_))
    sources_.push_back(std::make_unique<Arrivals>(*this, source));
  if (layout.ledger.section == index_) ledger_ = std::make_unique<OrderLedger>(layout);
}

std::unique_ptr<Provider> Section::make_provider(std::uint32_t index) {
  if (index >= layout.fleet_provider(0))
    return std::make_unique<Depot>(*this, index - layout.fleet_provider(0));
  if (index >= layout.stock_provider(0))
    return std::make_unique<Inventory>(*this, index - layout.stock_provider(0));
  if (index < layout.pallet_provider() && layout.flow.teams().roster_of(index) != none)
    return std::make_unique<Roster>(*this, index);
  return std::make_unique<Pool>(*this, index);
}

void Section::connect(const StationSource& stations) {
  SharedBays bays;
  for (const auto& cell : cells_) cell->connect(bays);
  for (const auto& buffer : buffers_) buffer->connect();
  for (const auto& machine : machines_) machine->connect();
  for (const auto& cell : cells_) {
    const std::uint32_t pace = layout.flow.node(cell->position).pace;
    if (pace != none && layout.flow.paced_stations(pace).front() == cell->position)
      lines_.push_back(std::make_unique<PacedLine>(*this, pace, stations));
  }
}

void Section::post(std::uint32_t section, const Note& note) {
  if (section == index_) return take(note);
  if (layout.traffic.is_secluded(index_) && note.kind != Note::Kind::finished)
    throw std::logic_error("the layout has overlooked a link between two sections");
  send(section, note);
}

void Section::consign(std::uint32_t section, const Consignment& consignment) {
  if (section != index_) return send(section, consignment);
  if (!dispatcher_) dispatcher_ = std::make_unique<Dispatcher>(*this);
  dispatcher_->add(consignment);
}

void Section::post_after(Micros span, std::uint32_t section, const Note& note) {
  if (section == index_) {
    take_after(span, note);
  } else {
    send(section, delay(span - 1), Announced{note});
  }
}

void Section::take_after(Micros span, const Note& note) {
  if (idle_couriers_ == nullptr)
    idle_couriers_ = couriers_.emplace_back(std::make_unique<Courier>(*this)).get();
  Courier& courier = *std::exchange(idle_couriers_, idle_couriers_->next_idle);
  courier.bring(note, span, note.kind == Note::Kind::arrive ? cells_[note.slot].get() : nullptr);
}

void Section::take_back(Courier& courier) { courier.next_idle = std::exchange(idle_couriers_, &courier); }

/// Leaves a note for the end of the instant if its order among the others could matter.
void Section::take(const Note& note) {
  using Kind = Note::Kind;
  using Group = Agenda::Group;
  switch (note.kind) {
    case Kind::expect: return agenda.defer(Stage::parts, Group::returning, 0, note);
    case Kind::forget:
    case Kind::cancel: return agenda.defer(Stage::parts, Group::calling, 0, note);
    case Kind::unloaded: return agenda.defer(Stage::people, Group::returning, note.tag, note);
    case Kind::ride: {
      // The parts of one station may have come by different dispatchers.
      const auto part = note.carried<Part>();
      return agenda.defer(
          Stage::people, Group::calling, note.tag, note,
          static_cast<std::uint32_t>(part.number) << 12U | static_cast<std::uint32_t>(part.step));
    }
    case Kind::call:
    case Kind::remake:
    case Kind::rework: return agenda.defer(Stage::parts, Group::returning, note.tag, note);
    case Kind::arrive: return agenda.defer(Stage::parts, Group::arriving, note.tag, note);
    case Kind::pass:
    case Kind::pass_blocking:
    case Kind::pass_leading: return agenda.defer(Stage::parts, Group::arriving, note.tag, note, 1);
    case Kind::release:
      if (!providers_[note.slot]->is_awaited()) break;
      return agenda.defer(providers_[note.slot]->stage, Group::returning, note.carried<Request>().row, note);
    case Kind::request: {
      // Within a station, repairs and services come first, and then the machines in the order that they were
      // loaded.
      const auto request = note.carried<Request>();
      return agenda.defer(providers_[note.slot]->stage, Group::calling, request.row, note,
                          request.is_for_repair ? 0 : note.tag + 1);
    }
    case Kind::granted:
    case Kind::revoked:
      require_awaited(note.slot < claimants_.size());
      if (claimants_[note.slot]->answered_in_turn_at == none) break;
      return agenda.defer(Stage::parts, Group::calling, claimants_[note.slot]->answered_in_turn_at, note,
                          note.tag);
    default: break;
  }
  agenda.add(note);
}

void Section::act_on(const Note& note) {
  using Kind = Note::Kind;
  switch (note.kind) {
    case Kind::offer: return buffers_[note.slot]->put(note.carried<Part>());
    case Kind::ready: return buffers_[note.slot]->line_up();
    case Kind::cancel: return buffers_[note.slot]->cancel(note.carried<Cancellation>(), note.tag);
    case Kind::taken: return cells_[note.slot]->part_taken();
    case Kind::arrive:
    case Kind::pass: return cells_[note.slot]->intake()->arrive(note.carried<Part>(), none);
    case Kind::pass_blocking: return cells_[note.slot]->intake()->arrive(note.carried<Part>(), note.tag);
    case Kind::pass_leading:
      return cells_[note.slot]->intake()->arrive_leading(note.carried<Part>(), note.tag);
    case Kind::moved_on: return cells_[note.slot]->tooling->outlet.moved_on(note.carried<Part>());
    case Kind::rework: return cells_[note.slot]->intake()->add_rework(note.carried<Part>());
    case Kind::expect: return cells_[note.slot]->intake()->expect(note.carried<Part>());
    case Kind::forget: return cells_[note.slot]->intake()->forget(note.carried<Part>());
    case Kind::ride:
      return static_cast<Depot&>(*providers_[note.slot]).request_ride(note.carried<Part>(), note.tag);
    case Kind::unloaded:
      return static_cast<Depot&>(*providers_[note.slot]).note_unloaded(note.carried<Part>());
    case Kind::dispatch: return dispatcher_->dispatch(note.slot);
    case Kind::call: return sources_[note.slot]->release_called(note.carried<Part>());
    case Kind::request: return providers_[note.slot]->request(note.carried<Request>(), note.tag);
    case Kind::release: return providers_[note.slot]->release(note.carried<Request>());
    case Kind::granted:
    case Kind::revoked: return claimants_[note.slot]->answer(note);
    case Kind::leave: census.count_travelling(-1); return census.count_out(note.carried<Part>());
    case Kind::remake: return sources_[note.slot]->remake(note.carried<Loss>());
    case Kind::finished: return ledger_->count_finished(note.carried<Part>().number);
  }
}

Address Section::enrol(Claimant& claimant) {
  claimants_.push_back(&claimant);
  return address_of(static_cast<std::uint32_t>(claimants_.size() - 1));
}

Breakdown& Section::lend_breakdown() {
  if (idle_breakdowns_.empty()) return *breakdowns_.emplace_back(std::make_unique<Breakdown>());
  Breakdown& breakdown = *idle_breakdowns_.back();
  idle_breakdowns_.pop_back();
  return breakdown;
}

void Section::finish() {
  std::uint64_t inside = 0;
  for (auto first = machines_.begin(); const auto& cell : cells_) {
    const auto end = std::find_if(first, machines_.end(),
                                  [&](const auto& machine) { return &machine->cell() != cell.get(); });
    inside += cell->report({std::exchange(first, end), end});
  }
  for (const auto& buffer : buffers_) inside += buffer->report();
  for (const auto& line : lines_) line->report();
  for (const auto& source : sources_) source->report();
  for (const auto& provider : providers_) provider->report();
  for (const auto& breakdown : breakdowns_) breakdown->report();
  census.report(inside);
}

}  // namespace simwarp::line
