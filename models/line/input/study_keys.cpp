#include "models/line/input/study_keys.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "models/line/input/product_tables.hpp"
#include "models/line/input/shift_keys.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"
#include "models/tables/timestamps.hpp"

namespace simwarp::line {
namespace {

std::uint64_t parse_seed(const std::string& text) {
  std::uint64_t seed = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error != std::errc() || stop != text.data() + text.size()) {
    refuse("{} is not a whole number of 0 or more", quote(text));
  }
  return seed;
}

std::uint32_t count_in(const toml::node& node, std::int64_t most = limits::count) {
  return static_cast<std::uint32_t>(parse_count(text_of(node), 1, most));
}

double parse_cost(std::string_view value) {
  const double cost = parse_number(value);
  if (cost < 0 || cost > 1e15) refuse("{} is not a cost from 0 to 1e15", quote(value));
  return cost;
}

/// A list, or as on a command line, "m1 + m2".
std::vector<std::string> read_places(const toml::node& node) {
  std::vector<std::string> names;
  if (const auto* list = node.as_array()) {
    for (const toml::node& name : *list) names.push_back(parse_name(text_of(name)));
  } else if (std::string text = text_of(node); lower(text) != "none") {
    std::ranges::replace(text, ',', '+');
    for (const std::string_view name : split(text, '+')) names.push_back(parse_name(name));
  }
  if (names.size() > limits::stops) refuse("it has more than {} stops, which is the limit", limits::stops);
  return names;
}

bool calls_helper(const std::string& word) {
  if (lower(word) != "helper" && lower(word) != "stop") refuse("{} must be stop or helper", quote(word));
  return lower(word) == "helper";
}

class MixReader {
 public:
  explicit MixReader(Plant& plant) : names_(plant), is_first_(plant.products.empty()) {}

  /// "A" or "200*A".
  void add_lot(std::string_view text) {
    const std::size_t star = text.find_first_not_of("0123456789., ");
    const bool is_counted = star > 0 && star != std::string_view::npos && text[star] == '*';
    const std::int64_t count = is_counted ? parse_count(trim(text.substr(0, star)), 1, limits::count) : 1;
    mix_.lots.push_back(
        {index_of(trim(text.substr(is_counted ? star + 1 : 0))), static_cast<std::uint32_t>(count)});
  }

  void add_share(std::string_view name, std::string_view share) {
    const std::uint32_t product = index_of(name);
    if (std::ranges::find(mix_.shares, product, &Mix::Share::product) != mix_.shares.end())
      refuse("{} is there twice", quote(name));
    mix_.shares.push_back({product, parse_share(share)});
  }

  Mix finish() && {
    if (mix_.lots.empty() == mix_.shares.empty())
      refuse(
          R"(write a sequence such as ["A", "A", "B"] or ["200*A", "120*B"], or shares such as {{ A = 0.7, B = 0.3 }})");
    double sum = 0;
    for (const Mix::Share& each : mix_.shares) sum += each.share;
    if (mix_.lots.empty() && std::abs(sum - 1) > 0.0101)
      refuse("the shares add up to {:.6g}; they must add up to 1", sum);
    for (Mix::Share& each : mix_.shares) each.share /= sum;
    return std::move(mix_);
  }

 private:
  std::uint32_t index_of(std::string_view name) { return is_first_ ? names_.exactly(name) : names_[name]; }

  ProductNames names_;
  bool is_first_;
  Mix mix_;
};

}  // namespace

// Text is for a command line: "2*A + B", or "A:70% + B:30%".
Mix StudySetter::read_mix(const toml::node& node) {
  MixReader reader(plant_);
  if (const auto* sequence = node.as_array()) {
    for (const toml::node& lot : *sequence) reader.add_lot(text_of(lot));
  } else if (const auto* shares = node.as_table()) {
    for (const auto& [product, share] : *shares) reader.add_share(product.str(), text_of(share));
  } else if (node.is_string()) {
    const std::string text = text_of(node);
    if (text.find(',') != std::string::npos)
      refuse("{} has a comma; write a list, or such as 2*A + B", quote(text));
    for (const std::string_view item : split(text, '+')) {
      const std::vector<std::string_view> sides = split(item, ':');
      sides.size() == 2 ? reader.add_share(sides[0], sides[1]) : reader.add_lot(item);
    }
  }
  return std::move(reader).finish();
}

WayTimes StudySetter::read_ways(const toml::node& node) {
  const std::string value = text_of(node);
  SharedMatrix matrix = times_.matrix(value);
  return {matrix ? Distribution() : times_.time(value), std::move(matrix)};
}

void StudySetter::set_start(const Timestamp& date) {
  const Micros later = date.on_clock - plant_.start.value_or(date.on_clock);
  plant_.start = date.on_clock;
  if (date.zone) plant_.start_zone = date.zone;
  for (Shift& shift : plant_.shifts) shift.start_at(date.on_clock);
  for (Source& source : plant_.sources) {
    if (!source.at_file.empty()) read_arrival_file(source);
    if (!source.book) continue;
    auto book = std::make_shared<OrderBook>(*source.book);
    for (Order& order : book->orders) {
      if (order.release_is_date) order.release -= later;
      if (order.due_is_date) order.due -= later;
    }
    source.book = std::move(book);
  }
}

