#include "models/line/layout/homes.hpp"

namespace simwarp::line {

Homes::Homes(std::uint32_t sections, const std::vector<std::uint32_t>& section_of) : sizes_(sections) {
  for (const std::uint32_t section : section_of) add(section);
  list_by_section();
}

void Homes::add(std::uint32_t section, std::uint32_t count) {
  if (runs_.empty() || runs_.back().section != section)
    runs_.push_back({pieces_, section, section == none ? none : sizes_[section]});
  pieces_ += count;
  if (section != none) sizes_[section] += count;
}

void Homes::list_by_section() {
  std::vector<std::pair<std::uint32_t, Run>> by_section;
  for (const Run& run : runs_) {
    if (run.section != none) by_section.emplace_back(run.section, run);
  }
  runs_in_ = Lists<Run>(sizes_.size(), by_section);
}

Homes::Homes(Of pieces, const Folds& folds, const Cut& cut, const std::vector<std::uint32_t>& section_of)
    : sizes_(cut.sections) {
  std::size_t fold = 0;
  for (std::uint32_t station = 0; station < section_of.size(); ++station) {
    if (pieces == Of::cells) add(section_of[station]);
    if (fold < folds.all().size() && folds.all()[fold].station == station) {
      for (const Cut::Piece piece : cut.of_fold[fold++]) add(piece.section, piece.stations);
    }
    if (pieces == Of::buffers) add(section_of[station]);
  }
  list_by_section();
}

std::uint32_t Homes::piece_at(Address address) const {
  const auto runs = runs_in_[address.section];
  const Run& run = *std::prev(std::ranges::upper_bound(runs, address.slot, {}, &Run::first_slot));
  return run.first_piece + address.slot - run.first_slot;
}

}  // namespace simwarp::line
