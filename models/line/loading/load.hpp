// Loads a plant from its files, changes it by the names that users know, and checks it.
// All throw InputError.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "models/line/layout/flow.hpp"
#include "models/line/plant/plant.hpp"
#include "models/tables/error.hpp"
#include "models/tables/files.hpp"

namespace simwarp::line {

struct Outline;

struct LoadedPlant {
  Plant plant;
  std::vector<std::string> warnings;
  std::vector<std::string> files;
  std::uint64_t fingerprint = 0;    // of the contents of every file that was read
  std::unique_ptr<Flow> flow;       // as of the last check, like the next
  std::vector<std::string> advice;  // it is also among the warnings
};

/// Reads a study (.toml), a workbook (.xlsx or .ods) or a station table (any other name), and checks it. With
/// the outline of its table, an error may only mean that the plant must be loaded whole.
LoadedPlant load_plant(const std::string& file, const Outline* outline = nullptr, Files files = {});

struct NotesOnInput {
  std::vector<std::string> files;
  std::vector<std::string> warnings;
};

/// Sets a field such as `weld.buffer_after`, `weld.cycle.A`, `A.3.cycle`, `welders.size.late`, `day.on` or
/// `mix` to a value written as in a file. Whether the plant still makes sense as a whole is for `check_plant`
/// to say. Products are only ever added.
/// Returns the files that the value names, and the warnings about them.
NotesOnInput set_field(Plant& plant, std::string_view field, std::string_view value, Files files = {});

/// Refuses a plant that cannot be run, and returns warnings about one that can.
std::vector<std::string> check_plant(const Plant& plant);

/// The same after a change. Advice on the plant as it was gives way to that on the plant as it is.
void check_again(LoadedPlant& loaded);

}  // namespace simwarp::line
