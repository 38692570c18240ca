// Reads measured times from the text of a file.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "models/line/input/table.hpp"
#include "models/line/units.hpp"

namespace simwarp::line {

struct TimeColumn {
  std::vector<Micros> times;
  std::vector<std::string> warnings;  // about rows that were left out
};

/// `Total`, `Mean` and the like.
bool is_summary_label(std::string_view cell);

/// One duration a row, under an optional title and header. Other columns may hold labels and notes. `unit` is
/// that of bare numbers, unless the header names another.
TimeColumn read_time_list(std::string_view text, Micros unit = second);

/// A table with a column of times for each of many stations. It is split into cells only once.
class TimeTable {
 public:
  explicit TimeTable(std::string text);

  /// The filled cells under the header `name`.
  TimeColumn column(std::string_view name, Micros unit = second);

 private:
  std::string text_;
  std::map<char, Table> previews_;  // by separator
  std::map<char, std::pair<Table, Notation>> tables_;
};

}  // namespace simwarp::line
