// What all commands on a plant share: the file, the window, the warm-up and the reports.
#pragma once

#include <functional>
#include <optional>
#include <simwarp/experiments.hpp>
#include <string>

#include "models/cli/plant_input.hpp"
#include "models/line/questions/window.hpp"
#include "models/line/reports/page/page.hpp"

namespace simwarp::cli {

class PlantCommand {
 public:
  enum class Files : std::uint8_t { one, several };

  explicit PlantCommand(std::string summary, Files files = Files::one);
  PlantCommand(const PlantCommand&) = delete;
  PlantCommand& operator=(const PlantCommand&) = delete;

  Flags& flags() { return program_.flags; }

  /// One for each file, once the question is put.
  const std::vector<const line::Plant*>& plants() const { return plants_; }

  /// For a command that draws no conclusion, and so runs once unless it is asked for more.
  void only_describe() { is_question_ = false; }

  /// Adds --vary and --design.
  void add_sweep();
  const Sweep& sweep() const { return request_.sweep; }

  /// For a flag that names stations which the question changes.
  std::vector<std::string>& stations_to_change() { return request_.stations_to_change; }

  /// Adds --effort.
  void add_effort();
  double effort() const { return effort_; }

  /// Refuses a command line without this flag.
  void require(std::string flag) { required_ = std::move(flag); }

  int run(int argc, char** argv, const std::function<line::Findings(line::ScenarioRunner&)>& question);

 private:
  const line::Layout& load(Session& session);
  void load_design(Session& session);
  void check_flags(const Session& session) const;
  line::WindowRequest window_request(const line::Plant& plant) const;
  void plan_replications(Session& session, const PlantInput& input);
  void work(Session& session, std::string_view name,
            const std::function<line::Findings(line::ScenarioRunner&)>& question);

  Program program_;
  std::string required_;
  Files files_;
  PlantRequest request_;
  std::vector<std::string> set_;
  std::vector<line::Survey> surveys_;
  std::vector<const line::Plant*> plants_;
  bool is_question_ = true;
  line::Chance chance_;
  std::optional<line::Stretch> gantt_;
  std::optional<std::string> parts_file_;
  std::optional<std::string> steps_file_;
  std::optional<std::string> html_file_;
  std::optional<std::string> xlsx_file_;
  bool sweeps_ = false;
  std::vector<std::string> varied_;
  std::optional<std::string> design_file_;
  double effort_ = 1;
};

}  // namespace simwarp::cli
