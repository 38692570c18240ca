// Turns TOML into the text that the readers of tables take.
#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>

namespace simwarp::tables {

toml::table parse_toml(std::string_view text);

/// A single value as text, so that a study and a table are read by the same functions.
std::string text_of(const toml::node& node);

/// The same, but a list gives its items with commas between them.
std::string text_of_list(const toml::node& node);

}  // namespace simwarp::tables
