// Which rank holds each LP, and in which of its slots. Slots follow the order of the ids.
#pragma once

#include <simwarp/kernel/model.hpp>

#include <cstdint>
#include <vector>

namespace simwarp::detail {

class Placement {
 public:
  Placement(const Model& model, int rank, int ranks);

  /// From the rank of each LP.
  Placement(const std::vector<int>& ranks, int rank);

  /// How many LPs this rank holds.
  std::uint32_t size() const { return size_; }

  /// size() or more for an LP of another rank.
  std::uint32_t slot_of(std::uint32_t lp) const { return table_.empty() ? lp - first_ : table_[lp]; }

  bool holds(std::uint32_t lp) const { return (table_.empty() || lp < table_.size()) && slot_of(lp) < size_; }

  std::uint32_t lp_in(std::uint32_t slot) const { return table_.empty() ? first_ + slot : own_[slot]; }

  /// The same on all ranks, if they agree.
  std::uint64_t fingerprint() const { return fingerprint_; }

  /// With a table, only for an LP of another rank.
  int rank_of(std::uint32_t lp) const {
    return static_cast<int>(table_.empty() ? block_of(lp) : table_[lp] - elsewhere);
  }

  /// The rank of each of `lps` LPs, where this one is `rank`.
  std::vector<int> ranks_of_all(LpId lps, int rank) const;

 private:
  static constexpr std::uint32_t elsewhere = 1U << 31;

  // A multiplication in place of lp * ranks / lps.
  std::uint32_t block_of(std::uint32_t lp) const {
    return static_cast<std::uint32_t>(static_cast<double>(lp) * blocks_per_lp_ + blocks_per_lp_ / 2);
  }

  std::uint64_t fingerprint_;
  std::uint32_t first_ = 0;
  std::uint32_t size_ = 0;
  double blocks_per_lp_ = 0;
  std::vector<std::uint32_t> table_;  // by LP: a slot, or `elsewhere` plus a rank; empty for blocks
  std::vector<std::uint32_t> own_;
};

}  // namespace simwarp::detail
