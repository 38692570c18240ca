#include <simwarp/detail/kernel/time_warp/cuts/census_taking.hpp>

namespace simwarp::detail {

CensusTaking::CensusTaking(Rank& rank, std::function<CensusOrders(const CensusFigures&)> decide)
    : rank_(rank), decide_(std::move(decide)) {
  rank.parcel_takers[Parcel::readings] = [this](int, std::string_view bytes) {
    auto [readings, has_steps] = decode<std::pair<ReadingsByLp, bool>>(bytes);
    readings_.merge(readings);
    is_anything_left_ = is_anything_left_ || has_steps;
  };
  rank.parcel_takers[Parcel::census_orders] = [this](int, std::string_view bytes) {
    std::tie(orders_, is_anything_left_) = decode<std::pair<CensusOrders, bool>>(bytes);
  };
}

void CensusTaking::send(const Cut& /*cut*/) {
  Population& population = *rank_.population;
  std::pair<ReadingsByLp, bool> own({}, population.queue.size() > 0 || population.wakes.time() < forever);
  rank_.census.read(population,
                    [&](std::uint32_t lp, std::vector<Reading> of_lp) { own.first[lp] = std::move(of_lp); });
  rank_.aggregator.post_parcel(0, Parcel::readings, encode(own));
}

void CensusTaking::receive(const Cut& /*cut*/) {
  if (!rank_.is_first()) return;
  CensusFigures figures{rank_.census.next_time()};
  for (auto& [lp, of_lp] : std::exchange(readings_, {})) figures.add(lp, std::move(of_lp));
  rank_.pulse.is_writing = true;
  const std::pair<CensusOrders, bool> orders(decide_(figures), is_anything_left_);
  rank_.pulse.is_writing = false;
  rank_.aggregator.post_to_all(Parcel::census_orders, encode(orders));
}

void CensusTaking::conclude(const Cut& /*cut*/) {
  for (const Event& broadcast :
       rank_.census.conclude(orders_, std::exchange(is_anything_left_, false), rank_.end))
    rank_.population->queue_for_all(broadcast);
}

}  // namespace simwarp::detail
