// How each operation at a picked station is done: a recipe for each step of a route, and one for each such
// station that is on no route.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "models/line/layout/changeovers.hpp"
#include "models/line/layout/flow.hpp"

namespace simwarp::line {

struct Recipe {
  std::uint32_t station = none;
  std::uint32_t step = none;   // among all steps; `none` off the routes
  std::uint32_t place = 0;     // among its station's recipes
  std::uint32_t queue = none;  // the station before which its parts wait: on a paced line, the first
  std::uint32_t first_need = 0, end_need = 0;  // among its station's
  std::span<const Flow::StockNeed> stock_needs;
  std::uint32_t workers = none;
  bool has_own_cycle = false;  // or else its station's
  BatchSize batch;
  Micros batch_wait = never;
  std::uint32_t makes = 1;
  Distribution attend, travel, setup;
  std::uint32_t matrix = none;
  std::uint32_t setup_state = none;  // of a step
  double visit = 1, rework = 0, scrap = 0;
  std::uint32_t rework_step = none;  // in its route, from 0
  double yield = 1;                  // finished products that a part gives, from here on

  // One value, or off the routes one for each product.
  std::vector<double> mean_cycle, work_left;
};

class Recipes {
 public:
  /// Points into `flow`. Throws InputError for an operation that cannot be done.
  Recipes(const Plant& plant, const Flow& flow);

  const Recipe& of_step(std::uint32_t step) const { return steps_[step]; }
  const Recipe& of_station(std::uint32_t station) const { return stations_.at(station); }
  const Changeovers& changeovers() const { return changeovers_; }

  /// The finished products that one part gives, from the time that it is in a supply.
  double yield_from(std::uint32_t supply) const { return yields_.empty() ? 1 : yields_[supply]; }

 private:
  Recipe recipe_at(std::uint32_t station, const Operation& operation);
  void add_step(std::uint32_t index);
  void add_station(std::uint32_t station);
  void find_yields();
  void sum_up_route(std::uint32_t product);
  void check_products(std::uint32_t station, const ProductSet& products) const;
  void check_matrices(std::uint32_t station) const;
  double work_from(std::uint32_t station, std::uint32_t product) const;

  const Plant& plant_;
  const Flow& flow_;
  Changeovers changeovers_;
  std::vector<Recipe> steps_;
  std::map<std::uint32_t, Recipe> stations_;
  std::vector<double> yields_;  // by supply; only with orders
};

/// The step of a route that `name` stands for, from 0: a step's name or number, or else the station of the
/// last such step up to `latest`. Throws InputError.
std::uint32_t step_named(const Product& product, std::string_view name, std::size_t latest);

}  // namespace simwarp::line
