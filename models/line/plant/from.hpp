// Reads what an operation takes (`from`) and whom it needs (`workers`, `repair_crew`).
//
//     from   = term { "+" term }
//     term   = [ count "*" ] name  |  choice  |  [ count "*" ] "(" choice ")"
//     choice = name { "|" name }
//
// A name with +, | or * in it goes in single quotes.
#pragma once

#include <string_view>
#include <vector>

#include "models/line/plant/plant.hpp"

namespace simwarp::line {

std::vector<Term> parse_from(std::string_view text);
CrewDemand parse_crew_demand(std::string_view text);

}  // namespace simwarp::line
