// Reads a time: a duration, a distribution, or the name of a file of measured times.
#pragma once

#include <string>
#include <string_view>

#include "models/tables/distribution.hpp"
#include "models/tables/files.hpp"
#include "models/tables/values.hpp"

namespace simwarp::tables {

/// What a duration on its own stands for.
enum class Plain : std::uint8_t { fixed, exponential };

/// `file` is where the text stands; files that it names are found beside that one.
Distribution parse_time(std::string_view text, Plain plain, const Notation& notation, const std::string& file,
                        Files& files);

}  // namespace simwarp::tables
