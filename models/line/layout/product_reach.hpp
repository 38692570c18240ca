// Which products can come to each station as its main part.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "models/line/layout/flow.hpp"

namespace simwarp::line {

class ProductReach {
 public:
  ProductReach(const Plant& plant, const Flow& flow);

  const ProductSet& at(std::uint32_t supply) const { return sets_[set_of_[supply]]; }

 private:
  /// False if they were all there.
  bool add(std::uint32_t supply, const ProductSet& products);

  std::vector<ProductSet> sets_{ProductSet()};  // most stations share one
  std::unordered_map<ProductSet, std::uint32_t> known_;
  std::vector<std::uint32_t> set_of_;
};

}  // namespace simwarp::line
