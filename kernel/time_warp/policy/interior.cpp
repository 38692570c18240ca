#include <simwarp/detail/kernel/time_warp/policy/interior.hpp>

#include <utility>

namespace simwarp::detail {

Interior::Interior(const Model& model, const Placement& placement) {
  if (!has_graph(model) || placement.size() == model.lps) return;
  constexpr std::uint8_t deepest = 64;
  depths_.assign(placement.size(), deepest);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> inner_links;
  for_each_link(model, placement, [&](std::uint32_t own, std::uint32_t other) {
    if (placement.holds(other)) {
      inner_links.emplace_back(placement.slot_of(own), placement.slot_of(other));
    } else {
      depths_[placement.slot_of(own)] = 1;
    }
  });
  std::ranges::sort(inner_links);

  std::vector<std::uint32_t> reached;
  for (std::uint32_t slot = 0; slot < depths_.size(); ++slot) {
    if (depths_[slot] == 1) reached.push_back(slot);
  }
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const std::uint32_t slot = reached[next];
    for (auto link = std::ranges::lower_bound(inner_links, std::pair(slot, 0U));
         link != inner_links.end() && link->first == slot; ++link) {
      if (depths_[link->second] <= depths_[slot] + 1) continue;
      depths_[link->second] = static_cast<std::uint8_t>(depths_[slot] + 1);
      reached.push_back(link->second);
    }
  }
}

}  // namespace simwarp::detail
