// Key figures and their paired differences, as cells of a table and in words.
#pragma once

#include <string>
#include <vector>

#include "models/line/questions/figure_names.hpp"

namespace simwarp::line {

/// Not 0, and with several runs not within chance of it.
bool is_shown(const Estimate& difference);

/// `+1.20 ± 0.31`, with `~` behind it if the runs cannot tell it from 0, and blanks otherwise.
std::string difference_cell(const Estimate& difference, double unit = 1);

struct KeyColumn {
  KeyFigure figure;
  std::string heading;
  double unit = 1;
};

/// In units that suit a plant with these figures.
std::vector<KeyColumn> key_columns(const KeyEstimates& typical, bool has_due_dates);

/// `makes 3.2 ± 0.4 more an hour (+5.3%) and lowers the wip by 1.1 ± 0.2, but shows no difference in lead
/// time`
std::string differences_in_words(const KeyEstimates& difference, const KeyEstimates& base);

/// The same for one figure, which must differ.
std::string difference_in_words(KeyFigure figure, const KeyEstimates& difference, const KeyEstimates& base);

}  // namespace simwarp::line
