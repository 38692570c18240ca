// Which rank holds each LP, and in which of its slots. Slots follow the order of the ids.
#pragma once

#include <simwarp/detail/kernel/substrate/model/model.hpp>
#include <simwarp/detail/kernel/substrate/placement/allotment.hpp>

#include <cstdint>
#include <vector>

namespace simwarp::detail {

class Placement {
 public:
  Placement(const Model& model, int rank, int ranks) : Placement(model, allot(model, ranks), rank, ranks) {}
  Placement(const Model& model, const Allotment& allotment, int rank, int ranks);

  /// From the rank of each LP.
  Placement(const std::vector<int>& ranks, int rank) : Placement(ranks, rank, std::ssize(ranks), 0) {}

  /// How many LPs this rank holds.
  std::uint32_t size() const { return size_; }

  /// size() or more for an LP of another rank.
  std::uint32_t slot_of(std::uint32_t lp) const { return table_.empty() ? lp - first_ : look_up(table_, lp); }

  bool holds(std::uint32_t lp) const { return (table_.empty() || lp < lps_) && slot_of(lp) < size_; }

  std::uint32_t lp_in(std::uint32_t slot) const {
    return table_.empty() ? first_ + slot : look_up(own_, slot);
  }

  /// The same on all ranks, if they agree.
  std::uint64_t fingerprint() const { return fingerprint_; }

  /// With a table, only for an LP of another rank.
  int rank_of(std::uint32_t lp) const {
    return static_cast<int>(table_.empty() ? block_of(lp) : table_[lp >> run_bits_] - elsewhere);
  }

  /// The rank of each of `lps` LPs, where this one is `rank`.
  std::vector<int> ranks_of_all(LpId lps, int rank) const;

 private:
  static constexpr std::uint32_t elsewhere = 1U << 31;

  /// From the rank of each run of ids.
  Placement(const std::vector<int>& ranks, int rank, LpId lps, unsigned run_bits);

  std::uint32_t look_up(const std::vector<std::uint32_t>& runs, std::uint32_t index) const {
    return runs[index >> run_bits_] + (index & ((1U << run_bits_) - 1));
  }

  // A multiplication in place of lp * ranks / lps.
  std::uint32_t block_of(std::uint32_t lp) const {
    return static_cast<std::uint32_t>(static_cast<double>(lp) * blocks_per_lp_ + blocks_per_lp_ / 2);
  }

  std::uint64_t fingerprint_;
  std::uint32_t first_ = 0;
  std::uint32_t size_ = 0;
  double blocks_per_lp_ = 0;
  std::uint32_t lps_ = 0;
  unsigned run_bits_ = 0;
  std::vector<std::uint32_t> table_;  // by run: its first slot, or `elsewhere` plus a rank; empty for blocks
  std::vector<std::uint32_t> own_;
};

inline bool has_graph(const Model& model) { return !model.graph.loads.empty() || model.neighbourhood; }

/// Of the model's graph, for each end that this rank holds.
void for_each_link(const Model& model, const Placement& placement,
                   const std::function<void(std::uint32_t own, std::uint32_t other)>& visit);

}  // namespace simwarp::detail
