// How long it takes to walk or drive from one place to another.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "models/line/plant/plant.hpp"

namespace simwarp::line {

/// Stations are places by their position. These are the others.
inline constexpr std::uint32_t depot_place = none - 1;
inline std::uint32_t place_of_stock(std::uint32_t stock) { return (1U << 31U) + stock; }

class Ways {
 public:
  Ways() = default;
  /// Keeps a view of them.
  explicit Ways(const WayTimes& times);

  /// Refuses a place that its matrix lacks.
  void add_place(std::uint32_t place, std::string_view name);
  /// Refuses a way between two of those that has no time.
  void require(std::uint32_t from, std::uint32_t to) const;

  /// Null for no time. A way that is given in one direction only is as long in the other.
  const Distribution::Law* between(std::uint32_t from, std::uint32_t to) const;
  bool are_all_alike() const { return matrix_ == nullptr; }

 private:
  struct Place {
    std::uint32_t row, column;  // either may be `none`
    std::string name;
  };

  const Distribution::Law* cell(const Place& from, const Place& to) const;

  const Distribution::Law* time_ = nullptr;
  const SetupMatrix* matrix_ = nullptr;
  std::unordered_map<std::string, std::uint32_t> rows_, columns_;  // by name, in lower case
  std::unordered_map<std::uint32_t, Place> places_;
};

}  // namespace simwarp::line
