// A recording as the page's data, which recording.js reads. It is packed, as it may hold 500,000 spans.
#pragma once

#include <simwarp/experiments.hpp>

#include "models/line/reports/page/recording.hpp"

namespace simwarp::line {

void write_recording(JsonWriter& json, const Plant& plant, const Recording& recording);

}  // namespace simwarp::line
