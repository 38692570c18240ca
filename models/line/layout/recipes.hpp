// How each operation is done: a recipe for each step of a route, and one for each station that is on no
// route.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "models/line/layout/address.hpp"
#include "models/line/layout/changeovers.hpp"
#include "models/line/layout/flow.hpp"

namespace simwarp::line {

using Law = Distribution::Law;

/// Stations go by position, and a time that is not given is null. What every operation reads comes first.
struct Recipe {
  /// The state that a machine must be set up for; `none` for any.
  std::uint32_t setup_for(std::uint32_t product) const { return step != none ? setup_state : product; }
  std::size_t place_of_times(std::uint32_t product) const { return mean_cycle.size() > 1 ? product : 0; }

  Address home;  // of `queue`
  std::uint32_t station = none;
  std::uint32_t step = none;  // among all steps; `none` off the routes
  std::uint32_t place = 0;    // among its station's steps
  std::uint32_t workers = none;
  std::uint32_t setup_state = none;  // of a step
  BatchSize batch;
  std::uint32_t makes = 1;
  bool is_always_visited = true;
  bool has_few_places = false;  // before `queue`, so that the machine that brings a part may be blocked
  bool leaves_plant = false;    // if it is the last step; otherwise the part goes into the buffer
  bool has_extras = false;      // any of the members from `setup` to `end_need`
  bool always_travels = false;  // see always_takes_time()
  bool is_alternative = false;  // to the step before it
  bool is_dispatched = false;   // its station is in a choice, here or at another step
  std::uint32_t fleet = none;   // that carries its parts on
  const Law* cycle = nullptr;   // if it is not its station's
  const Law* travel = nullptr;

  const Law* setup = nullptr;
  std::uint32_t matrix = none;
  const Law* attend = nullptr;
  double rework = 0, scrap = 0;
  std::span<const Flow::StockNeed> stock_needs;
  std::uint32_t first_need = 0, end_need = 0;  // among its station's

  std::uint32_t queue = none;        // the station before which its parts wait: on a paced line, the first
  std::uint32_t rework_step = none;  // in its route, from 0
  std::uint32_t rework_at = none;    // off the routes
  Micros batch_wait = never;
  double visit = 1;
  double yield = 1;  // finished products that a part gives, from here on

  // One value, or off the routes one for each product. Only where a machine may have to choose.
  std::span<const double> mean_cycle, work_left;
};

class Recipes {
 public:
  /// Gives the law of a time a place that lasts as long as the recipe.
  using Keep = std::function<const Law*(const Distribution&)>;

  /// Points into `flow`. Throws InputError for an operation that cannot be done.
  Recipes(const Plant& plant, const Flow& flow);
  Recipes(const Recipes&) = delete;
  Recipes& operator=(const Recipes&) = delete;

  /// Once the stations have their sections.
  void find_homes(const std::function<Address(std::uint32_t station)>& home_of);

  const Recipe& of_step(std::uint32_t step) const { return steps_[step]; }
  /// Of one that is on no route.
  Recipe of_station(std::uint32_t position, const Station& station, const Keep& keep) const;
  const Changeovers& changeovers() const { return changeovers_; }

  /// The finished products that one part of a source gives, off the routes.
  double yield_of_source(std::uint32_t source) const { return yield_from(flow_.stations() + source); }

 private:
  Recipe recipe_at(std::uint32_t station, const Operation& operation, const Keep& keep) const;
  Recipe off_the_routes(std::uint32_t index, const Station& station, const Keep& keep) const;
  const Law* keep(const Distribution& time) { return time ? times_.emplace_back(time).law() : nullptr; }
  double yield_from(std::uint32_t supply) const { return yields_.empty() ? 1 : yields_[supply]; }
  void add_step(std::uint32_t index);
  void add_station(std::uint32_t station);
  void find_yields();
  void find_dispatched_steps();
  void sum_up_route(std::uint32_t product);
  void check_products(std::uint32_t station, const ProductSet& products) const;
  void check_matrices(std::uint32_t station) const;
  double work_from(std::uint32_t station, std::uint32_t product) const;

  const Plant& plant_;
  const Flow& flow_;
  Changeovers changeovers_;
  std::vector<Recipe> steps_;
  std::map<std::uint32_t, Recipe> picked_;  // stations off the routes, by index
  std::vector<Distribution> times_;
  std::deque<std::vector<double>> means_;
  std::vector<double> yields_;  // by supply; only with orders
};

/// The step of a route that `name` stands for, from 0: a step's name or number, or else the station of the
/// last such step up to `latest`. Throws InputError.
std::uint32_t step_named(const Product& product, std::string_view name, std::size_t latest);

}  // namespace simwarp::line
