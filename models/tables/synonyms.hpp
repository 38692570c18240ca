// Other words that engineers use for our columns and rules.
#pragma once

#include <span>
#include <string_view>

namespace simwarp::tables {

/// The one of `known` that means the same as `word`, or nothing.
std::string_view meant_by(std::string_view word, std::span<const std::string_view> known);

}  // namespace simwarp::tables
