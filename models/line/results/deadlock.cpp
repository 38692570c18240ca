#include "models/line/results/deadlock.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/line/input/text.hpp"

namespace simwarp::line {
namespace {

std::string describe_deadlock(const Plant& plant, Micros time, const std::vector<std::string>& waits,
                              std::string_view remedy) {
  const std::string in_words = time < 5 * minute ? "" : " (" + format_duration(time) + ")";
  const std::vector<std::string_view> views(waits.begin(), waits.end());
  return fmt::format("{}: deadlock at {} s{}: {}. {}", plant.file, time / second, in_words,
                     list_of(views, 50), remedy);
}

/// Workers stay with a machine that is down, so they are lost for good if its repair crew is.
std::string find_crew_deadlock(const Layout& layout, const LastState& state) {
  const Plant& plant = layout.plant;
  std::vector<std::int64_t> kept(plant.crews.size());
  std::vector<std::pair<std::uint32_t, std::uint32_t>> by_crew;
  for (const CrewWait& wait : state.crew_waits) {
    if (!wait.holds_workers) continue;
    kept[layout.flow.node(wait.station).workers] += plant.stations[wait.station].details->workers.count;
    by_crew.emplace_back(wait.crew, wait.station);
  }
  if (by_crew.empty()) return {};

  const Lists<std::uint32_t> keepers(plant.crews.size(), by_crew);
  std::vector<bool> serves(plant.crews.size());
  std::vector<std::uint32_t> open;
  for (std::uint32_t crew = 0; crew < plant.crews.size(); ++crew) open.push_back(crew);
  while (!open.empty()) {
    const std::uint32_t crew = open.back();
    open.pop_back();
    if (serves[crew] || kept[crew] + state.first_claims[crew] > plant.crews[crew].size) continue;
    serves[crew] = true;
    for (const std::uint32_t station : keepers[crew]) {
      open.push_back(layout.flow.node(station).workers);
      kept[open.back()] -= plant.stations[station].details->workers.count;
    }
  }

  std::vector<std::string> waits;
  Micros last_wait = 0;
  for (const CrewWait& wait : state.crew_waits) {
    if (serves[wait.crew] || !wait.holds_workers) continue;
    const Station& station = plant.stations[wait.station];
    std::string text = fmt::format("{} holds {} while it waits to be repaired by {}", station.name,
                                   station.details->workers.crew, station.details->repair_crew.crew);
    if (waits.empty() || waits.back() != text) waits.push_back(std::move(text));
    last_wait = std::max(last_wait, wait.since);
  }
  if (waits.empty()) return {};
  return describe_deadlock(plant, last_wait, waits,
                           "A larger crew, or another one for repairs, would end it.");
}

/// Spreads "can still move" from the stations that are working. Those that it does not reach wait only for
/// each other. The pallets count as one more station, which can move if any product can.
class FlowDeadlock {
 public:
  FlowDeadlock(const Layout& layout, const LastState& state)
      : plant_(layout.plant),
        flow_(layout.flow),
        state_(state),
        pallets_(flow_.stations()),
        moves_(pallets_ + 1),
        lacking_(flow_.stations()),
        can_be_met_(state.needs_met) {
    for (std::uint32_t station = 0; station < flow_.stations(); ++station) {
      for (const Flow::Need need : flow_.needs(station))
        lacking_[station] += state.needs_met[need.id] ? 0U : 1U;
      lacking_[station] += state.supplies[station].awaits_pallet ? 1U : 0U;
      if (state.stations[station].working) mark(station);
    }
    for (std::uint32_t supply = 0; supply < flow_.supplies(); ++supply) {
      const LastState::Supply& queue = state.supplies[supply];
      if (queue.has_parts || (flow_.is_source(supply) && !queue.awaits_pallet)) feed_from(supply);
    }
    while (!open_.empty()) {
      const std::uint32_t node = open_.back();
      open_.pop_back();
      node == pallets_ ? spread_from_pallets() : spread_from(node);
    }
  }

