// Finds the header of a table of tasks, and says what its columns hold.
#pragma once

#include <string>
#include <vector>

#include "models/tables/files.hpp"
#include "models/tables/table.hpp"

namespace simwarp::balancing {

struct TaskColumn {
  enum class Kind : std::uint8_t { notes, name, time, sd, after, before };

  bool holds_durations() const { return kind == Kind::time || kind == Kind::sd; }
  bool holds_tasks() const { return kind == Kind::after || kind == Kind::before; }

  Kind kind = Kind::notes;
  std::string product;  // for time.A and sd.A
  tables::Notation notation;
};

struct TaskHeader {
  char separator = ',';
  std::size_t row = 0;  // among those that hold anything
};

TaskHeader find_task_header(std::string_view text, const tables::HeaderMap& headers);

/// One for each cell. Exactly one holds the names, and at least one holds times.
std::vector<TaskColumn> task_columns(tables::Table::Row row, const std::string& file, tables::Files& files,
                                     const tables::HeaderMap& headers);

}  // namespace simwarp::balancing
