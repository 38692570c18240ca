// A section's own copies of what it needs of its stations' descriptions, which last only while it is built.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "models/line/layout/recipes.hpp"
#include "models/line/plant/plant.hpp"

namespace simwarp::line {

/// How the machines of a station fail. Like stations share one.
struct Failures {
  Failures(const Law* its_life, const Law* its_repair, std::uint32_t team)
      : life(its_life), repair(its_repair), crew(team) {}

  const Law* life;
  const Law* repair;
  std::uint32_t crew;  // a team
};

class Descriptions {
 public:
  /// Null for no time.
  const Law* keep(const Distribution& time);
  /// Null for machines that never fail.
  const Failures* keep_failures(const Station& station, std::uint32_t crew);

  /// They are numbered as they come.
  void keep_name(std::string_view name);
  std::string_view name(std::uint32_t number) const;

 private:
  std::vector<Distribution> times_;
  std::vector<std::unique_ptr<Failures>> failures_;
  std::string names_;
  std::vector<std::uint32_t> name_ends_;
};

}  // namespace simwarp::line
