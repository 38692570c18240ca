// What must hold for any text at all: each parser gives a sound value or an InputError.
#pragma once

#include <string_view>

namespace simwarp::line::testing {

/// Returns how many parsers accepted the text. Throws std::logic_error for a value that is not sound.
int try_every_parser(std::string_view text);

}  // namespace simwarp::line::testing
