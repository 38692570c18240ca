#include "models/line/floor/inventory.hpp"

#include <algorithm>

namespace simwarp::line {

Inventory::Inventory(Section& section, std::uint32_t index)
    : Provider(Stage::supplies),
      section_(section),
      stock_(section.layout.plant.stocks[index]),
      lead_times_(stock_.lead_time.law(), stock_.name, "lead_time"),
      on_hand_(section.warmup, section.observation.bin_width),
      backlog_(section.warmup),
      index_(index) {
  on_hand_.add(stock_.initial ? *stock_.initial : stock_.order_up_to.value_or(0));
  if (stock_.quantity > 0) order(stock_.quantity, 0);
  reorder();
  opening_position_ = position();
}

void Inventory::request(const Request& claim, std::uint32_t call) {
  claims_.push({claim.count, call, claim.claimant});
  backlog_.add(claim.count);
  serve();
  reorder();
  if (time() > section_.warmup) {
    drawn_ += claim.count;
  } else {
    opening_position_ = position();
  }
}

Task Inventory::receive(std::int64_t count) {
  on_order_ -= count;
  on_hand_.add(count);
  serve();
  if (stock_.quantity > 0) order(stock_.quantity, stock_.deliver_every);
  co_return;
}

void Inventory::serve() {
  while (!claims_.empty() && on_hand_.level() > 0) {
    Claim& claim = claims_[0];
    const std::int64_t count = std::min<std::int64_t>(claim.count, on_hand_.level());
    on_hand_.add(-count);
    backlog_.add(-count);
    claim.count -= static_cast<std::uint32_t>(count);
    if (claim.count > 0) return;
    section_.post(claim.claimant, Note::Kind::granted, Request(section_.layout.stock_provider(index_)),
                  claim.call);
    claims_.pop();
  }
}

// Every order has its own lead time, so a later one may come first.
void Inventory::reorder() {
  if (!stock_.reorder_at || position() > *stock_.reorder_at) return;
  order(*stock_.order_up_to - position(), lead_times_.draw());
}

void Inventory::order(std::int64_t count, Micros lead_time) {
  on_order_ += count;
  if (time() > section_.warmup) ++orders_;
  spawn(receive(count), delay(lead_time));
}

void Inventory::report() {
  record_bins(on_hand_, index_);
  record(InventoryRecord{index_, stock_.quantity == 0 && backlog_.level() > on_order_, orders_,
                         static_cast<double>(on_hand_.area()), static_cast<double>(backlog_.area()), drawn_,
                         opening_position_, position()});
}

}  // namespace simwarp::line
