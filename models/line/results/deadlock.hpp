// Looks in the last state of a run for a circle of waits that nothing can end.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/line/floor/records.hpp"
#include "models/line/layout/layout.hpp"

namespace simwarp::line {

struct LastState {
  struct Supply {
    bool has_parts = false;
    bool holds_products = false;
    bool awaits_pallet = false;  // a source, or the station's own take from raw
  };

  std::vector<Standing> stations;
  std::vector<Supply> supplies;
  std::vector<bool> needs_met, needs_declined;
  std::vector<Wait> waits;
  std::vector<CarrierHeld> carriers;
  std::int64_t travelling = 0;
  std::vector<CrewWait> crew_waits;
  std::vector<std::uint32_t> first_claims;  // for each crew; 0 if nobody waits
};

/// A sentence with the time and the stations, or nothing. Waiting for a source or a stock is never a
/// deadlock, even if it has run out.
std::string find_deadlock(const Layout& layout, const LastState& state);

}  // namespace simwarp::line
