// What all commands on a plant share: the file, the window, the warm-up and the reports.
#pragma once

#include <functional>
#include <optional>
#include <simwarp/experiments.hpp>
#include <string>

#include "models/line/experiments/questions.hpp"

namespace simwarp::cli {

class PlantCommand {
 public:
  explicit PlantCommand(std::string summary);
  PlantCommand(const PlantCommand&) = delete;
  PlantCommand& operator=(const PlantCommand&) = delete;

  Flags& flags() { return program_.flags; }

  /// Adds --vary.
  void add_sweep();
  const Sweep& sweep() const { return sweep_; }

  /// Adds --effort.
  void add_effort();
  double effort() const { return effort_; }

  /// Refuses a command line without this flag.
  void require(std::string flag) { required_ = std::move(flag); }

  int run(int argc, char** argv, const std::function<line::Findings(line::ScenarioRunner&)>& question);

 private:
  const line::Layout& load(Session& session);
  line::ChosenWarmup choose_warmup(line::ScenarioRunner& runner) const;
  void work(Session& session, std::string_view name,
            const std::function<line::Findings(line::ScenarioRunner&)>& question);

  Program program_;
  std::string required_;
  std::string file_;
  std::optional<line::Micros> warmup_;
  bool automatic_warmup_ = false;
  std::optional<line::Micros> length_;
  std::uint32_t stations_per_lp_ = 0;
  std::optional<std::string> parts_file_;
  std::optional<std::string> html_file_;
  std::optional<std::string> xlsx_file_;
  std::vector<std::string> varied_;
  Sweep sweep_;
  double effort_ = 1;
};

}  // namespace simwarp::cli
