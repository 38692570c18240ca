// All pieces of one kind: where each is, and which are in each section.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <vector>

#include "models/line/layout/address.hpp"
#include "models/line/layout/cut.hpp"
#include "models/line/layout/lists.hpp"
#include "models/line/plant/limits.hpp"

namespace simwarp::line {

/// Neighbours mostly share a section, so it keeps only where each run of them begins.
class Homes {
 public:
  Homes() = default;
  /// A piece whose section is `none` does not exist.
  Homes(std::uint32_t sections, const std::vector<std::uint32_t>& section_of);

  /// A buffer is in the section of the station after it.
  enum class Of : std::uint8_t { cells, buffers };
  /// By position. `section_of` is for the stations that are held: for a buffer, that of the last one that it
  /// stands for.
  Homes(Of pieces, const Folds& folds, const Cut& cut, const std::vector<std::uint32_t>& section_of);

  Address operator[](std::uint32_t piece) const {
    const Run& run = *std::prev(std::ranges::upper_bound(runs_, piece, {}, &Run::first_piece));
    return run.section == none ? Address() : Address{run.section, run.first_slot + piece - run.first_piece};
  }

  /// The pieces of a section, by slot.
  auto in(std::uint32_t section) const {
    return std::views::iota(0U, sizes_[section]) | std::views::transform([this, section](std::uint32_t slot) {
             return piece_at({section, slot});
           });
  }

 private:
  struct Run {
    std::uint32_t first_piece, section, first_slot;
  };

  void add(std::uint32_t section, std::uint32_t count = 1);
  void list_by_section();
  std::uint32_t piece_at(Address address) const;

  std::vector<Run> runs_;
  Lists<Run> runs_in_;  // by section
  std::vector<std::uint32_t> sizes_;
  std::uint32_t pieces_ = 0;
};

}  // namespace simwarp::line
