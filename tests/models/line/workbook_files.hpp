// Workbooks for tests, made in memory from the XML of their parts.
#pragma once

#include <map>
#include <string>

namespace simwarp::line::testing {

/// By name.
using Parts = std::map<std::string, std::string>;

std::string zipped(const Parts& parts);

/// Each sheet is given as the XML of its rows. Style 1 has the number format `format`.
std::string xlsx_of(const Parts& sheets, const std::string& format = "0", const std::string& settings = "");

std::string ods_of(const std::string& rows);

}  // namespace simwarp::line::testing
