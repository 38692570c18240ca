#include "models/line/floor/inventory.hpp"

#include <algorithm>

#include "models/line/floor/level_account.hpp"

namespace simwarp::line {

Inventory::Inventory(Section& section, std::uint32_t index)
    : Provider(Stage::supplies),
      section_(section),
      stock_(section.layout.plant.stocks[index]),
      lead_times_(stock_.lead_time.law(), stock_.name, "lead_time"),
      on_hand_(section.warmup, section.observation.bin_width),
      backlog_(section.warmup),
      index_(index) {
  on_hand_.add(stock_.initial ? *stock_.initial
                              : stock_.order_up_to.value_or(std::int64_t{stock_.bin} * stock_.bins));
  if (stock_.quantity > 0) order(stock_.quantity, 0);
  reorder();
  opening_position_ = position();
}

void Inventory::request(const Request& claim, std::uint32_t call) {
  claims_.push({claim, call, time()});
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

void Inventory::release(const Request& bins) {
  on_order_ -= std::int64_t{bins.count} * stock_.bin;
  on_hand_.add(std::int64_t{bins.count} * stock_.bin);
  serve();
}

void Inventory::call_bins(std::int64_t drawn, std::uint32_t row) {
  drawn_of_bin_ += drawn;
  const auto emptied = static_cast<std::uint32_t>(drawn_of_bin_ / stock_.bin);
  if (emptied == 0) return;
  drawn_of_bin_ %= stock_.bin;
  on_order_ += std::int64_t{emptied} * stock_.bin;
  if (time() > section_.warmup) orders_ += emptied;
  const Layout& layout = section_.layout;
  section_.post(layout.providers[layout.fleet_provider(layout.flow.held.fleet_of(index_))],
                Note::Kind::request, Request(emptied, row), index_);
}

void Inventory::account_for(const Claim& claim) {
  if (claim.since == time()) return;
  const std::uint32_t shift = section_.layout.flow.node(claim.request.row).shift;
  starved_ += measured_since(claim.since, section_.warmup,
                             shift != none ? &section_.layout.plant.shifts[shift] : nullptr);
}

void Inventory::serve() {
  while (!claims_.empty() && on_hand_.level() > 0) {
    Claim& claim = claims_[0];
    const std::int64_t count = std::min<std::int64_t>(claim.request.count, on_hand_.level());
    on_hand_.add(-count);
    backlog_.add(-count);
    if (stock_.bin > 0) call_bins(count, claim.request.row);
    claim.request.count -= static_cast<std::uint32_t>(count);
    if (claim.request.count > 0) return;
    section_.post(claim.request.claimant, Note::Kind::granted,
                  Request(section_.layout.stock_provider(index_)), claim.call);
    account_for(claim);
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
  for (std::uint32_t place = 0; place < claims_.size(); ++place) account_for(claims_[place]);
  record(InventoryRecord{index_, stock_.quantity == 0 && stock_.bin == 0 && backlog_.level() > on_order_,
                         orders_, static_cast<double>(on_hand_.area()), static_cast<double>(backlog_.area()),
                         drawn_, opening_position_, position(), starved_});
}

}  // namespace simwarp::line
