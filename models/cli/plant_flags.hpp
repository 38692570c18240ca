// The file and the flags that every command on a plant takes.
#pragma once

#include <cstdint>
#include <optional>
#include <simwarp/kernel/program/session.hpp>
#include <string>

#include "models/line/plant.hpp"

namespace simwarp::cli {

class PlantFlags {
 public:
  /// This object must outlive the run of the program.
  void add_to(Flags& flags);

  /// Loads the plant and shows its warnings. The study fills in what the flags leave open, in the plan too.
  line::Plant load(Session& session) const;

  std::uint32_t stations_per_lp() const { return stations_per_lp_; }

 private:
  std::string file_;
  std::optional<line::Micros> warmup_;
  std::optional<line::Micros> length_;
  std::uint32_t stations_per_lp_ = 0;
};

/// On standard error, from the first rank only.
void warn(const Session& session, const std::string& warning);

}  // namespace simwarp::cli
