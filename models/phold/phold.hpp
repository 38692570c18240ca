// PHOLD, the usual benchmark of parallel simulators: every event sends one more.
#pragma once

#include <simwarp/simwarp.hpp>

namespace simwarp::phold {

struct Settings {
  LpId lps = 1024;
  int events_per_lp = 16;
  double remote = 0.25;  // the share of events that go to an LP chosen at random
  Time lookahead = 0.1;  // the fixed part of each delay
  Time mean = 0.9;       // of its exponential part
  bool declare_lookahead = false;
};

Model model(const Settings& settings, Time end = 1000);

}  // namespace simwarp::phold
