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
#include "models/line/input/unit_words.hpp"
#include "models/line/plant.hpp"

namespace simwarp::line {

inline constexpr auto station_keys = std::to_array<std::string_view>({"name",
                                                                      "cycle",
                                                                      "machines",
                                                                      "buffer_after",
                                                                      "start_with",
                                                                      "travel",
                                                                      "from",
                                                                      "mtbf",
                                                                      "mttr",
                                                                      "failure_clock",
                                                                      "workers",
                                                                      "repair_crew",
                                                                      "shift",
                                                                      "setup",
                                                                      "rework",
                                                                      "scrap",
                                                                      "rework_at",
                                                                      "buffer_before",
                                                                      "pick",
                                                                      "match",
                                                                      "batch",
                                                                      "batch_wait",
                                                                      "makes",
                                                                      "pace",
                                                                      "attend",
                                                                      "service",
                                                                      "service_every",
                                                                      "service_after",
                                                                      "service_staggered"});
/// A header like one of these is refused. One like the others may be a note in a stored table, so it only
/// gets a warning.
inline constexpr auto guarded_station_keys = std::span(station_keys).first<17>();
inline constexpr auto step_keys = std::to_array<std::string_view>(
    {"product", "station", "step", "cycle", "with", "travel", "visit", "rework", "rework_at", "scrap",
     "setup", "setup_as", "workers", "attend", "batch", "batch_wait", "makes"});
inline constexpr auto stock_keys =
    std::to_array<std::string_view>({"initial", "reorder_at", "order_up_to", "lead_time", "holding_cost",
                                     "backlog_cost", "order_cost", "deliver_every", "quantity"});

/// The one of `known` that `typed` is, whatever its letter case and spacing; or nothing.
std::string_view known_key(std::string_view typed, std::span<const std::string_view> known);

/// A column of the station table, or a key of a [[station]].
struct Column {
  /// Nothing for a column that is none of ours.
  static std::optional<Column> named(std::string_view header, Notation notation);
  /// Also refuses a header that resembles one of ours.
  static std::optional<Column> checked(std::string_view header, const Notation& notation);

  std::string title() const { return std::string(key) + (qualifier.empty() ? "" : "." + qualifier); }

  std::string_view key;   // one of `station_keys`
  std::string qualifier;  // the product of cycle.A, or the name of service.weekly
  Notation notation;
};

/// The times in a file that come from other files, by the text that names them.
using NamedTimes = std::unordered_map<std::string, Distribution>;

/// Sets fields from the values in one file.
class FieldSetter {
 public:
  FieldSetter(std::string file, Files& files) : file_(std::move(file)), files_(files) {}
  /// Takes measured times and matrices from those that `first` has read, which must not change meanwhile.
  FieldSetter(const FieldSetter& first, Files& files)
      : files_(files), first_(&first), known_(&first.measured_) {}
  FieldSetter(const FieldSetter&) = delete;
  FieldSetter& operator=(const FieldSetter&) = delete;

  const NamedTimes& measured() const { return measured_; }
  /// It then reads no file that they name. They must outlive it.
  void take_measured_from(const NamedTimes& known) { known_ = &known; }

  void set(Station& station, const Column& column, std::string_view value);
  /// `key` is one of `step_keys`, but not the product.
  void set(Step& step, std::string_view key, std::string_view value, const Notation& notation = {});
  /// `key` is one of `stock_keys`.
  void set(Stock& stock, std::string_view key, std::string_view value);

  Distribution time(std::string_view value, Plain plain = Plain::fixed, const Notation& notation = {});

 private:
  SharedMatrix matrix_named(std::string_view name, Micros unit);
  void set_detail(Station& station, const Column& column, std::string_view value);
  void set_cycle(Station& station, const Column& column, std::string_view value);
  void set_service(StationDetails& details, const Column& column, std::string_view value);
  void set_setup(Distribution& plain, SharedMatrix& matrix, std::string_view value, const Notation& notation);

  std::string file_;
  Files& files_;
  const FieldSetter* first_ = nullptr;
  std::unordered_map<std::string, Distribution> times_;  // so that equal times are read, and stored, once
  NamedTimes measured_;                                  // never forgotten
  const NamedTimes* known_ = &measured_;
  std::unordered_map<std::string, SharedMatrix> matrices_, matrices_by_name_;
  std::string key_;
};

/// "; did you mean 'workers'?" for a header that looks like one of `known` or means the same; else nothing.
std::string hint_for(std::string_view header, std::span<const std::string_view> known);

/// Whether a column holds times, whose commas may have split its cells.
bool holds_times(std::string_view key);

/// Which of `known` a header is, with its unit put in `notation`; or nothing. Only a key for durations may
/// have its unit as a word, as in `cycle_min`.
std::string_view key_in_header(std::string_view header, std::span<const std::string_view> known,
                               Notation& notation);

/// Puts the unit of a column of times in doubt if the headers beside it do, as `cycle_max` does that of
/// `cycle_min`.
void heed_other_headers(Table::Row header, std::size_t column, std::string_view key, Notation& notation);

/// Refuses a name that is empty or too long.
std::string parse_name(std::string_view text);

}  // namespace simwarp::line
