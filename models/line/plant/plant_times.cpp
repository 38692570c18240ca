#include "models/line/plant/plant_times.hpp"

#include <algorithm>
#include <set>

namespace simwarp::line {
namespace {

bool is_drawn(const Distribution& time) {
  const Distribution::Law* law = time.law();
  if (law == nullptr || law->kind == Distribution::Kind::fixed || law->kind == Distribution::Kind::replay)
    return false;
  return law->kind != Distribution::Kind::samples ||
         std::ranges::adjacent_find(*law->values, std::not_equal_to()) != law->values->end();
}

bool is_chance(double share) { return share > 0 && share < 1; }

bool has_shares(const Mix& mix) {
  return std::ranges::any_of(mix.shares, [](Mix::Share each) { return is_chance(each.share); });
}

bool has_drawn_time(const SharedMatrix& matrix) {
  return matrix && std::ranges::any_of(matrix->times, is_drawn);
}

bool has_random_step(const Plant& plant) {
  std::set<SharedMatrix> matrices;
  bool found = false;
  for (const Product& product : plant.products) {
    for (const Step& step : product.route) {
      for_each_time_in_step(step, [&](const Distribution& time, TimeOf) { found = found || is_drawn(time); });
      found = found || is_chance(step.visit) || is_chance(step.rework) || is_chance(step.scrap) ||
              is_chance(step.share);
      matrices.insert(step.setup_matrix);
    }
  }
  return found || std::ranges::any_of(matrices, has_drawn_time);
}

bool has_drawn_way(const WayTimes& ways) { return is_drawn(ways.time) || has_drawn_time(ways.matrix); }

bool has_drawn_drive(const Fleet& fleet) {
  return has_drawn_way(fleet.drive) || is_drawn(fleet.handle) || is_drawn(fleet.mtbf) || is_drawn(fleet.mttr);
}

}  // namespace

bool is_random(const Station& station) {
  return has_any_time(station, is_drawn) || is_chance(station.details->rework) ||
         is_chance(station.details->scrap) || has_drawn_time(station.details->setup_matrix);
}

bool is_random(const Plant& plant) {
  using std::ranges::any_of;
  return any_of(plant.stations, [](const Station& station) { return is_random(station); }) ||
         any_of(plant.folds.all(), &Fold::is_random) || has_random_step(plant) || has_shares(plant.mix) ||
         any_of(plant.sources,
                [](const Source& each) { return is_drawn(each.every) || has_shares(each.mix); }) ||
         any_of(plant.stocks, is_drawn, &Stock::lead_time) ||
         any_of(plant.carriers, is_drawn, &Carrier::way_back) ||
         any_of(plant.crews, has_drawn_way, &Crew::walk) || any_of(plant.fleets, has_drawn_drive);
}

}  // namespace simwarp::line
