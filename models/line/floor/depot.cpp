#include "models/line/floor/depot.hpp"

#include <algorithm>

namespace simwarp::line {

// It decides last in an instant, when the calls that the stocks make in it are in.
Depot::Depot(Section& home, std::uint32_t index)
    : Provider(Stage::people),
      section(home),
      fleet(home.layout.plant.fleets[index]),
      drives(home.layout.transport.of_fleet[index]),
      index_(index),
      drive_times_(nullptr, fleet.name, "drive"),
      handlings_(fleet.handle.law(), fleet.name, "handle"),
      lives_(fleet.mtbf.law(), fleet.name, "vehicle.mtbf"),
      repairs_(fleet.mttr.law(), fleet.name, "vehicle.mttr"),
      waiting_(home.warmup) {
  if (const std::uint32_t own = home.layout.flow.held.shift_of_fleet(index); own != none)
    shift = &home.layout.plant.shifts[own];
  while (vehicles_.size() < fleet.count) free_.add(*vehicles_.emplace_back(std::make_unique<Vehicle>(*this)));
  if (fleet.every > 0) schedule(this);
}

Task Depot::body() {
  for (;;) {
    is_tour_due_ = true;
    section.agenda.defer_review(*this);
    co_await hold(fleet.every);
  }
}

Task Depot::await_shift() {
  awaits_shift_ = false;
  section.agenda.defer_review(*this);
  co_return;
}

void Depot::note_calls() {
  if (waiting_.level() == 0) last_empty_ = time();
  waiting_.set(bins_.size() + rides_.size());
}

void Depot::request(const Request& request, std::uint32_t call) {
  for (std::uint32_t bin = 0; bin < request.count; ++bin) bins_.push({++calls_, call});
  section.agenda.defer_review(*this);
}

void Depot::request_ride(Part part, std::uint32_t from) {
  rides_.push({++calls_, part, from});
  section.agenda.defer_review(*this);
}

// A tour that finds no call is left out, but not before its instant is over.
bool Depot::is_time_for_bins() {
  if (fleet.every == 0) return !bins_.empty() && (rides_.empty() || bins_[0].ticket < rides_[0].ticket);
  if (bins_.empty() && std::exchange(is_tour_due_, false)) left_out_at_ = time();
  return !bins_.empty() && (is_tour_due_ || left_out_at_ == time());
}

void Depot::review() {
  if (const Micros on = shift != nullptr ? shift->next_on(time()) : time(); on > time()) {
    if (!std::exchange(awaits_shift_, true)) spawn(await_shift(), at(on));
    return note_calls();
  }
  while (!free_.empty()) {
    if (is_time_for_bins()) {
      std::vector<std::uint32_t> stocks;
      while (!bins_.empty() && stocks.size() < fleet.load) stocks.push_back(bins_.pop().stock);
      take_nearest(depot_place).go_on_tour(std::move(stocks));
      is_tour_due_ = false;
      left_out_at_ = never;
    } else if (!rides_.empty()) {
      const RideCall ride = rides_.pop();
      take_nearest(ride.from).fetch(ride.part, ride.from);
    } else {
      break;
    }
  }
  note_calls();
}

void Depot::unload(Vehicle& vehicle, const Recipe& next) {
  const Part part = vehicle.part();
  section.post(next.home, next.has_few_places ? Note::Kind::pass_blocking : Note::Kind::pass, part,
               section.layout.flow.supplies() + index_);
  next.has_few_places ? void(unloading_.emplace(std::uint64_t{part.number}, &vehicle)) : take_back(vehicle);
}

void Depot::note_unloaded(Part part) {
  const auto [first, end] = unloading_.equal_range(part.number);
  const auto found =
      std::find_if(first, end, [&](const auto& entry) { return entry.second->part() == part; });
  require_awaited(found != end);
  take_back(*found->second);
  unloading_.erase(found);
}

void Depot::take_back(Vehicle& vehicle) {
  vehicle.enter(Vehicle::Duty::idle);
  free_.add(vehicle);
  section.agenda.defer_review(*this);
}

void Depot::account(Vehicle::Duty duty, Micros since) {
  time_in_.at(static_cast<std::size_t>(duty)) += measured_since(since, section.warmup, shift);
}

Micros Depot::draw_drive(std::uint32_t from, std::uint32_t to) {
  const Law* way = drives.ways.between(from, to);
  return way != nullptr ? drive_times_.draw(way) : 0;
}

void Depot::report() {
  for (const auto& vehicle : vehicles_) vehicle->enter(vehicle->duty());
  const std::uint32_t provider = section.layout.fleet_provider(index_);
  if (unloading_.size() < vehicles_.size()) record(Halt{provider, none});
  for (const auto& [number, vehicle] : unloading_) record(Halt{provider, vehicle->place});
  note_calls();
  record(FleetRecord{index_, rides_.size(), time_in_[0], time_in_[1], time_in_[2], waiting_.area(),
                     static_cast<double>(calls_), last_empty_});
}

}  // namespace simwarp::line