  std::string describe() const {
    if (std::find(moves_.begin(), moves_.end() - 1, false) == moves_.end() - 1) return {};
    const std::vector<bool> in_circle = circles();
    std::vector<std::string> waits;
    Micros last_wait = 0;
    for (std::uint32_t station = 0; station < flow_.stations(); ++station) {
      if (!in_circle[station]) continue;
      waits.push_back(plant_.stations[station].name + wait_of(station));
      last_wait = std::max(last_wait, state_.stations[station].last_wait);
    }
    return describe_deadlock(plant_, last_wait, waits,
                             in_circle[pallets_]
                                 ? "A higher wip_limit may end it."
                                 : "More buffer places, or parts in them at the start, may end it.");
  }

 private:
  void mark(std::uint32_t node) {
    if (!moves_[node]) open_.push_back(node);
    moves_[node] = true;
  }

  void meet_one_lack(std::uint32_t station) {
    if (--lacking_[station] == 0 && state_.stations[station].collecting) mark(station);
  }

  void feed_from(std::uint32_t supply) {
    for (const Flow::Taker taker : flow_.takers(supply)) {
      // A part that is wanted and still there is on a conveyor. It will be taken, whatever else the taker
      // lacks.
      const bool wanted = state_.stations[taker.station].collecting && !state_.needs_met[taker.need];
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
    const auto inputs = flow_.inputs(station);
    return state_.stations[station].holds_products ||
           std::any_of(inputs.begin(), inputs.end(),
                       [&](std::uint32_t s) { return state_.supplies[s].holds_products; });
  }

  void spread_from(std::uint32_t station) {
    feed_from(station);
    for (const std::uint32_t supply : flow_.inputs(station)) {
      if (is_blocked(supply)) mark(supply);
    }
    if (has_products(station)) mark(pallets_);
    const std::uint32_t back_to = flow_.node(station).rework_at;
    const bool sends_back = back_to != none && plant_.stations[station].details->rework > 0;
    if (sends_back && state_.stations[back_to].collecting) mark(back_to);
  }

  void spread_from_pallets() {
    for (std::uint32_t supply = 0; supply < flow_.supplies(); ++supply) {
      if (state_.supplies[supply].awaits_pallet)
        flow_.is_source(supply) ? feed_from(supply) : meet_one_lack(supply);
    }
  }

  /// Whom a node that cannot move waits for.
  std::vector<std::uint32_t> awaited_by(std::uint32_t node) const {
    std::vector<std::uint32_t> awaited;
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
      for (const std::uint32_t supply : flow_.choices(need)) awaited.push_back(std::min(supply, pallets_));
    }
    return awaited;
  }

  /// Strips off, again and again, the stuck nodes that nobody waits for: they only suffer from the circle.
  std::vector<bool> circles() const {
    std::vector<bool> stuck = moves_;
    stuck.flip();
    std::vector<std::uint32_t> waiters(stuck.size());
    for (std::uint32_t node = 0; node <= pallets_; ++node) {
      if (!stuck[node]) continue;
      for (const std::uint32_t other : awaited_by(node)) ++waiters[other];
    }
    std::vector<std::uint32_t> open;
    for (std::uint32_t node = 0; node <= pallets_; ++node) {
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

  std::string wait_of(std::uint32_t station) const {
    const bool blocked = state_.stations[station].blocked;
    const std::uint32_t other = awaited_by(station).front();
    if (other == pallets_) return " waits for a pallet";
    return (blocked ? " is blocked by " : " waits for a part from ") + plant_.stations[other].name;
  }

  const Plant& plant_;
  const Flow& flow_;
  const LastState& state_;
  const std::uint32_t pallets_;
  std::vector<bool> moves_;
  std::vector<std::uint32_t> lacking_;  // what the collecting machine lacks, and nothing that moves can give
  std::vector<bool> can_be_met_;
  std::vector<std::uint32_t> open_;
};

}  // namespace

std::string find_deadlock(const Layout& layout, const LastState& state) {
  const std::string of_crews = find_crew_deadlock(layout, state);
  return of_crews.empty() ? FlowDeadlock(layout, state).describe() : of_crews;
}

}  // namespace simwarp::line
