#include "models/cli/plant_flags.hpp"

#include <fmt/core.h>

#include <iostream>

#include "models/line/input/values.hpp"
#include "models/line/load.hpp"

namespace simwarp::cli {

void PlantFlags::add_to(Flags& flags) {
  flags.add("FILE", file_, "A station table (.csv) or a study (.toml)");
  flags.add(
      "--warmup", "D", [this](std::string_view text) { warmup_ = line::parse_duration(text); },
      "Time that is not measured, such as 8h (0, unless the study says otherwise)");
  flags.add(
      "--length", "D",
      [this](std::string_view text) {
        length_ = line::parse_duration(text);
        if (*length_ == 0) throw InputError("it must be above 0");
      },
      "Time that is measured (40h, unless the study says otherwise)");
  flags.add(
      "--stations-per-lp", "N",
      [this](std::string_view text) {
        stations_per_lp_ = static_cast<std::uint32_t>(line::parse_count(text, 1, line::limits::count));
      },
      "Cut the plant into LPs of at most N stations (chosen from the plant)");
}

line::Plant PlantFlags::load(Session& session) const {
  line::LoadedPlant loaded = line::load_plant(file_);
  line::Plant& plant = loaded.plant;
  plant.warmup = warmup_.value_or(plant.warmup);
  plant.length = length_.value_or(plant.length);
  Plan& plan = session.plan();
  if (plant.seed && !session.given("--seed")) plan.options.seed = *plant.seed;
  if (plant.replications && !session.given("--replications")) plan.replications = *plant.replications;
  for (const std::string& path : loaded.files) session.depends_on(path);
  plan.input += fmt::format("plant {:016x} {} {} {}\n", loaded.fingerprint, plant.warmup, plant.length,
                            stations_per_lp_);
  for (const std::string& warning : loaded.warnings) warn(session, warning);
  return std::move(plant);
}

void warn(const Session& session, const std::string& warning) {
  if (session.cluster().rank() == 0) std::cerr << "warning: " + warning + '\n';
}

}  // namespace simwarp::cli
