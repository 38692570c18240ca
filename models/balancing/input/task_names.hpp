// Finds tasks by name, as in a list of predecessors.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/balancing/tasks.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::balancing {

inline bool means_nothing(std::string_view cell) {
  const std::string word = tables::lower(cell);
  return word == "-" || word == "--" || word == "–" || word == "—" || word == "none" || word == "skip";
}

class TaskNames {
 public:
  /// The task that has the name already, if any.
  std::optional<TaskId> add(const std::string& name, TaskId task) {
    const auto [entry, is_new] = exact_.emplace(name, task);
    if (!is_new) return entry->second;
    in_lower_case_.emplace(tables::lower(name), task);
    return std::nullopt;
  }

  /// Names may hold the marks that part them, so each mark is tried only on what is no name as it stands.
  void find_all(std::string_view text, std::vector<TaskId>& found, std::string_view marks = ";\n,+& ") const {
    if (const auto task = find(text)) return found.push_back(*task);
    if (text.empty() || means_nothing(text) || (text == "0" && found.empty())) return;
    const std::size_t mark = marks.find_first_of(text);
    const auto pieces = tables::split(text, mark == std::string_view::npos ? ' ' : marks[mark]);
    if (mark == std::string_view::npos || (marks[mark] == ' ' && !find(pieces[0]))) refuse_unknown(text);
    for (const std::string_view piece : pieces) find_all(piece, found, marks.substr(mark + 1));
  }

  std::optional<TaskId> find(std::string_view name) const {
    if (const auto entry = exact_.find(name); entry != exact_.end()) return entry->second;
    const std::string key = tables::lower(name);
    if (in_lower_case_.count(key) == 1) return in_lower_case_.find(key)->second;
    return std::nullopt;
  }

 private:
  [[noreturn]] void refuse_unknown(std::string_view name) const {
    for (const auto& [known, task] : exact_) {
      if (tables::is_slip_for(tables::lower(name), tables::lower(known)))
        tables::refuse("there is no task {}; did you mean {}?", tables::quote(name), tables::quote(known));
    }
    tables::refuse("there is no task {}", tables::quote(name));
  }

  std::map<std::string, TaskId, std::less<>> exact_;
  std::multimap<std::string, TaskId> in_lower_case_;
};

}  // namespace simwarp::balancing
