// A rank's LPs in the order of their next notices. The lowest slot wins a tie.
//
// The first few stand in a sorted row, so the engine knows what to prefetch, and picking the next waits for
// no search. The others lie in the leaves of a tournament tree. One that leaves the row takes the leaf of the
// one that enters it, so any change is a single walk up the tree.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace simwarp::detail {

class WakeQueue {
 public:
  /// How many places upcoming() can see.
  static constexpr std::size_t horizon = 5;

  explicit WakeQueue(std::size_t slots) : slots_(slots) {}

  Time time() const { return std::bit_cast<Time>(row_[0].time); }
  std::uint32_t slot() const { return row_[0].slot(); }

  /// Only where has_upcoming() holds are they all real slots, whose LPs have notices.
  bool has_upcoming() const { return row_.back().time != no_notice; }
  std::uint32_t upcoming(std::size_t place) const { return row_[place].slot(); }

  [[gnu::always_inline]] void set(std::uint32_t slot, Time time) {
    const Entry entry{std::bit_cast<std::uint64_t>(time), std::uint64_t{slot} << 32};
    if (slot != row_[0].slot() || !(root_ < entry)) [[unlikely]]
      return set_in_general(entry);
    for (std::size_t place = 0; place + 1 < horizon; ++place) row_[place] = row_[place + 1];
    swap_with_root(entry);
  }

 private:
  static constexpr std::uint64_t no_notice = std::bit_cast<std::uint64_t>(forever);
  static constexpr std::uint32_t in_row = 0;

  struct Entry {
    std::uint32_t slot() const { return static_cast<std::uint32_t>(label >> 32); }
    std::uint32_t leaf() const { return static_cast<std::uint32_t>(label); }
    friend bool operator<(Entry a, Entry b) { return a.time < b.time + (a.label < b.label ? 1 : 0); }

    std::uint64_t time = no_notice;    // times are never negative, so their bits sort as they do
    std::uint64_t label = UINT64_MAX;  // the slot, and below it the place of its leaf
  };

  /// The last place of the row must be free.
  [[gnu::always_inline]] void swap_with_root(Entry entry) {
    row_.back() = root_;
    leaves_[root_.slot()] = in_row;
    put_in_leaf(root_.leaf(), entry);
  }

  void put_in_leaf(std::uint32_t leaf, Entry entry) {
    leaves_[entry.slot()] = leaf;
    entry.label = entry.label >> 32 << 32 | leaf;
    Entry* const nodes = nodes_.data();
    for (std::size_t place = leaf; place > 1; place /= 2) {
      nodes[place] = entry;
      const Entry rival = nodes[place ^ 1];
      // A mask, as the outcome is a coin toss and a branch would be mispredicted.
      const std::uint64_t rival_wins = 0 - std::uint64_t{rival < entry};
      entry.time = std::min(entry.time, rival.time);
      entry.label ^= (entry.label ^ rival.label) & rival_wins;
    }
    root_ = entry;
  }

  void set_in_general(Entry entry);
  void put_in_row(std::size_t free_place, Entry entry);
  void build();

  std::array<Entry, horizon> row_;
  Entry root_;
  std::size_t slots_;
  std::vector<Entry> nodes_;
  std::vector<std::uint32_t> leaves_;  // by slot
};

}  // namespace simwarp::detail
