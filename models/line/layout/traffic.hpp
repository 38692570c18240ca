// What is expected to pass between the sections of a plant.
#pragma once

#include <cstdint>
#include <simwarp/simwarp.hpp>
#include <vector>

#include "models/line/layout/cut.hpp"

namespace simwarp::line {

struct Layout;

class Traffic {
 public:
  /// Of a plant in one section.
  Traffic() = default;
  Traffic(const Layout& layout, const Cut& cut);

  /// Its operations, and its messages to and from others, in an hour. It guides the placement on ranks.
  Graph::Neighbourhood of(std::uint32_t section) const {
    return {{links_[section].begin(), links_[section].end()}, loads_[section]};
  }

  /// Whether all that passes between it and others takes time. It then knows by itself when an instant is
  /// over.
  bool is_secluded(std::uint32_t section) const { return is_secluded_.empty() || is_secluded_[section]; }

 private:
  std::vector<double> loads_;
  Lists<Graph::Neighbourhood::Link> links_;
  std::vector<bool> is_secluded_;
};

}  // namespace simwarp::line
