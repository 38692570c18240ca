#include "models/line/floor/pool.hpp"

#include <simwarp/lp/output.hpp>

namespace simwarp::line {

Pool::Pool(Section& section, std::uint32_t index)
    : section_(section), held_(section.warmup), waiting_(section.warmup), index_(index) {
  const Layout& layout = section.layout;
  const bool is_pallets = index == layout.pallet_pool();
  size_ = is_pallets ? layout.plant.wip_limit : layout.plant.crews[index].size;
  if (is_pallets) held_.add(layout.starting_products);
}

void Pool::acquire(const Claim& claim) {
  ++claims_made_;
  claims_.push(claim);
  waiting_.add(1);
  serve();
}

void Pool::release(std::uint32_t count) {
  held_.add(-std::int64_t{count});
  serve();
}

void Pool::serve() {
  while (!claims_.empty() && held_.level() + claims_[0].count <= size_) {
    const Claim claim = claims_.pop();
    waiting_.add(-1);
    held_.add(claim.count);
    section_.post(claim.claimant, claim.answer);
  }
}

void Pool::report() {
  record(PoolRecord{index_, claims_.empty() ? 0 : claims_[0].count, claims_.size(), claims_made_,
                    static_cast<double>(held_.area()), static_cast<double>(waiting_.area())});
}

}  // namespace simwarp::line
