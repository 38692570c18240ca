// What a run leaves behind for the search for a deadlock, and what that finds.
#pragma once

#include <cstdint>
#include <map>
#include <simwarp/experiments.hpp>
#include <string>
#include <vector>

#include "models/line/floor/records.hpp"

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

/// Waits that nothing can end, in words. There are none if the plant can go on.
struct Circle {
  std::vector<std::string> waits;
  Micros last_wait = 0;  // when it began
  std::string remedy;
};

}  // namespace simwarp::line
