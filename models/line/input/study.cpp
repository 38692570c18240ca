#include "models/line/input/study.hpp"

#include <algorithm>
#include <set>

#include "models/line/input/product_tables.hpp"
#include "models/line/input/shift_keys.hpp"
#include "models/line/input/study_keys.hpp"
#include "models/tables/error.hpp"
#include "models/tables/header_map.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

const toml::table& table_of(const toml::node& node, std::string_view example) {
  if (!node.is_table()) refuse("line {}: expected a table, such as {}", node.source().begin.line, example);
  return *node.as_table();
}

template <class Action>
void at_key(const toml::node& node, std::string_view path, const Action& action) {
  at_place([&] { return fmt::format("line {}, {}", node.source().begin.line, printable(path)); }, action);
}

/// Which of `known` a key is. Keys for remarks give nothing, and all others are refused.
std::string_view study_key(std::string_view typed, std::span<const std::string_view> known) {
  static constexpr std::array<std::string_view, 6> remarks{"name",  "title",   "note",
                                                           "notes", "comment", "description"};
  const std::string_view key = known_key(typed, known);
  if (!key.empty() || !known_key(typed, remarks).empty()) return key;
  const std::string_view meant = resembled(typed, known);
  if (!meant.empty()) refuse("{} is not a key here; write '{}'", quote(typed), meant);
  refuse("{} is not a key here; there are {}{}", quote(typed), list_of(known), hint_for(typed, known));
}

/// Calls `read(key, node)` for each entry of the table at `path`.
template <class Read>
void for_each_key(const toml::node& table, const std::string& path, std::span<const std::string_view> known,
                  const Read& read) {
  for (const auto& entry : table_of(table, "[" + path + "]")) {
    at_key(entry.second, path + "." + std::string(entry.first.str()), [&] {
      const std::string_view key = study_key(entry.first.str(), known);
      if (!key.empty()) read(key, entry.second);
    });
  }
}

/// TOML reads cycle.A = "Time" as a table. Columns to ignore may be a list.
void add_headers(HeaderMap& map, const std::string& ours, const toml::node& theirs) {
  if (const auto* table = theirs.as_table()) {
    for (const auto& [qualifier, each] : *table)
      add_headers(map, ours + '.' + std::string(qualifier.str()), each);
  } else if (const auto* list = theirs.as_array(); list != nullptr && ours == ignore_key) {
    for (const toml::node& each : *list) add_headers(map, ours, each);
  } else {
    if (map.size() == limits::columns) refuse("the limit is {} columns", limits::columns);
    map.emplace_back(ours, parse_name(text_of(theirs)));
  }
}

class StudyReader {
 public:
  StudyReader(Plant& plant, Files& files) : plant_(plant), files_(files), setter_(plant, files) {}

  void read(const toml::table& study) {
    static constexpr auto sections =
        std::to_array<std::string_view>({"line", "station", "sources", "crews", "shifts", "stocks",
                                         "products", "paces", "carriers", "vehicles", "columns"});
    std::vector<std::pair<std::string_view, const toml::node*>> found;
    for (const auto& entry : study) {
      at_key(entry.second, entry.first.str(),
             [&] { found.emplace_back(study_key(entry.first.str(), sections), &entry.second); });
    }
    // The others need the start and the products of [line], and its routes need [columns].
    for (const std::string_view first : {"line", "columns"})
      std::ranges::stable_partition(found, [&](const auto& entry) { return entry.first == first; });
    for (const auto& [section, node] : found) {
      if (section == "line") {
        for_each_key(*node, "line", line_keys,
                     [&](auto key, const toml::node& value) { setter_.set_line(key, value); });
      } else if (section == "columns") {
        read_columns(*node);
      } else if (section == "station") {
        read_stations(*node);
      } else if (!section.empty()) {
        read_named_tables(section, *node);
      }
    }
    if (plant_.stations_in_study == !plant_.station_file.empty()) {
      refuse(
          "give the stations in one way: as stations = \"stations.csv\" under [line], or as [[station]] "
          "tables");
    }
    if (plant_.stations_in_study) plant_.station_file = plant_.file;
  }

 private:
  void read_columns(const toml::node& tables) {
    static constexpr auto kinds = std::to_array<std::string_view>({"stations", "routes", "orders"});
    for_each_key(tables, "columns", kinds, [&](std::string_view kind, const toml::node& table) {
      HeaderMap& map = kind == "stations" ? plant_.station_headers
                       : kind == "routes" ? plant_.route_headers
                                          : plant_.order_headers;
      for (const auto& [ours, theirs] : table_of(table, "[columns.routes]"))
        add_headers(map, std::string(ours.str()), theirs);
    });
  }

