#include <simwarp/detail/kernel/sequential/inspection/lp_dump.hpp>

#include <simwarp/detail/lp/waiting/process_list.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace simwarp::detail {
namespace {

void add_pending_messages(Population& population, std::uint32_t id, std::vector<std::string>& lines) {
  constexpr std::size_t most_listed = 20;
  std::vector<Event> pending;
  const auto add = [&](const Event& event) {
    if (event.key.target == id) pending.push_back(event);
  };
  population.queue.visit_all(add);
  std::ranges::for_each(population.outbox().kept(), add);
  std::sort(pending.begin(), pending.end());
  for (const Event& event : std::span(pending).first(std::min(pending.size(), most_listed)))
    lines.push_back(fmt::format("the {} arrives at time {}", show_message(event), show_time(event.key.time)));
  if (pending.size() > most_listed)
    lines.push_back(fmt::format("{} more messages arrive after that", pending.size() - most_listed));
}

}  // namespace

std::string dump_of(Population& population, std::uint32_t id, Time time) {
  if (id >= population.lps_made()) return fmt::format("LP {} had not been built.\n", id);
  Lp& lp = population.lp_in(id);
  const bool has_returned = lp.scheduler != nullptr && lp.scheduler->ended_at < forever;
  std::string text = fmt::format("LP {} at time {}:\n", id, show_time(time));
  if (has_returned)
    return text + fmt::format("  its main returned at time {}\n", show_time(lp.scheduler->ended_at));
  std::vector<std::string> lines;
  lp.look(time, [&] { lines = list_processes(); });
  add_pending_messages(population, id, lines);
  if (lines.empty()) lines.emplace_back("it has no process, and no message is on its way");
  for (const std::string& line : lines) text += "  " + line + '\n';
  return text;
}

}  // namespace simwarp::detail
