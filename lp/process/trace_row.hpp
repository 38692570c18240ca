// One line of a trace, as docs/models/trace.md describes it.
#pragma once

#include <string>
#include <string_view>

namespace simwarp::detail {

inline constexpr std::string_view trace_heading =
    "# simwarp trace 2\ntime\tlp\tby\taction\tprocess\tdue\twhat\tpeer\tid\n";

struct TraceRow {
  /// The row refers to `line`.
  static TraceRow parse(std::string_view line);

  /// With its line end. Control characters become spaces.
  std::string line() const;

  std::string_view time, lp, by, action, process, due, what, peer, id;
};

/// Of a cell that holds a number; 0 for any other.
double cell_value(std::string_view cell);

/// "#2 Machine" has the number 2 and the name "Machine". Any other text is a name with the number 0.
struct ProcessLabel {
  explicit ProcessLabel(std::string_view label);

  unsigned number = 0;
  std::string_view name;
};

}  // namespace simwarp::detail
