#include "models/balancing/input/task_columns.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "models/balancing/tasks.hpp"
#include "models/tables/error.hpp"
#include "models/tables/header_map.hpp"
#include "models/tables/headers.hpp"
#include "models/tables/text.hpp"
#include "models/tables/time_columns.hpp"

namespace simwarp::balancing {
namespace {

using tables::refuse;
using Kind = TaskColumn::Kind;

struct Title {
  std::string_view text;
  Kind kind;
};

/// Of several columns that could name the tasks, the one that stands first here does.
constexpr auto titles = std::to_array<Title>({
    {"task id", Kind::name},
    {"task no", Kind::name},
    {"task number", Kind::name},
    {"id", Kind::name},
    {"task", Kind::name},
    {"task name", Kind::name},
    {"name", Kind::name},
    {"operation", Kind::name},
    {"time", Kind::time},
    {"task time", Kind::time},
    {"duration", Kind::time},
    {"sd", Kind::sd},
    {"std dev", Kind::sd},
    {"stdev", Kind::sd},
    {"standard deviation", Kind::sd},
    {"after", Kind::after},
    {"predecessors", Kind::after},
    {"predecessor", Kind::after},
    {"immediate predecessors", Kind::after},
    {"immediate predecessor", Kind::after},
    {"preceded by", Kind::after},
    {"depends on", Kind::after},
    {"must follow", Kind::after},
    {"prerequisites", Kind::after},
    {"followed by", Kind::before},
    {"immediate successors", Kind::before},
    {"successors", Kind::before},
    {"successor", Kind::before},
});

/// Its place among the titles, or their number.
std::size_t rank_of_title(std::string_view header) {
  std::string key = tables::key_of(header);
  if (key.ends_with('.')) key.pop_back();
  const auto key_of_title = [](const Title& title) { return tables::key_of(title.text); };
  return static_cast<std::size_t>(std::ranges::find(titles, key, key_of_title) - titles.begin());
}

TaskColumn column_titled(std::string_view header) {
  TaskColumn column;
  header = tables::strip_unit(header, column.notation);
  if (const std::size_t rank = rank_of_title(header); rank < titles.size()) {
    column.kind = titles[rank].kind;
  } else if (const std::size_t dot = header.find('.'); dot != std::string_view::npos) {
    const std::size_t stem = rank_of_title(header.substr(0, dot));
    if (stem < titles.size()) column.kind = titles[stem].kind;
    if (!column.holds_durations()) return {};
    column.product = tables::trim(header.substr(dot + 1));
  } else if (const std::size_t of_time = rank_of_title(tables::strip_time_unit(header, column.notation));
             of_time < titles.size()) {
    column.kind = titles[of_time].kind;
    if (!column.holds_durations()) return {};
  }
  return column;
}

void refuse_if_unclear(std::string_view header) {
  // Read the wrong way round, these would mirror the line without a word.
  if (const std::string key = tables::key_of(header); key == "before" || key.starts_with("precedence"))
    refuse("the column {} could be read both ways; call it 'predecessors' or 'successors'",
           tables::quote(header));
  static constexpr std::array<std::string_view, 5> telling{"time", "duration", "predecessors", "successors",
                                                           "after"};
  const std::string_view meant = tables::resembled(header.substr(0, header.find_first_of(".([")), telling);
  if (meant.empty()) return;
  tables::refuse_lookalike(header, meant, "tasks");
}

tables::HeaderMapper task_mapper(const tables::HeaderMap& headers) {
  return {headers, "tasks", [](std::string_view title) {
            const TaskColumn column = column_titled(title);
            return column.kind == Kind::notes
                       ? ""
                       : fmt::format("{} {}", static_cast<int>(column.kind), tables::lower(column.product));
          }};
}

}  // namespace

TaskHeader find_task_header(std::string_view text, const tables::HeaderMap& headers) {
  const tables::HeaderMapper mapper = task_mapper(headers);
  TaskHeader best;
  std::size_t most_kinds = 0;
  for (const char separator : tables::separators) {
    const tables::Table top = tables::Table::preview(text, separator);
    for (std::size_t index = 0; index < top.size(); ++index) {
      std::set<Kind> kinds;
      for (const std::string& cell : mapper.titles_in(top[index])) kinds.insert(column_titled(cell).kind);
      kinds.erase(Kind::notes);
      if (kinds.size() > most_kinds) best = {separator, index};
      most_kinds = std::max(most_kinds, kinds.size());
      if (kinds.contains(Kind::name) && kinds.contains(Kind::time)) break;
    }
  }
  if (most_kinds == 0)
    refuse("found no header; the table needs a row such as task,time,after above its tasks{}; for each, {}",
           tables::likely_header_in(text), tables::how_to_map("tasks", "task"));
  return best;
}

std::vector<TaskColumn> task_columns(tables::Table::Row row, const std::string& file, tables::Files& files,
                                     const tables::HeaderMap& headers) {
  const tables::HeaderMapper mapper = task_mapper(headers);
  mapper.check(row);
  const std::vector<std::string> header = mapper.titles_in(row);
  std::vector<TaskColumn> columns;
  std::size_t names_rank = titles.size();
  for (std::size_t index = 0; index < header.size(); ++index) {
    if (columns.emplace_back(column_titled(header[index])).kind == Kind::name)
      names_rank = std::min(names_rank, rank_of_title(header[index]));
  }

  std::set<std::pair<Kind, std::string>> seen;
  for (std::size_t index = 0; index < header.size(); ++index) {
    TaskColumn& column = columns[index];
    if (column.kind == Kind::notes) refuse_if_unclear(header[index]);
    if (column.kind == Kind::name && rank_of_title(header[index]) > names_rank) column.kind = Kind::notes;
    if (column.holds_durations() && column.product.empty() && header[index] == row[index])
      column.notation = tables::with_unit_of(row, index, {});
    if (!column.product.empty()) column.product = tables::parse_name(column.product);
    if (column.kind != Kind::notes && !seen.emplace(column.kind, tables::lower(column.product)).second)
      refuse("the column {} says the same as one before it", tables::quote(header[index]));
    if (column.kind == Kind::notes && !header[index].empty())
      files.warn(fmt::format("{}: the column {} is ignored", file, tables::quote(header[index])));
  }

  const auto has = [&](Kind kind) { return std::ranges::count(columns, kind, &TaskColumn::kind) > 0; };
  if (!has(Kind::name) || !has(Kind::time)) {
    const std::string_view lacking = has(Kind::name) ? "time" : "task";
    refuse("the header has no column '{}'; it has {}; {}", lacking, tables::list_of(row.filled_cells()),
           tables::how_to_map("tasks", lacking));
  }
  if (!has(Kind::after) && !has(Kind::before))
    files.warn(fmt::format("{}: there is no column 'after', so the tasks may be done in any order", file));
  return columns;
}

}  // namespace simwarp::balancing
