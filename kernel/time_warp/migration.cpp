#include <simwarp/detail/kernel/time_warp/migration.hpp>

#include <simwarp/detail/kernel/checkpoint/cargo.hpp>
#include <simwarp/detail/kernel/substrate/system/fixed_addresses.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace simwarp::detail {
namespace {

constexpr LpId most_lps_to_move = 1 << 25;  // every rank then keeps a table of them all
constexpr LpId most_lps_to_deal = 1 << 20;
constexpr double largest_cargo = 256 << 20;  // it is copied three times on its way

std::string pack_lps(const Population& population, const MessageIndex& messages,
                     const std::vector<std::uint32_t>& slots) {
  char* bytes = nullptr;
  std::size_t size = 0;
  File file(open_memstream(&bytes, &size), std::fclose);
  if (!file) throw std::bad_alloc();
  CargoWriter writer(file.get());
  for (const std::uint32_t slot : slots) writer.write(population.lp_in(slot), messages.of(slot));
  file.reset();
  const std::unique_ptr<char, void (*)(void*)> owner(bytes, std::free);
  if (size != writer.bytes()) throw std::bad_alloc();
  return {bytes, size};
}

std::vector<int> closest_partners(const Placement& placement, const std::vector<Talk>& talks) {
  std::map<int, int> counts;
  for (const auto [sender, target] : talks) {
    if (const std::uint32_t other = placement.holds(sender) ? target : sender; !placement.holds(other))
      ++counts[placement.rank_of(other)];
  }
  std::vector<int> partners;
  partners.reserve(counts.size());
  for (const auto& [rank, count] : counts) partners.push_back(rank);
  std::ranges::stable_sort(partners, std::greater(), [&](int rank) { return counts[rank]; });
  partners.resize(std::min<std::size_t>(partners.size(), 8));
  return partners;
}

}  // namespace

struct Migration::Report {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& load& fingerprints;
  }

  RankLoad load;
  Zones::Fingerprints fingerprints{};
};

Migration::Migration(const Model& model, const Options& options, const Tuning& tuning, Transport& transport,
                     Aggregator& aggregator, Findings& seen)
    : model_(model),
      tuning_(tuning),
      transport_(transport),
      aggregator_(aggregator),
      seen_(seen),
      is_on_(options.balance && transport.size() > 1 && model.lps > 1 && model.lps <= most_lps_to_move),
      imbalance_(transport.size(), model.lps, 0.4 * tuning.trial_seconds) {}

double Migration::own_load() const {
  const RankProfile& profile = seen_.profile;
  if (profile.events_committed <= period_began_.standing) return 0;
  const auto standing = static_cast<double>(profile.events_committed - period_began_.standing);
  const auto undone = static_cast<double>(profile.events_rolled_back - period_began_.undone);
  return (seen_.busy_seconds - period_began_.busy_seconds) * standing / (standing + undone);
}

void Migration::begin_period() {
  period_began_ = {seen_.busy_seconds, seen_.profile.events_committed, seen_.profile.events_rolled_back};
}

void Migration::add_to(Vote& own) const {
  own.survey.load = own.survey.highest_load = Survey::coarse(own_load());
  own.region_top = Region::top();
  own.raise(Vote::addresses_vary, tuning_.addresses == Addresses::vary);
  own.raise(Vote::moves_ordered, has_ordered_);
}

