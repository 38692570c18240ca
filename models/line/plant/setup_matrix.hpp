// Reads changeover times: a row for the product before, and a column for the one after. Times from place to
// place have the same form.
#pragma once

#include <string>

#include "models/line/plant/operation.hpp"
#include "models/tables/files.hpp"

namespace simwarp::line {

/// `unit` is that of bare numbers, unless the corner cell names another, as in "from (min)".
SetupMatrix read_setup_matrix(const std::string& file, Micros unit, Files& files);

}  // namespace simwarp::line
