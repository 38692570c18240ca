#include <simwarp/kernel/placement/placement.hpp>

namespace simwarp::detail {

Placement::Placement(const std::vector<int>& ranks, int rank) : fingerprint_(ranks.size()) {
  for (const int part : ranks) {
    fingerprint_ = fold(fingerprint_, static_cast<std::uint64_t>(part));
    if (part == rank) own_.push_back(static_cast<std::uint32_t>(table_.size()));
    table_.push_back(part == rank ? size_++ : elsewhere + static_cast<std::uint32_t>(part));
  }
}

Placement::Placement(const Model& model, int rank, int ranks)
    : fingerprint_(static_cast<std::uint64_t>(model.lps)) {
  const auto lps = static_cast<std::uint32_t>(model.lps);
  if (ranks > 1 && !model.graph.loads.empty()) {
    *this = Placement(partition(model.graph, ranks), rank);
  } else if (lps > 0) {
    blocks_per_lp_ = ranks / static_cast<double>(lps);
    const auto first_in = [&](int block) {
      std::uint32_t low = 0;
      for (std::uint32_t high = lps; low < high;) {
        const std::uint32_t middle = low + (high - low) / 2;
        if (block_of(middle) < static_cast<std::uint32_t>(block)) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    };
    first_ = first_in(rank);
    size_ = first_in(rank + 1) - first_;
  }
}

std::vector<int> Placement::ranks_of_all(LpId lps, int rank) const {
  std::vector<int> ranks(static_cast<std::size_t>(lps));
  for (std::uint32_t lp = 0; lp < ranks.size(); ++lp) ranks[lp] = holds(lp) ? rank : rank_of(lp);
  return ranks;
}

}  // namespace simwarp::detail