void Migration::take_sum(const Vote& sum, const Placement& placement, double seconds_left, double room) {
  using Verdict = Imbalance::Verdict;
  if (!is_on_) return;
  if (awaits_orders()) {
    // One round brings the loads to the first rank, and the next would bring the news.
    has_moved_ = false;
    if (++rounds_awaited_ == 2) conclude(sum);
    return;
  }

  const bool is_forced = tuning_.forces_moves(++sums_);
  const Verdict verdict = is_forced ? Verdict::move : imbalance_.take(sum.survey, seconds_left);
  if (verdict == Verdict::none) return;
  double load = own_load() * transport_.size() / std::max(sum.survey.load, 1e-9);
  if (is_forced)
    earlier_load_ = load = static_cast<double>(scramble(fold(sums_, transport_.rank())) % 200) / 100;
  seen_.load.close();
  if (verdict == Verdict::sample) {
    earlier_load_ = load;
    seen_.load = load > 1 ? LoadSample(placement.size(), imbalance_.sampling_seconds()) : LoadSample();
  } else if (verdict == Verdict::move && sum.has(Vote::addresses_vary)) {
    stay_because(why_addresses_vary().empty() ? "the addresses are not fixed on all ranks"
                                              : why_addresses_vary());
    is_on_ = false;
  } else if (verdict == Verdict::move && Region::has_room_above(sum.region_top)) {
    report_load(placement, load, sum.survey.model_bytes, room);
  }
  begin_period();
}

void Migration::report_load(const Placement& placement, double load, double bytes, double room) {
  rounds_awaited_ = 0;
  reported_ = Zones::fingerprints();
  const auto steps =
      static_cast<double>(seen_.profile.events_committed) - static_cast<double>(period_began_.standing);
  const double steps_per_lp = steps / std::max(static_cast<double>(placement.size()), 1.0);
  const Report report{{earlier_load_, load, own_load() / std::max(steps, 1.0), std::min(room, largest_cargo),
                       closest_partners(placement, seen_.load.traffic.talks()), bytes, steps_per_lp},
                      reported_};
  post_to(0, Parcel::load, encode(report));
}

void Migration::post_to(int rank, Parcel kind, std::string_view bytes) {
  rank == transport_.rank() ? take_parcel(rank, kind, bytes) : aggregator_.post_parcel(rank, kind, bytes);
}

void Migration::take_parcel(int rank, Parcel kind, std::string_view bytes) {
  if (kind == Parcel::load) {
    reports_[rank] = bytes;
    if (std::ssize(reports_) == transport_.size()) give_orders();
  } else if (kind == Parcel::orders) {
    orders_ = decode<Orders>(bytes);
  } else if (kind == Parcel::cargo) {
    cargoes_.emplace_back(bytes);
  } else if (kind == Parcel::moves) {
    std::ranges::copy(decode<std::vector<Move>>(bytes), std::back_inserter(moves_));
  } else {
    stay_because(bytes);
  }
}

void Migration::give_orders() {
  Orders orders;
  orders.alike.set().reset(Zones::elsewhere);
  std::vector<RankLoad> loads;
  for (const auto& [rank, bytes] : std::exchange(reports_, {})) {
    auto report = decode<Report>(bytes);
    loads.push_back(std::move(report.load));
    for (std::size_t zone = 0; zone < Zones::count; ++zone) {
      if (report.fingerprints[zone] != reported_[zone]) orders.alike.reset(zone);
    }
  }
  if (!orders.alike[Zones::code]) return stay_because("the ranks' programs or libraries differ");
  // Dealing moves most LPs, and every rank hears of each.
  const bool may_deal =
      model_.lps <= most_lps_to_deal &&
      std::ranges::all_of(loads, [](const RankLoad& load) { return load.bytes < load.room; });
  if (may_deal)
    orders.runs_per_rank = chase_.take(loads, imbalance_.elapsed(), imbalance_.lost(), seen_.profile.moves);
  if (may_deal && tuning_.forces_moves(sums_) && sums_ % 3 == 0)
    orders.runs_per_rank = 1 + static_cast<int>(sums_ % 4);
  const std::vector<std::vector<LoadTransfer>> transfers = plan_transfers(loads);
  for (int rank = 0; rank < transport_.size(); ++rank) {
    orders.transfers = transfers[rank];
    if (orders.transfers.empty() && orders.runs_per_rank == 0) continue;
    has_ordered_ = true;
    post_to(rank, Parcel::orders, encode(orders));
  }
}

