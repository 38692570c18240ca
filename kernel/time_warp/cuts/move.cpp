#include <simwarp/detail/kernel/time_warp/cuts/move.hpp>

#include <simwarp/detail/kernel/checkpoint/cargo.hpp>

#include <fmt/format.h>

namespace simwarp::detail {
namespace {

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

}  // namespace

Move::Move(Rank& rank, Balancer& balancer) : rank_(rank), balancer_(balancer) {
  rank.parcel_takers[Parcel::cargo] = [this](int, std::string_view bytes) { cargoes_.emplace_back(bytes); };
  rank.parcel_takers[Parcel::arrivals] = [this](int, std::string_view bytes) {
    std::ranges::copy(decode<std::vector<Arrival>>(bytes), std::back_inserter(arrivals_));
  };
}

void Move::send(const Cut& cut) {
  began_ = cut.sum.survey.elapsed;
  const Orders orders = balancer_.take_orders();
  if (orders.empty()) return;
  const Population& population = *rank_.population;
  const MessageIndex messages(population);
  PointerScan scan;
  std::string obstacle;
  const auto bytes_if_movable = [&](std::uint32_t slot) -> std::optional<double> {
    const Lp& lp = population.lp_in(slot);
    Zones::Set zones;
    if (rank_.tuning.addresses != Addresses::shared) scan.scan(lp, messages.of(slot), zones);
    zones &= ~orders.alike;
    for (std::size_t zone = 0; obstacle.empty() && zones.any(); ++zone) {
      if (zones[zone]) obstacle = fmt::format("LP {} points to {}", lp.id(), Zones::describe(zone));
    }
    if (zones.any()) return std::nullopt;
    std::size_t bytes = lp.heap.image_size();
    for (const Event* message : messages.of(slot)) bytes += sizeof(Event) + message->long_size();
    return static_cast<double>(bytes);
  };

  std::vector<Arrival> arrivals;
  for (auto& [to, slots] : balancer_.choose_leavers(orders, bytes_if_movable)) {
    if (slots.empty()) continue;
    std::ranges::sort(slots);
    rank_.aggregator.post_parcel(to, Parcel::cargo, pack_lps(population, messages, slots));
    for (const std::uint32_t slot : slots) arrivals.push_back({population.placement.lp_in(slot), to});
  }
  rank_.profile.lps_moved_out += arrivals.size();
  if (!arrivals.empty()) {
    rank_.aggregator.post_to_all(Parcel::arrivals, encode(arrivals));
  } else if (!obstacle.empty()) {
    rank_.aggregator.post_parcel(0, Parcel::obstacle, obstacle);
  }
}

void Move::receive(const Cut& cut) {
  has_moved_ = !arrivals_.empty();
  if (!has_moved_) return;
  Population& population = *rank_.population;
  const int own_rank = rank_.transport.rank();
  std::vector<int> ranks = population.placement.ranks_of_all(rank_.model.lps, own_rank);
  for (const auto [lp, to] : std::exchange(arrivals_, {})) {
    ranks[lp] = to;
    rank_.profile.lps_moved_in += to == own_rank ? 1 : 0;
  }
  ++rank_.profile.moves;
  population.place_anew({ranks, own_rank});
  Region::continue_above(cut.sum.region_top);
  for (std::string& cargo : std::exchange(cargoes_, {})) {
    const File file(fmemopen(cargo.data(), cargo.size(), "rb"), std::fclose);
    if (!file) throw std::bad_alloc();
    CargoReader(file.get(), cargo.size()).unload(population);
  }
  population.require_all_admitted();

  rank_.interior = Interior(rank_.model, population.placement);
  // Messages that stayed within a rank may now cross, and come sooner than the lookahead that was learned.
  if (cut.sum.survey.shortest_between_lps < cut.sum.survey.between_ranks.shortest)
    rank_.seen.between_ranks = {};
  if (cut.sum.survey.shortest_between_lps < rank_.strategy.tactics().lookahead) rank_.strategy.start_afresh();
  if (balancer_.may_yet_help()) rank_.strategy.forget_speed();
}

void Move::conclude(const Cut& cut) {
  const double elapsed = cut.sum.survey.elapsed;
  balancer_.note_outcome(has_moved_ ? elapsed - began_ : 0, elapsed);
}

}  // namespace simwarp::detail
