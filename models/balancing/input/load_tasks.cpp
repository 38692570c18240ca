#include "models/balancing/input/load_tasks.hpp"

#include <algorithm>

#include "models/balancing/input/readers.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::balancing {
namespace {

using tables::refuse;

/// The files of the public data sets come under many names, so their first line decides too.
TaskList read_any_kind(const std::string& file, tables::Files& files, const tables::HeaderMap& headers) {
  const std::string name = tables::lower(file);
  const auto has_end_mark = [](std::string_view text) {
    return text.find("-1,-1") != std::string_view::npos;
  };
  if (name.ends_with(".in2")) {  // remarks may follow the mark, in the code page of DOS
    if (const std::string bytes = tables::read_bytes(file, limits::file_bytes); has_end_mark(bytes))
      return read_in2(bytes);
  }
  const std::string text = files.read(file, limits::file_bytes, "tasks");
  const std::string_view start = tables::trim(text);
  if (start.empty()) refuse("it is empty");
  const std::string_view first = tables::trim(start.substr(0, start.find_first_of("\r\n")));
  if (name.ends_with(".alb") || tables::key_of(first) == "<numberoftasks>")
    return read_alb(text, file, files);
  if (name.ends_with(".in2") || (std::ranges::all_of(first, tables::is_digit) && has_end_mark(text)))
    return read_in2(text);
  return read_task_table(text, file, files, headers);
}

void refuse_cycle(const TaskList& list) {
  std::vector<bool> is_stuck(list.tasks.size(), true);
  for (const TaskId task : precedence_order(list.predecessors)) is_stuck[task] = false;
  const auto first_stuck = std::find(is_stuck.begin(), is_stuck.end(), true);
  if (first_stuck == is_stuck.end()) return;

  // Each stuck task waits for another, so the way back must come round.
  std::vector<TaskId> way;
  auto task = static_cast<TaskId>(first_stuck - is_stuck.begin());
  while (std::ranges::find(way, task) == way.end()) {
    way.push_back(task);
    task = *std::ranges::find_if(list.predecessors[task], [&](TaskId earlier) { return is_stuck[earlier]; });
  }
  way.erase(way.begin(), std::ranges::find(way, task) + 1);
  const std::string name = tables::quote(list.tasks[task].name);
  if (way.empty()) refuse("task {} comes after itself", name);
  constexpr std::size_t most_named = 20;
  std::string chain;
  for (std::size_t step = 0; step < std::min(way.size(), most_named); ++step)
    chain += tables::quote(list.tasks[way[step]].name) + ", which comes after ";
  if (way.size() > most_named)
    chain += fmt::format("{} more, the last of them after ", way.size() - most_named);
  refuse("the precedences form a cycle: {} comes after {}{}", name, chain, name);
}

void check_tasks(TaskList& list) {
  for (std::vector<TaskId>& earlier : list.predecessors) {
    std::ranges::sort(earlier);
    earlier.erase(std::unique(earlier.begin(), earlier.end()), earlier.end());
  }
  refuse_cycle(list);
  const std::vector<TaskId> all = precedence_order(list.predecessors);
  for (std::size_t product = 0; product < list.tasks[0].times.size(); ++product) {
    if (list.time_of(all, product).mean > limits::work)
      refuse("the tasks take over {} days together, which is the limit", limits::work / tables::day);
  }
}

}  // namespace

LoadedTasks load_tasks(const std::string& file, const std::string& mix,
                       std::span<const simwarp::Assignment> changes, const tables::HeaderMap& headers) {
  tables::Files files;
  const auto place = [&] { return tables::printable(file); };
  TaskList list = tables::at_place(place, [&] { return read_any_kind(file, files, headers); });
  if (list.tasks.empty()) refuse("{}: it has no tasks", place());
  apply_changes(changes, list, files);
  tables::at_place(place, [&] { check_tasks(list); });
  if (!mix.empty()) {
    tables::at_place([&] { return "--mix " + tables::quote(mix); }, [&] { apply_mix(mix, list); });
  } else if (!list.products.empty()) {
    list.shares.assign(list.products.size(), 1 / static_cast<double>(list.products.size()));
    if (list.products.size() > 1) files.warn("without --mix, the products have equal shares");
  }
  if (std::ranges::max(list.problem().times) == 0) refuse("{}: every task takes no time", place());
  return {std::move(list), files.warnings(), files.paths()};
}

}  // namespace simwarp::balancing
