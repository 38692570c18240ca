#include <simwarp/detail/lp/waiting/process_list.hpp>

#include <simwarp/detail/lp/base/type_registry.hpp>
#include <simwarp/detail/lp/process/process_log.hpp>
#include <simwarp/detail/lp/waiting/resource.hpp>

#include <fmt/format.h>

#include <map>

namespace simwarp::detail {
namespace {

std::string state_of(const Process& process, Time since) {
  if (&process == context.running) return "is running";
  const std::string began = " since time " + show_time(since);
  if (const Wait* const wait = Wait::of(process)) return "waits" + began + " for " + wait->describe();
  if (process.idle()) return "is passive" + began + (process.in_set() ? ", in a set" : "");
  return "is scheduled" + began + " for time " + show_time(process.evtime());
}

std::string claims_of(const Process& process) {
  std::string claims;
  Tie::for_each_claim(process, [&](const Tie& tie) {
    const auto& holding = static_cast<const Holding&>(tie);
    if (holding.resource != nullptr)
      claims += (claims.empty() ? "; it holds " : " and ") + Resource::describe(holding);
  });
  return claims;
}

}  // namespace

std::vector<std::string> list_processes() {
  const Lp& lp = running_lp();
  std::map<std::uint64_t, std::string> by_number;
  if (const auto* const log = lp.find_local<ProcessLog>()) {
    for (const auto& [process, entry] : log->entries) {
      by_number[entry.number] = entry.label + ' ' + state_of(*process, entry.since) + claims_of(*process);
    }
  }
  std::vector<std::string> lines;
  lines.reserve(by_number.size());
  for (auto& [number, line] : by_number) lines.push_back(std::move(line));
  for (const Receiver* receiver = lp.first_receiver(); receiver != nullptr; receiver = receiver->next()) {
    if (receiver->unread() > 0)
      lines.push_back(
          fmt::format("the Inbox for {} has {} unread", message_name(receiver->type()), receiver->unread()));
  }
  return lines;
}

}  // namespace simwarp::detail
