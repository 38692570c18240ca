#include "tests/support/network.hpp"

#include <simwarp/detail/kernel/sequential/sequential.hpp>
#include <simwarp/detail/kernel/time_warp/optimistic.hpp>

#include <cmath>
#include <deque>
#include <map>
#include <queue>
#include <set>
#include <simwarp/detail/kernel/substrate/placement/partition.hpp>
#include <stdexcept>

namespace simwarp::testing {
namespace {

using detail::Stamp;
using detail::Vote;

class SimulatedRank;

struct SimulatedSum {
  Vote votes;
  int voters = 0;
  int readers = 0;
  double last_vote_at = 0;
};

struct Wires {
  double delay(bool is_in_node = false) {
    const double scale = is_in_node ? network.latency_in_node / network.latency : 1;
    return scale * (network.latency + network.jitter * random.negexp(1));
  }

  const Network& network;
  Random random{network.seed};
  std::deque<SimulatedRank>* ranks = nullptr;
  std::map<std::uint64_t, SimulatedSum> sums;
  std::multiset<Stamp> in_flight;
  std::vector<int> ranks_of_lps;  // by the graph, which every real rank cuts for itself
  double idle_seconds = 0;
};

/// Reads a batch as its receiver will, to learn the earliest event in it.
Stamp earliest_in_batch(std::string_view padded_batch) {
  struct Mail {
    void take_standing(int, detail::Standing, bool) {}
    void take_parcel(int, detail::Parcel, std::string_view) {}
    void take_event(const detail::Event& event) {
      earliest = std::min(earliest, event.key.stamp());
      event.free_payload();
    }
    Stamp earliest{forever, 0};
  } mail;
  detail::Aggregator::unpack(padded_batch.substr(0, padded_batch.size() - detail::Transport::padding), mail);
  return mail.earliest;
}

class SimulatedRank final : public detail::Transport {
 public:
  SimulatedRank(Wires& wires, int rank, const Model& model, const Options& options)
      : wires_(wires), rank_(rank) {
    detail::Handover run{{model, options}, 0};
    if (!wires.network.checkpoints.folder.empty())
      checkpoints_.emplace(wires.network.checkpoints, Cluster()).begin(run, rank);
    if (!wires.ranks_of_lps.empty()) run.placement.emplace(wires.ranks_of_lps, rank);
    detail::Tuning tuning = wires.network.tuning;
    tuning.addresses = detail::Addresses::shared;
    engine =
        std::make_unique<detail::OptimisticEngine>(model, options, *this, nullptr, tuning, std::move(run));
  }

  int rank() const override { return rank_; }
  int size() const override { return wires_.network.ranks; }
  int ranks_on_this_machine() const override { return 1; }
  bool all_are_near() const override { return wires_.network.near; }

  void send(int rank, std::string_view batch) override {
    spent += wires_.network.send_cost;
    const int in_node = wires_.network.ranks_in_node;
    double& last_arrival = last_arrivals_[rank];
    last_arrival = std::max(last_arrival, clock() + wires_.delay(rank / in_node == rank_ / in_node));
    std::string bytes = std::string(batch).append(padding, '\0');
    const auto flight = wires_.in_flight.insert(earliest_in_batch(bytes));
    if (flight->time < forever) partners.insert(rank);
    (*wires_.ranks)[rank].inbound_.emplace(last_arrival, Batch{std::move(bytes), flight});
  }

  std::string_view receive() override {
    spent += wires_.network.look_cost;
    if (inbound_.empty() || inbound_.begin()->first > clock()) return {};
    Batch batch = std::move(inbound_.extract(inbound_.begin()).mapped());
    wires_.in_flight.erase(batch.flight);
    received_ = std::move(batch.bytes);
    return {received_.data(), received_.size() - padding};
  }

  void start_sum(const Vote& own) override {
    spent += wires_.network.sum_cost;
    SimulatedSum& sum = wires_.sums[++sums_started];
    sum.votes.add(own);
    ++sum.voters;
    sum.last_vote_at = std::max(sum.last_vote_at, clock());
    const Network& network = wires_.network;
    const double levels_in_node = std::log2(std::min(network.ranks_in_node, size()));
    sum_delay_ = network.latency_in_node * levels_in_node +
                 network.latency * (std::log2(size()) - levels_in_node) + wires_.delay();
  }

