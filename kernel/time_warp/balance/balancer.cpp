#include <simwarp/detail/kernel/time_warp/balance/balancer.hpp>

#include <simwarp/detail/kernel/substrate/system/fixed_addresses.hpp>

#include <fmt/format.h>

#include <bit>

namespace simwarp::detail {
namespace {

constexpr LpId most_lps_to_move = 1 << 25;        // every rank then keeps a table of them all
constexpr LpId most_lps_to_place_anew = 1 << 20;  // most of them move, and every rank hears of each
constexpr double largest_cargo = 256 << 20;       // it is copied three times on its way

bool grouping_may_pay(const Model& model, int ranks, double seconds_left) {
  const double seconds = 15e-6 * static_cast<double>(model.lps * std::bit_width(ranks - 1U));
  return !has_graph(model) && model.lps <= most_lps_to_place_anew && model.lps >= 4 * LpId{ranks} &&
         seconds_left > 5 * seconds;
}

}  // namespace

struct Balancer::Report {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& load& fingerprints& talks;
  }

  RankLoad load;
  Zones::Fingerprints fingerprints{};
  std::vector<Talk> talks;  // only for grouping
};

Balancer::Balancer(Rank& rank)
    : rank_(rank),
      is_on_(rank.options.balance && rank.model.lps > 1 && rank.model.lps <= most_lps_to_move),
      imbalance_(rank.transport.size(), rank.model.lps) {
  if (!is_on_) rank.seen.traffic.close();
  rank.parcel_takers[Parcel::load] = [this](int sender, std::string_view bytes) {
    reports_[sender] = bytes;
    if (std::ssize(reports_) == rank_.transport.size()) give_orders();
  };
  rank.parcel_takers[Parcel::orders] = [this](int, std::string_view bytes) {
    orders_ = decode<Orders>(bytes);
  };
  rank.parcel_takers[Parcel::obstacle] = [this](int, std::string_view reason) { stay_because(reason); };
}

double Balancer::own_load() const {
  const RankProfile& profile = rank_.profile;
  if (profile.events_committed <= period_began_.standing) return 0;
  const auto standing = static_cast<double>(profile.events_committed - period_began_.standing);
  const auto undone = static_cast<double>(profile.events_rolled_back - period_began_.undone);
  return (rank_.seen.busy_seconds - period_began_.busy_seconds) * standing / (standing + undone);
}

void Balancer::begin_period() {
  period_began_ = {rank_.seen.busy_seconds, rank_.profile.events_committed, rank_.profile.events_rolled_back};
}

void Balancer::add_to(Vote& own) const {
  own.survey.load = own.survey.highest_load = Survey::coarse(own_load());
  own.region_top = Region::top();
  own.scattered_ranks = is_scattered_ ? 1 : 0;
  own.raise(Vote::sample_full, !rank_.seen.traffic.is_open());
  own.raise(Vote::addresses_vary, rank_.tuning.addresses == Addresses::vary);
  own.raise(Vote::moves_ordered, has_ordered_);
}

void Balancer::take_sum(const Vote& sum, double seconds_left, bool is_losing) {
  if (!is_on_) return;
  if (awaits_orders()) {
    // One round brings the reports to the first rank, and the next would bring the news.
    if (++rounds_awaited_ == 2) note_outcome(0, sum.survey.elapsed);
    return;
  }
  if (take_sum_for_grouping(sum, seconds_left, is_losing)) return;

  using Finding = Imbalance::Finding;
  const bool is_forced = rank_.tuning.forces_moves(++sums_);
  const Finding finding = is_forced ? Finding::move : imbalance_.take(sum.survey, seconds_left);
  if (finding == Finding::none) return;
  double load = own_load() * rank_.transport.size() / std::max(sum.survey.load, 1e-9);
  if (is_forced)
    earlier_load_ = load = static_cast<double>(scramble(fold(sums_, rank_.transport.rank())) % 200) / 100;
  rank_.seen.load.close();
  if (finding == Finding::sample) {
    earlier_load_ = load;
    rank_.seen.load =
        load > 1 ? LoadSample(rank_.placement().size(), imbalance_.sampling_seconds()) : LoadSample();
  } else if (finding == Finding::move) {
    report(sum, load);
  }
  begin_period();
}

/// Returns whether that has taken up the round.
bool Balancer::take_sum_for_grouping(const Vote& sum, double seconds_left, bool is_losing) {
  const int ranks = rank_.transport.size();
  if (grouping_ == Grouping::sampling && (is_losing || sum.has(Vote::sample_full))) {
    rank_.seen.traffic.close();
    is_scattered_ = !sum.has(Vote::addresses_vary) && grouping_may_pay(rank_.model, ranks, seconds_left) &&
                    rank_.seen.traffic.is_scattered(rank_.placement(), rank_.model.lps);
    grouping_ = Grouping::judging;
    return true;
  }
  if (grouping_ != Grouping::judging) return false;
  grouping_ = Grouping::ordering;
  if (2 * static_cast<int>(sum.scattered_ranks) >= ranks) report(sum, 1);
  if (!awaits_orders()) grouping_ = Grouping::over;
  return awaits_orders();
}

