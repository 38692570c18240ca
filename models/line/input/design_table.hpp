// Reads a design: a table whose header names fields of a plant, and whose rows are scenarios.
#pragma once

#include <simwarp/experiments.hpp>
#include <string>

#include "models/tables/files.hpp"

namespace simwarp::line {

/// Its values are as `set_field` takes them, whatever the table's decimal mark and the units in its header.
/// Whether the plant has these fields is not checked here. Errors leave the file's name to the caller.
Sweep::Design read_design(const std::string& file, Files& files);

}  // namespace simwarp::line
