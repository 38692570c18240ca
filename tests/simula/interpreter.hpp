// Performs a script as one LP, on the public API. The LP prints its trace when the run is over.
#pragma once

#include <simwarp/simwarp.hpp>

#include "tests/simula/script.hpp"

#include <memory>

namespace simula {

std::unique_ptr<simwarp::LogicalProcess> make_interpreter(const Script& script);

}  // namespace simula
