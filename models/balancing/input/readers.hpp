// The readers behind load_tasks(). They throw InputError, and leave the checks of the whole to it.
#pragma once

#include <simwarp/experiments.hpp>
#include <span>
#include <string>
#include <string_view>

#include "models/balancing/tasks.hpp"
#include "models/tables/files.hpp"
#include "models/tables/header_map.hpp"

namespace simwarp::balancing {

TaskList read_task_table(std::string_view text, const std::string& file, tables::Files& files,
                         const tables::HeaderMap& headers = {});

/// The number of tasks, a time on each line, and then a pair `before,after` on each.
TaskList read_in2(std::string_view text);

/// The same in sections, such as `<task times>`.
TaskList read_alb(std::string_view text, const std::string& file, tables::Files& files);

/// Each names a field such as `fork.time`, `fork.sd.A` or `fork.after`.
void apply_changes(std::span<const simwarp::Assignment> changes, TaskList& list, tables::Files& files);

/// `A=60%,B=40%` or `2*A,B`. Products that it does not name, or gives no share, are taken out of the list.
void apply_mix(std::string_view text, TaskList& list);

}  // namespace simwarp::balancing
