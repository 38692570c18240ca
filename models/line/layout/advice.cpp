#include "models/line/layout/advice.hpp"

#include <fmt/format.h>

#include <boost/pending/disjoint_sets.hpp>
#include <set>
#include <utility>

#include "models/line/in_pieces.hpp"
#include "models/line/input/text.hpp"

namespace simwarp::line {
namespace {

class Adviser {
 public:
  Adviser(const Plant& plant, const Flow& flow) : plant_(plant), flow_(flow) {
    for (const Product& product : plant.products) products_.insert(lower(product.name));
  }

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
  /// For a trial, which only counts its warnings.
  explicit Adviser(const Adviser* real) : plant_(real->plant_), flow_(real->flow_), count_(most_shown) {}

  bool has_remarks(std::uint32_t index) const {
    if (!plant_.stations[index].details->product_cycles.empty() || !flow_.stock_needs(index).empty())
      return true;
    Adviser trial(this);
    trial.look_at_station(index);
    return trial.count_ > most_shown;
  }

  void warn(const std::string& place, std::string_view text) {
    if (++count_ <= most_shown) warnings_.push_back(fmt::format("{}: {}", place, text));
  }

  template <class Place>
  void look_at_time(const Distribution& time, std::string_view key, const Place& place) {
    const Distribution::Law* law = time.law();
    if (law == nullptr || law->kind != Distribution::Kind::normal || law->mean <= 1.01 * law->a) return;
    warn(place(),
         fmt::format(
             "{}: negative draws of the normal are drawn again, so its real mean is {:.5g} s, not {:.5g} s",
             key, law->mean / second, law->a / second));
  }

  void look_at_station(std::uint32_t index) {
    const Station& station = plant_.stations[index];
    const auto place = [&] { return place_of(plant_, station); };
    look_at_time(station.cycle, "cycle", place);
    look_at_time(station.details->setup, "setup", place);
    look_at_time(station.mtbf, "mtbf", place);
    look_at_time(station.mttr, "mttr", place);
    for (const auto& [product, cycle] : station.details->product_cycles) {
      look_at_time(cycle, "cycle." + printable(product), place);
      if (products_.insert(lower(product)).second) {
        warn(place(), fmt::format("cycle.{0} is not used, as no mix has a product {0}", printable(product)));
      }
    }
    if (station.details->travel > 0 && flow_.delivers(index) && !flow_.node(index).is_routed) {
      warn(place(), "travel is not used, as products leave as soon as their last station is done");
    }
    if (station.details->setup && station.details->setup.mean() > 0 && plant_.products.size() < 2 &&
        !flow_.node(index).is_routed)
      warn(place(), "setup is not used, as the product never changes; a study gives several in its mix");
    if (station.details->repair_crew.count > 0 && !station.mtbf && station.details->services.empty())
      warn(place(), "repair_crew is not used, as mtbf is empty");
    for (const Flow::StockNeed need : flow_.stock_needs(index)) used_stocks_.insert(need.stock);
    look_at_shop_columns(index);
  }

  void look_at_shop_columns(std::uint32_t index) {
    const Station& station = plant_.stations[index];
    const Flow::Node& node = flow_.node(index);
    const auto warn_if = [&](bool holds, std::string_view text) {
      if (holds) warn(place_of(plant_, station), text);
    };
    const bool is_inside_pace = node.pace != none && flow_.paced_stations(node.pace).back() != index;
    warn_if(!node.is_routed && !node.from_raw && !node.from_first_need && !node.gets_rework,
            "it gets no parts, as no route, from or rework_at brings any");
    warn_if(!node.is_routed && station.details->buffer_before != unlimited,
            "buffer_before is not used, as the station is on no route; give the station before it a "
            "buffer_after");
    warn_if(node.is_routed && flow_.delivers(index) && station.buffer_after > 0,
            "buffer_after is not used, as parts on routes wait before their next station; give that a "
            "buffer_before");
    warn_if(is_inside_pace && !node.is_routed && (station.buffer_after > 0 || station.details->travel > 0),
            "buffer_after and travel are not used, as the stations of a pace have one place each");
    warn_if(station.details->attend && node.workers == none && !node.is_routed,
            "attend is not used, as workers is empty");
    warn_if(station.details->batch_wait != never && station.details->batch.least == 1 && !node.is_routed,
            "batch_wait is not used, as the station never waits for a second part");
    warn_if(station.details->matches_product && flow_.needs(index).size() < (node.from_first_need ? 2U : 1U),
            "match is not used, as the station takes no feeder parts");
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

}  // namespace simwarp::line