  const Vote* sum() override {
    SimulatedSum& sum = wires_.sums[sums_started];
    if (sum.voters < size() || clock() < sum.last_vote_at + sum_delay_) return nullptr;
    sum_ = sum.votes;
    if (++sum.readers == size()) wires_.sums.erase(sums_started);
    return &sum_;
  }

  double clock() override {
    if (!engine) return 0;
    const RankProfile& profile = engine->profile();
    const auto steps = profile.events_committed + 2 * profile.events_rolled_back + profile.events_replayed;
    return spent + static_cast<double>(steps) * wires_.network.step *
                       (rank_ == wires_.network.slow_rank ? wires_.network.slowness : 1);
  }

  void idle(double /*seconds*/) override {
    const double pause = wires_.network.latency + wires_.network.jitter / 2;
    spent += pause;
    wires_.idle_seconds += pause;
  }

  std::unique_ptr<detail::OptimisticEngine> engine;
  double spent = 0;  // on all but steps
  std::uint64_t sums_started = 0;
  std::set<int> partners;

 private:
  struct Batch {
    std::string bytes;
    std::multiset<Stamp>::iterator flight;
  };

  Wires& wires_;
  int rank_;
  std::optional<detail::Checkpoints> checkpoints_;
  std::map<int, double> last_arrivals_;
  std::multimap<double, Batch> inbound_;
  std::string received_;
  Vote sum_;
  double sum_delay_ = 0;
};

void check_against_true_minimum(Stamp gvt, const Wires& wires) {
  Stamp minimum = wires.in_flight.empty() ? Stamp{forever, 0} : *wires.in_flight.begin();
  for (SimulatedRank& rank : *wires.ranks) minimum = std::min(minimum, rank.engine->earliest_pending());
  if (minimum < gvt)
    throw std::logic_error("GVT passed the true minimum, at " + std::to_string(minimum.time));
}

}  // namespace

Results simulate_on(const Network& network, const Model& model, const Options& options, Traffic* traffic) {
  Wires wires{network};
  std::deque<SimulatedRank> ranks;
  wires.ranks = &ranks;
  if (network.ranks > 16) wires.ranks_of_lps = detail::partition(model.graph, network.ranks);
  std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> turns;
  for (int rank = 0; rank < network.ranks; ++rank) {
    ranks.emplace_back(wires, rank, model, options);
    turns.emplace(0, rank);
  }

  constexpr double patience = 2;
  Stamp gvt;
  double gvt_moved_at = 0;
  double clock = 0;
  std::set<std::pair<bool, bool>> methods;
  while (!turns.empty()) {
    SimulatedRank& rank = ranks[turns.top().second];
    clock = turns.top().first;
    turns.pop();
    if (clock >= network.interrupt_at && rank.rank() == network.interrupted_rank) rank.engine->interrupt();
    const bool goes_on = rank.engine->turn();
    methods.insert({rank.engine->method().saves, rank.engine->method().sweeps});
    if (gvt < rank.engine->gvt()) {
      gvt = rank.engine->gvt();
      gvt_moved_at = clock;
      check_against_true_minimum(gvt, wires);
    }
    if (clock > gvt_moved_at + patience)
      throw std::logic_error("the run hangs at " + std::to_string(gvt.time));
    if (wires.random.draw(network.stall_chance)) rank.spent += network.stall * wires.random.negexp(1);
    if (goes_on) turns.emplace(rank.clock(), rank.rank());
  }
  if (!wires.in_flight.empty()) throw std::logic_error("the run ended with batches in flight");
  std::size_t most_partners = 0;
  for (const SimulatedRank& rank : ranks) most_partners = std::max(most_partners, rank.partners.size());
  if (traffic != nullptr)
    *traffic = {clock, ranks.front().sums_started, most_partners, methods, wires.idle_seconds};
  if (std::optional<detail::Handover> given_up = ranks.front().engine->handover()) {
    detail::Watch watch(model, options);
    return (*detail::run_sequential(model, options, watch, *given_up)).results_or_throw();
  }
  return ranks.front().engine->outcome().results_or_throw();
}

}  // namespace simwarp::testing
