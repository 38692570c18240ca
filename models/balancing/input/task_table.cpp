// Reads a table with a row for each task.
#include <algorithm>
#include <map>

#include "models/balancing/input/readers.hpp"
#include "models/balancing/input/task_columns.hpp"
#include "models/balancing/input/task_names.hpp"
#include "models/tables/error.hpp"
#include "models/tables/headers.hpp"
#include "models/tables/keyed_table.hpp"
#include "models/tables/nights.hpp"
#include "models/tables/text.hpp"
#include "models/tables/times.hpp"

namespace simwarp::balancing {
namespace {

using tables::refuse;
using Kind = TaskColumn::Kind;

class TaskTable {
 public:
  TaskTable(tables::Table::Row header, char separator, const std::string& file, tables::Files& files,
            const tables::HeaderMap& headers)
      : header_(header), separator_(separator), file_(file), files_(files) {
    columns_ = task_columns(header, file, files, headers);
    name_column_ = *column_of(Kind::name, "");
    for (const TaskColumn& column : columns_) {
      if (column.kind == Kind::time && !column.product.empty()) list_.products.push_back(column.product);
      if (column.kind == Kind::sd && !column.product.empty() && !column_of(Kind::time, column.product))
        refuse("there is a column sd.{0}, but no time.{0}", tables::printable(column.product));
    }
    if (list_.products.size() > limits::products)
      refuse("it has more than {} products, which is the limit", limits::products);
    time_columns_.push_back({column_of(Kind::time, ""), column_of(Kind::sd, "")});
    for (const std::string& product : list_.products)
      time_columns_.push_back({column_of(Kind::time, product), column_of(Kind::sd, product)});
  }

  TaskList read(const tables::Table& table, std::size_t first) {
    if (first < table.size() && take_units(table[first])) ++first;
    for (std::size_t index = first; index < table.size(); ++index) gather(table[index]);
    drop_totals();
    if (rows_.size() > limits::tasks) refuse("it has more than {} tasks, which is the limit", limits::tasks);
    choose_decimal_marks();
    for (const TaskRow& row : rows_) read_task(row);
    list_.predecessors.resize(rows_.size());
    for (TaskId task = 0; task < rows_.size(); ++task) read_precedences(task);
    return std::move(list_);
  }

 private:
  struct TaskRow {
    std::uint32_t number = 0;
    std::vector<std::string> cells;  // one for each column; empty for notes
  };

  /// Where a product's time stands: in its own column, or else in the one for all products.
  struct TimeColumns {
    std::optional<std::size_t> time, sd;
  };

  std::optional<std::size_t> column_of(Kind kind, std::string_view product) const {
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      if (columns_[index].kind == kind && tables::lower(columns_[index].product) == tables::lower(product))
        return index;
    }
    return std::nullopt;
  }

  template <class Action>
  auto at_cell(const TaskRow& row, std::size_t column, const Action& action) const {
    const auto place = [&] {
      const std::string name = column == name_column_ ? "" : " (" + row.cells[name_column_] + ")";
      return tables::printable(fmt::format("row {}{}, {}", row.number, name, header_[column]));
    };
    return tables::at_place(place, action);
  }

  bool take_units(tables::Table::Row row) {
    const auto units = tables::units_row(row, {.unit = 0});
    for (std::size_t index = 0; units && index < std::min(units->size(), columns_.size()); ++index) {
      if ((*units)[index].unit > 0) {
        columns_[index].notation.unit = (*units)[index].unit;
        columns_[index].notation.naming = tables::Notation::Naming::named;
      }
      if ((*units)[index].percent) columns_[index].notation.percent = true;
    }
    has_units_row_ = units.has_value();
    return has_units_row_;
  }

  /// Skips comments, rows of notes alone, and the header once more at the top of a page.
  void gather(tables::Table::Row row) {
    const bool is_numbered = row[0].size() > 1 && tables::is_digit(row[0][1]) && row.size() > 1;  // #1 drill
    if ((row[0].starts_with('#') && !is_numbered) || row.filled_cells() == header_.filled_cells()) return;
    TaskRow gathered{row.number(), std::vector<std::string>(columns_.size())};
    std::size_t next = 0;
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      std::string joined;
      std::string cell(columns_[index].kind == Kind::time
                           ? tables::take_time_cell(row, next, separator_, joined)
                           : row[next++]);
      // A list in the last column that was typed without quotes has been split.
      if (columns_[index].holds_tasks() && index + 1 == columns_.size()) {
        while (next < row.size()) cell.append(separator_ == ';' ? "; " : ", ").append(row[next++]);
      }
      if (columns_[index].kind != Kind::notes) gathered.cells[index] = std::move(cell);
    }
    // Past a last column of notes, more cells are more of the note, unless a list may have spilled over.
    const bool has_list = std::ranges::any_of(columns_, &TaskColumn::holds_tasks);
    if (next < row.size() && (columns_.back().kind != Kind::notes || has_list)) {
      refuse("row {}: {} stands beyond the header's last column; put a value that holds a '{}' in quotes",
             row.number(), tables::quote(row[row.size() - 1]), tables::printable({&separator_, 1}));
    }
    if (gathered.cells[name_column_].empty() && tables::is_summary_label(row[0]))
      gathered.cells[name_column_] = row[0];
    if (!std::ranges::all_of(gathered.cells, &std::string::empty)) rows_.push_back(std::move(gathered));
  }

  void drop_totals() {
    for (; rows_.size() > 1 && tables::is_summary_label(rows_.back().cells[name_column_]); rows_.pop_back()) {
      for (std::size_t index = 0; index < columns_.size(); ++index) {
        if (columns_[index].holds_tasks() && !rows_.back().cells[index].empty()) return;
      }
      files_.warn(fmt::format("{}: row {} ({}) is left out as a row of totals; if it is a task, rename it",
                              file_, rows_.back().number, tables::quote(rows_.back().cells[name_column_])));
    }
  }

