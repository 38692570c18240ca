#include <simwarp/detail/kernel/substrate/model/profile.hpp>

#include <algorithm>
#include <functional>

namespace simwarp {

void RankProfile::add_harm(LpId sender, Harm more) {
  Harm& harm = harm_by_sender[sender];
  harm.rollbacks += more.rollbacks;
  harm.events_rolled_back += more.events_rolled_back;
}

std::vector<LpId> RankProfile::worst_senders(std::size_t most) const {
  std::vector<LpId> senders;
  senders.reserve(harm_by_sender.size());
  for (const auto& [sender, harm] : harm_by_sender) senders.push_back(sender);
  std::ranges::stable_sort(senders, std::greater(),
                           [&](LpId sender) { return harm_by_sender.at(sender).rollbacks; });
  senders.resize(std::min(most, senders.size()));
  return senders;
}

void RankProfile::keep_worst_senders() {
  constexpr std::size_t most_kept = 256;
  std::map<LpId, Harm> kept;
  for (const LpId sender : worst_senders(most_kept)) kept[sender] = harm_by_sender.at(sender);
  harm_by_sender = std::move(kept);
}

}  // namespace simwarp
