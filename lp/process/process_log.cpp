#include <simwarp/detail/lp/process/process_log.hpp>

#include <fmt/format.h>

namespace simwarp::detail {

ProcessLog::Entry& ProcessLog::of(const Process& process) {
  Entry& entry = entries[&process];
  if (entry.number == 0) {
    entry.number = ++last_number_;
    entry.label = fmt::format("#{} {}", entry.number, process.name());
  }
  return entry;
}

std::string ProcessLog::label_of(const Process& process) {
  if (const auto* const log = running_lp().find_local<ProcessLog>()) {
    if (const auto found = log->entries.find(&process); found != log->entries.end())
      return found->second.label;
  }
  return process.name();
}

}  // namespace simwarp::detail
