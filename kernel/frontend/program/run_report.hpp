// The part of a report that tells how the runs went, which is alike for every model.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/experiment.hpp>
#include <simwarp/detail/kernel/frontend/program/formats.hpp>

#include <iosfwd>

namespace simwarp::detail {

void write_run(JsonWriter& json, const Experiment& experiment, double wall_seconds);
void write_run(std::ostream& text, const Experiment& experiment, double wall_seconds);

}  // namespace simwarp::detail
