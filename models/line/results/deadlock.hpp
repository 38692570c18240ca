// Looks in the last state of a run for a circle of waits that nothing can end.
#pragma once

#include <cstdint>
#include <map>
#include <simwarp/experiments.hpp>
#include <string>
#include <vector>

#include "models/line/floor/records.hpp"
#include "models/line/layout/layout.hpp"

namespace simwarp::line {

/// Stations and supplies go by position.
struct LastState {
  struct Machines {
    bool working : 1 = false;
    bool blocked : 1 = false;
    bool collecting : 1 = false;
    bool holds_products : 1 = false;
  };
  struct Supply {
    bool has_parts : 1 = false;
    bool holds_products : 1 = false;
    bool awaits_pallet : 1 = false;  // a source, or the station's own take from raw
  };

  std::vector<Machines> stations;
  Spool<Micros> last_waits;
  std::vector<Supply> supplies;
  std::vector<bool> needs_met, needs_declined;
  std::vector<Wait> waits;
  std::vector<CarrierHeld> carriers;
  std::int64_t travelling = 0;
  std::vector<std::uint32_t> awaiting_vehicles;  // of those, by fleet
  std::vector<PartHeld> parts;
  std::vector<Halt> halts;
  std::map<std::uint32_t, PartWanted> wanted;  // by station
  std::vector<CrewWait> crew_waits;
  std::vector<std::uint32_t> first_claims;  // for each crew; 0 if nobody waits
};

/// A sentence with the time and the stations, or nothing. Waiting for a source or a stock is never a
/// deadlock, even if it has run out, unless it is a station that calls the one or a vehicle that fills the
/// other.
std::string find_deadlock(const Layout& layout, const LastState& state);

}  // namespace simwarp::line
