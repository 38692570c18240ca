// Refuses slips in a table of routes that would drop a step, double one, or put it in the wrong place.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "models/line/plant/plant.hpp"
#include "models/tables/files.hpp"

namespace simwarp::line {

/// Follows the names of the steps, as their rows are read.
class StepOrder {
 public:
  /// Refuses a name that the route has already, and a number below the last. `hint` is from a column such
  /// as "Op No", which is not read but may number the steps.
  void add(const std::string& product, const Step& step, std::string_view hint);

 private:
  struct Route {
    std::map<std::string, std::uint32_t> rows;  // by name
    std::optional<double> last_number;
    std::uint32_t last_row = 0;
  };

  std::map<std::string, Route> routes_;
};

/// Refuses two routes whose names differ only by punctuation or spaces.
void check_route_names(const Plant& plant);

/// Once orders and mixes are known: looks for a row that a misspelt product has made a route of its own.
void check_stray_steps(const Plant& plant, Files& files);

}  // namespace simwarp::line
