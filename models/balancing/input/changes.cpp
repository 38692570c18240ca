// Changes the fields of tasks, as --set asks.
#include <algorithm>

#include "models/balancing/input/readers.hpp"
#include "models/balancing/input/task_names.hpp"
#include "models/tables/nights.hpp"
#include "models/tables/times.hpp"
#include "models/tables/values.hpp"

namespace simwarp::balancing {
namespace {

using tables::refuse;

/// The times of the named product, or else of all that need the task.
std::vector<Moments*> times_meant(TaskList& list, TaskId task, std::string_view product) {
  std::vector<Moments>& times = list.tasks[task].times;
  const bool is_needed = std::ranges::any_of(times, [](Moments time) { return time.mean > 0; });
  std::vector<Moments*> meant;
  for (std::size_t index = 0; index < times.size(); ++index) {
    const bool is_named =
        !list.products.empty() && tables::lower(list.products[index]) == tables::lower(product);
    if (product.empty() ? times[index].mean > 0 || !is_needed : is_named) meant.push_back(&times[index]);
  }
  if (meant.empty()) refuse("there is no product {}", tables::quote(product));
  return meant;
}

void set_time(Moments& time, std::string_view value, tables::Files& files) {
  const tables::Distribution read = means_nothing(value)
                                        ? tables::Distribution()
                                        : tables::parse_time(value, tables::Plain::fixed, {}, "", files);
  tables::check_working_time(read, files);
  const Moments given = read ? Moments::of(read) : Moments();
  time = {given.mean, given.variance > 0 || given.mean == 0 ? given.variance : time.variance};
}

void set_sd(Moments& time, std::string_view value) {
  const double sd = means_nothing(value)   ? 0
                    : value.ends_with('%') ? time.mean * tables::parse_share(value)
                                           : tables::parse_duration(value);
  time.variance = sd * sd;
}

void apply_change(const simwarp::Assignment& change, const TaskNames& names, TaskList& list,
                  tables::Files& files) {
  const std::string_view field = change.name;
  // Names may hold dots, so try each one as the divide.
  for (std::size_t dot = field.find('.'); dot != std::string_view::npos; dot = field.find('.', dot + 1)) {
    const auto task = names.find(tables::trim(field.substr(0, dot)));
    const std::string_view rest = field.substr(dot + 1);
    const std::string key = tables::lower(tables::trim(rest.substr(0, rest.find('.'))));
    const std::string_view product =
        rest.find('.') == std::string_view::npos ? "" : tables::trim(rest.substr(rest.find('.') + 1));
    if (task && key == "after" && product.empty()) {
      list.predecessors[*task].clear();
      return names.find_all(change.value, list.predecessors[*task]);
    }
    if (!task || (key != "time" && key != "sd")) continue;
    for (Moments* time : times_meant(list, *task, product)) {
      key == "time" ? set_time(*time, change.value, files) : set_sd(*time, change.value);
      time->check_spread();
    }
    return;
  }
  refuse("there is no such field; write a task's name and time, sd or after, such as {}.time",
         tables::printable(list.tasks[0].name));
}

}  // namespace

void apply_changes(std::span<const simwarp::Assignment> changes, TaskList& list, tables::Files& files) {
  TaskNames names;
  for (TaskId task = 0; task < list.tasks.size(); ++task) names.add(list.tasks[task].name, task);
  for (const simwarp::Assignment& change : changes) {
    tables::at_place([&] { return "--set " + tables::printable(change.name); },
                     [&] { apply_change(change, names, list, files); });
  }
}

}  // namespace simwarp::balancing
