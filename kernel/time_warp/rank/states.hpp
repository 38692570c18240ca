// The states of the optimistic engine, and its bounds in model time.
//
// All ranks pass through the states together. They move on only at the end of a GVT round, and only by the
// sum of its votes.
//
//   building -> running -> settling -> finishing -> reporting -> over
//                |   ^
//                |   +---------------------------------------------------+
//                v                                                       |
//               pausing -> approaching -> draining -> exchanging -> resuming        (a cut)
//
// A cut whose task throws the LPs away begins at `draining`, and may lead back to `building`. A census begins
// there too, as no rank passes its instant. An interrupt needs only `pausing`. A failure, or giving up, leads
// to `reporting`.
#pragma once

#include <simwarp/detail/lp/event/event.hpp>

#include <cstdint>

namespace simwarp::detail {

enum class State : std::uint8_t {
  building,     // the LPs do not exist yet
  running,      //
  pausing,      // nobody takes a step, so this round tells how far any rank has got
  approaching,  // all take their steps up to that time, and none after it
  draining,     // after this round no message is in flight
  exchanging,   // what the task has the ranks tell each other is on its way
  resuming,     // the task is done, and after this round all know it
  settling,     // GVT has passed the end; one more round tells whether anything was left
  finishing,    // finish() runs, and its output goes to the first rank
  reporting,    // the last parcels are on their way
  over,
};

/// reported <= gvt <= certain <= safe, except that a run that has gone back is still behind `reported`.
/// Beyond `safe` a step must be logged. The throttle's horizon and the run's end say how far those may go.
struct Bounds {
  Stamp reported;  // the effects before it have been sent to the first rank
  Stamp gvt;       // no step before it is pending anywhere, so fossils before it can go
  Stamp certain;   // no message before it can still arrive
  Stamp safe;      // the same, if the lookahead holds
};

}  // namespace simwarp::detail
