// What a model may do, but seldom means to. The kernel judges it once the step is committed.
#pragma once

#include <cstdint>

namespace simwarp::detail {

enum class Trap : std::uint16_t {
  pointer_in_message,
  processes_cut_off,
  spawned_tasks_cut_off,  // unlike the others, an error
};

}  // namespace simwarp::detail
