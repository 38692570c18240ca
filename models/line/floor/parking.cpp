#include "models/line/floor/parking.hpp"

#include <utility>

namespace simwarp::line {

bool Parking::has_at(std::uint32_t place, std::uint32_t count) const {
  for (auto mover = by_place_.lower_bound(place);
       count > 0 && mover != by_place_.end() && mover->place == place; ++mover)
    --count;
  return count == 0;
}

void Parking::add(Mover& mover) {
  mover.parked_as = ++parked_;
  by_age_.push_back(mover);
  by_place_.insert(mover);
}

Mover& Parking::take(Mover& mover) {
  by_age_.erase(by_age_.iterator_to(mover));
  by_place_.erase(by_place_.iterator_to(mover));
  return mover;
}

Mover& Parking::take_nearest(const Ways& ways, std::uint32_t to) {
  if (has_at(to)) return take(*by_place_.lower_bound(to));
  if (ways.are_all_alike()) return take_oldest();
  const auto rank_of = [&](const Mover& mover) {
    const Distribution::Law* way = ways.between(mover.place, to);
    return std::pair(way != nullptr ? way->mean * way->factor : 0, mover.parked_as);
  };
  Mover* nearest = &by_age_.front();
  auto best = rank_of(*nearest);
  for (auto mover = by_place_.begin(); mover != by_place_.end();
       mover = by_place_.upper_bound(mover->place)) {
    if (const auto rank = rank_of(*mover); rank < best) std::tie(nearest, best) = std::pair(&*mover, rank);
  }
  return take(*nearest);
}

}  // namespace simwarp::line
