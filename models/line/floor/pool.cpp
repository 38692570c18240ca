#include "models/line/floor/pool.hpp"

namespace simwarp::line {

Pool::Pool(Section& section, std::uint32_t index)
    : section_(section),
      tokens_(index == section.layout.pallet_pool() ? section.layout.plant.wip_limit
                                                    : section.layout.plant.crews[index].size,
              section.warmup),
      index_(index) {
  if (index == section.layout.pallet_pool()) tokens_.lent.add(section.layout.starting_products);
}

auto Pool::answer() {
  return [this](const Demand& claim) { section_.post(claim.claimant, claim.answer); };
}

void Pool::acquire(const Demand& claim) {
  ++claims_made_;
  tokens_.acquire(claim, answer());
}

void Pool::release(std::uint32_t count) { tokens_.release(count, answer()); }

void Pool::report() {
  const Fifo<Demand>& claims = tokens_.queue();
  record(PoolRecord{index_, claims.empty() ? 0 : claims[0].count, claims.size(), claims_made_,
                    static_cast<double>(tokens_.lent.area()), static_cast<double>(tokens_.waiting.area())});
}

}  // namespace simwarp::line
