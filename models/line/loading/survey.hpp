// The ranks each read a share of a long station table, and agree on its outline.
#pragma once

#include <memory>
#include <optional>
#include <simwarp/input.hpp>
#include <string>
#include <string_view>

#include "models/line/loading/outline.hpp"

namespace simwarp::line {

/// It must stay where it is for as long as the plant is used.
class Survey {
 public:
  /// Collective. `changes` is any text that names the stations that will be changed. There is no outline of a
  /// short table, of one with few plain runs, or of one with a fault: those are loaded whole.
  void make(const Cluster& cluster, const std::string& plant_file, std::string_view changes);

  /// May be null.
  const Outline* outline() const { return outline_.get(); }
  void drop_outline() { outline_.reset(); }

 private:
  std::optional<InputFile> file_;
  std::unique_ptr<Outline> outline_;  // in scratch memory
};

}  // namespace simwarp::line
