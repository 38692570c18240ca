// Reads a station table, as spreadsheets save it and as people type it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/line/input/folded_text.hpp"
#include "models/line/plant/plant.hpp"

namespace simwarp::line {

inline Cycles cycles_in(const Plant& plant) {
  return plant.has_routes() ? Cycles::optional : Cycles::required;
}

/// `text` is the content of `file`. Errors name the row, and leave the file's name to the caller.
std::vector<Station> read_station_table(std::string_view text, const std::string& file, Files& files,
                                        Cycles cycles = Cycles::required, const HeaderMap& headers = {});

/// The same for a text that lacks the folded rows. It gives `whole` the times that those need.
std::vector<Station> read_unfolded_rows(std::string_view text, FoldedText& whole, Files& files,
                                        Cycles cycles);

}  // namespace simwarp::line
