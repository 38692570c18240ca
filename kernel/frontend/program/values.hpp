// Reads the values of the common flags. Each function throws InputError, saying what would be right.
#pragma once

#include <simwarp/detail/kernel/substrate/model/model.hpp>

#include <cstddef>
#include <string_view>
#include <vector>

namespace simwarp::detail {

/// `200MB`, `1.5GiB`, `512k`, or bytes.
std::size_t parse_size(std::string_view text);

/// `90`, `90s`, `250ms`, `1.5min`, `2h`, `1d` or `1:30:00`, as seconds above 0.
double parse_wall_time(std::string_view text);

/// `1%` or `0.01`, strictly between 0 and 1.
double parse_share(std::string_view text);

/// A number, 0 or more.
Time parse_model_time(std::string_view text);

/// `3` or `3,10..12`.
std::vector<LpId> parse_lps(std::string_view text);

/// `3@12.5`, and a list of those with commas.
Options::Point parse_point(std::string_view text);
std::vector<Options::Point> parse_points(std::string_view text);

}  // namespace simwarp::detail
