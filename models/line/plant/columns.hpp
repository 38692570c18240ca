// The columns of the stations and of the routes. Tables, studies and `set_field` all go through here.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "models/line/plant/cell_values.hpp"
#include "models/tables/headers.hpp"

namespace simwarp::line {

/// What a station's columns ask of its machines. Each includes those before it.
enum class Needs : std::uint8_t {
  time,       // an operation is one cycle, with failures on the working clock
  procedure,  // it goes through stock, workers, setup, shifts, rework and scrap
  choice,     // the main part is chosen first, and its feeder parts are collected for it
};
Needs needs_of(const Station& station);

/// The step's own columns, and its station's for those that it leaves empty.
Operation operation_of(const Step& step, const Station& station);

/// The first is `name`.
std::span<const std::string_view> station_keys();
/// The first is `product`, which says whose step a row is.
std::span<const std::string_view> step_keys();
Holds holds_of(std::string_view key);

struct ColumnKind;

/// A column of one station table, or a key of a [[station]].
struct Column {
  /// Nothing for a column that is none of ours.
  static std::optional<Column> named(std::string_view header, Notation notation);
  /// Also refuses a header that resembles one of ours.
  static std::optional<Column> checked(std::string_view header, const Notation& notation);

  std::string title() const { return std::string(key) + (qualifier.empty() ? "" : "." + qualifier); }
  Holds holds() const;
  void set(Station& station, std::string_view value, TimeReader& times) const;

  std::string_view key;
  std::string qualifier;
  Notation notation;
  const ColumnKind* kind;
};

/// `key` is one of step_keys(), but not the product.
void set_in_step(Step& step, std::string_view key, const Entry& entry);

}  // namespace simwarp::line
