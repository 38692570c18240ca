#include "models/line/results/flow_deadlock.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "models/line/input/all_stations.hpp"
#include "models/line/layout/whole_flow.hpp"

namespace simwarp::line {
namespace {

/// Lists for only a few of very many nodes.
template <class T>
class FewLists {
 public:
  using Pairs = std::vector<std::pair<std::uint32_t, T>>;

  FewLists() = default;
  explicit FewLists(Pairs pairs) : pairs_(std::move(pairs)) {
    std::ranges::stable_sort(pairs_, {}, &Pairs::value_type::first);
  }

  std::vector<T> operator[](std::uint32_t node) const {
    std::vector<T> items;
    for (const auto& pair : std::ranges::equal_range(pairs_, node, {}, &Pairs::value_type::first))
      items.push_back(pair.second);
    return items;
  }

 private:
  Pairs pairs_;
};

/// Spreads "can still move" from the stations that are working. Those that it does not reach wait only for
/// each other. The pallets count as one more station, which can move if any product can. So do the
/// releases to the routes, each crew, kind of carriers and fleet, and each step, which moves if a part can
/// come to it.
class FlowDeadlock {
 public:
  FlowDeadlock(const Layout& layout, const LastState& state)
      : plant_(layout.plant),
        stations_(plant_),
        flow_(layout.flow),
        layout_(layout),
        state_(state),
        pallets_(flow_.stations()),
        routes_(pallets_ + 1),
        first_step_(node_of_provider(layout.fleet_provider(plant_.fleets.size()))),
        moves_(first_step_ + flow_.step_count()),
        lacking_(flow_.stations()),
        can_be_met_(state.needs_met) {
    for (std::uint32_t station = 0; station < lacking_.size(); ++station) {
      if (state.supplies[station].awaits_pallet) ++lacking_[station];
      for (const Flow::Need need : flow_.needs(station)) {
        if (!state.needs_met[need.id]) ++lacking_[station];
      }
    }
    link_waits();
    for (std::uint32_t supply = 0; supply < flow_.supplies(); ++supply) {
      if (!flow_.is_source(supply) && state.stations[supply].working) mark(supply);
      const LastState::Supply& queue = state.supplies[supply];
      const bool brings_more = flow_.is_source(supply) && !queue.awaits_pallet && caller_of(supply) == none;
      if (queue.has_parts || brings_more) feed_from(supply, brings_more);
      spread();
    }
  }

  Circle find() const {
    if (std::find(moves_.begin(), moves_.begin() + pallets_, false) == moves_.begin() + pallets_) return {};
    const std::vector<bool> in_circle = circles();
    std::vector<std::string> waits;
    Micros last_wait = 0;
    std::string remedy = in_circle[pallets_]
                             ? "A higher wip_limit may end it."
                             : "More buffer places, or parts in them at the start, may end it.";
    for (std::uint32_t station = 0; station < flow_.stations(); ++station) {
      if (!in_circle[station] || awaited_by(station).empty()) continue;
      const std::string name = stations_[station].name;
      waits.push_back(name + wait_of(station));
      last_wait = std::max(last_wait, state_.last_waits.get(station));
      if (own_waits_[station].empty() || in_circle[pallets_]) continue;
      if (own_waits_[station].front().what == Wait::For::room)
        remedy = "A larger buffer_before, or a wip_limit below it, may end it.";
    }
    const auto has_any = [&](std::uint32_t first, std::uint32_t end) {
      return std::count(in_circle.begin() + node_of_provider(first),
                        in_circle.begin() + node_of_provider(end), true) > 0;
    };
    if (has_any(layout_.carrier_provider(0), layout_.stock_provider(0))) remedy = "More carriers may end it.";
    if (has_any(0, layout_.pallet_provider()))
      remedy = "Another order of the round, or a part in each buffer along it at the start, may end it.";
    if (has_any(layout_.fleet_provider(0), layout_.fleet_provider(plant_.fleets.size())))
      remedy = "More vehicles, or a larger buffer_before where they wait, may end it.";
    if (std::ranges::any_of(state_.wanted, [&](const auto& each) { return in_circle[each.first]; }))
      remedy = "More places for the parts that come early, or keeping them in order, may end it.";
    for (const Halt& halt : halts_) {
      if (in_circle[node_of_provider(halt.provider)]) waits.push_back(wait_of(halt));
    }
    return {std::move(waits), last_wait, std::move(remedy)};
  }

