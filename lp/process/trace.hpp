// Writes the rows of the trace. They are effects of their step, and so appear once it is committed.
#pragma once

#include <simwarp/detail/lp/event/run.hpp>

#include <string_view>

namespace simwarp::detail {

class Wait;

void write_trace(std::string_view action, const Process& process, const Wait* wait);

/// Call it once `action` has been done to `process`. The action "end" says that it is gone for good.
inline void trace(const char* action, const Process& process, const Wait* wait = nullptr) {
  if (context.run->trace) [[unlikely]]
    write_trace(action, process, wait);
}

// These are only for a run that is traced.

/// Before the running LP sends its next message.
void trace_send(std::uint32_t target, Time due, std::uint16_t type);

/// Before the step that takes `message`.
void trace_receipt(const Lp& lp, const Event& message);

/// A device or a sequence of the running LP has entered an element.
void trace_element(std::string_view path, std::string_view element);

/// The running step ends the run. No filter drops this row.
void trace_failure(std::string_view text);

}  // namespace simwarp::detail
