// Reads the .IN2 and .alb files of the literature, whose tasks have numbers from 1 and times in seconds.
#include <algorithm>
#include <array>
#include <map>

#include "models/balancing/input/readers.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"
#include "models/tables/values.hpp"

namespace simwarp::balancing {
namespace {

using tables::refuse;

/// Calls `read` with each line that holds anything, until it returns false.
template <class Read>
void for_each_line(std::string_view text, const Read& read) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view content = tables::trim(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    if (content.empty() || content == "\x1a") continue;  // which ends files from DOS
    if (!tables::at_place([&] { return fmt::format("line {}", number); }, [&] { return read(content); }))
      return;
  }
}

std::array<std::string_view, 2> two_values(std::string_view text, std::string_view wanted) {
  const std::size_t gap = text.find_first_of(",;: \t");
  const std::size_t second = text.find_first_not_of(",;: \t", gap);
  if (second == std::string_view::npos) refuse("expected {}, but found {}", wanted, tables::quote(text));
  return {text.substr(0, gap), text.substr(second)};
}

class NumberedTasks {
 public:
  bool has_count() const { return !list_.tasks.empty(); }
  bool has_all_times() const { return timed_ == list_.tasks.size(); }
  Goal& goal() { return list_.goal; }

  void read_count(std::string_view text) {
    if (has_count()) refuse("the number of tasks is there twice");
    const std::int64_t count = tables::at_place([] { return "the number of tasks"; },
                                                [&] { return tables::parse_count(text, 1, limits::tasks); });
    for (std::int64_t number = 1; number <= count; ++number)
      list_.tasks.push_back({std::to_string(number), {}});
    list_.predecessors.resize(list_.tasks.size());
  }

  void read_next_time(std::string_view text) {
    if (text.find(',') != std::string_view::npos)
      refuse("{} is a precedence, but only {} of {} times came before", tables::quote(text), timed_, count());
    read_time(list_.tasks[timed_], text);
  }

  void read_numbered_time(std::string_view text) {
    const auto [task, time] = two_values(text, "a task's number and its time, such as 3 45");
    read_time(list_.tasks[task_numbered(task)], time);
  }

  /// False for the mark that ends the precedences.
  bool read_precedence(std::string_view text) {
    const auto [before, after] = two_values(text, "a precedence such as 3,7");
    if (before == "-1" && after == "-1") return false;
    const TaskId earlier = task_numbered(before);
    list_.predecessors[task_numbered(after)].push_back(earlier);
    if (++precedences_ > limits::precedences)
      refuse("there are more than {} precedences, which is the limit", limits::precedences);
    return true;
  }

  TaskList finish() {
    for (const Task& task : list_.tasks) {
      if (task.times.empty()) refuse("task {} of {} has no time", task.name, count());
    }
    return std::move(list_);
  }

 private:
  std::int64_t count() const { return std::ssize(list_.tasks); }

  TaskId task_numbered(std::string_view text) const {
    if (!has_count()) refuse("<number of tasks> must come first");
    return static_cast<TaskId>(tables::at_place([] { return "no such task"; },
                                                [&] { return tables::parse_count(text, 1, count()); }) -
                               1);
  }

  void read_time(Task& task, std::string_view text) {
    if (!task.times.empty()) refuse("task {} has a time already", task.name);
    task.times.push_back({tables::parse_duration(text)});
    ++timed_;
  }

  TaskList list_;
  std::size_t timed_ = 0;
  std::size_t precedences_ = 0;
};

}  // namespace

TaskList read_in2(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  NumberedTasks tasks;
  for_each_line(text, [&](std::string_view content) {
    if (tasks.has_count() && tasks.has_all_times()) return tasks.read_precedence(content);
    tasks.has_count() ? tasks.read_next_time(content) : tasks.read_count(content);
    return true;
  });
  return tasks.finish();
}

TaskList read_alb(std::string_view text, const std::string& file, tables::Files& files) {
  NumberedTasks tasks;
  const auto read_stations = [&](std::string_view content) {
    tasks.goal().stations = static_cast<std::uint32_t>(tables::parse_count(content, 1, limits::tasks));
  };
  const std::map<std::string, std::function<void(std::string_view)>> readers{
      {"<numberoftasks>", [&](std::string_view content) { tasks.read_count(content); }},
      {"<cycletime>", [&](std::string_view content) { tasks.goal().takt = tables::parse_duration(content); }},
      {"<numberofstations>", read_stations},
      {"<orderstrength>", [](std::string_view /*follows from the precedences*/) {}},
      {"<tasktimes>", [&](std::string_view content) { tasks.read_numbered_time(content); }},
      {"<precedencerelations>", [&](std::string_view content) { tasks.read_precedence(content); }}};

  std::string section;
  std::vector<std::string_view> ignored;
  for_each_line(text, [&](std::string_view content) {
    if (content.starts_with('<')) {
      section = tables::key_of(content);
      if (section == "<end>") return false;
      for (const auto& [known, reader] : readers) {
        if (section != known && tables::is_slip_for(section, known))
          refuse("{} is not a section, but resembles one; check its spelling", tables::quote(content));
      }
      if (!readers.contains(section)) ignored.push_back(content);
    } else if (const auto reader = readers.find(section); reader != readers.end()) {
      reader->second(content);
    }
    return true;
  });
  if (!tasks.has_count()) refuse("it has no section <number of tasks>");
  if (!ignored.empty()) files.warn(fmt::format("{}: the balance ignores {}", file, tables::list_of(ignored)));
  return tasks.finish();
}

}  // namespace simwarp::balancing
