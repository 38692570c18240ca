#include "models/line/floor/section.hpp"

#include "models/line/floor/arrivals.hpp"
#include "models/line/floor/breakdown.hpp"
#include "models/line/floor/handover.hpp"
#include "models/line/floor/inventory.hpp"
#include "models/line/floor/kit.hpp"
#include "models/line/floor/order_ledger.hpp"
#include "models/line/floor/pool.hpp"
#include "models/line/floor/roster.hpp"
#include "models/line/floor/shop.hpp"

namespace simwarp::line {
namespace {

template <class Piece>
std::uint32_t next_slot(const std::vector<Piece>& pieces) {
  return static_cast<std::uint32_t>(pieces.size());
}

}  // namespace

Section::Section(const Layout& plant_layout, const AllStations& stations, const Observation& wanted,
                 std::uint32_t index)
    : layout(plant_layout),
      observation(wanted),
      warmup(layout.plant.warmup),
      index_(index),
      wip_(warmup, observation.bin_width) {
  build(stations);
  for (const auto& buffer : buffers_) buffer->connect();
  for (const std::uint32_t station : layout.kits.in(index_))
    kits_.push_back(std::make_unique<Kit>(*this, station));
  for (const auto& cell : cells_) cell->connect();
  for (const auto& machine : machines_) machine->connect();
  if (shop_) {
    shop_->connect();
    for (const auto& buffer : buffers_) buffer->offer_starting_parts();
  }
  on<Note>([this](const Note& note) {
    take(note);
    settle();
  });
  for (const auto& machine : machines_) {
    set_free(*machine);
    settle();
  }
}

Section::~Section() = default;

void Section::unfold(const AllStations& stations) {
  const auto for_each_folded = [&](const auto& visit) {
    for (const std::uint32_t position : layout.cells.in(index_)) {
      if (stations.is_folded(position)) visit(position);
    }
  };
  std::size_t count = 0;
  std::size_t name_bytes = 0;
  for_each_folded([&](std::uint32_t position) {
    ++count;
    name_bytes += stations[position].name.size();
  });
  if (count == 0) return;
  unfolded_ = std::make_unique<UnfoldedStations>();
  unfolded_->reserve(count, name_bytes);
  for_each_folded([&](std::uint32_t position) { unfolded_->add(position, stations[position]); });
}

void Section::add_cell(std::uint32_t position, const AllStations& stations) {
  Cell& cell = *cells_.emplace_back(std::make_unique<Cell>(*this, position, stations));
  if (cell.node().is_picked && !shop_) shop_ = std::make_unique<Shop>(*this);
  if (cell.node().is_picked) shop_->add_station(cell);
  for (std::uint32_t count = 0; count < cell.station().machines; ++count) {
    machines_.push_back(cell.picker() != nullptr ? cell.picker()->make_machine(next_slot(machines_))
                                                 : std::make_unique<Machine>(cell, next_slot(machines_)));
  }
}

// The pieces are made side by side, so that those of one station lie together in memory.
void Section::build(const AllStations& stations) {
  const auto positions = layout.cells.in(index_);
  const auto supplies = layout.buffers.in(index_);
  unfold(stations);
  cells_.reserve(positions.size());
  machines_.reserve(positions.size());
  buffers_.reserve(supplies.size());
  for (std::uint32_t slot = 0; slot < std::max(positions.size(), supplies.size()); ++slot) {
    if (slot < positions.size()) add_cell(positions[slot], stations);
    if (slot < supplies.size()) buffers_.push_back(std::make_unique<Buffer>(*this, supplies[slot], stations));
  }
  for (const std::uint32_t source : layout.sources.in(index_))
    sources_.push_back(std::make_unique<Arrivals>(*this, source));
  for (const std::uint32_t roster : layout.rosters.in(index_))
    rosters_.push_back(std::make_unique<Roster>(*this, roster));
  for (const std::uint32_t pool : layout.pools.in(index_))
    pools_.push_back(std::make_unique<Pool>(*this, pool));
  for (const std::uint32_t stock : layout.stocks.in(index_))
    inventories_.push_back(std::make_unique<Inventory>(*this, stock));
  if (layout.ledger.section == index_) ledger_ = std::make_unique<OrderLedger>(layout);
}

void Section::deliver(std::uint32_t section, const Note& note) {
  if (section == index_) {
    notes_.push(note);
  } else {
    send(section, note);
  }
}

void Section::settle() {
  for (;;) {
    while (!freed_.empty()) freed_.pop().collect();
    if (notes_.empty()) return;
    take(notes_.pop());
  }
}

Arbiter& Section::arbiter() {
  if (!arbiter_) arbiter_ = std::make_unique<Arbiter>();
  return *arbiter_;
}

void Section::take(const Note& note) {
  if (note.kind == Note::Kind::decide) return decide(static_cast<Stage>(note.slot));
  if (!defers(note)) act_on(note);
}

/// Leaves a note with the arbiter if its order among those of the instant could matter.
bool Section::defers(const Note& note) {
  using Kind = Note::Kind;
  const auto call_for = [&](Stage stage) {
    const auto demand = note.carried<Demand>();
    // A station's repairs stay in the order of their calls, as the processes that make them are shared.
    arbiter().add(stage, Turn::calling, demand.rank, note,
                  is_for_work(demand.rank) ? demand.claimant.slot : 0);
  };
  switch (note.kind) {
    case Kind::rework:
    case Kind::picked_rework: arbiter().add(Stage::parts, Turn::returning, note.tag, note); return true;
    case Kind::arrive:
    case Kind::pass:
    case Kind::pass_blocking:
      arbiter().add(Stage::parts, Turn::arriving, note.tag, note, note.kind == Kind::arrive ? 0 : 1);
      return true;
    case Kind::load:
      if (!cells_[note.slot]->loads_in_turn()) return false;
      arbiter().add(Stage::parts, Turn::arriving, cells_[note.slot]->index, note);
      return true;
    case Kind::kit_alarm:
    case Kind::want_kit:
    case Kind::kit_served:
      if (!kits_[note.slot]->has_choice()) return false;
      arbiter().add(Stage::parts, note.kind == Kind::kit_alarm ? Turn::returning : Turn::calling,
                    kits_[note.slot]->station(), note, note.kind == Kind::want_kit ? 2 : 1);
      return true;
    case Kind::release:
      if (!pools_[note.slot]->is_awaited()) return false;
      [[fallthrough]];
    case Kind::acquire: call_for(pools_[note.slot]->is_crew() ? Stage::people : Stage::supplies); return true;
    case Kind::draw: call_for(Stage::supplies); return true;
    case Kind::enlist:
    case Kind::dismiss:
      call_for(Stage::people);
      rosters_[note.slot]->ask_for_review();
      return true;
    default: return false;
  }
}

// Nothing is settled in between, as what follows in another section could not count yet either.
void Section::decide(Stage stage) {
  arbiter().decide(
      stage, [this](const Note& note) { act_on(note); },
      [&] {
        if (stage == Stage::parts && shop_) shop_->decide();
      });
}

void Section::act_on(const Note& note) {
  using Kind = Note::Kind;
  switch (note.kind) {
    case Kind::nothing:
    case Kind::decide: break;
    case Kind::offer: buffers_[note.slot]->put(note.carried<Part>()); break;
    case Kind::taken: cells_[note.slot]->part_taken(); break;
    case Kind::want_part: buffers_[note.slot]->want(); break;
    case Kind::want_kit: kits_[note.slot]->add_machine(); break;
    case Kind::ready: buffers_[note.slot]->line_up(); break;
    case Kind::machine_down: kits_[note.slot]->count_down(1); break;
    case Kind::machine_up: kits_[note.slot]->count_down(-1); break;
    case Kind::kit_alarm: kits_[note.slot]->collect(); break;
    case Kind::load: cells_[note.slot]->load(note.carried<Part>()); break;
    case Kind::rework: kits_[note.slot]->add_rework(note.carried<Part>()); break;
    case Kind::load_rework: cells_[note.slot]->load_rework(note.carried<Part>()); break;
    case Kind::acquire: pools_[note.slot]->acquire(note.carried<Demand>()); break;
    case Kind::release: pools_[note.slot]->release(note.carried<Demand>().count); break;
    case Kind::come_off: pools_[note.slot]->bring_back(); break;
    case Kind::draw: inventories_[note.slot]->draw(note.carried<Demand>()); break;
    case Kind::delivery: inventories_[note.slot]->receive(note.carried<Demand>().count); break;
    case Kind::machine_served: machines_[note.slot]->served(); break;
    case Kind::crew_served:
    case Kind::granted:
    case Kind::revoked:
      require_awaited(note.slot < calls_.size());
      calls_[note.slot]->answer(note);
      break;
    case Kind::enlist: rosters_[note.slot]->enlist(note.carried<Demand>(), note.tag); break;
    case Kind::dismiss: rosters_[note.slot]->dismiss(note.carried<Demand>()); break;
    case Kind::remake: sources_[note.slot]->remake(note.carried<Loss>()); break;
    case Kind::kit_served: kits_[note.slot]->pallet_granted(); break;
    case Kind::source_served: sources_[note.slot]->pallet_granted(); break;
    case Kind::review: rosters_[note.slot]->review(); break;
    case Kind::alarm: cells_[note.slot]->picker()->wake(); break;
    case Kind::arrive:
    case Kind::pass: cells_[note.slot]->picker()->arrive(note.carried<Part>(), none); break;
    case Kind::pass_blocking: cells_[note.slot]->picker()->arrive(note.carried<Part>(), note.tag); break;
    case Kind::moved_on: cells_[note.slot]->picker()->moved_on(note.carried<Part>()); break;
    case Kind::leave:
      count_travelling(-1);
      count_out(note.carried<Part>());
      break;
    case Kind::picked_rework: cells_[note.slot]->picker()->add_rework(note.carried<Part>()); break;
    case Kind::picker_served: cells_[note.slot]->picker()->pallet_granted(); break;
    case Kind::finished: ledger_->count_finished(note.carried<Part>().number); break;
  }
}

void Section::send_back(std::uint32_t from, std::uint32_t station, Part rework) {
  const bool is_picked = layout.flow.node(station).is_picked;
  post(is_picked ? layout.cells[station] : layout.kits[station],
       is_picked ? Note::Kind::picked_rework : Note::Kind::rework, rework, from);
}

std::uint32_t Section::add_call(CrewCall& call) {
  calls_.push_back(&call);
  return next_slot(calls_) - 1;
}

Breakdown& Section::lend_breakdown() {
  if (idle_breakdowns_.empty()) {
    return *breakdowns_.emplace_back(std::make_unique<Breakdown>(*this));
  }
  Breakdown& breakdown = *idle_breakdowns_.back();
  idle_breakdowns_.pop_back();
  return breakdown;
}

void Section::count_in(Part part) {
  ++balance_.in;
  if (part.is_product) wip_.add(1);
}

void Section::count_copies(Part part, std::uint32_t copies) {
  balance_.in += copies;
  if (!part.is_product) return;
  wip_.add(copies);
  if (layout.products_may_wait && !part.of_order) record(CopiesChanged{part.number, copies});
}

void Section::count_out(Part part) {
  ++balance_.out;
  free_carriers(part);
  if (part.of_order) count_for_order(part);
  if (!part.is_product) return;
  add_to_digest(part.entered());
  record(ProductLeft{part, time()});
  remove_products(1, part.has_pallet() ? 1 : 0);
}

void Section::count_scrapped(Part part, double yield) {
  ++balance_.scrapped;
  count_lost(part);
  if (part.is_product) remove_products(1, part.has_pallet() ? 1 : 0);
  if (!part.of_order) return;
  post(layout.sources[layout.orders.of_part(part.number).supply - layout.flow.stations()], Note::Kind::remake,
       Loss{part.number, yield});
}

void Section::collect_feeder(FeederParts& feeders, Part part, bool joins_main) {
  if (part.of_order && !joins_main) feeders.of_orders.push_back(part);
  ++feeders.parts;
  feeders.products += part.is_product ? 1U : 0U;
  feeders.pallets += part.has_pallet() ? 1U : 0U;
  count_lost(part);
}

void Section::build_in(FeederParts& feeders) {
  balance_.built_in += feeders.parts;
  if (feeders.products > 0) remove_products(feeders.products, feeders.pallets);
  for (Part part : feeders.of_orders) {
    part.is_product = false;  // whatever it could have been
    count_for_order(part);
  }
  feeders.of_orders.clear();
  feeders.parts = feeders.products = feeders.pallets = 0;
}

void Section::count_for_order(Part part) {
  if (!part.is_product) record(OrderPartUsed{part.number, time()});
  if (layout.ledger.section != none) post(layout.ledger, Note::Kind::finished, part);
}

void Section::count_lost(Part part) {
  free_carriers(part);
  if (layout.products_may_wait && part.is_product && !part.of_order) record(CopiesChanged{part.number, -1});
}

void Section::remove_products(std::uint32_t count, std::uint32_t pallets) {
  wip_.add(-std::int64_t{count});
  if (layout.plant.wip_limit != unlimited && pallets > 0) release_pallets(pallets);
}

void Section::free_carriers(Part part) {
  part.for_each_carrier([&](std::uint32_t carrier) { free_carrier(carrier); });
}

void Section::free_carrier(std::uint32_t carrier) {
  post(layout.pools[layout.carrier_pool(carrier)], Note::Kind::come_off);
}

void Section::claim_pallet(Note::Kind answer, std::uint32_t row, std::uint32_t slot) {
  post(layout.pools[layout.pallet_pool()], Note::Kind::acquire,
       demand_of(1, answer, rank_of_call(row), address_of(slot)));
}

void Section::release_pallets(std::uint32_t count) {
  post(layout.pools[layout.pallet_pool()], Note::Kind::release, Demand{count});
}

// What is inside is counted piece by piece, and not derived, so that the balance is a real check.
void Section::finish() {
  Balance balance = balance_;
  std::span<const std::unique_ptr<Machine>> machines = machines_;
  for (const auto& cell : cells_) {
    const std::size_t count = cell->station().machines;
    balance.inside += cell->report(machines.first(count));
    machines = machines.subspan(count);
  }
  for (const auto& buffer : buffers_) balance.inside += buffer->report();
  for (const auto& kit : kits_) balance.inside += kit->report();
  for (const auto& source : sources_) source->report();
  for (const auto& pool : pools_) pool->report();
  for (const auto& roster : rosters_) roster->report();
  if (shop_) shop_->report();
  for (const auto& inventory : inventories_) inventory->report();
  for (const auto& breakdown : breakdowns_) breakdown->report();
  record_bins(wip_, none);
  record(SectionRecord{wip_.area(), travelling_, balance});
}

}  // namespace simwarp::line