void Balancer::report(const Vote& sum, double load) {
  if (sum.has(Vote::addresses_vary)) {
    is_on_ = false;
    return stay_because(why_addresses_vary().empty() ? "the addresses are not fixed on all ranks"
                                                     : why_addresses_vary());
  }
  if (!Region::has_room_above(sum.region_top)) return;
  rounds_awaited_ = 0;
  reported_ = Zones::fingerprints();
  const Placement& placement = rank_.placement();
  const double steps =
      static_cast<double>(rank_.profile.events_committed) - static_cast<double>(period_began_.standing);
  // Half of the limit stays free, as the model may yet grow.
  const double room =
      static_cast<double>(rank_.memory_limit) / 2 - static_cast<double>(rank_.population->bytes());
  const RankLoad own{earlier_load_,
                     load,
                     own_load() / std::max(steps, 1.0),
                     std::min(room, largest_cargo),
                     closest_partners(placement, rank_.seen.load.traffic.talks()),
                     sum.survey.model_bytes,
                     steps / std::max(static_cast<double>(placement.size()), 1.0)};
  const Report mine{own, reported_,
                    grouping_ == Grouping::ordering ? rank_.seen.traffic.talks() : std::vector<Talk>()};
  rank_.aggregator.post_parcel(0, Parcel::load, encode(mine));
}

void Balancer::give_orders() {
  const int ranks = rank_.transport.size();
  Orders orders;
  orders.alike.set().reset(Zones::elsewhere);
  std::vector<RankLoad> loads;
  std::vector<Talk> talks;
  for (const auto& [sender, bytes] : std::exchange(reports_, {})) {
    auto theirs = decode<Report>(bytes);
    loads.push_back(std::move(theirs.load));
    talks.insert(talks.end(), theirs.talks.begin(), theirs.talks.end());
    for (std::size_t zone = 0; zone < Zones::count; ++zone) {
      if (theirs.fingerprints[zone] != reported_[zone]) orders.alike.reset(zone);
    }
  }
  if (!orders.alike[Zones::code]) return stay_because("the ranks' programs or libraries differ");

  const bool may_place_anew =
      rank_.model.lps <= most_lps_to_place_anew &&
      std::ranges::all_of(loads, [](const RankLoad& load) { return load.bytes < load.room; });
  if (may_place_anew && grouping_ == Grouping::ordering) {
    orders.rank_of_run = better_placement(talks, rank_.placement().ranks_of_all(rank_.model.lps, 0), ranks);
  } else if (may_place_anew) {
    int runs = drift_.take(loads, imbalance_.elapsed(), imbalance_.lost(), rank_.profile.moves);
    if (rank_.tuning.forces_moves(sums_) && sums_ % 3 == 0) runs = 1 + static_cast<int>(sums_ % 4);
    for (int run = 0; run < runs * ranks; ++run) orders.rank_of_run.push_back(run % ranks);
  }
  const std::vector<std::vector<LoadTransfer>> transfers = plan_transfers(loads);
  for (int rank = 0; rank < ranks; ++rank) {
    if (orders.rank_of_run.empty()) orders.transfers = transfers[rank];
    if (orders.empty()) continue;
    has_ordered_ = true;
    rank_.aggregator.post_parcel(rank, Parcel::orders, encode(orders));
  }
}

Orders Balancer::take_orders() {
  has_ordered_ = false;
  Orders orders = std::exchange(orders_, {});
  if (orders.empty()) return orders;
  const Zones::Fingerprints now = Zones::fingerprints();
  for (std::size_t zone = 0; zone < Zones::count; ++zone) {
    if (now[zone] != reported_[zone]) orders.alike.reset(zone);
  }
  return orders;
}

std::map<int, std::vector<std::uint32_t>> Balancer::choose_leavers(
    const Orders& orders, const LpChoice::BytesOf& bytes_if_movable) const {
  const Placement& placement = rank_.placement();
  std::map<int, std::vector<std::uint32_t>> leavers;
  if (orders.rank_of_run.empty()) {
    LpChoice choice(placement, rank_.model.lps, rank_.seen.load, rank_.seen.traffic.talks());
    for (const LoadTransfer& transfer : orders.transfers)
      std::ranges::copy(choice.choose(transfer, bytes_if_movable), std::back_inserter(leavers[transfer.to]));
    return leavers;
  }
  for (std::uint32_t slot = 0; slot < placement.size(); ++slot) {
    const int to =
        orders.rank_of_run[placement.lp_in(slot) * std::ssize(orders.rank_of_run) / rank_.model.lps];
    if (to != rank_.transport.rank() && bytes_if_movable(slot)) leavers[to].push_back(slot);
  }
  return leavers;
}

void Balancer::note_outcome(double seconds, double elapsed) {
  rounds_awaited_ = -1;
  rank_.seen.load = {};
  begin_period();
  if (grouping_ != Grouping::ordering) return imbalance_.note_outcome(seconds, elapsed);
  grouping_ = Grouping::over;
  imbalance_ = Imbalance(rank_.transport.size(), rank_.model.lps);
}

void Balancer::stay_because(std::string_view reason) {
  if (grouping_ != Grouping::ordering && !std::exchange(has_noted_, true))
    rank_.add_note(fmt::format("The ranks' loads were uneven, but LPs could not move: {}.", reason));
}

}  // namespace simwarp::detail
