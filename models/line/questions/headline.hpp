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
  Estimate cost;  // of the costed stocks; a sum has no interval. Alternatives compare long_run_cost.
};

/// The stocks whose cost is a headline: those that the question changes, or else all that have a cost.
std::vector<std::size_t> costed_stocks(const Findings& findings);

/// `bolts` or `10 stocks`; nothing if there is none.
std::optional<std::string> name_of_costed(const Findings& findings);

}  // namespace simwarp::line
