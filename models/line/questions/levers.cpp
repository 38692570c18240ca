#include "models/line/questions/levers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "models/line/loading/load.hpp"
#include "models/line/questions/places.hpp"

namespace simwarp::line {
namespace {

using LeverKind = Lever::Kind;

constexpr double shorter = 0.9;

void shorten(Distribution& time) {
  if (time) time = time.scaled(shorter);
}

SharedMatrix shortened_matrix(const SetupMatrix& given) {
  SetupMatrix matrix = given;
  std::ranges::for_each(matrix.times, shorten);
  return std::make_shared<const SetupMatrix>(std::move(matrix));
}

void shorten_ways(WayTimes& ways) {
  shorten(ways.time);
  if (ways.matrix) ways.matrix = shortened_matrix(*ways.matrix);
}

bool takes_time(const WayTimes& ways) { return ways.matrix || ways.time.mean() > 0; }

/// Steps that share a matrix go on sharing one.
class SetupShortener {
 public:
  template <class Owner>
  void operator()(Owner& owner) {
    shorten(owner.setup);
    if (!owner.setup_matrix) return;
    SharedMatrix& shortened = shortened_[owner.setup_matrix];
    if (!shortened) shortened = shortened_matrix(*owner.setup_matrix);
    owner.setup_matrix = shortened;
  }

