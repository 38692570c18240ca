#include "models/line/floor/arrivals.hpp"

#include "models/line/floor/handover.hpp"
#include "models/line/floor/sequencer.hpp"

namespace simwarp::line {

Arrivals::Arrivals(Section& section, std::uint32_t index)
    : section_(section),
      index_(index),
      supply_(section.layout.flow.stations() + index),
      source_(section.layout.plant.sources[index]),
      address_(section.enrol(*this)),
      queue_(section.buffer(supply_)),
      gate_(section, supply_, source_.name),
      gaps_(source_.every.law(), source_.name, "every") {
  if (const std::uint32_t shift = section.layout.flow.shift_of_source(supply_); shift != none)
    shift_ = &section.layout.plant.shifts[shift];
  if (queue_ == nullptr) router_.emplace(section, supply_, source_.name);
  schedule(this);
}

// What would come as a shift ends comes when the next begins.
Micros Arrivals::after(Micros from, Micros span) const {
  return shift_ != nullptr ? shift_->next_on(shift_->finish(from, span)) : from + span;
}

Task Arrivals::body() {
  if (source_.every && shift_ != nullptr) co_await hold(after(0, 0));
  while (source_.every) {
    arrive(gate_.next());
    co_await hold(after(time(), gaps_.draw()) - time());
  }
  for (const Micros moment : source_.at ? std::span(*source_.at) : std::span<const Micros>()) {
    co_await hold(after(0, moment) - time());
    arrive(gate_.next());
  }
  for (const std::uint32_t index : section_.layout.orders.by_release(index_)) {
    const PlannedOrder& order = section_.layout.orders.all()[index];
    if (const Micros moment = after(order.release, 0); moment > time()) co_await hold(moment - time());
    for (std::uint32_t part = 0; part < order.parts; ++part) {
      release(order, order.first_part + part);
    }
  }
  if (source_.is_endless) claim_pallet();
}

void Arrivals::release(const PlannedOrder& order, std::uint64_t number) {
  const std::uint32_t product = order.described->product;
  Part part = new_part(number, product, becomes_product(section_.layout.flow, supply_, product));
  part.of_order = true;
  part.set_step(order.first_step);
  arrive(part);
}

void Arrivals::remake(const Loss& loss) {
  const PlannedOrder& order = section_.layout.orders.of_part(loss.number);
  double& spare =
      spare_.emplace(order.first_part, order.parts * order.yield - order.described->quantity).first->second;
  for (spare -= loss.products; spare < -1e-9; spare += order.yield) release(order, loss.number);
}

void Arrivals::release_called(Part part) {
  part.is_product = becomes_product(section_.layout.flow, supply_, part.product);
  arrive(part);
}

void Arrivals::arrive(Part part) {
  ++arrivals_;
  if (section_.layout.plant.wip_limit == unlimited || !part.is_product) return enter(part);
  awaiting_pallets_.push(part);
  claim_pallet();
}

void Arrivals::claim_pallet() {
  section_.post(section_.layout.providers[section_.layout.pallet_provider()], Note::Kind::request,
                Request(1, supply_, address_));
}

void Arrivals::answer(const Note& /*note*/) {
  if (source_.is_endless) {
    enter(gate_.next());
    return claim_pallet();
  }
  require_awaited(!awaiting_pallets_.empty());
  Part part = awaiting_pallets_.pop();
  if (part.entered() < time() && !part.of_order) record(PalletWait{part.number, part.entered()});
  part.enter_at(time());
  enter(part);
}

void Arrivals::enter(Part part) {
  section_.census.count_in(part);
  const Layout& layout = section_.layout;
  if (router_) router_->advance(part);
  if (const std::uint32_t step = step_of(layout, part);
      !layout.sequence.empty() && (!router_ || step != none))
    announce(section_, part,
             router_ ? layout.node_of(layout.recipes.of_step(step)) : layout.flow.index_of(supply_));
  router_ ? void(router_->forward(part, 0)) : queue_->put(part);
}

void Arrivals::report() const {
  record(SourceRecord{supply_, arrivals_, source_.is_endless ? 1 : awaiting_pallets_.size()});
}

}  // namespace simwarp::line