 private:
  using Links = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

  std::uint32_t node_of_provider(std::uint32_t provider) const { return routes_ + 1 + provider; }
  std::uint32_t node_of_fleet(std::uint32_t fleet) const {
    return node_of_provider(layout_.fleet_provider(fleet));
  }
  std::uint32_t node_of_carrier(std::uint32_t carrier) const {
    return node_of_provider(layout_.carrier_provider(carrier));
  }

  std::uint32_t caller_of(std::uint32_t source_supply) const {
    const std::uint32_t caller = flow_.held.caller_of(source_supply - flow_.stations());
    return caller == none ? none : flow_.position_of(caller);
  }

  std::uint32_t node_of(const Wait& wait) const {
    if (wait.what == Wait::For::carrier) return node_of_carrier(wait.other);
    if (wait.what == Wait::For::round) return node_of_provider(wait.other);
    if (wait.what == Wait::For::bin) return node_of_fleet(flow_.held.fleet_of(wait.other));
    return wait.what == Wait::For::step ? first_step_ + wait.other : wait.other;
  }

  void link_steps(const std::vector<bool>& takes_any_step, Links& awaited) {
    bool is_fed = false;
    for (std::uint32_t supply = flow_.stations(); supply < flow_.supplies(); ++supply)
      is_fed = is_fed || flow_.releases_to_routes(supply);
    if (!is_fed) mark(routes_);
    awaited.emplace_back(routes_, pallets_);
    for (std::uint32_t step = 0; step < flow_.step_count(); ++step) {
      const Recipe& recipe = layout_.recipes.of_step(step);
      const std::uint32_t node = first_step_ + step;
      const std::uint32_t first = flow_.first_step(flow_.product_of_step(step));
      if (travelling_ > 0) mark(node);  // to wherever it may be
      if (takes_any_step[recipe.queue]) awaited.emplace_back(recipe.queue, node);
      const std::size_t own = flow_.held.row_of(step).first;
      own == first ? void(awaited.emplace_back(node, routes_))
                   : link_to_row(node, static_cast<std::uint32_t>(own - 1), awaited);
      if (recipe.rework_step != none)
        awaited.emplace_back(first_step_ + first + recipe.rework_step, flow_.station_of_step(step));
    }
    for (const PlannedOrder& order : layout_.orders.all()) {
      if (order.first_step > 0)
        awaited.emplace_back(first_step_ + flow_.first_step(order.described->product) + order.first_step,
                             routes_);
    }
  }

  void link_to_row(std::uint32_t node, std::uint32_t last, Links& awaited) const {
    for (auto step = static_cast<std::uint32_t>(flow_.held.row_of(last).first); step <= last; ++step) {
      const Recipe& before = layout_.recipes.of_step(step);
      const bool has_no_vehicle = before.fleet != none && !moves_[node_of_fleet(before.fleet)];
      awaited.emplace_back(node, has_no_vehicle ? node_of_fleet(before.fleet) : flow_.station_of_step(step));
      if (before.visit < 1) awaited.emplace_back(node, first_step_ + step);
    }
  }

  void link_to_holder(std::uint32_t node, std::uint32_t position, bool is_supply, Links& awaited) const {
    if (!is_supply) return void(awaited.emplace_back(node, position));
    for (const Flow::Taker taker : flow_.takers(position)) awaited.emplace_back(node, taker.station);
  }

