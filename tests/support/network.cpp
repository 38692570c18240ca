#include "tests/support/network.hpp"

#include <simwarp/detail/kernel/sequential/sequential.hpp>
#include <simwarp/detail/kernel/time_warp/optimistic.hpp>

#include <cmath>
#include <deque>
#include <map>
#include <queue>
#include <set>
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
  detail::Allotment allotment;
  double idle_seconds = 0;
  std::uint64_t events_carried = 0;
};

/// Reads a batch as its receiver will.
struct Contents {
  void take_announcement(int, detail::Announcement, bool) {}
  void take_parcel(int, detail::Parcel, std::string_view) {}
  void take_broadcast(int, const detail::Event& event) { take_event(event); }
  void take_event(const detail::Event& event) {
    earliest = std::min(earliest, event.key.stamp());
    ++events;
    relayed += sender.rank().placement().holds(event.key.sender) ? 0 : 1;
    event.free_payload();
  }

  const detail::OptimisticEngine& sender;
  Stamp earliest{forever, 0};
  std::uint32_t events = 0;
  std::uint32_t relayed = 0;
};

class SimulatedRank final : public detail::Transport {
 public:
  SimulatedRank(Wires& wires, int rank, const Model& model, const Options& options)
      : wires_(wires), rank_(rank) {
    detail::Handover run{{model, options}, 0};
    if (!wires.network.checkpoints.folder.empty())
      checkpoints_.emplace(wires.network.checkpoints, model, Cluster()).begin(run, rank);
    run.placement.emplace(model, wires.allotment, rank, wires.network.ranks);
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
    std::string bytes = std::string(batch).append(padding, '\0');
    Contents contents{*engine};
    detail::Aggregator::unpack({bytes.data(), batch.size()}, contents);
    wires_.events_carried += contents.events;
    spent += wires_.network.send_cost + contents.relayed * wires_.network.relay_cost;
    const int in_node = wires_.network.ranks_in_node;
    double& last_arrival = last_arrivals_[rank];
    last_arrival = std::max(last_arrival, clock() + wires_.delay(rank / in_node == rank_ / in_node));
    ++batches_handled;
    if (contents.events > 0) partners.insert(rank);
    (*wires_.ranks)[rank].inbound_.emplace(last_arrival, Batch{std::move(bytes), contents.earliest});
  }

  std::string_view receive() override {
    spent += wires_.network.look_cost;
    if (inbound_.empty() || inbound_.begin()->first > clock()) return {};
    Batch batch = std::move(inbound_.extract(inbound_.begin()).mapped());
    ++batches_handled;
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
    const RankProfile& profile = engine->rank().profile;
    const auto steps = profile.events_committed + 2 * profile.events_rolled_back + profile.events_replayed;
    return spent + static_cast<double>(steps) * wires_.network.step *
                       (rank_ == wires_.network.slow_rank ? wires_.network.slowness : 1);
  }

  void idle(double /*seconds*/) override {
    const double pause = wires_.network.latency + wires_.network.jitter / 2;
    spent += pause;
    wires_.idle_seconds += pause;
  }

  bool awaits_batches() const { return !inbound_.empty(); }

  Stamp earliest_here_or_on_its_way() const {
    Stamp earliest = engine->earliest_pending();
    for (const auto& [arrival, batch] : inbound_) earliest = std::min(earliest, batch.earliest);
    return earliest;
  }

  std::unique_ptr<detail::OptimisticEngine> engine;
  std::uint64_t batches_handled = 0;
  double spent = 0;  // on all but steps
  std::uint64_t sums_started = 0;
  std::set<int> partners;

