#include "models/line/input/plant_workbook.hpp"

#include <algorithm>
#include <set>

#include "models/line/input/product_tables.hpp"
#include "models/line/input/study.hpp"
#include "models/tables/error.hpp"
#include "models/tables/keyed_table.hpp"
#include "models/tables/text.hpp"
#include "models/tables/workbook/cells.hpp"

namespace simwarp::line {
namespace {

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : printable(text)) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

/// `crews.ops.size`, or `start` for `line.start`.
std::string toml_key(std::string_view typed) {
  const std::vector<std::string_view> words = split(typed, '.');
  std::string key = words.size() == 1 ? toml_string("line") : toml_string(lower(words.front()));
  for (const std::string_view word : std::span(words).subspan(words.size() == 1 ? 0 : 1))
    key += '.' + toml_string(word);
  return key;
}

/// Each row of keys and values becomes the line with its number, so that messages point to it.
std::string study_in(const std::string& sheet, Files& files) {
  static constexpr auto keys = std::to_array<std::string_view>({"key", "value"});
  const KeyedTable table(sheet, {keys, keys, {}, limits::stations, "key,value", "study"}, files);
  std::string text;
  std::set<std::string> seen;
  std::uint32_t line = 1;
  table.for_each_row([&](std::uint32_t row, const std::vector<KeyedTable::Cell>& cells) {
    const auto key = std::ranges::find(cells, "key", &KeyedTable::Cell::key);
    const auto value = std::ranges::find(cells, "value", &KeyedTable::Cell::key);
    if (value == cells.end()) return;
    check_cell(value->value);
    if (key == cells.end()) refuse("row {}: {} has no key", row, quote(value->value));
    const std::string name = toml_key(key->value);
    if (!seen.insert(name).second) refuse("row {}: {} is there twice", row, quote(key->value));
    const bool is_toml = value->value.starts_with('[') || value->value.starts_with('{');
    text.append(row - std::exchange(line, row), '\n');
    text += name + " = " + (is_toml ? printable(value->value) : toml_string(value->value));
  });
  if (text.size() > limits::study_bytes)
    refuse("it is larger than {} MB, which is the limit", limits::study_bytes >> 20U);
  return text;
}

std::optional<Micros> first_release_date(const std::string& sheet, const Plant& plant, Files& files) {
  Plant since_1970;
  since_1970.start = 0;
  since_1970.order_headers = plant.order_headers;
  std::optional<Micros> first;
  for (const Order& order : read_orders(sheet, since_1970, files).orders) {
    if (order.release_is_date) first = std::min(first.value_or(order.release), order.release);
  }
  return first;
}

void add_orders(const std::string& sheet, Plant& plant, Files& files) {
  auto source = std::ranges::find(plant.sources, "orders", &Source::name);
  if (source == plant.sources.end()) source = plant.sources.insert(source, Source{.name = "orders"});
  if (source->every || source->at || source->book) return;
  if (!plant.start) {
    plant.start = first_release_date(sheet, plant, files);
    for (Shift& shift : plant.shifts) {
      if (plant.start) shift.start_at(*plant.start);
    }
  }
  source->book = std::make_shared<const OrderBook>(read_orders(sheet, plant, files));
}

}  // namespace

void read_plant_workbook(Plant& plant, Files& files) {
  const auto sheet = [&](std::string_view name) {
    return at_place([&] { return printable(plant.file); },
                    [&] { return files.filled_sheet(plant.file, name); });
  };
  plant.station_file = sheet("stations").value_or(plant.file);
  if (plant.station_file == plant.file) return;
  if (const auto study = sheet("study"))
    at_place([&] { return printable(*study); }, [&] { read_study(study_in(*study, files), plant, files); });
  if (const auto routes = sheet("routes"); routes && !plant.has_routes()) read_routes(*routes, plant, files);
  if (const auto orders = sheet("orders")) add_orders(*orders, plant, files);
}

void warn_of_unused_sheets(const Plant& plant, Files& files) {
  if (!is_workbook(plant.station_file)) return;
  const auto warn_of = [&](std::string_view name, std::string_view key) {
    if (const auto sheet = files.filled_sheet(plant.station_file, name))
      files.warn(fmt::format("{} is not used; run the workbook itself, or name the sheet as {}",
                             printable(*sheet), key));
  };
  if (!plant.has_routes()) warn_of("routes", "routes under [line]");
  if (plant.sources.empty()) warn_of("orders", "the file of a source");
}

}  // namespace simwarp::line
