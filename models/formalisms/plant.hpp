// Device automata: pallets go round a ring of machining cells, in halls that are an LP each.
#pragma once

#include <simwarp/devices.hpp>

namespace simwarp::formalisms::plant {

struct Settings {
  LpId halls = 16;
  int cells = 32;   // in each hall
  int pallets = 2;  // at each cell at the start
  Time cycle = 1;
  double spread = 0.5;  // cycles are uniform within this share of their mean
  Time travel = 2;      // from hall to hall
  double power = 5;     // of a spindle that cuts
  Time dump_at = forever;
  devices::Format dump_format = devices::Format::text;
};

/// Its statistics are the counter `operations`, and the tally `energy` with a value for each hall. The
/// cycles of a spindle come from the stream that is named by its path. Throws InputError.
Model model(const Settings& settings);

}  // namespace simwarp::formalisms::plant
