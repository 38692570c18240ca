// A plant as its files describe it: a value that can be copied, changed and run.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/line/plant/folds.hpp"
#include "models/line/plant/limits.hpp"
#include "models/line/plant/products.hpp"
#include "models/line/plant/rare.hpp"
#include "models/line/plant/shift.hpp"
#include "models/tables/distribution.hpp"
#include "models/tables/header_map.hpp"
#include "models/tables/times_read.hpp"

namespace simwarp::line {

struct ProductCycle {
  std::string product;
  Distribution cycle;  // empty if the product skips the station
};

/// One criterion by which a machine chooses its next part.
struct Pick {
  enum class By : std::uint8_t { fifo, priority, due, shortest, least_slack, same_product, sequence };

  bool operator==(const Pick&) const = default;

  By by;
  bool is_reversed = false;
};

/// Falls due by the clock, with `every`, or by use, with `after`.
struct Service {
  std::string name;  // empty for the plain columns
  Micros every = 0;
  std::uint32_t after = 0;  // parts
  Distribution time;
  Micros first = never;
};

/// What a feeder part must have in common with its main part.
enum class Match : std::uint8_t { nothing, product, part };

enum class FailureClock : std::uint8_t { working, calendar };

/// What most stations of a large plant do without.
struct StationDetails : Operation {
  Micros travel = 0;
  std::vector<ProductCycle> product_cycles;
  std::vector<Term> from;  // empty for the row above
  FailureClock failure_clock = FailureClock::working;
  CrewDemand repair_crew;
  std::string shift;

  std::uint32_t buffer_before = unlimited;
  std::vector<Pick> pick;
  Match match = Match::nothing;
  std::string pace;
  std::vector<Service> services;
  bool staggers_services = false;
  Micros drift = 0;
  bool accumulates = true;  // its conveyor
};

inline bool picks_by_sequence(const StationDetails& details) {
  return !details.pick.empty() && details.pick.front().by == Pick::By::sequence;
}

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

/// Has one of `every`, `at`, `book` and `called_by`, unless it is endless.
struct Source {
  std::string name;
  Distribution every;
  MeasuredTimes at;  // in rising order
  std::shared_ptr<const OrderBook> book;
  bool is_endless = false;  // it releases a part for every free pallet
  Mix mix;                  // if empty, the plant's
  std::string shift;
  std::string at_file;  // where `at` was read, if it is no list
  std::string at_column;
  std::string called_by;
};

/// From one place to another: one time for all, or a matrix.
struct WayTimes {
  explicit operator bool() const { return time || matrix; }

  Distribution time;
  SharedMatrix matrix;
};

/// Has either a `size` or `by_shift`.
struct Crew {
  struct Staffing {
    std::string shift;
    std::uint32_t size;
  };

  std::string name;
  std::uint32_t size = 0;
  std::vector<Staffing> by_shift;
  WayTimes walk;
  std::vector<std::string> round;

  bool walks() const { return walk || !round.empty(); }
};

struct Pace {
  std::string name;
  Micros takt = 0;
  std::string shift;
  bool has_helpers = false;
};

struct Carrier {
  std::string name;
  std::uint32_t count = 0;
  std::string take, free;
  Distribution way_back;
};

/// Like vehicles, which bring bins and carry parts.
struct Fleet {
  std::string name;
  std::uint32_t count = 0;
  WayTimes drive;
  Distribution handle;
  std::uint32_t load = 1;  // bins
  Micros every = 0;        // 0 without tours
  std::vector<std::string> stops;
  std::string shift;
  Distribution mtbf, mttr;
};

/// It is refilled by `reorder_at` and `order_up_to`, by `deliver_every` and `quantity`, in bins, or never.
struct Stock {
  std::string name;
  std::optional<std::int64_t> initial;  // if not given, `order_up_to`
  std::optional<std::int64_t> reorder_at;
  std::optional<std::int64_t> order_up_to;
  Distribution lead_time;
  double holding_cost = 0;
  double backlog_cost = 0;
  double order_cost = 0;
  Micros deliver_every = 0;
  std::uint32_t quantity = 0;
  std::uint32_t bin = 0;  // items
  std::uint32_t bins = 0;
  std::string by;
  std::uint32_t line = 0;  // in the study
};

/// What releases parts to the routes if no source does.
inline constexpr const char* name_of_endless_source = "releases";

struct Plant {
  std::vector<Station> stations;  // those that are not folded
  Folds folds;
  std::map<std::uint32_t, Station> changed_in_folds;  // by position
  std::vector<Source> sources;
  std::vector<Crew> crews;
  std::vector<Shift> shifts;
  std::vector<Stock> stocks;
  std::vector<Pace> paces;
  std::vector<Carrier> carriers;
  std::vector<Fleet> fleets;
  std::vector<Product> products;
  Mix mix;
  std::uint32_t wip_limit = unlimited;
  std::optional<Micros> start;       // the date of time 0 on the plant's clock, counted from 1970
  std::optional<Micros> start_zone;  // how far that clock is ahead of UTC
  std::vector<Micros> holidays;      // the dates, of all shifts

  Micros warmup = 0;
  Micros length = 40 * hour;                          // only a guess, if it runs to its last order
  bool states_warmup = false, states_length = false;  // in its study
  bool ends_with_orders = false;                      // if it has any
  Micros patience = 0;  // after so long with nothing of an order finished, none ever will be; 0 works it out
  std::optional<std::uint32_t> replications;
  std::optional<std::uint64_t> seed;

  std::string file;          // as the user named it
  std::string station_file;  // the table, or `file` itself
  std::string route_file;    // empty without routes
  bool stations_in_study = false;
  bool tabulates_stations = false;  // their figures go in a table, not in memory

  HeaderMap station_headers, route_headers, order_headers;
  std::vector<TimesRead> times_read;

  bool has_orders() const {
    return std::ranges::any_of(sources, [](const Source& source) { return source.book != nullptr; });
  }
  bool runs_to_last_order() const { return ends_with_orders && has_orders(); }
  bool has_routes() const { return !route_file.empty(); }
  /// Each product that leaves, and each call of a crew, is counted for every shift, unless there are too
  /// many.
  std::size_t counted_shifts() const { return shifts.size() <= 24 ? shifts.size() : 0; }
  std::size_t station_count() const { return stations.size() + folds.stations(); }
  /// In the buffers after a station and those that it stands for.
  std::int64_t starting_parts(std::uint32_t station) const {
    const Fold* fold = folds.after(station);
    return stations[station].start_with + (fold != nullptr ? fold->start_with : 0);
  }
};

}  // namespace simwarp::line
