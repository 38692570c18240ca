// What a report says of the files of measured times.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/tables/units.hpp"

namespace simwarp::tables {

struct TimesRead {
  std::string origin;  // the file, and what was picked from it
  std::string unit;    // that its numbers were taken in, or what stood there in place of numbers
  std::string shift;   // outside which nothing was counted; empty for none
  std::size_t count = 0;
  Micros mean = 0;
  std::weak_ptr<const std::vector<Micros>> times;  // expired once no field has them any more
};

}  // namespace simwarp::tables
