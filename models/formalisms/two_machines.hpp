// One line of two machines that fail, with a buffer between them, written in three ways.
//
// Each station is an LP, and needs a permit for each part. The second gets one when the first finishes a
// part. The first gets one when the second takes a part, and starts with one for itself and each buffer
// place.
#pragma once

#include <simwarp/simwarp.hpp>

#include "models/line/floor/variates.hpp"
#include "models/line/plant/plant.hpp"

#include <cstdint>
#include <memory>

namespace simwarp::formalisms::two_machines {

/// A plant, and what to say about its parts.
struct Line {
  line::Plant plant;
  bool show_exits = false;
};

/// What the three ways have in common. It draws from the streams that `simwarp line` uses for the station.
class StationData {
 public:
  explicit StationData(const Line& given)
      : station_(given.plant.stations[static_cast<std::size_t>(id())]), line_(given) {}

  const std::string& name() const { return station_.name; }
  static bool is_first() { return id() == 0; }
  static LpId other() { return 1 - id(); }
  std::int64_t first_permits() const { return is_first() ? std::int64_t{station_.buffer_after} + 1 : 0; }

  Time draw_cycle() { return cycle_.draw(); }
  Time draw_repair() { return repair_.draw(); }

  /// Working time until the next failure.
  Time draw_life() { return station_.mtbf ? life_.draw() : forever; }

  /// A part leaves the second machine.
  void count_exit();

 private:
  const line::Station& station_;
  const Line& line_;
  Counter completed_{"completed"};
  line::Variates cycle_{station_.cycle.law(), station_.name, "cycle"};
  line::Variates life_{station_.mtbf.law(), station_.name, "mtbf"};
  line::Variates repair_{station_.mttr.law(), station_.name, "mttr"};
};

std::unique_ptr<LogicalProcess> as_processes(const Line& given);
std::unique_ptr<LogicalProcess> as_devices(const Line& given);
std::unique_ptr<LogicalProcess> as_components(const Line& given);

/// Throws InputError for a plant that is more than such a line.
Model model(const Line& given, std::unique_ptr<LogicalProcess> (*way)(const Line&));

}  // namespace simwarp::formalisms::two_machines
