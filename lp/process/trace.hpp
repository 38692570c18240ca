// The scheduling trace: a line for each change to a sequencing set, shown once it is committed.
#pragma once

#include <simwarp/detail/lp/event/run.hpp>

#include <string_view>

namespace simwarp::detail {

inline constexpr std::string_view trace_heading = "# simwarp trace 1\ntime\tlp\tby\taction\tprocess\tdue\n";

void write_trace(std::string_view action, const Process& process);

/// Call it once `action` has been done to `process`. The action "end" says that it is gone for good.
inline void trace(const char* action, const Process& process) {
  if (context.run->trace) [[unlikely]]
    write_trace(action, process);
}

}  // namespace simwarp::detail
