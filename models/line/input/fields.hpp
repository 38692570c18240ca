// Sets one field of a plant from text. Tables, studies and `set_field` all go through here.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "models/line/input/files.hpp"
#include "models/line/input/times.hpp"
#include "models/line/input/values.hpp"
#include "models/line/plant.hpp"

namespace simwarp::line {

inline constexpr std::array<std::string_view, 17> station_keys{
    "name",  "cycle", "machines", "buffer_after",  "start_with", "travel",
    "from",  "mtbf",  "mttr",     "failure_clock", "workers",    "repair_crew",
    "shift", "setup", "rework",   "scrap",         "rework_at"};
inline constexpr std::array<std::string_view, 7> stock_keys{
    "initial", "reorder_at", "order_up_to", "lead_time", "holding_cost", "backlog_cost", "order_cost"};

/// The one of `known` that `typed` is, whatever its letter case and spacing; or nothing.
std::string_view known_key(std::string_view typed, std::span<const std::string_view> known);

/// A column of the station table, or a key of a [[station]].
struct Column {
  /// Nothing for a column that is none of ours.
  static std::optional<Column> named(std::string_view header, Notation notation);
  /// Also refuses a header that resembles one of ours.
  static std::optional<Column> checked(std::string_view header, const Notation& notation);

  std::string title() const { return product.empty() ? std::string(key) : "cycle." + product; }

  std::string_view key;  // one of `station_keys`
  std::string product;   // for cycle.A
  Notation notation;
};

/// Sets fields from the values in one file.
class FieldSetter {
 public:
  FieldSetter(std::string file, Files& files) : file_(std::move(file)), files_(files) {}

  void set(Station& station, const Column& column, std::string_view value);
  /// `key` is one of `stock_keys`.
  void set(Stock& stock, std::string_view key, std::string_view value);

  Distribution time(std::string_view value, Plain plain = Plain::fixed, const Notation& notation = {});

 private:
  void set_cycle(Station& station, const Column& column, std::string_view value);

  std::string file_;
  Files& files_;
  std::unordered_map<std::string, Distribution> times_;  // so that equal times are read, and stored, once
};

/// Refuses a name that is empty or too long.
std::string parse_name(std::string_view text);

}  // namespace simwarp::line
