// What must hold for any text at all: each parser gives a sound value or an InputError.
#pragma once

#include <string_view>

namespace simwarp::line::testing {

/// Returns how many parsers accepted the text. Throws std::logic_error for a value that is not sound.
int try_every_parser(std::string_view text);

/// The same for the readers of workbooks. The text is taken for a whole file, for the rows of an .ods file,
/// and for a number format on its first line with the rows of an .xlsx file below.
int try_workbook_readers(std::string_view bytes);

}  // namespace simwarp::line::testing