  /// One that is at no station is on its way, or has been scrapped and is called again.
  void link_wanted_parts(const std::multimap<Serial, std::uint32_t>& wanting, Links& awaited) {
    std::set<std::uint32_t> found;
    for (const PartHeld& held : state_.parts) {
      for (auto [each, end] = wanting.equal_range(serial_of(layout_, held.part)); each != end; ++each) {
        link_to_holder(each->second, held.position, held.is_supply, awaited);
        found.insert(each->second);
      }
    }
    for (const auto& [serial, station] : wanting) {
      if (!found.contains(station)) mark(station);
    }
  }

  /// Parts that wait for a fleet travel only if it does.
  void link_halts(Links& awaited) {
    halts_ = state_.halts;
    const auto order = [](const Halt& halt) { return std::pair(halt.provider, halt.station); };
    std::ranges::sort(halts_, {}, order);
    halts_.erase(std::ranges::unique(halts_, {}, order).begin(), halts_.end());
    for (const Halt& halt : halts_)
      halt.station == none ? mark(node_of_provider(halt.provider))
                           : void(awaited.emplace_back(node_of_provider(halt.provider), halt.station));
    for (std::uint32_t fleet = 0; fleet < plant_.fleets.size(); ++fleet) {
      if (moves_[node_of_fleet(fleet)] || state_.awaiting_vehicles[fleet] == 0) continue;
      travelling_ -= state_.awaiting_vehicles[fleet];
      awaited.emplace_back(pallets_, node_of_fleet(fleet));
    }
    std::vector<std::pair<std::uint32_t, std::uint32_t>> calls;
    for (std::uint32_t supply = flow_.stations(); supply < flow_.supplies(); ++supply) {
      if (caller_of(supply) != none) calls.emplace_back(caller_of(supply), supply);
    }
    called_by_ = FewLists(std::move(calls));
  }

  /// The waits that end if any one of the awaited can move.
  void link_waits() {
    std::vector<std::pair<std::uint32_t, Wait>> own;
    Links awaited;
    std::vector<bool> takes_any_step(flow_.stations());
    std::multimap<Serial, std::uint32_t> wanting;
    for (const Wait& wait : state_.waits) {
      own.emplace_back(wait.station, wait);
      if (wait.what == Wait::For::any_step) {
        takes_any_step[wait.station] = true;
      } else if (wait.what == Wait::For::part) {
        wanting.emplace(state_.wanted.at(wait.station).wanted, wait.station);
      } else {
        awaited.emplace_back(wait.station, node_of(wait));
      }
    }
    link_wanted_parts(wanting, awaited);
    std::ranges::sort(own, {},
                      [](const auto& each) { return std::pair(each.second.what, each.second.other); });
    link_halts(awaited);
    std::vector<std::uint32_t> held(plant_.carriers.size());
    for (const CarrierHeld& each : state_.carriers) {
      ++held[each.carrier];
      link_to_holder(node_of_carrier(each.carrier), each.position, each.is_supply, awaited);
    }
    for (std::uint32_t carrier = 0; carrier < held.size(); ++carrier) {
      // Some are on their way, or there are enough for the first claim.
      const std::uint32_t wanted = std::max(1U, state_.first_claims[plant_.crews.size() + 1 + carrier]);
      if (held[carrier] + wanted <= plant_.carriers[carrier].count) mark(node_of_carrier(carrier));
    }
    if (travelling_ > 0) mark(pallets_);
    if (flow_.step_count() > 0) link_steps(takes_any_step, awaited);
    own_waits_ = FewLists(std::move(own));
    awaited_ = FewLists(awaited);
    for (auto& [waiter, node] : awaited) std::swap(waiter, node);
    waiters_ = FewLists(std::move(awaited));
  }

  void mark(std::uint32_t node) {
    if (!moves_[node]) open_.push_back(node);
    moves_[node] = true;
  }

