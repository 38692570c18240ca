#include <simwarp/detail/kernel/substrate/placement/placement.hpp>

#include <simwarp/detail/lp/memory/outside_observer.hpp>

#include <algorithm>

namespace simwarp::detail {
namespace {

/// The model's neighbourhood function is no LP's code, and so may change the program's variables.
struct AskingTheModel {
  AskingTheModel() {
    if (outside_observer != nullptr) outside_observer->pause();
  }
  ~AskingTheModel() {
    if (outside_observer != nullptr) outside_observer->resume(true);
  }
};

}  // namespace

void for_each_link(const Model& model, const Placement& placement,
                   const std::function<void(std::uint32_t own, std::uint32_t other)>& visit) {
  for (const Graph::Edge& edge : model.graph.edges) {
    const auto from = static_cast<std::uint32_t>(edge.from);
    const auto to = static_cast<std::uint32_t>(edge.to);
    if (placement.holds(from)) visit(from, to);
    if (placement.holds(to)) visit(to, from);
  }
  const AskingTheModel asking;
  for (std::uint32_t slot = 0; model.neighbourhood && slot < placement.size(); ++slot) {
    const std::uint32_t lp = placement.lp_in(slot);
    for (const auto& link : neighbourhood_of(model, lp).links) visit(lp, static_cast<std::uint32_t>(link.to));
  }
}

Placement::Placement(const std::vector<int>& ranks, int rank, LpId lps, unsigned run_bits)
    : fingerprint_(ranks.size()), lps_(static_cast<std::uint32_t>(lps)), run_bits_(run_bits) {
  for (const int part : ranks) {
    fingerprint_ = fold(fingerprint_, static_cast<std::uint64_t>(part));
    const auto first = static_cast<std::uint32_t>(table_.size() << run_bits);
    table_.push_back(part == rank ? size_ : elsewhere + static_cast<std::uint32_t>(part));
    if (part != rank) continue;
    own_.push_back(first);
    size_ += std::min(1U << run_bits, lps_ - first);
  }
}

Placement::Placement(const Model& model, const Allotment& allotment, int rank, int ranks)
    : fingerprint_(static_cast<std::uint64_t>(model.lps)) {
  const auto lps = static_cast<std::uint32_t>(model.lps);
  if (!allotment.ranks.empty()) {
    *this = Placement(allotment.ranks, rank, model.lps, allotment.run_bits);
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
