// What it takes to read some rows from the middle of a station table.
#pragma once

#include <simwarp/input.hpp>
#include <string>

#include "models/line/input/station_rows.hpp"

namespace simwarp::line {

struct FoldedText {
  Table head_table() const { return Table::read(head, form.place.separator, limits::stations); }
  StationRows rows_under(const Table& head_rows, Files& files) const {
    return {head_rows, form, path, files, Cycles::optional};
  }

  const InputFile* file = nullptr;  // each rank has its own, at this address
  std::string path;
  std::string head;  // the text down to the first station
  TableForm form;
  NamedTimes measured;
};

}  // namespace simwarp::line
