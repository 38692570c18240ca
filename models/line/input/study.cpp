#include "models/line/input/study.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include "models/line/input/error.hpp"
#include "models/line/input/fields.hpp"
#include "models/line/input/text.hpp"

namespace simwarp::line {
namespace {

using StudyKeys = std::initializer_list<std::string_view>;

/// The position of the last character of the string or comment that starts at `start`.
std::size_t end_of_literal(std::string_view text, std::size_t start) {
  if (text[start] == '#') return std::min(text.find('\n', start), text.size()) - 1;
  const std::string three(3, text[start]);
  const std::string_view closer = std::string_view(three).substr(0, text.substr(start, 3) == three ? 3 : 1);
  for (std::size_t i = start + closer.size(); i < text.size(); ++i) {
    if (text[i] == '\\' && text[start] == '"') {
      ++i;
    } else if (text.substr(i).starts_with(closer)) {
      return closer.size() == 1 ? i : std::min(text.find_first_not_of(text[start], i), text.size()) - 1;
    }
  }
  return text.size();
}

/// toml++ limits the nesting of values, but recurses without limit on a key with many dots.
void check_key_depth(std::string_view text) {
  std::size_t dots = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '#' || c == '"' || c == '\'') i = end_of_literal(text, i);
    if (c == '\n' || c == ',' || c == '=') dots = 0;
    if (c == '.' && ++dots >= limits::study_nesting) {
      refuse("line {}: a key is nested more than {} deep, which is the limit",
             std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(i), '\n') + 1,
             limits::study_nesting);
    }
  }
}

toml::table parse_toml(std::string_view text) {
  check_key_depth(text);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    for (std::size_t skipped = 1; skipped < line; ++skipped) text.remove_prefix(text.find('\n') + 1);
    text = trim(text.substr(0, text.find('\n')));
    refuse("line {}: {} is not valid TOML ({}); {}", line, quote(text), printable(error.description()),
           text.starts_with("cycle.")
               ? R"(beside a plain cycle the key goes in quotes, as in "cycle.B" = "20s")"
               : R"(text and durations go in quotes, as in length = "8h")");
  }
}

/// A single value as text, so that a study and a table are read by the same functions.
std::string text_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return std::string(trim(text->get()));
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* time = node.as_time()) {
    const toml::time& clock = time->get();
    return fmt::format("{}:{:02}:{:02}.{:09}", clock.hour, clock.minute, clock.second, clock.nanosecond);
  }
  refuse("expected a number, or text in quotes");
}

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
  refuse("{} is not a key here; there are {}", quote(typed), list_of(known));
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

std::uint64_t parse_seed(const std::string& text) {
  std::uint64_t seed = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error != std::errc() || stop != text.data() + text.size()) {
    refuse("{} is not a whole number of 0 or more", quote(text));
  }
  return seed;
}

Mix read_mix(const toml::node& node) {
  Mix mix;
  std::map<std::string, std::uint16_t> indices;
  const auto index_of = [&](std::string_view name) {
    const auto [entry, added] = indices.emplace(parse_name(name), static_cast<std::uint16_t>(indices.size()));
    if (added) mix.products.push_back(entry->first);
    if (indices.size() > limits::products)
      refuse("it has more than {} products, which is the limit", limits::products);
    return entry->second;
  };
  if (const auto* sequence = node.as_array()) {
    for (const toml::node& product : *sequence) mix.sequence.push_back(index_of(text_of(product)));
  } else if (const auto* shares = node.as_table()) {
    double sum = 0;
    for (const auto& [product, share] : *shares) {
      if (index_of(product.str()) != mix.shares.size()) refuse("{} is there twice", quote(product.str()));
      sum += mix.shares.emplace_back(parse_share(text_of(share)));
    }
    if (std::abs(sum - 1) > 0.0101) refuse("the shares add up to {:.6g}; they must add up to 1", sum);
    for (double& share : mix.shares) share /= sum;
  }
  if (mix.products.empty())
    refuse(R"(write a sequence such as ["A", "A", "B"], or shares such as {{ A = 0.7, B = 0.3 }})");
  return mix;
}

/// A period that ends before it starts, such as ["22h", "6h"], runs over into the next.
void add_on_period(const toml::node& node, Micros period, std::vector<std::pair<Micros, Micros>>& on) {
  const toml::array* pair = node.as_array();
  if (pair == nullptr || pair->size() != 2)
    refuse(R"(write pairs of start and end, such as [["6h", "14h"]])");
  const std::string first = text_of((*pair)[0]);
  const std::string last = text_of((*pair)[1]);
  const Micros start = parse_time_of_day(first);
  const Micros end = parse_time_of_day(last);
  if (start >= period || end > period || start == end) {
    refuse("{} to {} must be two different times within the period of {}", quote(first), quote(last),
           format_duration(period));
  }
  on.emplace_back(start, end > start ? end : period);
  if (end < start && end > 0) on.emplace_back(0, end);
}

class StudyReader {
 public:
  StudyReader(Plant& plant, Files& files) : plant_(plant), files_(files), setter_(plant.file, files) {}

