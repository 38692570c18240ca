// Whom the stations call, with the names resolved.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "models/line/layout/plant_names.hpp"

namespace simwarp::line {

/// So many people, all from one of the crews: the first that has them free.
struct Team {
  std::uint32_t count;
  std::vector<std::uint32_t> crews;
  auto operator<=>(const Team&) const = default;
};

/// A crew that is always there, never walks, and that nobody has a choice about, is a plain pool. The others
/// are on rosters: crews that stand in for each other share one.
class Teams {
 public:
  struct Staffing {
    const Shift* shift;
    std::uint32_t size;
  };

  Teams() = default;
  Teams(const Plant& plant, PlantNames& names);

  /// `none` for a demand of nobody. Refuses one that can never be met.
  std::uint32_t add(const CrewDemand& demand, PlantNames& names);

  const Team& operator[](std::uint32_t team) const { return teams_[team]; }

  /// For one whose calls may be withdrawn before they are served.
  void put_on_rosters(std::uint32_t team);

  /// A roster goes by the index of one of its crews. It is `none` for a plain pool.
  std::uint32_t roster_of(std::uint32_t crew) const { return roster_[crew]; }
  std::span<const std::uint32_t> crews_on(std::uint32_t roster) const { return members_[roster]; }
  const std::vector<Staffing>& staffing(std::uint32_t crew) const { return staffing_[crew]; }
  bool goes_by_shift(std::uint32_t crew) const { return !staffing_[crew].empty(); }
  bool may_go_home(std::uint32_t team) const {
    return std::ranges::any_of(teams_[team].crews,
                               [this](std::uint32_t crew) { return goes_by_shift(crew); });
  }
  std::uint32_t size_at(std::uint32_t crew, Micros time) const;
  std::uint32_t largest_size(std::uint32_t crew) const { return largest_[crew]; }
  /// Whether enough of one of its crews are ever there while the shift is on.
  bool comes_during(std::uint32_t team, const Shift& shift) const;
  /// The first instant after `time` at which the size may change.
  Micros next_change(std::uint32_t crew, Micros time) const;

 private:
  void put_on_roster(std::uint32_t crew);
  void join(std::uint32_t crew, std::uint32_t other);

  std::vector<Team> teams_;
  std::map<Team, std::uint32_t> known_;
  std::vector<std::vector<Staffing>> staffing_;
  std::vector<std::uint32_t> largest_;
  std::vector<std::uint32_t> roster_;
  std::vector<std::vector<std::uint32_t>> members_;  // by roster
};

}  // namespace simwarp::line
