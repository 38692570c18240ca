#include "models/line/floor/vehicle.hpp"

#include <algorithm>

#include "models/line/floor/depot.hpp"

namespace simwarp::line {

Vehicle::Vehicle(Depot& depot) : depot_(depot), life_(depot.draw_life()) { place = depot_place; }

std::string Vehicle::name() const { return depot_.fleet.name; }

void Vehicle::go_on_tour(std::vector<std::uint32_t> stocks) {
  bins_ = std::move(stocks);
  std::ranges::sort(
      bins_, std::greater(),
      [&stops = depot_.section.layout.transport.stop_of_stock](std::uint32_t stock) { return stops[stock]; });
  schedule(this);
}

void Vehicle::fetch(Part part, std::uint32_t from) {
  part_ = part;
  from_ = from;
  schedule(this);
}

void Vehicle::enter(Duty duty) { depot_.account(std::exchange(duty_, duty), std::exchange(since_, time())); }

Task Vehicle::body() {
  const Layout& layout = depot_.section.layout;
  for (;;) {
    if (!bins_.empty()) {
      co_await tour();
      co_await passivate();
      continue;
    }
    const Recipe& next = layout.recipes.of_step(step_of(layout, part_));
    if (place != from_) co_await drive(from_, Duty::empty);
    if (depot_.fleet.handle) co_await spend(depot_.draw_handling(), Duty::loaded);
    co_await drive(next.queue, Duty::loaded);
    if (depot_.fleet.handle) co_await spend(depot_.draw_handling(), Duty::loaded);
    if (duty_ != Duty::loaded) enter(Duty::loaded);
    depot_.unload(*this, next);
    co_await passivate();
  }
}

Task Vehicle::tour() {
  Section& section = depot_.section;
  const std::vector<std::uint32_t>& stops = depot_.drives.stops;
  const auto next_with_bins = [&] {
    return bins_.empty() ? stops.size() : section.layout.transport.stop_of_stock[bins_.back()];
  };
  const auto next_from = [&](std::size_t stop) { return depot_.fleet.every > 0 ? stop : next_with_bins(); };
  co_await drive(depot_place, Duty::empty);
  for (std::size_t stop = next_from(0); stop < stops.size(); stop = next_from(stop + 1)) {
    co_await drive(stops[stop], bins_.empty() ? Duty::empty : Duty::loaded);
    for (; next_with_bins() == stop; bins_.pop_back()) {
      co_await spend(depot_.draw_handling(), Duty::loaded);
      section.post(section.layout.providers[section.layout.stock_provider(bins_.back())], Note::Kind::release,
                   Request(1));
    }
  }
  co_await drive(depot_place, Duty::empty);
  depot_.take_back(*this);
}

Task Vehicle::drive(std::uint32_t to, Duty duty) {
  return spend(depot_.draw_drive(std::exchange(place, to), to), duty);
}

Task Vehicle::spend(Micros span, Duty duty) {
  while (span > 0) {
    if (life_ == 0) {
      enter(Duty::down);
      co_await hold(depot_.draw_repair());
      life_ = depot_.draw_life();
    }
    const Micros stretch = std::min(span, life_);
    span -= stretch;
    life_ -= stretch;
    enter(duty);
    co_await hold(depot_.shift != nullptr ? depot_.shift->finish(time(), stretch) - time() : stretch);
  }
}

}  // namespace simwarp::line
