// Lead times, gathered in microseconds, as the reports give them.
#pragma once

#include <simwarp/toolkit.hpp>

#include "models/line/results/figures.hpp"

namespace simwarp::line {

LeadTime lead_time_of(const Percentiles& times);
LeadTimeHistogram histogram_of(const Percentiles& times, std::uint32_t most_bins);

}  // namespace simwarp::line
