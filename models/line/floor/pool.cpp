#include "models/line/floor/pool.hpp"

namespace simwarp::line {
namespace {

std::uint32_t size_of_pool(const Layout& layout, std::uint32_t index) {
  if (index < layout.pallet_pool()) return layout.plant.crews[index].size;
  return index == layout.pallet_pool() ? layout.plant.wip_limit
                                       : layout.plant.carriers[index - layout.carrier_pool(0)].count;
}

}  // namespace

Pool::Pool(Section& section, std::uint32_t index)
    : section_(section),
      size_(size_of_pool(section.layout, index)),
      tokens_(size_, section.warmup),
      index_(index) {
  const Layout& layout = section.layout;
  if (index == layout.pallet_pool()) tokens_.lent.add(layout.starting_products);
  if (index < layout.pallet_pool() && !layout.plant.shifts.empty())
    by_shift_ = std::make_unique<LevelAccount>(layout.plant, true);
  if (index <= layout.pallet_pool()) return;
  const Carrier& carrier = layout.plant.carriers[index - layout.carrier_pool(0)];
  ways_back_ = std::make_unique<Variates>(carrier.way_back, carrier.name, "return");
}

auto Pool::answer() {
  return [this](const Demand& claim) { section_.post(claim.claimant, claim.answer); };
}

void Pool::acquire(const Demand& claim) {
  ++claims_made_;
  if (tokens_.queue().empty()) last_empty_ = time();
  tokens_.acquire(claim, answer());
  if (by_shift_) by_shift_->set(static_cast<double>(tokens_.lent.level()));
}

void Pool::release(std::uint32_t count) {
  tokens_.release(count, answer());
  if (by_shift_) by_shift_->set(static_cast<double>(tokens_.lent.level()));
}

void Pool::bring_back() {
  const Micros way = ways_back_->draw();
  const Address self = section_.layout.pools[index_];
  if (way == 0) return section_.post(self, Note::Kind::release, Demand{1});
  send(self.section, delay(way), Note{Note::Kind::release, self.slot}.carrying(Demand{1}));
}

void Pool::report() {
  const Fifo<Demand>& claims = tokens_.queue();
  record(PoolRecord{index_, claims.empty() ? 0 : claims[0].count, claims.size(), claims_made_,
                    static_cast<double>(tokens_.lent.area()), static_cast<double>(tokens_.waiting.area()), 0,
                    last_empty_});
  if (!by_shift_) return;
  by_shift_->set(by_shift_->level());
  LevelAccount present(section_.layout.plant, true, size_);
  present.set(size_);
  record_shifts(index_, *by_shift_, present);
}

}  // namespace simwarp::line
