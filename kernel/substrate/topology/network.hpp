// LPs joined by any list of edges.
#pragma once

#include <simwarp/detail/kernel/substrate/model/graph.hpp>
#include <simwarp/detail/lp/base/time.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace simwarp {

class Network {
 public:
  struct Edge {
    LpId from = 0;
    LpId to = 0;
    double weight = 1;  // for the model's own use, such as a distance
  };

  enum class Direction : std::uint8_t { both_ways, one_way };

  static constexpr LpId most_nodes = 100'000'000;

  /// The nodes are 0 to the highest that an edge names, or to `nodes` - 1 if that is more. Throws InputError.
  explicit Network(const std::vector<Edge>& edges, Direction direction = Direction::both_ways,
                   LpId nodes = 0);

  /// From a text with `from`, `to` and perhaps a weight on each line. Throws InputError, naming the line.
  static Network read(const std::string& path, Direction direction = Direction::both_ways);

  LpId size() const { return static_cast<LpId>(starts_.size()) - 1; }

  /// In the order of the edges; one that is listed twice leads there twice.
  std::span<const LpId> neighbours(LpId lp) const { return part_of(neighbours_, lp); }
  std::span<const double> weights(LpId lp) const { return part_of(weights_, lp); }

  Graph graph() const;

 private:
  template <class T>
  std::span<const T> part_of(const std::vector<T>& all, LpId lp) const {
    const auto node = static_cast<std::size_t>(lp);
    const std::size_t first = starts_.at(node);
    return std::span(all).subspan(first, starts_.at(node + 1) - first);
  }

  std::vector<std::size_t> starts_;
  std::vector<LpId> neighbours_;
  std::vector<double> weights_;
  Direction direction_;
};

}  // namespace simwarp