  void read_stations(const toml::node& list) {
    if (!list.is_array())
      refuse("line {}: write [[station]], with double brackets", list.source().begin.line);
    plant_.stations_in_study = true;
    for (const toml::node& table : *list.as_array()) {
      Station& station = plant_.stations.emplace_back();
      station.row = table.source().begin.line;
      for (const auto& entry : table_of(table, "[[station]]")) {
        const std::string_view key = entry.first.str();
        at_key(entry.second, "station." + std::string(key),
               [&] { read_station_key(station, key, entry.second); });
      }
      if (station.name.empty())
        refuse("line {}: the station has no name; every station needs one", station.row);
    }
  }

  void read_station_key(Station& station, std::string_view key, const toml::node& node) {
    auto column = Column::checked(key, {});
    if (!column) {
      if (ignored_.emplace(key).second)
        files_.warn(fmt::format("{}: the key {} is ignored{}", plant_.file, quote(key),
                                hint_for(key, station_keys())));
    } else if (node.is_table() && Column::named(std::string(column->key) + ".A", {})) {
      // TOML reads cycle.A = 5 as a table.
      for (const auto& [qualifier, value] : *node.as_table()) {
        column->qualifier = parse_name(qualifier.str());
        column->set(station, text_of(value), setter_.times());
        if (station.details->product_cycles.size() > limits::products)
          refuse("the limit is {} products", limits::products);
      }
    } else if (const std::string value = column->key == "pick" ? text_of_list(node) : text_of(node);
               !value.empty()) {
      column->set(station, value, setter_.times());
    }
  }

  void read_named_tables(std::string_view section, const toml::node& tables) {
    const std::string example = fmt::format("[{}.NAME]", section);
    for (const auto& entry : table_of(tables, example)) {
      const toml::table& table = table_of(entry.second, example);
      const std::string path = fmt::format("{}.{}", section, entry.first.str());
      std::string name;
      at_key(table, section, [&] { name = parse_name(entry.first.str()); });
      const auto read_keys = [&](auto& thing, std::span<const std::string_view> keys) {
        for_each_key(table, path, keys,
                     [&](auto key, const toml::node& node) { setter_.set(thing, key, node); });
      };
      if (section == "sources") read_keys(add_source(name, path, table), source_keys);
      if (section == "crews") read_keys(plant_.crews.emplace_back(Crew{.name = name}), crew_keys);
      if (section == "stocks")
        read_keys(plant_.stocks.emplace_back(Stock{.name = name, .line = table.source().begin.line}),
                  stock_keys);
      if (section == "paces") read_keys(plant_.paces.emplace_back(Pace{.name = name}), pace_keys);
      if (section == "carriers") read_keys(plant_.carriers.emplace_back(Carrier{.name = name}), carrier_keys);
      if (section == "vehicles") read_keys(plant_.fleets.emplace_back(Fleet{.name = name}), fleet_keys);
      if (section == "products") read_keys(plant_.products[ProductNames(plant_)[name]], product_keys);
      if (section == "shifts") read_shift(name, path, table);
    }
  }

  /// Its column must be known before its file is read.
  Source& add_source(const std::string& name, const std::string& path, const toml::table& table) {
    Source& source = plant_.sources.emplace_back(Source{.name = name});
    for_each_key(table, path, source_keys, [&](std::string_view key, const toml::node& node) {
      if (key == "column") source.at_column = text_of(node);
    });
    return source;
  }

  void read_shift(const std::string& name, const std::string& path, const toml::node& table) {
    Shift::Pattern pattern{day, {}, {}, {}};
    const toml::node* periods = &table;
    for_each_key(table, path, shift_keys, [&](std::string_view key, const toml::node& node) {
      set_shift_key(pattern, key, node);
      if (key == "on") periods = &node;
    });
    at_key(*periods, path + ".on", [&] { plant_.shifts.push_back(shift_of(name, pattern)); });
    if (plant_.start) plant_.shifts.back().start_at(*plant_.start);
  }

  Plant& plant_;
  Files& files_;
  StudySetter setter_;
  std::set<std::string> ignored_;
};

}  // namespace

std::string station_table_of_study(std::string_view text, const std::string& file) {
  const auto is_called = [](const toml::key& key, std::string_view name) {
    return !known_key(key.str(), {&name, 1}).empty();
  };
  for (const toml::table study = parse_toml(text); const auto& [section, keys] : study) {
    if (!is_called(section, "line")) continue;
    for (const auto& [key, value] : table_of(keys, "[line]")) {
      if (is_called(key, "stations")) return path_beside(file, text_of(value));
    }
  }
  return {};
}

void read_study(std::string_view text, Plant& plant, Files& files) {
  StudyReader(plant, files).read(parse_toml(text));
}

}  // namespace simwarp::line
