#include "models/line/floor/cell.hpp"

#include "models/line/floor/handover.hpp"
#include "models/line/shop/picker.hpp"

namespace simwarp::line {
namespace {

std::unique_ptr<Extras> extras_of(const Station& station, const Plant& plant, bool is_picked) {
  const bool by_product =
      !plant.products.empty() && (station.details->setup || !station.details->product_cycles.empty());
  if (!is_picked && !by_product && station.details->rework == 0 && station.details->scrap == 0)
    return nullptr;
  auto extras = std::make_unique<Extras>(Extras{Variates(station.details->setup, station.name, "setup"),
                                                stream_for(station.name, "rework"),
                                                stream_for(station.name, "scrap"),
                                                {}});
  if (station.details->product_cycles.empty()) return extras;
  for (const Product& product : plant.products) {
    std::optional<Variates>& variates = extras->product_cycles.emplace_back();
    const Distribution& cycle = cycle_for(station, product.name);
    if (&cycle != &station.cycle) variates.emplace(cycle, station.name, "cycle." + product.name);
  }
  return extras;
}

}  // namespace

Cell::Cell(Section& home, std::uint32_t station_index)
    : section(home),
      index(station_index),
      room_(station().buffer_after == unlimited ? INT64_MAX : station().buffer_after - station().start_with),
      cycle_(Variates(station().cycle, station().name, "cycle")),
      extras(extras_of(station(), home.layout.plant, node().is_picked)) {
  const Station& described = station();
  const bool on_calendar = described.mtbf && described.details->failure_clock == FailureClock::calendar;
  if (described.mtbf) {
    wear = std::make_unique<Wear>(Wear{Variates(described.mtbf, described.name, "mtbf"),
                                       Variates(described.mttr, described.name, "mttr"), on_calendar});
  }
  if (node().shift != none) shift = &section.layout.plant.shifts[node().shift];
  in_gantt = !section.observation.in_gantt.empty() && section.observation.in_gantt[index];
  is_detailed = in_gantt || shift != nullptr || !described.details->services.empty();
  is_plain = !extras && !on_calendar && shift == nullptr && node().workers == none && stock_needs().empty();
}

void Cell::connect() {
  intake_ = section.intake(index);
  buffer_ = section.buffer(index);
  if (intake_ != nullptr) plain_input = intake_->plain_input();
}

Surroundings Cell::surroundings() const {
  const Cell* upstream = plain_input != nullptr ? plain_input->supplier() : nullptr;
  return {plain_input, buffer_, upstream != nullptr ? &upstream->room_ : nullptr,
          buffer_ != nullptr ? buffer_->plain_taker() : nullptr};
}

void Cell::unload_elsewhere(Part part) {
  if (section.layout.flow.delivers(index)) {
    section.count_out(part);
    room_ = 1;  // there is always room outside
  } else {
    section.post(section.layout.buffers[index], Note::Kind::offer, part);
  }
}

void Cell::ask_elsewhere(Machine& machine) {
  if (picker != nullptr) return picker->set_free(machine);
  starved_.push(machine);
  section.post(section.layout.intakes[index], Note::Kind::want);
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
  if (picker != nullptr) parts += picker->report(standing);
  const bool has_services = !station().details->services.empty();
  for (const Micros span : std::span(time_in).first(has_services ? state_count : state_count - 1))
    add_to_digest(span);
  add_to_digest(operations_);
  record(CellRecord{index, standing, time_in, operations_, extras ? extras->scrapped : 0,
                    operations_ + (extras ? extras->batched : 0), extras ? extras->reworked : 0});
  return parts;
}

}  // namespace simwarp::line
