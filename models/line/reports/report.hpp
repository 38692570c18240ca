// A plant's results for people, and for programs.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <simwarp/experiments.hpp>

#include "models/line/results/estimates.hpp"
#include "models/line/results/run.hpp"

namespace simwarp::line {

/// After a stop, some scenarios have had one more than others.
struct Replications {
  std::uint64_t fewest = 0;
  std::uint64_t most = 0;
  bool are_alike = false;  // as nothing is random
};

/// The lines that open a report: the plant, the blocking rule, the failure clock, the seed, the window and
/// the files of times.
void write_assumptions(std::ostream& out, const Plant& plant, std::uint64_t seed, Replications replications);

void write_text(std::ostream& out, const Plant& plant, const PlantEstimates& estimates);
/// The part of that on orders, steps, paces, carriers and the calendar.
void write_topics(std::ostream& out, const Plant& plant, const PlantEstimates& estimates);

/// Shares of scheduled time are ratios of figures, so differences do not give them.
enum class Values : std::uint8_t { figures, differences };

/// The value of "results".
void write_json(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates,
                Values values = Values::figures);

/// The value of "times".
void write_times_read(JsonWriter& json, const Plant& plant);

}  // namespace simwarp::line