 private:
  struct Batch {
    std::string bytes;
    Stamp earliest;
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
  Stamp minimum{forever, 0};
  for (const SimulatedRank& rank : *wires.ranks)
    minimum = std::min(minimum, rank.earliest_here_or_on_its_way());
  if (minimum < gvt)
    throw std::logic_error("GVT passed the true minimum, at " + std::to_string(minimum.time));
}

/// The counts so far, as a round ends.
struct Counts {
  Counts(const Wires& wires, const SimulatedRank& first_to_know)
      : rounds(static_cast<double>(first_to_know.engine->rounds())),
        sums(static_cast<double>(first_to_know.sums_started)),
        events_carried(static_cast<double>(wires.events_carried)) {
    for (const SimulatedRank& rank : *wires.ranks) {
      const RankProfile& profile = rank.engine->rank().profile;
      steps += static_cast<double>(profile.events_committed + profile.events_rolled_back);
      batches += static_cast<double>(profile.batches_sent);
      batches_handled.push_back(static_cast<double>(rank.batches_handled));
    }
  }

  RoundWork a_round_since(const Counts& before) const {
    const double passed = rounds - before.rounds;
    const double of_all_ranks = passed * static_cast<double>(batches_handled.size());
    double most = 0;
    for (std::size_t rank = 0; rank < batches_handled.size(); ++rank)
      most = std::max(most, batches_handled[rank] - before.batches_handled[rank]);
    return {(steps - before.steps) / of_all_ranks, (sums - before.sums) / passed,
            (batches - before.batches) / of_all_ranks,
            (events_carried - before.events_carried) / (batches - before.batches), most / passed};
  }

  double rounds, sums, events_carried;
  double steps = 0;
  double batches = 0;
  std::vector<double> batches_handled;
};

}  // namespace

Results simulate_on(const Network& network, const Model& model, const Options& options, Traffic* traffic) {
  Wires wires{network};
  std::deque<SimulatedRank> ranks;
  wires.ranks = &ranks;
  wires.allotment = detail::allot(model, network.ranks);
  std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> turns;
  for (int rank = 0; rank < network.ranks; ++rank) {
    ranks.emplace_back(wires, rank, model, options);
    turns.emplace(0, rank);
  }

  constexpr double patience = 2;
  Stamp gvt;
  double gvt_moved_at = 0;
  double clock = 0;
  bool saves = true;
  int changes = 0;
  std::optional<Counts> after_start;
  RoundWork round;
  while (!turns.empty()) {
    SimulatedRank& rank = ranks[turns.top().second];
    clock = turns.top().first;
    turns.pop();
    if (clock >= network.interrupt_at && rank.rank() == network.interrupted_rank) rank.engine->interrupt();
    const bool goes_on = rank.engine->turn();
    const bool saves_now = ranks.front().engine->rank().strategy.tactics().saves;
    changes += std::exchange(saves, saves_now) != saves_now ? 1 : 0;
    if (gvt < rank.engine->rank().bounds.gvt) {
      gvt = rank.engine->rank().bounds.gvt;
      gvt_moved_at = clock;
      check_against_true_minimum(gvt, wires);
      if (gvt.time > model.end / 4 && !after_start) {
        after_start.emplace(wires, rank);
      } else if (after_start && gvt.time < 0.75 * model.end) {
        round = Counts(wires, rank).a_round_since(*after_start);
      }
    }
    if (clock > gvt_moved_at + patience)
      throw std::logic_error("the run hangs at " + std::to_string(gvt.time));
    if (wires.random.draw(network.stall_chance)) rank.spent += network.stall * wires.random.negexp(1);
    if (goes_on) turns.emplace(rank.clock(), rank.rank());
  }
  if (std::ranges::any_of(ranks, &SimulatedRank::awaits_batches))
    throw std::logic_error("the run ended with batches in flight");
  std::size_t most_partners = 0;
  for (const SimulatedRank& rank : ranks) most_partners = std::max(most_partners, rank.partners.size());
  if (traffic != nullptr)
    *traffic = {clock,   ranks.front().sums_started, most_partners,
                changes, wires.idle_seconds,         wires.events_carried,
                round};
  if (std::optional<detail::Handover> given_up = ranks.front().engine->handover()) {
    detail::Watch watch(model, options);
    return (*detail::run_sequential(model, options, watch, *given_up)).results_or_throw();
  }
  return ranks.front().engine->outcome().results_or_throw();
}

}  // namespace simwarp::testing
