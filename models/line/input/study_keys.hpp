// Sets the keys of a study's tables. The study's reader and `set_field` both go through here.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "models/line/plant/columns.hpp"
#include "models/tables/toml_values.hpp"

namespace simwarp::line {

inline constexpr auto line_keys =
    std::to_array<std::string_view>({"wip_limit", "mix", "start", "routes", "holidays", "stations", "warmup",
                                     "length", "replications", "seed"});
/// Those that `--set` takes.
inline constexpr auto line_fields = std::span(line_keys).first<5>();
inline constexpr auto source_keys =
    std::to_array<std::string_view>({"every", "at", "file", "called_by", "column", "mix", "shift"});
inline constexpr auto stock_keys = std::to_array<std::string_view>(
    {"initial", "reorder_at", "order_up_to", "lead_time", "holding_cost", "backlog_cost", "order_cost",
     "deliver_every", "quantity", "bin", "bins", "by"});
inline constexpr auto crew_keys = std::to_array<std::string_view>({"size", "walk", "round"});
inline constexpr auto shift_keys = std::to_array<std::string_view>({"period", "on", "days", "holidays"});
inline constexpr auto product_keys = std::to_array<std::string_view>({"priority"});
inline constexpr auto pace_keys = std::to_array<std::string_view>({"takt", "shift", "overrun"});
inline constexpr auto carrier_keys = std::to_array<std::string_view>({"count", "take", "free", "return"});
inline constexpr auto fleet_keys = std::to_array<std::string_view>(
    {"count", "drive", "handle", "load", "every", "stops", "shift", "mtbf", "mttr"});

class StudySetter {
 public:
  StudySetter(Plant& plant, Files& files) : plant_(plant), files_(files), times_(plant.file, files) {}

  TimeReader& times() { return times_; }

  void set_line(std::string_view key, const toml::node& node);
  void set(Source& source, std::string_view key, const toml::node& node);
  void set(Crew& crew, std::string_view key, const toml::node& node);
  void set(Stock& stock, std::string_view key, const toml::node& node);
  void set(Product& product, std::string_view key, const toml::node& node);
  void set(Pace& pace, std::string_view key, const toml::node& node);
  void set(Carrier& carrier, std::string_view key, const toml::node& node);
  void set(Fleet& fleet, std::string_view key, const toml::node& node);

  static void set_staffing(Crew& crew, std::string_view shift, std::string_view size);

 private:
  Mix read_mix(const toml::node& node);
  WayTimes read_ways(const toml::node& node);
  void set_arrivals(Source& source, const toml::node& node);
  void read_arrival_file(Source& source);
  void set_start(const Timestamp& date);

  Plant& plant_;
  Files& files_;
  TimeReader times_;
};

}  // namespace simwarp::line