void Migration::send_lps(Population& population, double elapsed) {
  stopped_at_ = elapsed;
  has_ordered_ = false;
  Orders orders = std::exchange(orders_, {});
  if (orders.transfers.empty() && orders.runs_per_rank == 0) return;
  const Zones::Fingerprints now = Zones::fingerprints();
  for (std::size_t zone = 0; zone < Zones::count; ++zone) {
    if (now[zone] != reported_[zone]) orders.alike.reset(zone);
  }

  const MessageIndex messages(population);
  PointerScan scan;
  std::string obstacle;
  const auto bytes_if_movable = [&](std::uint32_t slot) -> std::optional<double> {
    const Lp& lp = population.lp_in(slot);
    Zones::Set zones;
    if (tuning_.addresses != Addresses::shared) scan.scan(lp, messages.of(slot), zones);
    zones &= ~orders.alike;
    for (std::size_t zone = 0; obstacle.empty() && zones.any(); ++zone) {
      if (zones[zone]) obstacle = fmt::format("LP {} points to {}", lp.id(), Zones::describe(zone));
    }
    if (zones.any()) return std::nullopt;
    std::size_t bytes = lp.heap.image_size();
    for (const Event* message : messages.of(slot)) bytes += sizeof(Event) + message->long_size();
    return static_cast<double>(bytes);
  };

  std::map<int, std::vector<std::uint32_t>> leaving;
  if (orders.runs_per_rank > 0) {
    const LpId runs = LpId{orders.runs_per_rank} * transport_.size();
    for (std::uint32_t slot = 0; slot < population.placement.size(); ++slot) {
      const auto to =
          static_cast<int>(population.placement.lp_in(slot) * runs / model_.lps % transport_.size());
      if (to != transport_.rank() && bytes_if_movable(slot)) leaving[to].push_back(slot);
    }
  } else {
    LpChoice choice(population.placement, model_.lps, seen_.load, seen_.traffic.talks());
    for (const LoadTransfer& transfer : orders.transfers)
      std::ranges::copy(choice.choose(transfer, bytes_if_movable), std::back_inserter(leaving[transfer.to]));
  }
  std::vector<Move> moves;
  for (auto& [to, slots] : leaving) {
    if (slots.empty()) continue;
    std::ranges::sort(slots);
    post_to(to, Parcel::cargo, pack_lps(population, messages, slots));
    for (const std::uint32_t slot : slots) moves.push_back({population.placement.lp_in(slot), to});
  }
  if (moves.empty() && !obstacle.empty()) post_to(0, Parcel::obstacle, obstacle);
  if (moves.empty()) return;
  seen_.profile.lps_moved_out += moves.size();
  const std::string bytes = encode(moves);
  for (int rank = 0; rank < transport_.size(); ++rank) post_to(rank, Parcel::moves, bytes);
}

bool Migration::settle_lps(Population& population, const Vote& sum) {
  has_moved_ = !moves_.empty();
  if (!has_moved_) return false;
  std::vector<int> ranks = population.placement.ranks_of_all(model_.lps, transport_.rank());
  for (const auto [lp, to] : std::exchange(moves_, {})) {
    ranks[lp] = to;
    seen_.profile.lps_moved_in += to == transport_.rank() ? 1 : 0;
  }
  ++seen_.profile.moves;
  population.place_anew({ranks, transport_.rank()});
  Region::continue_above(sum.region_top);
  for (std::string& cargo : std::exchange(cargoes_, {})) {
    const File file(fmemopen(cargo.data(), cargo.size(), "rb"), std::fclose);
    if (!file) throw std::bad_alloc();
    CargoReader(file.get(), cargo.size()).unload(population);
  }
  population.require_all_admitted();
  return true;
}

void Migration::conclude(const Vote& sum) {
  rounds_awaited_ = -1;
  seen_.load = {};
  imbalance_.note_outcome(has_moved_ ? sum.survey.elapsed - stopped_at_ : 0, sum.survey.elapsed);
  begin_period();
}

void Migration::stay_because(std::string_view reason) {
  if (!std::exchange(has_noted_, true))
    note_ = fmt::format("The ranks' loads were uneven, but LPs could not move: {}.", reason);
}

}  // namespace simwarp::detail