  void read(const toml::table& study) {
    static constexpr std::array<std::string_view, 6> sections{"line",  "station", "sources",
                                                              "crews", "shifts",  "stocks"};
    for (const auto& entry : study) {
      std::string_view section;
      at_key(entry.second, entry.first.str(), [&] { section = study_key(entry.first.str(), sections); });
      if (section == "line") {
        read_line(entry.second);
      } else if (section == "station") {
        read_stations(entry.second);
      } else if (!section.empty()) {
        read_named_tables(section, entry.second);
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
  void read_line(const toml::node& table) {
    const StudyKeys keys{"stations", "warmup", "length", "replications", "seed", "wip_limit", "mix"};
    for_each_key(table, "line", keys, [&](std::string_view key, const toml::node& node) {
      if (key == "mix") {
        plant_.mix = read_mix(node);
        return;
      }
      const std::string value = text_of(node);
      if (key == "stations") plant_.station_file = path_beside(plant_.file, value);
      if (key == "warmup") plant_.warmup = parse_duration(value);
      if (key == "length") plant_.length = parse_duration(value);
      if (key == "seed") plant_.seed = parse_seed(value);
      if (key == "wip_limit") plant_.wip_limit = parse_limit(value, 1);
      if (key == "replications") {
        plant_.replications = static_cast<std::uint32_t>(parse_count(value, 1, limits::replications));
      }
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
        files_.warn(fmt::format("{}: the key {} is ignored", plant_.file, quote(key)));
    } else if (column->key == "cycle" && node.is_table()) {  // TOML reads cycle.A = 5 as a table
      for (const auto& [product, cycle] : *node.as_table()) {
        column->product = parse_name(product.str());
        setter_.set(station, *column, text_of(cycle));
        if (station.details->product_cycles.size() > limits::products)
          refuse("the limit is {} products", limits::products);
      }
    } else if (const std::string value = text_of(node); !value.empty()) {
      setter_.set(station, *column, value);
    }
  }

  void read_named_tables(std::string_view section, const toml::node& tables) {
    const std::string example = fmt::format("[{}.NAME]", section);
    for (const auto& entry : table_of(tables, example)) {
      const toml::table& table = table_of(entry.second, example);
      const std::string path = fmt::format("{}.{}", section, entry.first.str());
      std::string name;
      at_key(table, section, [&] { name = parse_name(entry.first.str()); });
      if (section == "sources") read_source(name, path, table);
      if (section == "crews") read_crew(name, path, table);
      if (section == "shifts") read_shift(name, path, table);
      if (section == "stocks") read_stock(name, path, table);
    }
  }

  void read_source(const std::string& name, const std::string& path, const toml::node& table) {
    Source& source = plant_.sources.emplace_back();
    source.name = name;
    const toml::node* column = table.as_table()->get("column");
    for_each_key(table, path, StudyKeys{"every", "at", "column"},
                 [&](std::string_view key, const toml::node& node) {
                   if (key == "every") source.every = setter_.time(text_of(node));
                   if (key == "at")
                     source.at = read_arrivals(node, column == nullptr ? "" : text_of(*column));
                 });
  }

  MeasuredTimes read_arrivals(const toml::node& node, const std::string& column) {
    std::vector<Micros> times;
    if (const auto* list = node.as_array()) {
      for (const toml::node& time : *list) times.push_back(parse_duration(text_of(time)));
    } else if (node.is_string()) {
      return files_.arrival_times(path_beside(plant_.file, text_of(node)), column, std::nullopt);
    } else {
      refuse(R"(write a list such as [0, "10s"], or the name of a file in quotes)");
    }
    std::sort(times.begin(), times.end());
    return std::make_shared<const std::vector<Micros>>(std::move(times));
  }

  void read_crew(const std::string& name, const std::string& path, const toml::node& table) {
    Crew& crew = plant_.crews.emplace_back();
    crew.name = name;
    for_each_key(table, path, StudyKeys{"size"}, [&](std::string_view /*key*/, const toml::node& node) {
      crew.size = static_cast<std::uint32_t>(parse_count(text_of(node), 1, limits::count));
    });
  }

  void read_shift(const std::string& name, const std::string& path, const toml::node& table) {
    Micros period = day;
    const toml::node* periods = &table;
    for_each_key(table, path, StudyKeys{"period", "on"}, [&](std::string_view key, const toml::node& node) {
      if (key == "period") period = parse_time_of_day(text_of(node));
      if (key == "on") periods = &node;
    });
    at_key(*periods, path + ".on", [&] {
      std::vector<std::pair<Micros, Micros>> on;
      if (const auto* list = periods->as_array()) {
        for (const toml::node& pair : *list) add_on_period(pair, period, on);
      }
      if (on.empty()) refuse(R"(the shift is never on; write such as on = [["6h", "14h"]])");
      plant_.shifts.emplace_back(name, period, std::move(on));
    });
  }

  void read_stock(const std::string& name, const std::string& path, const toml::node& table) {
    Stock& stock = plant_.stocks.emplace_back();
    stock.name = name;
    for_each_key(table, path, stock_keys, [&](std::string_view key, const toml::node& node) {
      setter_.set(stock, key, text_of(node));
    });
  }

  Plant& plant_;
  Files& files_;
  FieldSetter setter_;
  std::set<std::string> ignored_;
};

}  // namespace

void read_study(std::string_view text, Plant& plant, Files& files) {
  StudyReader(plant, files).read(parse_toml(text));
}

}  // namespace simwarp::line
