#include "models/line/input/fields.hpp"

#include <algorithm>

#include "models/line/input/workbook/cells.hpp"
#include "models/line/input/error.hpp"
#include "models/line/input/from.hpp"
#include "models/line/input/text.hpp"

namespace simwarp::line {
namespace {

FailureClock parse_failure_clock(std::string_view value) {
  const std::string word = lower(value);
  if (word != "working" && word != "calendar")
    refuse("{} is not a clock; write working or calendar", quote(value));
  return word == "working" ? FailureClock::working : FailureClock::calendar;
}

double parse_rework(std::string_view value, const Notation& notation) {
  const double share = parse_share(value, notation);
  if (share == 1) refuse("with {} no part is ever done; write a share below 100%", quote(value));
  return share;
}

double parse_cost(std::string_view value) {
  const double cost = parse_number(value);
  if (cost < 0 || cost > 1e15) refuse("{} is not a cost from 0 to 1e15", quote(value));
  return cost;
}

}  // namespace

std::string parse_name(std::string_view text) {
  text = trim(text);
  check_cell(text);
  if (text.empty()) refuse("the name is empty");
  if (text.size() > limits::name_bytes)
    refuse("{} is too long; the limit is {} bytes", quote(text), limits::name_bytes);
  return std::string(text);
}

std::string_view known_key(std::string_view typed, std::span<const std::string_view> known) {
  const std::string key = key_of(typed);
  const auto found = std::find_if(known.begin(), known.end(), [&](auto name) { return key_of(name) == key; });
  return found == known.end() ? std::string_view() : *found;
}

std::optional<Column> Column::named(std::string_view header, Notation notation) {
  header = strip_unit(trim(header), notation);
  const std::size_t dot = header.find('.');
  if (dot != std::string_view::npos && key_of(header.substr(0, dot)) == "cycle") {
    const std::string_view product = trim(header.substr(dot + 1));
    if (!product.empty()) return Column{"cycle", std::string(product), notation};
  }
  const std::string_view key = known_key(header, station_keys);
  if (key.empty()) return std::nullopt;
  return Column{key, {}, notation};
}

std::optional<Column> Column::checked(std::string_view header, const Notation& notation) {
  if (auto column = named(header, notation)) return column;
  // What follows a dot or a bracket does not hide a likeness: "cycel.A", "mtbf (shifts)".
  const std::string_view stem = trim(header.substr(0, header.find_first_of(".([")));
  std::string_view meant = resembled(stem, station_keys);
  if (meant.empty()) meant = resembled(header, station_keys);
  if (meant.empty()) return std::nullopt;
  refuse("{} is not a column, but resembles '{}'; use that name, or one unlike it for a column of notes",
         quote(header), meant);
}

Distribution FieldSetter::time(std::string_view value, Plain plain, const Notation& notation) {
  constexpr std::size_t most_remembered = 10'000;
  if (times_.size() > most_remembered) times_.clear();
  std::string key = std::to_string(static_cast<std::int64_t>(notation.unit));
  key.append(plain == Plain::fixed ? "f" : "e").append(value);
  Distribution& known = times_[key];
  if (!known) known = parse_time(value, plain, notation, file_, files_);
  return known;
}

void FieldSetter::set_cycle(Station& station, const Column& column, std::string_view value) {
  const Distribution cycle = time(value, Plain::fixed, column.notation);
  if (column.product.empty()) {
    station.cycle = cycle;
    return;
  }
  std::erase_if(station.details.edit().product_cycles,
                [&](const ProductCycle& each) { return each.product == column.product; });
  station.details.edit().product_cycles.push_back({column.product, cycle});
}

void FieldSetter::set(Station& station, const Column& column, std::string_view value) {
  if (value.size() > limits::value_bytes) {
    refuse("{} is too long; the limit is {} bytes", quote(value), limits::value_bytes);
  }
  check_cell(value);
  const std::string_view key = column.key;
  const Notation& notation = column.notation;
  const auto count = [&](std::int64_t min, std::int64_t max) {
    return static_cast<std::uint32_t>(parse_count(value, min, max, notation));
  };
  if (key == "name") station.name = parse_name(value);
  if (key == "cycle") set_cycle(station, column, value);
  if (key == "machines") station.machines = count(1, limits::machines);
  if (key == "buffer_after") station.buffer_after = parse_limit(value, 0, notation);
  if (key == "start_with") station.start_with = count(0, limits::starting_parts);
  if (key == "travel") station.details.edit().travel = parse_duration(value, notation);
  if (key == "from") station.details.edit().from = parse_from(value);
  if (key == "mtbf") station.mtbf = time(value, Plain::exponential, notation);
  if (key == "mttr") station.mttr = time(value, Plain::exponential, notation);
  if (key == "failure_clock") station.details.edit().failure_clock = parse_failure_clock(value);
  if (key == "workers") station.details.edit().workers = parse_crew_demand(value);
  if (key == "repair_crew") station.details.edit().repair_crew = parse_crew_demand(value);
  if (key == "shift") station.details.edit().shift = parse_name(value);
  if (key == "setup") station.details.edit().setup = time(value, Plain::fixed, notation);
  if (key == "rework") station.details.edit().rework = parse_rework(value, notation);
  if (key == "scrap") station.details.edit().scrap = parse_share(value, notation);
  if (key == "rework_at") station.details.edit().rework_at = parse_name(value);
}

void FieldSetter::set(Stock& stock, std::string_view key, std::string_view value) {
  if (key == "initial") stock.initial = parse_count(value, 0, limits::count);
  if (key == "reorder_at") stock.reorder_at = parse_count(value, -limits::count, limits::count);
  if (key == "order_up_to") stock.order_up_to = parse_count(value, 0, limits::count);
  if (key == "lead_time") stock.lead_time = time(value);
  if (key == "holding_cost") stock.holding_cost = parse_cost(value);
  if (key == "backlog_cost") stock.backlog_cost = parse_cost(value);
  if (key == "order_cost") stock.order_cost = parse_cost(value);
}

}  // namespace simwarp::line
