#include "models/line/layout/advice.hpp"

#include <fmt/format.h>

#include <boost/pending/disjoint_sets.hpp>
#include <set>
#include <utility>

#include "models/line/plant/in_pieces.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

/// A station's place in the flow.
struct Role {
  Flow::Node node;
  bool delivers = false;
  bool is_inside_pace = false;
  std::size_t needs = 0;
};

std::set<std::string> lowered_products(const Plant& plant) {
  std::set<std::string> products;
  for (const Product& product : plant.products) products.insert(lower(product.name));
  return products;
}

template <class Remark>
void remark_on_time(const Distribution& time, std::string_view key, const Remark& remark) {
  const Distribution::Law* law = time.law();
  if (law == nullptr || law->kind != Distribution::Kind::normal || law->mean <= 1.01 * law->a) return;
  remark(fmt::format(
      "{}: negative draws of the normal are drawn again, so its real mean is {:.5g} s, not {:.5g} s", key,
      law->mean / second, law->a / second));
}

template <class IsUnknown, class Remark>
void remark_on_station(const Plant& plant, const Station& station, const Role& role,
                       const IsUnknown& is_unknown, const Remark& remark) {
  const auto& details = station.details;
  const Flow::Node& node = role.node;
  const auto remark_if = [&](bool holds, std::string_view text) {
    if (holds) remark(text);
  };
  remark_on_time(station.cycle, "cycle", remark);
  remark_on_time(details->setup, "setup", remark);
  remark_on_time(station.mtbf, "mtbf", remark);
  remark_on_time(station.mttr, "mttr", remark);
  for (const auto& [product, cycle] : details->product_cycles) {
    remark_on_time(cycle, "cycle." + printable(product), remark);
    if (is_unknown(product))
      remark(fmt::format("cycle.{0} is not used, as no mix has a product {0}", printable(product)));
  }
  remark_if(details->travel > 0 && role.delivers && !node.is_routed,
            "travel is not used, as products leave as soon as their last station is done");
  remark_if(details->setup.mean() > 0 && plant.products.size() < 2 && !node.is_routed,
            "setup is not used, as the product never changes; a study gives several in its mix");
  remark_if(details->repair_crew.count > 0 && !station.mtbf && details->services.empty(),
            "repair_crew is not used, as mtbf is empty");
  remark_if(!node.is_routed && !node.from_raw && !node.from_first_need && !node.gets_rework,
            "it gets no parts, as no route, from or rework_at brings any");
  remark_if(!node.is_routed && !node.is_sequenced && details->buffer_before != unlimited,
            "buffer_before is not used, as the station is on no route; give the station before it a "
            "buffer_after");
  remark_if(node.is_routed && role.delivers && station.buffer_after > 0,
            "buffer_after is not used, as parts on routes wait before their next station; give that a "
            "buffer_before");
  remark_if(role.is_inside_pace && !node.is_routed && (station.buffer_after > 0 || details->travel > 0),
            "buffer_after and travel are not used, as the stations of a pace have one place each");
  remark_if(details->attend && node.workers == none && !node.is_routed,
            "attend is not used, as workers is empty");
  remark_if(details->batch_wait != never && details->batch.least == 1 && !node.is_routed,
            "batch_wait is not used, as the station never waits for a second part");
  remark_if(details->drift > 0 && node.pace == none, "drift is not used, as the station has no pace");
  remark_if(!details->accumulates && details->travel == 0, "accumulate is not used, as travel is empty");
  remark_if(details->match != Match::nothing && role.needs < (node.from_first_need ? 2U : 1U),
            "match is not used, as the station takes no feeder parts");
}

bool has_any_remark(const Plant& plant, const Station& station, const Role& role,
                    const std::set<std::string>& products) {
  bool has_one = false;
  remark_on_station(
      plant, station, role, [&](const std::string& product) { return !products.contains(lower(product)); },
      [&](std::string_view) { has_one = true; });
  return has_one;
}

class Adviser {
 public:
  Adviser(const Plant& plant, const Flow& flow)
      : plant_(plant), flow_(flow), products_(lowered_products(plant)) {}

  std::vector<std::string> advise() && {
    for (const std::uint32_t index :
         indices_where(flow_.stations(), [this](std::uint32_t each) { return has_remarks(each); }))
      look_at_station(index);
    look_at_rework();
    look_at_routes();
    look_at_study();
    if (warnings_.size() < count_)
      warnings_.push_back(fmt::format("and {} more warnings", count_ - warnings_.size()));
    return std::move(warnings_);
  }

 private:
  Role role_of(std::uint32_t index) const {
    const Flow::Node& node = flow_.node(index);
    return {node, flow_.delivers(index), node.pace != none && flow_.paced_stations(node.pace).back() != index,
            flow_.needs(index).size()};
  }

  bool has_remarks(std::uint32_t index) const {
    return !flow_.stock_needs(index).empty() ||
           has_any_remark(plant_, plant_.stations[index], role_of(index), products_);
  }

  void warn(const std::string& place, std::string_view text) {
    if (++count_ <= most_shown) warnings_.push_back(fmt::format("{}: {}", place, text));
  }