  void meet_one_lack(std::uint32_t station) {
    if (--lacking_[station] == 0 && state_.stations[station].collecting) mark(station);
  }

  void spread() {
    while (!open_.empty()) {
      const std::uint32_t node = open_.back();
      open_.pop_back();
      if (node < pallets_) spread_from(node);
      if (node == pallets_) spread_from_pallets();
      for (const std::uint32_t waiter : waiters_[node]) mark(waiter);
    }
  }

  void feed_from(std::uint32_t supply, bool brings_more = true) {
    if (flow_.releases_to_routes(supply)) mark(routes_);
    for (const Flow::Taker taker : flow_.takers(supply)) {
      if (state_.needs_declined[taker.need] && !brings_more) continue;
      // A part that is wanted and still there is on a conveyor. It will be taken, whatever else the taker
      // lacks.
      const bool wanted = state_.stations[taker.station].collecting && !state_.needs_met[taker.need] &&
                          !state_.needs_declined[taker.need];
      if (wanted && state_.supplies[supply].has_parts && is_blocked(supply)) mark(supply);
      if (can_be_met_[taker.need]) continue;
      can_be_met_[taker.need] = true;
      meet_one_lack(taker.station);
    }
  }

  bool is_blocked(std::uint32_t supply) const {
    return !flow_.is_source(supply) && state_.stations[supply].blocked;
  }

  bool has_products(std::uint32_t station) const {
    return state_.stations[station].holds_products ||
           std::ranges::any_of(flow_.inputs(station),
                               [&](std::uint32_t s) { return state_.supplies[s].holds_products; });
  }

  void spread_from(std::uint32_t station) {
    feed_from(station);
    for (const std::uint32_t source : called_by_[station]) feed_from(source);
    for (const std::uint32_t supply : flow_.inputs(station)) {
      if (is_blocked(supply)) mark(supply);
    }
    if (has_products(station)) mark(pallets_);
    const std::uint32_t rework_at = flow_.node(station).rework_at;
    if (rework_at == none || stations_[station].details->rework == 0) return;
    if (state_.stations[rework_at].collecting) mark(rework_at);
  }

  void spread_from_pallets() {
    for (std::uint32_t supply = 0; supply < flow_.supplies(); ++supply) {
      if (state_.supplies[supply].awaits_pallet)
        flow_.is_source(supply) ? feed_from(supply) : meet_one_lack(supply);
    }
  }

  /// Whom a node that cannot move waits for.
  std::vector<std::uint32_t> awaited_by(std::uint32_t node) const {
    std::vector<std::uint32_t> awaited = awaited_[node];
    if (node > pallets_) return awaited;
    if (node == pallets_) {
      for (std::uint32_t station = 0; station < flow_.stations(); ++station) {
        if (has_products(station)) awaited.push_back(station);
      }
      return awaited;
    }
    if (state_.stations[node].blocked) {
      for (const Flow::Taker taker : flow_.takers(node)) awaited.push_back(taker.station);
    }
    if (!state_.stations[node].collecting) return awaited;
    if (state_.supplies[node].awaits_pallet && !moves_[pallets_]) awaited.push_back(pallets_);
    for (const Flow::Need need : flow_.needs(node)) {
      if (can_be_met_[need.id]) continue;
      for (const std::uint32_t supply : flow_.choices(need))
        awaited.push_back(!flow_.is_source(supply) ? supply : std::min(caller_of(supply), pallets_));
    }
    return awaited;
  }

