#include "models/line/floor/pool.hpp"

namespace simwarp::line {
namespace {

std::uint32_t size_of_pool(const Layout& layout, std::uint32_t index) {
  if (index < layout.pallet_provider()) return layout.plant.crews[index].size;
  return index == layout.pallet_provider() ? layout.plant.wip_limit
                                           : layout.plant.carriers[index - layout.carrier_provider(0)].count;
}

}  // namespace

Pool::Pool(Section& section, std::uint32_t index)
    : Provider(index < section.layout.pallet_provider() ? Stage::people : Stage::supplies),
      section_(section),
      size_(size_of_pool(section.layout, index)),
      index_(index),
      tokens_(size_, section.warmup) {
  const Layout& layout = section.layout;
  if (index == layout.pallet_provider()) tokens_.lent.add(layout.starting_products);
  if (index < layout.pallet_provider() && !layout.plant.shifts.empty())
    by_shift_ = std::make_unique<AccountByShift>(layout.plant);
  if (index <= layout.pallet_provider()) return;
  const Carrier& carrier = layout.plant.carriers[index - layout.carrier_provider(0)];
  if (carrier.way_back)
    ways_back_ = std::make_unique<Variates>(carrier.way_back.law(), carrier.name, "return");
}

auto Pool::answer() {
  return [this](const Claim& claim) {
    if (claim.claimant.section != none)
      section_.post(claim.claimant, Note::Kind::granted, Request(index_), claim.call);
  };
}

void Pool::request(const Request& request, std::uint32_t call) {
  ++claims_made_;
  if (tokens_.queue().empty()) last_empty_ = time();
  tokens_.acquire({request.count, call, request.claimant}, answer());
  if (by_shift_) by_shift_->set(static_cast<double>(tokens_.lent.level()));
}

bool Pool::try_to_take_one() {
  const bool is_free = has_one_free();
  if (is_free) request(Request(1), 0);
  return is_free;
}

void Pool::release(const Request& request) {
  if (const Micros way = ways_back_ && !request.is_complete ? ways_back_->draw() : 0; way > 0) {
    Request back = request;
    back.is_complete = 1;
    const Address self = section_.layout.providers[index_];
    return section_.post_after(way, self.section, Note(Note::Kind::release, self.slot).carrying(back));
  }
  tokens_.release(request.count, answer());
  if (by_shift_) by_shift_->set(static_cast<double>(tokens_.lent.level()));
}

void Pool::report() {
  const Fifo<Claim>& claims = tokens_.queue();
  record(PoolRecord{index_, claims.empty() ? 0 : claims[0].count, claims.size(), claims_made_,
                    static_cast<double>(tokens_.lent.area()), static_cast<double>(tokens_.waiting.area()), 0,
                    last_empty_});
  if (!by_shift_) return;
  by_shift_->add(0);
  AccountByShift present(section_.layout.plant, size_);
  present.add(0);
  record_shifts(index_, *by_shift_, present);
}

}  // namespace simwarp::line
