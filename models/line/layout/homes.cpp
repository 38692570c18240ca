#include "models/line/layout/homes.hpp"

namespace simwarp::line {

Homes::Homes(std::uint32_t sections, const std::vector<std::uint32_t>& section_of) : sizes_(sections) {
  std::vector<std::pair<std::uint32_t, Run>> by_section;
  for (std::uint32_t piece = 0; piece < section_of.size(); ++piece) {
    const std::uint32_t section = section_of[piece];
    const std::uint32_t slot = section == none ? none : sizes_[section]++;
    if (piece > 0 && section == section_of[piece - 1]) continue;
    runs_.push_back({piece, section, slot});
    if (section != none) by_section.emplace_back(section, runs_.back());
  }
  runs_in_ = Lists<Run>(sections, by_section);
}

std::uint32_t Homes::piece_at(Address address) const {
  const auto runs = runs_in_[address.section];
  const Run& run = *std::prev(std::ranges::upper_bound(runs, address.slot, {}, &Run::first_slot));
  return run.first_piece + address.slot - run.first_slot;
}

}  // namespace simwarp::line
