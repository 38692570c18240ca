// A link from a complex in one LP to a complex in another.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>

#include <string>

namespace simwarp {

/// Both LPs connect an equal Wire at time 0, each to its own end. It carries the signals of a device with
/// their records of type T, or the values of a component's characteristic.
template <class T = void>
struct Wire {
  std::string name;
  LpId from = 0;
  LpId to = 0;
  Time delay = 0;
};

}  // namespace simwarp
