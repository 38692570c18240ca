#include "models/balancing/solver/search.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

#include "models/balancing/solver/loads.hpp"

namespace simwarp::balancing {
namespace {

using StateId = std::uint32_t;

/// Each set of unassigned tasks that the search has met, once, with the shortest way to it.
class States {
 public:
  struct Way {
    StateId from = 0;
    std::uint32_t stations = UINT32_MAX;
  };

  explicit States(std::size_t words) : words_(words), slots_(64, vacant) {}

  /// A new one has no way yet.
  StateId find_or_add(const TaskSet& unassigned) {
    if (2 * ways_.size() > slots_.size()) grow();
    StateId& slot = slot_for(unassigned.words());
    if (slot == vacant) {
      slot = static_cast<StateId>(ways_.size());
      ways_.emplace_back();
      sets_.insert(sets_.end(), unassigned.words().begin(), unassigned.words().end());
    }
    return slot;
  }

  Way& way_to(StateId state) { return ways_[state]; }
  std::span<const std::uint64_t> unassigned(StateId state) const { return {&sets_[state * words_], words_}; }

  /// With the states' places in the slots and the queues.
  std::size_t bytes() const { return ways_.size() * (words_ * sizeof(std::uint64_t) + 48); }

 private:
  static constexpr StateId vacant = UINT32_MAX;

  StateId& slot_for(std::span<const std::uint64_t> set) {
    std::uint64_t hash = 0;
    for (const std::uint64_t word : set) {
      hash = (hash ^ word ^ (word >> 32U)) * 0x9e3779b97f4a7c15;
      hash ^= hash >> 32U;
    }
    for (;; ++hash) {
      StateId& slot = slots_[hash & (slots_.size() - 1)];
      if (slot == vacant || std::ranges::equal(unassigned(slot), set)) return slot;
    }
  }

  void grow() {
    slots_.assign(2 * slots_.size(), vacant);
    for (StateId state = 0; state < ways_.size(); ++state) slot_for(unassigned(state)) = state;
  }

  std::size_t words_;
  std::vector<std::uint64_t> sets_;
  std::vector<Way> ways_;
  std::vector<StateId> slots_;
};

/// Cyclic best-first search: it goes down the line again and again, and at each station extends the cheapest
/// partial balance that ends there. The first pass is Hoffmann's heuristic.
class CyclicSearch {
 public:
  CyclicSearch(const Bounds& bounds, std::int64_t stations, double thrift, Effort& effort)
      : bounds_(bounds),
        effort_(effort),
        finder_(bounds, thrift, effort),
        unassigned_(bounds.graph().size()),
        states_(unassigned_.words().size()),
        levels_(static_cast<std::size_t>(stations)) {
    for (TaskId task = 0; task < bounds.graph().size(); ++task) unassigned_.insert(task);
    reach({0, 0}, 0);
  }

  Attempt run(std::int64_t steps) {
    const std::int64_t last_step = effort_.spent() + steps;
    for (std::int64_t allowance = 0; waiting_ > 0; allowance += first_steps) {
      for (std::uint32_t station = 0; station < levels_.size(); ++station) {
        // A station with countless loads must not take the time of the others.
        Level& level = levels_[station];
        if (level.queue.empty() || level.spent > allowance) continue;
        const std::int64_t before = effort_.spent();
        extend_cheapest(station);
        level.spent = std::max(level.spent, allowance) + effort_.spent() - before;
        if (finished_) return {Verdict::fits, assignment_of(*finished_)};
        const bool is_first_pass = allowance == 0;
        if (effort_.is_over() || states_.bytes() > most_bytes ||
            (effort_.spent() > last_step && !is_first_pass))
          return {};
      }
    }
    return {Verdict::cannot_fit, {}};
  }

 private:
  static constexpr std::size_t most_bytes = std::size_t{400} << 20U;
  static constexpr std::size_t first_loads = 16;
  static constexpr std::int64_t first_steps = 10'000;
  static constexpr double cost_of_a_visit = 0.01;

  struct Entry {
    double rank() const { return cost + visits * cost_of_a_visit; }
    bool operator>(const Entry& other) const {
      return std::tuple(rank(), state) > std::tuple(other.rank(), other.state);
    }

    double cost = 0;  // of its loads
    StateId state = 0;
    std::uint32_t visits = 0;  // each looks at four times as many loads as the last
  };

  struct Level {
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    std::int64_t spent = 0;
  };

  void enqueue(std::uint32_t station, const Entry& entry) {
    levels_[station].queue.push(entry);
    ++waiting_;
  }

  /// Takes note of a way to `unassigned_`.
  void reach(States::Way way, double cost) {
    const StateId state = states_.find_or_add(unassigned_);
    if (states_.way_to(state).stations <= way.stations) return;
    states_.way_to(state) = way;
    if (unassigned_.first_from(0) == TaskSet::end) {
      finished_ = state;
    } else if (way.stations < levels_.size()) {
      enqueue(way.stations, {cost, state, 0});
    }
  }

  void extend_cheapest(std::uint32_t station) {
    const Entry entry = levels_[station].queue.top();
    levels_[station].queue.pop();
    --waiting_;
    if (states_.way_to(entry.state).stations < station) return;
    const std::int64_t stations_left = std::ssize(levels_) - station;
    unassigned_.assign(states_.unassigned(entry.state));
    effort_.spend(bounds_.graph().size());
    if (bounds_.stations_for(unassigned_) > stations_left) return;

    const std::uint32_t widening = 2 * std::min(entry.visits, 20U);
    const std::size_t most_loads =
        std::min(first_loads << widening, most_bytes / (8 * bounds_.graph().size()));
    for (const Load& load : finder_.find(unassigned_, stations_left, most_loads, first_steps << widening)) {
      for (const TaskId task : load.tasks) unassigned_.erase(task);
      reach({entry.state, station + 1}, entry.cost + load.cost);
      for (const TaskId task : load.tasks) unassigned_.insert(task);
      effort_.spend(10);
    }
    if (finder_.was_cut_short()) enqueue(station, {entry.cost, entry.state, entry.visits + 1});
  }

  Assignment assignment_of(StateId state) {
    std::vector<StateId> path;
    while (state != 0) path.push_back(state = states_.way_to(state).from);
    std::ranges::reverse(path);
    Assignment assignment(bounds_.graph().size());
    for (std::uint32_t station = 0; station < path.size(); ++station) {
      unassigned_.assign(states_.unassigned(path[station]));
      unassigned_.for_each([&](TaskId task) { assignment[task] = station; });
    }
    return bounds_.graph().for_problem(assignment);
  }

  const Bounds& bounds_;
  Effort& effort_;
  LoadFinder finder_;
  TaskSet unassigned_;
  States states_;
  std::vector<Level> levels_;  // by the number of stations that are loaded
  std::size_t waiting_ = 0;
  std::optional<StateId> finished_;
};

}  // namespace

Attempt search_for_balance(const Bounds& bounds, std::int64_t stations, double thrift, std::int64_t steps,
                           Effort& effort) {
  return CyclicSearch(bounds, stations, thrift, effort).run(steps);
}

}  // namespace simwarp::balancing
