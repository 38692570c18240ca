// Reads a station table, as spreadsheets save it and as people type it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/line/input/station_rows.hpp"
#include "models/line/plant.hpp"

namespace simwarp::line {

inline Cycles cycles_in(const Plant& plant) {
  return plant.has_routes() ? Cycles::optional : Cycles::required;
}

/// `text` is the content of `file`. Errors name the row, and leave the file's name to the caller. For an
/// excerpt, the form of the whole table must be given.
std::vector<Station> read_station_table(std::string_view text, const std::string& file, Files& files,
                                        Cycles cycles = Cycles::required,
                                        const TableForm* known_form = nullptr);

}  // namespace simwarp::line