void StudySetter::set_line(std::string_view key, const toml::node& node) {
  if (key == "mix") plant_.mix = read_mix(node);
  if (key == "holidays") plant_.holidays = read_holidays(node);
  if (key == "mix" || key == "holidays") return;
  const std::string value = text_of(node);
  if (key == "stations") plant_.station_file = path_beside(plant_.file, value);
  if (key == "routes") read_routes(path_beside(plant_.file, value), plant_, files_);
  if (key == "start") set_start(read_timestamp(value));
  if (key == "warmup") plant_.warmup = parse_duration(value);
  if (key == "length") plant_.length = parse_duration(value);
  plant_.states_warmup = plant_.states_warmup || key == "warmup";
  plant_.states_length = plant_.states_length || key == "length";
  if (key == "seed") plant_.seed = parse_seed(value);
  if (key == "wip_limit") plant_.wip_limit = parse_limit(value, 1);
  if (key == "replications") plant_.replications = count_in(node, limits::replications);
}

void StudySetter::set_arrivals(Source& source, const toml::node& node) {
  if (node.is_string()) {
    source.at_file = path_beside(plant_.file, text_of(node));
    return read_arrival_file(source);
  }
  if (!node.is_array()) refuse(R"(write a list such as [0, "10s"], or the name of a file in quotes)");
  std::vector<Micros> times;
  for (const toml::node& time : *node.as_array()) times.push_back(parse_duration(text_of(time)));
  std::sort(times.begin(), times.end());
  source.at = std::make_shared<const std::vector<Micros>>(std::move(times));
}

void StudySetter::read_arrival_file(Source& source) {
  const auto start = plant_.start ? std::optional(Timestamp{*plant_.start, plant_.start_zone}) : std::nullopt;
  source.at = files_.arrival_times(source.at_file, source.at_column, start);
}

void StudySetter::set(Source& source, std::string_view key, const toml::node& node) {
  if (key == "every") source.every = times_.time(text_of(node));
  if (key == "at") set_arrivals(source, node);
  if (key == "column") {
    if (source.at_file.empty()) refuse(R"(it needs at = "FILE", whose column of arrivals it names)");
    if (std::exchange(source.at_column, text_of(node)) != text_of(node)) read_arrival_file(source);
  }
  if (key == "mix") source.mix = read_mix(node);
  if (key == "called_by") source.called_by = parse_name(text_of(node));
  if (key == "shift") source.shift = parse_name(text_of(node));
  if (key == "file")
    source.book = std::make_shared<const OrderBook>(
        read_orders(path_beside(plant_.file, text_of(node)), plant_, files_));
}

void StudySetter::set_staffing(Crew& crew, std::string_view shift, std::string_view size) {
  const auto people = static_cast<std::uint32_t>(parse_count(size, 0, limits::count));
  std::erase_if(crew.by_shift, [&](const Crew::Staffing& each) { return lower(each.shift) == lower(shift); });
  crew.by_shift.push_back({parse_name(shift), people});
  crew.size = 0;
}

void StudySetter::set(Crew& crew, std::string_view key, const toml::node& node) {
  if (key == "walk") crew.walk = read_ways(node);
  if (key == "round") crew.round = read_places(node);
  if (key != "size") return;
  crew.by_shift.clear();
  if (const auto* sizes = node.as_table()) {
    for (const auto& [shift, size] : *sizes) set_staffing(crew, shift.str(), text_of(size));
  } else {
    crew.size = count_in(node);
  }
}

void StudySetter::set(Stock& stock, std::string_view key, const toml::node& node) {
  const std::string value = text_of(node);
  if (key == "initial") stock.initial = parse_count(value, 0, limits::count);
  if (key == "reorder_at") stock.reorder_at = parse_count(value, -limits::count, limits::count);
  if (key == "order_up_to") stock.order_up_to = parse_count(value, 0, limits::count);
  if (key == "lead_time") stock.lead_time = times_.time(value);
  if (key == "holding_cost") stock.holding_cost = parse_cost(value);
  if (key == "backlog_cost") stock.backlog_cost = parse_cost(value);
  if (key == "order_cost") stock.order_cost = parse_cost(value);
  if (key == "deliver_every") stock.deliver_every = parse_duration(value);
  if (key == "quantity") stock.quantity = static_cast<std::uint32_t>(parse_count(value, 1, limits::count));
  if (key == "bin") stock.bin = count_in(node);
  if (key == "bins") stock.bins = count_in(node, limits::bins);
  if (key == "by") stock.by = parse_name(value);
}

void StudySetter::set(Product& product, std::string_view /*key*/, const toml::node& node) {
  product.priority = parse_number(text_of(node));
}

void StudySetter::set(Pace& pace, std::string_view key, const toml::node& node) {
  if (key == "takt") pace.takt = parse_duration(text_of(node));
  if (key == "shift") pace.shift = parse_name(text_of(node));
  if (key == "overrun") pace.has_helpers = calls_helper(text_of(node));
}

void StudySetter::set(Carrier& carrier, std::string_view key, const toml::node& node) {
  if (key == "count") carrier.count = count_in(node);
  if (key == "take") carrier.take = parse_name(text_of(node));
  if (key == "free") carrier.free = parse_name(text_of(node));
  if (key == "return") carrier.way_back = times_.time(text_of(node));
}

void StudySetter::set(Fleet& fleet, std::string_view key, const toml::node& node) {
  if (key == "count") fleet.count = count_in(node, limits::vehicles);
  if (key == "drive") fleet.drive = read_ways(node);
  if (key == "handle") fleet.handle = times_.time(text_of(node));
  if (key == "load") fleet.load = count_in(node);
  if (key == "every") fleet.every = parse_duration(text_of(node));
  if (key == "stops") fleet.stops = read_places(node);
  if (key == "shift") fleet.shift = parse_name(text_of(node));
  if (key == "mtbf") fleet.mtbf = times_.time(text_of(node), Plain::exponential);
  if (key == "mttr") fleet.mttr = times_.time(text_of(node), Plain::exponential);
}

}  // namespace simwarp::line