  /// By the durations alone, as predecessors `1,2` and a task `1.2` are no decimals.
  void choose_decimal_marks() {
    std::string durations;
    for (const TaskRow& row : rows_) {
      for (std::size_t index = 0; index < columns_.size(); ++index) {
        const std::string& cell = row.cells[index];
        if (columns_[index].holds_durations() && cell.find('"') == std::string::npos)
          durations.append("\"").append(cell).append("\"\n");
      }
    }
    const tables::Notation found = tables::Table::read(durations, separator_, durations.size()).notation();
    for (TaskColumn& column : columns_) {
      const tables::Notation own = std::exchange(column.notation, found);
      column.notation.unit = own.unit;
      column.notation.naming = own.naming;
      column.notation.percent = own.percent;
    }
  }

  void read_task(const TaskRow& row) {
    Task task;
    at_cell(row, name_column_, [&] {
      task.name = tables::parse_name(row.cells[name_column_]);
      if (const auto other = names_.add(task.name, static_cast<TaskId>(list_.tasks.size())))
        refuse("{} is the name of row {} too", tables::quote(task.name), rows_[*other].number);
    });
    const auto filled = [&](std::optional<std::size_t> own, std::optional<std::size_t> common) {
      if (own && !row.cells[*own].empty()) return own;
      return common && !row.cells[*common].empty() ? common : std::nullopt;
    };
    bool has_time = false;
    for (const TimeColumns& own : std::span(time_columns_).subspan(list_.products.empty() ? 0 : 1)) {
      const auto time = filled(own.time, time_columns_[0].time);
      task.times.push_back(time ? read_time(row, *time, filled(own.sd, time_columns_[0].sd)) : Moments());
      has_time = has_time || time;
    }
    if (!has_time)
      refuse("row {} ({}): the time is empty; write one such as 12s", row.number,
             tables::printable(task.name));
    list_.tasks.push_back(std::move(task));
  }

  Moments read_time(const TaskRow& row, std::size_t column, std::optional<std::size_t> sd_column) {
    if (!list_.products.empty() && means_nothing(row.cells[column])) return {};
    const auto [entry, is_new] = known_times_.try_emplace({column, row.cells[column]});
    if (is_new) {
      entry->second = at_cell(row, column, [&] {
        const tables::Distribution time = tables::parse_time(row.cells[column], tables::Plain::fixed,
                                                             columns_[column].notation, file_, files_);
        tables::check_working_time(time, files_);
        return Moments::of(time);
      });
    }
    Moments time = entry->second;
    if (sd_column && time.mean > 0 && !means_nothing(row.cells[*sd_column])) {
      at_cell(row, *sd_column, [&] {
        const std::string& cell = row.cells[*sd_column];
        const tables::Notation& notation = columns_[*sd_column].notation;
        const double sd = cell.ends_with('%') || notation.percent
                              ? time.mean * tables::parse_share(cell, notation)
                              : parse_sd(cell, *sd_column, column);
        if (sd > 0 && time.variance > 0) refuse("the time is a distribution already; leave sd empty");
        time.variance += sd * sd;
      });
    }
    at_cell(row, sd_column.value_or(column), [&] { time.check_spread(); });
    return time;
  }

  /// Beside `time (min)`, a bare number under a plain `sd` could be minutes or seconds.
  Micros parse_sd(std::string_view cell, std::size_t column, std::size_t time_column) const {
    tables::Notation notation = columns_[column].notation;
    const Micros sd = tables::parse_duration(cell, notation);
    if (!names_unit(column)) notation.unit = columns_[time_column].notation.unit;
    if (tables::parse_duration(cell, notation) != sd)
      refuse("{} has no unit, but the time's column has; name one in both headers", tables::quote(cell));
    return sd;
  }

  bool names_unit(std::size_t column) const {
    return columns_[column].notation.naming == tables::Notation::Naming::named || has_units_row_;
  }

  void read_precedences(TaskId task) {
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      if (!columns_[index].holds_tasks()) continue;
      std::vector<TaskId> others;
      at_cell(rows_[task], index, [&] { names_.find_all(rows_[task].cells[index], others); });
      precedences_ += others.size();
      if (precedences_ > limits::precedences)
        refuse("it has more than {} precedences, which is the limit", limits::precedences);
      const bool others_first = columns_[index].kind == Kind::after;
      for (const TaskId other : others)
        list_.predecessors[others_first ? task : other].push_back(others_first ? other : task);
    }
  }

  tables::Table::Row header_;
  char separator_;
  const std::string& file_;
  tables::Files& files_;
  std::vector<TaskColumn> columns_;
  std::size_t name_column_ = 0;
  std::vector<TimeColumns> time_columns_;  // those for all products first
  bool has_units_row_ = false;
  std::vector<TaskRow> rows_;
  std::map<std::pair<std::size_t, std::string_view>, Moments> known_times_;  // measured ones are summed once
  TaskNames names_;
  std::size_t precedences_ = 0;
  TaskList list_;
};

}  // namespace

TaskList read_task_table(std::string_view text, const std::string& file, tables::Files& files,
                         const tables::HeaderMap& headers) {
  const TaskHeader place = find_task_header(text, headers);
  const tables::Table table = tables::Table::read(text, place.separator, limits::tasks);
  const tables::Table::Row header = table[place.row];
  return tables::at_place([&] { return fmt::format("row {}", header.number()); },
                          [&] { return TaskTable(header, place.separator, file, files, headers); })
      .read(table, place.row + 1);
}

}  // namespace simwarp::balancing
