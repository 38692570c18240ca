#include "models/line/floor/inventory.hpp"

#include <algorithm>

namespace simwarp::line {

Inventory::Inventory(Section& section, std::uint32_t index)
    : section_(section),
      stock_(section.layout.plant.stocks[index]),
      lead_times_(stock_.lead_time, stock_.name, "lead_time"),
      on_hand_(section.warmup, section.observation.bin_width),
      backlog_(section.warmup),
      index_(index) {
  on_hand_.add(stock_.initial ? *stock_.initial : stock_.order_up_to.value_or(0));
  if (stock_.quantity > 0) order(stock_.quantity, 0);
  review();
  opening_position_ = position();
}

void Inventory::draw(const Demand& claim) {
  claims_.push(claim);
  backlog_.add(claim.count);
  serve();
  review();
  if (time() > section_.warmup) {
    drawn_ += claim.count;
  } else {
    opening_position_ = position();
  }
}

void Inventory::receive(std::uint32_t count) {
  on_order_ -= count;
  on_hand_.add(count);
  serve();
  if (stock_.quantity > 0) order(stock_.quantity, stock_.deliver_every);
}

void Inventory::serve() {
  while (!claims_.empty() && on_hand_.level() > 0) {
    Demand& claim = claims_[0];
    const std::int64_t count = std::min<std::int64_t>(claim.count, on_hand_.level());
    on_hand_.add(-count);
    backlog_.add(-count);
    claim.count -= static_cast<std::uint32_t>(count);
    if (claim.count > 0) return;
    section_.post(claim.claimant, claim.answer);
    claims_.pop();
  }
}

// Every order has its own lead time, so a later one may come first.
void Inventory::review() {
  if (!stock_.reorder_at || position() > *stock_.reorder_at) return;
  order(*stock_.order_up_to - position(), lead_times_.draw());
}

void Inventory::order(std::int64_t count, Micros lead_time) {
  on_order_ += count;
  if (time() > section_.warmup) ++orders_;
  const Address self = section_.layout.stocks[index_];
  send(self.section, delay(lead_time),
       Note{Note::Kind::delivery, self.slot}.carrying(Demand{static_cast<std::uint32_t>(count)}));
}

void Inventory::report() {
  record_bins(on_hand_, index_);
  record(InventoryRecord{index_, stock_.quantity == 0 && backlog_.level() > on_order_, orders_,
                         static_cast<double>(on_hand_.area()), static_cast<double>(backlog_.area()), drawn_,
                         opening_position_, position()});
}

}  // namespace simwarp::line