  template <class Place>
  void look_at_time(const Distribution& time, std::string_view key, const Place& place) {
    remark_on_time(time, key, [&](std::string_view text) { warn(place(), text); });
  }

  void look_at_station(std::uint32_t index) {
    const Station& station = plant_.stations[index];
    remark_on_station(
        plant_, station, role_of(index),
        [&](const std::string& product) { return products_.insert(lower(product)).second; },
        [&](std::string_view text) { warn(place_of(plant_, station), text); });
    for (const Flow::StockNeed need : flow_.stock_needs(index)) used_stocks_.insert(need.stock);
  }

  void look_at_routes() {
    for (std::uint32_t index = 0; index < flow_.steps().size(); ++index) {
      const Flow::RouteStep& step = flow_.steps()[index];
      const auto place = [&] { return place_of(plant_, *step.described); };
      look_at_time(step.described->cycle, "cycle", place);
      look_at_time(step.described->travel, "travel", place);
      if (index + 1 == flow_.first_step(step.product + 1) || !step.described->travel) continue;
      const Station& next = plant_.stations[flow_.steps()[index + 1].station];
      if (next.details->buffer_before != unlimited && limits_passed_by_.insert(&next).second) {
        warn(place(),
             fmt::format(
                 "a part that travels holds nothing, so the buffer_before of {} blocks no machine here",
                 quote(next.name)));
      }
    }
    for (std::uint32_t pace = 0; pace < plant_.paces.size(); ++pace) {
      if (flow_.paced_stations(pace).empty())
        warn(place_of(plant_, "paces", plant_.paces[pace].name),
             "it is not used, as no station names it in its column pace");
    }
  }

  void look_at_rework() {
    const auto senders = indices_where(flow_.stations(), [this](std::uint32_t index) {
      return flow_.node(index).rework_at != none && !flow_.node(index).is_routed;
    });
    if (senders.empty()) return;
    boost::disjoint_sets_with_storage<> routes(flow_.supplies());  // of main parts
    for (std::uint32_t index = 0; index < flow_.stations(); ++index) {
      for (const std::uint32_t supply : flow_.main_inputs(index)) routes.union_set(index, supply);
    }
    for (const std::uint32_t index : senders) {
      if (routes.find_set(flow_.node(index).rework_at) == routes.find_set(index)) continue;
      warn(place_of(plant_, plant_.stations[index]),
           fmt::format(
               "rework_at is {}, which the main part has not come through; a part sent there goes on as "
               "one of that station's own",
               quote(plant_.stations[index].details->rework_at)));
    }
  }

  void look_at_study() {
    for (const Shift& shift : plant_.shifts) {
      if (shift.share_on() >= 0.01) continue;
      warn(fmt::format("{}: shifts.{}", plant_.file, printable(shift.name())),
           fmt::format("it is on for only {} in {}; a bare number is seconds, so write hours as \"6h\"",
                       format_duration(shift.on_before(shift.period())), format_duration(shift.period())));
    }
    for (std::uint32_t index = 0; index < plant_.sources.size(); ++index) {
      const auto place = [&] {
        return fmt::format("{}: sources.{}", plant_.file, printable(plant_.sources[index].name));
      };
      look_at_time(plant_.sources[index].every, "every", place);
      if (flow_.takers(flow_.stations() + index).empty() && !plant_.has_routes())
        warn(place(), "it is not used, as no `from` names it");
    }
    for (std::uint32_t index = 0; index < plant_.stocks.size(); ++index) {
      const auto place = [&] {
        return fmt::format("{}: stocks.{}", plant_.file, printable(plant_.stocks[index].name));
      };
      look_at_time(plant_.stocks[index].lead_time, "lead_time", place);
      if (!used_stocks_.contains(index)) warn(place(), "nothing is drawn from it, as no `from` names it");
    }
    std::set<std::uint32_t> used_fleets;
    for (std::uint32_t stock = 0; stock < plant_.stocks.size(); ++stock)
      used_fleets.insert(flow_.fleet_of(stock));
    for (const Flow::RouteStep& step : flow_.steps()) used_fleets.insert(step.fleet);
    for (std::uint32_t fleet = 0; fleet < plant_.fleets.size(); ++fleet) {
      if (!used_fleets.contains(fleet))
        warn(place_of(plant_, "vehicles", plant_.fleets[fleet].name), "it is not used, as no `by` names it");
    }
  }

  static constexpr std::size_t most_shown = 20;

  const Plant& plant_;
  const Flow& flow_;
  std::set<std::string> products_;  // of the mix, and those already warned of
  std::set<std::uint32_t> used_stocks_;
  std::set<const Station*> limits_passed_by_;
  std::vector<std::string> warnings_;
  std::size_t count_ = 0;
};

}  // namespace

std::vector<std::string> advice_on(const Plant& plant, const Flow& flow) {
  return Adviser(plant, flow).advise();
}

SeriesAdviser::SeriesAdviser(const Plant& plant) : plant_(plant), products_(lowered_products(plant)) {}

bool SeriesAdviser::has_remarks(const Station& station) const {
  return has_any_remark(plant_, station, {.node = {.from_first_need = true}, .needs = 1}, products_);
}

}  // namespace simwarp::line
