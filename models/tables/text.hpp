// Small operations on the text that users type.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace simwarp::tables {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Without the white space at both ends, no-break spaces included.
std::string_view trim(std::string_view text);

/// With A to Z in lower case.
std::string lower(std::string_view text);

/// The trimmed pieces between separators.
std::vector<std::string_view> split(std::string_view text, char separator);

/// For a message or a report: control characters become spaces.
std::string printable(std::string_view text);

/// For a message: printable, cut short if it is long, and in quotes.
std::string quote(std::string_view text);

/// A header or key reduced to what tells it from others: "Buffer After" and "buffer_after" give
/// "bufferafter". A hyphen between words goes, and a minus sign stays.
std::string key_of(std::string_view header);

/// Whether `typed` could be a slip of the hand for `known`.
bool is_slip_for(std::string_view typed, std::string_view known);

/// The one of `known` that `header` was probably meant to be, or nothing.
std::string_view resembled(std::string_view header, std::span<const std::string_view> known);

/// "a, b and c"; a long list ends in "and 12 more", which counts the `unlisted` too.
std::string list_of(std::span<const std::string_view> names, std::size_t most = 20, std::size_t unlisted = 0);

}  // namespace simwarp::tables