 private:
  std::map<SharedMatrix, SharedMatrix> shortened_;
};

bool has_setup(const Step& step) { return step.setup.mean() > 0 || step.setup_matrix; }

bool has_travel(const Step& step) { return step.travel.mean() > 0; }

bool has_batch(const Step& step) { return step.batch.most > 1; }

/// A batch that runs only when it is full still does.
void add_place(BatchSize& batch) {
  if (batch.most == 1) return;
  if (batch.least == batch.most) ++batch.least;
  ++batch.most;
}

}  // namespace

Step& Levers::step_in(Plant& changed, std::uint32_t step) const {
  const std::uint32_t product = held_.steps()[step].product;
  return changed.products[product].route[step - held_.first_step(product)];
}

void Levers::add_station(std::uint32_t index, const Visit& visit) const {
  const Station& station = stations_[index];
  const auto add_if = [&](bool applies, LeverKind kind, std::uint32_t owner) {
    if (applies) visit({kind, owner});
  };
  const auto any_step = [&](bool (*has)(const Step&)) {
    return std::ranges::any_of(flow_.steps_at(index),
                               [&](auto step) { return has(*held_.steps()[step].described); });
  };
  const bool moves_parts_on = has_buffer_after(held_, flow_.index_of(index)) || flow_.node(index).is_routed;
  add_if(station.details->setup.mean() > 0 || station.details->setup_matrix || any_step(has_setup),
         LeverKind::setup, index);
  add_if(station.mtbf && station.mttr.mean() > 0, LeverKind::repair, index);
  for (std::uint32_t service = 0; service < station.details->services.size(); ++service)
    visit({LeverKind::service, index, service});
  add_if((moves_parts_on && station.details->travel > 0) || any_step(has_travel), LeverKind::travel, index);
  add_if(has_buffer_after(held_, flow_.index_of(index)) && station.buffer_after != unlimited,
         LeverKind::place_after, index);
  add_if(has_buffer_before(held_, flow_.index_of(index)) && station.details->buffer_before != unlimited,
         LeverKind::place_before, index);
  add_if(station.details->batch.most > 1 || any_step(has_batch), LeverKind::batch_place, index);
  add_if(station.details->drift > 0 && flow_.node(index).pace != none, LeverKind::drift, index);
  if (flow_.steps_at(index).size() < 2) return;
  for (const std::uint32_t step : flow_.steps_at(index)) {
    const Step& described = *held_.steps()[step].described;
    add_if(described.cycle.mean() > 0, LeverKind::step_cycle, step);
    add_if(has_setup(described), LeverKind::step_setup, step);
    add_if(has_travel(described), LeverKind::step_travel, step);
  }
}

void Levers::for_each_beside_cycles(const Visit& visit) const {
  for (std::uint32_t station = 0; station < flow_.stations(); ++station) add_station(station, visit);
  for (std::uint32_t pace = 0; pace < plant_.paces.size(); ++pace) {
    if (!held_.paced_stations(pace).empty()) visit({LeverKind::takt, pace});
  }
  for (std::uint32_t crew = 0; crew < plant_.crews.size(); ++crew) {
    const std::size_t shifts = plant_.crews[crew].by_shift.size();
    if (shifts == 0) visit({LeverKind::worker, crew});
    for (std::uint32_t shift = 0; shift < shifts; ++shift) visit({LeverKind::worker, crew, shift});
    if (takes_time(plant_.crews[crew].walk)) visit({LeverKind::walk, crew});
  }
  for (std::uint32_t carrier = 0; carrier < plant_.carriers.size(); ++carrier) {
    visit({LeverKind::carrier, carrier});
    if (plant_.carriers[carrier].way_back.mean() > 0) visit({LeverKind::way_back, carrier});
  }
  if (plant_.wip_limit != unlimited) visit({LeverKind::pallet});
  for (std::uint32_t fleet = 0; fleet < plant_.fleets.size(); ++fleet) {
    visit({LeverKind::vehicle, fleet});
    if (takes_time(plant_.fleets[fleet].drive)) visit({LeverKind::drive, fleet});
  }
  for (std::uint32_t stock = 0; stock < plant_.stocks.size(); ++stock) {
    if (plant_.stocks[stock].bin > 0) visit({LeverKind::bin, stock});
  }
}

void Levers::pull_at_station(Lever lever, Plant& changed) const {
  Station& station = station_to_change(changed, lever.owner);
  StationDetails& details = station.details.edit();
  SetupShortener shorten_setup;
  for (const std::uint32_t index : flow_.steps_at(lever.owner)) {
    Step& step = step_in(changed, index);
    if (lever.kind == LeverKind::cycle) shorten(step.cycle);
    if (lever.kind == LeverKind::setup) shorten_setup(step);
    if (lever.kind == LeverKind::travel) shorten(step.travel);
    if (lever.kind == LeverKind::batch_place) add_place(step.batch);
  }
  switch (lever.kind) {
    case LeverKind::setup: shorten_setup(details); break;
    case LeverKind::repair: shorten(station.mttr); break;
    case LeverKind::service: shorten(details.services[lever.part].time); break;
    case LeverKind::travel: details.travel = whole(shorter * details.travel); break;
    case LeverKind::place_after: ++station.buffer_after; break;
    case LeverKind::place_before: ++details.buffer_before; break;
    case LeverKind::batch_place: add_place(details.batch); break;
    case LeverKind::drift: details.drift += second; break;
    default:
      shorten(station.cycle);
      for (ProductCycle& own : details.product_cycles) shorten(own.cycle);
  }
}

void Levers::pull(Lever lever, Plant& changed) const {
  switch (lever.kind) {
    case LeverKind::step_cycle: shorten(step_in(changed, lever.owner).cycle); break;
    case LeverKind::step_setup: SetupShortener()(step_in(changed, lever.owner)); break;
    case LeverKind::step_travel: shorten(step_in(changed, lever.owner).travel); break;
    case LeverKind::takt:
      changed.paces[lever.owner].takt = whole(shorter * plant_.paces[lever.owner].takt);
      break;
    case LeverKind::worker: {
      Crew& crew = changed.crews[lever.owner];
      ++(lever.part == none ? crew.size : crew.by_shift[lever.part].size);
      break;
    }
    case LeverKind::carrier: ++changed.carriers[lever.owner].count; break;
    case LeverKind::way_back: shorten(changed.carriers[lever.owner].way_back); break;
    case LeverKind::pallet: ++changed.wip_limit; break;
    case LeverKind::walk: shorten_ways(changed.crews[lever.owner].walk); break;
    case LeverKind::vehicle: ++changed.fleets[lever.owner].count; break;
    case LeverKind::drive: shorten_ways(changed.fleets[lever.owner].drive); break;
    case LeverKind::bin: ++changed.stocks[lever.owner].bins; break;
    default: pull_at_station(lever, changed);
  }
}

bool Levers::can_pull(Lever lever) const {
  if (lever.kind == LeverKind::drift)
    return stations_[lever.owner].details->drift + second <=
           limits::drift * plant_.paces[flow_.node(lever.owner).pace].takt;
  if (lever.kind != LeverKind::batch_place) return true;
  Plant changed = plant_;
  pull(lever, changed);
  try {
    check_plant(changed);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

LeverGain Levers::describe_step(std::uint32_t step, std::string_view key, std::string change) const {
  const Flow::RouteStep& resolved = held_.steps()[step];
  const Product& product = plant_.products[resolved.product];
  std::string name = resolved.described->name;
  const auto is_namesake = [&](const Step& other) { return !other.is_alternative && other.name == name; };
  if (name.empty() || std::ranges::count_if(product.route, is_namesake) > 1)
    name = std::to_string(product.number_of(step - held_.first_step(resolved.product)));
  if (held_.row_of(step).size() > 1) name = resolved.described->station;
  return {fmt::format("{}.{}.{}", product.name, name, key),
          fmt::format("step {} of {}, at {}", name, product.name, plant_.stations[resolved.station].name),
          std::move(change), flow_.station_of_step(step)};
}

LeverGain Levers::describe(Lever lever) const {
  const auto at_station = [&](const std::string& key, const std::string& what, const std::string& change) {
    const std::string& name = stations_[lever.owner].name;
    return LeverGain{name + '.' + key, what + name, change, lever.owner};
  };
  const auto of = [&](const auto& all, const std::string& key, const std::string& what,
                      const std::string& change) {
    return LeverGain{all[lever.owner].name + '.' + key, what + all[lever.owner].name, change};
  };
  switch (lever.kind) {
    case LeverKind::cycle: return at_station("cycle", "", "a 10% shorter cycle");
    case LeverKind::setup: return at_station("setup", "", "a 10% shorter setup");
    case LeverKind::repair: return at_station("mttr", "", "a 10% shorter repair");
    case LeverKind::service: {
      const std::string& name = stations_[lever.owner].details->services[lever.part].name;
      return at_station(name.empty() ? "service" : "service." + name, "", "a 10% shorter service");
    }
    case LeverKind::travel:
      return at_station("travel", flow_.node(lever.owner).is_routed ? "the way from " : "the conveyor after ",
                        "10% less travel");
    case LeverKind::place_after: return at_station("buffer_after", "the buffer after ", "one more place");
    case LeverKind::place_before: return at_station("buffer_before", "the buffer before ", "one more place");
    case LeverKind::batch_place: return at_station("batch", "", "one more place in a batch");
    case LeverKind::drift: return at_station("drift", "", "one more second of drift");
    case LeverKind::walk: return of(plant_.crews, "walk", "the crew ", "a 10% shorter walk");
    case LeverKind::vehicle: return of(plant_.fleets, "count", "the vehicles ", "one more vehicle");
    case LeverKind::drive: return of(plant_.fleets, "drive", "the vehicles ", "a 10% shorter drive");
    case LeverKind::bin: return of(plant_.stocks, "bins", "the stock ", "one more bin");
    case LeverKind::step_cycle: return describe_step(lever.owner, "cycle", "a 10% shorter cycle");
    case LeverKind::step_setup: return describe_step(lever.owner, "setup", "a 10% shorter setup");
    case LeverKind::step_travel: return describe_step(lever.owner, "travel", "10% less travel");
    case LeverKind::takt: return of(plant_.paces, "takt", "the paced line ", "a 10% shorter takt");
    case LeverKind::worker: {
      if (lever.part == none) return of(plant_.crews, "size", "the crew ", "one more worker");
      const std::string& shift = plant_.crews[lever.owner].by_shift[lever.part].shift;
      return of(plant_.crews, "size." + shift, "the " + shift + " shift of the crew ", "one more worker");
    }
    case LeverKind::carrier: return of(plant_.carriers, "count", "the loop of ", "one more carrier");
    case LeverKind::way_back: return of(plant_.carriers, "return", "the loop of ", "a 10% shorter return");
    case LeverKind::pallet: break;
  }
  return {"wip_limit", "the wip_limit", "one more pallet"};
}

}  // namespace simwarp::line
