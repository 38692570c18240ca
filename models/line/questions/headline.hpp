// The few figures by which alternatives are compared.
#pragma once

#include <optional>

#include "models/line/questions/findings.hpp"

namespace simwarp::line {

struct Headline {
  Headline(const Findings& findings, const Alternative& alternative);

  KeyEstimates value;
  KeyEstimates difference;  // from the first alternative
  Estimate stock;           // on hand of the stock being optimised, or else wip
  Estimate cost;  // of that stock; or else the first with a cost. Alternatives compare long_run_cost.
};

/// The stock whose cost is a headline.
std::optional<std::size_t> costed_stock(const Findings& findings);

}  // namespace simwarp::line
