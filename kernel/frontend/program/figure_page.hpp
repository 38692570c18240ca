// What --html writes for any model: one page with no script, which works offline.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/sweep.hpp>
#include <simwarp/detail/kernel/frontend/program/breakdown.hpp>

#include <iosfwd>

namespace simwarp::detail {

void write_page(std::ostream& out, std::string_view title, const Sweep& sweep,
                const std::vector<Breakdown>& scenarios, const RunLedger& ledger);

}  // namespace simwarp::detail
