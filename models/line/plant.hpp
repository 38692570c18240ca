// A plant as its files describe it: a value that can be copied, changed and run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/line/distribution.hpp"
#include "models/line/rare.hpp"
#include "models/line/shift.hpp"
#include "models/line/units.hpp"

namespace simwarp::line {

/// One term of `from`: `count` parts, each from whichever of `names` has had one waiting longest.
struct Term {
  std::uint32_t count = 1;
  std::vector<std::string> names;
  bool operator==(const Term&) const = default;
};

/// `2*welders`. A count of 0 needs nobody.
struct CrewDemand {
  std::string crew;
  std::uint32_t count = 0;
};

struct ProductCycle {
  std::string product;
  Distribution cycle;
};

enum class FailureClock : std::uint8_t { working, calendar };

/// What most stations of a large plant do without.
struct StationDetails {
  Micros travel = 0;
  std::vector<ProductCycle> product_cycles;
  std::vector<Term> from;  // empty for the row above
  FailureClock failure_clock = FailureClock::working;
  CrewDemand workers;
  CrewDemand repair_crew;
  std::string shift;
  Distribution setup;
  double rework = 0;
  double scrap = 0;
  std::string rework_at;
};

struct Station {
  std::string name;
  std::uint32_t row = 0;  // in Plant::station_file
  std::uint32_t machines = 1;
  std::uint32_t buffer_after = 0;  // or `unlimited`
  std::uint32_t start_with = 0;
  Distribution cycle;
  Distribution mtbf;
  Distribution mttr;
  Rare<StationDetails> details;
};

/// Has either `every` or `at`.
struct Source {
  std::string name;
  Distribution every;
  MeasuredTimes at;  // in rising order
};

struct Crew {
  std::string name;
  std::uint32_t size = 0;
};

/// Without `reorder_at` and `order_up_to` it is never refilled.
struct Stock {
  std::string name;
  std::optional<std::int64_t> initial;  // if not given, `order_up_to`
  std::optional<std::int64_t> reorder_at;
  std::optional<std::int64_t> order_up_to;
  Distribution lead_time;
  double holding_cost = 0;
  double backlog_cost = 0;
  double order_cost = 0;
};

/// Has either a `sequence` or `shares`, unless it has no products.
struct Mix {
  std::vector<std::string> products;
  std::vector<std::uint16_t> sequence;  // indices into `products`
  std::vector<double> shares;           // one for each product
};

struct Plant {
  std::vector<Station> stations;
  std::vector<Source> sources;
  std::vector<Crew> crews;
  std::vector<Shift> shifts;
  std::vector<Stock> stocks;
  Mix mix;
  std::uint32_t wip_limit = unlimited;

  Micros warmup = 0;
  Micros length = 40 * hour;
  std::optional<std::uint32_t> replications;
  std::optional<std::uint64_t> seed;

  std::string file;          // as the user named it
  std::string station_file;  // the table, or `file` itself
  bool stations_in_study = false;
};

}  // namespace simwarp::line
