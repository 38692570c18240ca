// What the environment says of the launcher that started this process, if any did.
#pragma once

#include <optional>
#include <string_view>

namespace simwarp::detail {

struct Launch {
  long ranks;                 // 0 if it does not say
  std::string_view variable;  // that says so
};

/// It allocates nothing, and may be called before main.
std::optional<Launch> launch_of_this_process();

}  // namespace simwarp::detail
