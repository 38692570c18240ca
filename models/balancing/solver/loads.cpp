#include "models/balancing/solver/loads.hpp"

#include <algorithm>

namespace simwarp::balancing {

LoadFinder::LoadFinder(const Bounds& bounds, double thrift, Effort& effort)
    : bounds_(bounds),
      graph_(bounds.graph()),
      thrift_(thrift),
      effort_(effort),
      chains_(graph_.size()),
      places_(graph_.size()),
      sum_words_(bounds.takt() < 1 << 15 ? static_cast<std::size_t>(bounds.takt()) / 64 + 1 : 0),
      ready_(graph_.size()),
      waits_for_(graph_.size()) {}

std::span<const Load> LoadFinder::find(const TaskSet& unassigned, std::int64_t stations,
                                       std::size_t most_loads, std::int64_t most_steps) {
  Ticks idle_left = stations * bounds_.takt();
  unassigned.for_each([&](TaskId task) { idle_left -= graph_.times[task]; });
  least_weights_.clear();
  for (const Weighting& weighting : bounds_.weightings()) {
    std::int64_t& least = least_weights_.emplace_back(-(stations - 1) * weighting.capacity);
    unassigned.for_each([&](TaskId task) { least += weighting.weights[task]; });
  }
  gather_candidates(unassigned);
  tabulate_sums();

  stations_ = stations;
  found_ = 0;
  most_loads_ = most_loads;
  idle_to_beat_ = bounds_.takt();
  last_step_ = effort_.spent() + most_steps;
  was_cut_short_ = false;
  extend(0, bounds_.takt(), idle_left);
  return std::span(loads_).first(found_);
}

void LoadFinder::gather_candidates(const TaskSet& unassigned) {
  candidates_.clear();
  ready_.clear();
  unassigned.for_each([&](TaskId task) {
    Ticks chain = 0;
    waits_for_[task] = 0;
    for (const TaskId earlier : graph_.predecessors[task]) {
      if (!unassigned.contains(earlier)) continue;
      ++waits_for_[task];
      chain = std::max(chain, chains_[earlier]);
    }
    effort_.spend(1 + std::ssize(graph_.predecessors[task]) / 8);
    chains_[task] = chain + graph_.times[task];
    places_[task] = candidates_.size();
    if (chains_[task] <= bounds_.takt()) candidates_.push_back(task);
    if (waits_for_[task] == 0) ready_.insert(task);
  });
}

void LoadFinder::tabulate_sums() {
  const std::size_t count = candidates_.size();
  work_from_.assign(count + 1, 0);
  for (std::size_t place = count; place-- > 0;)
    work_from_[place] = work_from_[place + 1] + graph_.times[candidates_[place]];
  if (sum_words_ == 0) return;

  effort_.spend(static_cast<std::int64_t>(count * sum_words_ / 16));
  sums_from_.assign((count + 1) * sum_words_, 0);
  sums_from_[count * sum_words_] = 1;
  for (std::size_t place = count; place-- > 0;) {
    const auto time = static_cast<std::size_t>(graph_.times[candidates_[place]]);
    const std::uint64_t* without = &sums_from_[(place + 1) * sum_words_];
    std::uint64_t* sums = &sums_from_[place * sum_words_];
    std::copy_n(without, sum_words_, sums);
    std::uint64_t carry = 0;
    for (std::size_t word = time / 64; word < sum_words_; ++word, ++without) {
      sums[word] |= (*without << (time % 64)) | carry;
      carry = (*without >> 1U) >> (63 - time % 64);
    }
  }
}

/// Whether the candidates from `first` on could fill the room well enough, if they had no precedences.
bool LoadFinder::can_fill(TaskId first, Ticks room, Ticks most_idle) const {
  if (room <= most_idle) return true;
  if (work_from_[places_[first]] < room - most_idle) return false;
  if (sum_words_ == 0 || most_idle >= 64) return true;
  const auto least = static_cast<std::size_t>(room - most_idle);
  const std::uint64_t* sums = &sums_from_[places_[first] * sum_words_ + least / 64];
  std::uint64_t from_least = sums[0] >> (least % 64);
  if (least / 64 + 1 < sum_words_) from_least |= (sums[1] << 1U) << (63 - least % 64);
  return std::countr_zero(from_least) <= most_idle;
}

/// A dominator that was passed over must not fit in the task's place.
Ticks LoadFinder::most_idle_with(TaskId task, Ticks most_idle) const {
  for (const TaskId other : graph_.dominators[task]) {
    const Ticks longer_by = graph_.times[other] - graph_.times[task];
    if (longer_by > most_idle) break;
    if (ready_.contains(other)) return longer_by - 1;
  }
  return most_idle;
}

void LoadFinder::extend(TaskId first, Ticks room, Ticks most_idle) {
  for (TaskId task = ready_.first_from(first); task != TaskSet::end; task = ready_.first_from(task + 1)) {
    const Ticks time = graph_.times[task];
    effort_.spend(1);
    if (time <= room) {
      most_idle = std::min(most_idle, idle_to_beat_);
      if (most_idle < 0 || !can_fill(task, room, most_idle)) return;
      if (effort_.spent() > last_step_ || effort_.is_over()) {
        was_cut_short_ = true;
        return;
      }
      if (const Ticks idle_with_it = most_idle_with(task, most_idle); idle_with_it >= 0) {
        take(task);
        extend(task + 1, room - time, idle_with_it);
        put_back(task);
      }
      most_idle = std::min(most_idle, time - 1);  // or else it could be added
    }
    if (bounds_.stations_from(task) >= stations_) return;  // it cannot wait for the next station
  }
  if (room <= most_idle) offer(room);
}

void LoadFinder::take(TaskId task) {
  load_.push_back(task);
  ready_.erase(task);
  for (const TaskId later : graph_.successors[task]) {
    if (--waits_for_[later] == 0) ready_.insert(later);
  }
  effort_.spend(1 + std::ssize(graph_.successors[task]) / 4);
}

void LoadFinder::put_back(TaskId task) {
  for (const TaskId later : graph_.successors[task]) {
    if (waits_for_[later]++ == 0) ready_.erase(later);
  }
  ready_.insert(task);
  load_.pop_back();
}

void LoadFinder::offer(Ticks idle) {
  effort_.spend(std::ssize(load_));
  for (std::size_t index = 0; index < least_weights_.size(); ++index) {
    std::int64_t weight = 0;
    for (const TaskId task : load_) weight += bounds_.weightings()[index].weights[task];
    if (weight < least_weights_[index]) return;
  }
  const auto takt = static_cast<double>(bounds_.takt());
  double squares = 0;
  for (const TaskId task : load_) {
    const auto time = static_cast<double>(graph_.times[task]);
    squares += time * time;
  }
  const double cost = static_cast<double>(idle) / takt + thrift_ * (1 - squares / (takt * takt));

  const auto heap = [this] { return std::span(loads_).first(found_); };
  if (found_ == most_loads_) {
    was_cut_short_ = true;
    idle_to_beat_ = static_cast<Ticks>(loads_.front().cost * takt);
    if (cost >= loads_.front().cost) return;
    std::ranges::pop_heap(heap(), {}, &Load::cost);
  } else if (++found_ > loads_.size()) {
    loads_.emplace_back();
  }
  loads_[found_ - 1].cost = cost;
  loads_[found_ - 1].tasks = load_;
  std::ranges::push_heap(heap(), {}, &Load::cost);
}

}  // namespace simwarp::balancing
