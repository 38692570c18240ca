// What --html writes for any model: the data that page/model.js lays out.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/sweep.hpp>
#include <simwarp/detail/kernel/frontend/program/breakdown.hpp>

#include <iosfwd>

namespace simwarp::detail {

void write_page(std::ostream& out, std::string_view program, std::string_view summary, const Sweep& sweep,
                const std::vector<Breakdown>& scenarios, const RunLedger& ledger);

}  // namespace simwarp::detail