  /// Strips off, again and again, the stuck nodes that nobody waits for: they only suffer from the circle.
  std::vector<bool> circles() const {
    std::vector<bool> stuck = moves_;
    stuck.flip();
    std::vector<std::uint32_t> waiters(stuck.size());
    for (std::uint32_t node = 0; node < stuck.size(); ++node) {
      if (!stuck[node]) continue;
      for (const std::uint32_t other : awaited_by(node)) ++waiters[other];
    }
    std::vector<std::uint32_t> open;
    for (std::uint32_t node = 0; node < stuck.size(); ++node) {
      if (stuck[node] && waiters[node] == 0) open.push_back(node);
    }
    while (!open.empty()) {
      const std::uint32_t node = open.back();
      open.pop_back();
      stuck[node] = false;
      for (const std::uint32_t other : awaited_by(node)) {
        if (--waiters[other] == 0 && stuck[other]) open.push_back(other);
      }
    }
    return stuck;
  }

  std::string wait_of(const Halt& halt) const {
    const std::string& station = stations_[halt.station].name;
    if (halt.provider < layout_.pallet_provider())
      return fmt::format("{} waits on its round for a call from {}", plant_.crews[halt.provider].name,
                         station);
    return fmt::format("{} waits with a part for room at {}",
                       plant_.fleets[halt.provider - layout_.fleet_provider(0)].name, station);
  }

  std::string wait_of(const PartWanted& wanted) const {
    const std::string others =
        wanted.waiting > 1 ? fmt::format(" and {} more wait", wanted.waiting - 1) : " waits";
    if (wanted.supply == none)
      return fmt::format(" waits for number {} in sequence while number {}{}", wanted.wanted.number,
                         wanted.first_waiting, others);
    const std::string supply = flow_.is_source(wanted.supply)
                                   ? plant_.sources[wanted.supply - flow_.stations()].name
                                   : stations_[wanted.supply].name;
    return fmt::format(
        " wants the part for product {} from {}{}", wanted.wanted.number, supply,
        wanted.waiting > 0 ? fmt::format(" while that for product {}{}", wanted.first_waiting, others) : "");
  }

  std::string wait_of(std::uint32_t station) const {
    if (const auto wanted = state_.wanted.find(station);
        wanted != state_.wanted.end() && !state_.stations[station].blocked)
      return wait_of(wanted->second);
    if (!own_waits_[station].empty()) {
      const Wait wait = own_waits_[station].front();
      if (wait.what == Wait::For::step) return " waits for parts to fill its batch";
      if (wait.what == Wait::For::any_step) return " waits for more parts";
      if (wait.what == Wait::For::round) return " waits for " + plant_.crews[wait.other].name;
      if (wait.what == Wait::For::bin)
        return fmt::format(" waits for a bin of {} from {}", plant_.stocks[wait.other].name,
                           plant_.stocks[wait.other].by);
      if (wait.what == Wait::For::carrier) return " waits for a carrier " + plant_.carriers[wait.other].name;
      return (wait.what == Wait::For::room ? " is blocked by " : " stands still for ") +
             stations_[wait.other].name;
    }
    const bool blocked = state_.stations[station].blocked;
    const std::uint32_t other = awaited_by(station).front();
    if (other == pallets_) return " waits for a pallet";
    return (blocked ? " is blocked by " : " waits for a part from ") + stations_[other].name;
  }

  const Plant& plant_;
  const AllStations stations_;
  const WholeFlow& flow_;
  const Layout& layout_;
  const LastState& state_;
  const std::uint32_t pallets_, routes_, first_step_;  // before the steps come the providers
  std::int64_t travelling_ = state_.travelling;
  std::vector<Halt> halts_;
  FewLists<Wait> own_waits_;
  FewLists<std::uint32_t> awaited_, waiters_, called_by_;
  std::vector<bool> moves_;
  // What the collecting machine of a station lacks, and nothing that moves can give.
  std::vector<std::uint16_t> lacking_;
  std::vector<bool> can_be_met_;
  std::vector<std::uint32_t> open_;
};

}  // namespace

Circle find_flow_deadlock(const Layout& layout, const LastState& state) {
  return FlowDeadlock(layout, state).find();
}

}  // namespace simwarp::line
