#include "models/line/input/fields.hpp"

#include <algorithm>

#include "models/line/input/error.hpp"
#include "models/line/input/from.hpp"
#include "models/line/input/header_map.hpp"
#include "models/line/input/setup_matrix.hpp"
#include "models/line/input/synonyms.hpp"
#include "models/line/input/text.hpp"
#include "models/line/input/workbook/cells.hpp"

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

std::string_view without_minus(std::string_view text) {
  for (const std::string_view minus : {"-", "−", "–"}) {
    if (text.starts_with(minus)) return trim(text.substr(minus.size()));
  }
  return text;
}

std::vector<Pick> parse_pick(std::string_view value) {
  static constexpr auto rules =
      std::to_array<std::string_view>({"fifo", "priority", "due", "shortest", "least_slack", "same_product"});
  std::string list(value);
  std::erase_if(list, [](char c) { return c == '[' || c == ']' || c == '"' || c == '\''; });
  std::ranges::replace_if(
      list, [](char c) { return c == ';' || c == '+' || c == '|' || c == '>'; }, ',');
  std::vector<Pick> picks;
  const auto is_rule = [&](std::string_view text) { return !known_key(without_minus(text), rules).empty(); };
  for (std::string_view piece : split(list, ',')) {
    for (const std::string_view word : is_rule(piece) ? std::vector{piece} : split(piece, ' ')) {
      if (word.empty()) continue;
      const std::string_view name = without_minus(word);
      const auto rule = std::ranges::find(rules, known_key(name, rules));
      if (rule == rules.end())
        refuse("{} is not a rule; there are {}{}", quote(word), list_of(rules), hint_for(name, rules));
      const Pick pick{static_cast<Pick::By>(rule - rules.begin()), name.size() < word.size()};
      if (std::ranges::find(picks, pick.by, &Pick::by) == picks.end()) picks.push_back(pick);
    }
  }
  // No two parts have waited equally long, so nothing after that counts.
  const auto by_waiting = std::ranges::find(picks, Pick::By::fifo, &Pick::by);
  picks.erase(by_waiting + (by_waiting != picks.end() && by_waiting->is_reversed ? 1 : 0), picks.end());
  return picks;
}

BatchSize parse_batch(std::string_view value, const Notation& notation) {
  const auto count = [&](std::string_view text) {
    return static_cast<std::uint32_t>(parse_count(trim(text), 1, limits::batch, notation));
  };
  for (const std::string_view mark : {"..", "-", "–"}) {
    const std::size_t at = value.find(mark);
    if (at == std::string_view::npos || at == 0) continue;
    const BatchSize size{count(value.substr(0, at)), count(value.substr(at + mark.size()))};
    if (size.least > size.most) refuse("{} must go from the least to the most, as in 2..4", quote(value));
    return size;
  }
  return {count(value), count(value)};
}

bool parse_yes(std::string_view value, std::string_view yes) {
  const std::string word = lower(value);
  if (word == yes || word == "true") return true;
  if (word != "no" && word != "none" && word != "false") refuse("{} must be {} or no", quote(value), yes);
  return false;
}

Micros parse_wait(std::string_view value, const Notation& notation) {
  return lower(value) == "inf" ? never : parse_duration(value, notation);
}

void check_value(std::string_view value) {
  check_cell(value);
  if (value.size() > limits::value_bytes)
    refuse("{} is too long; the limit is {} bytes", quote(value), limits::value_bytes);
}

}  // namespace

std::string hint_for(std::string_view header, std::span<const std::string_view> known) {
  const std::string_view stem = trim(header.substr(0, header.find_first_of(".([")));
  std::string_view meant = meant_by(stem, known);
  if (meant.empty()) meant = resembled(stem, known);
  return meant.empty() ? "" : fmt::format("; did you mean '{}'?", meant);
}

bool holds_times(std::string_view key) {
  return key == "cycle" || key == "setup" || key == "mtbf" || key == "mttr" || key == "travel" ||
         key == "attend" || key == "service";
}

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

std::string_view key_in_header(std::string_view header, std::span<const std::string_view> known,
                               Notation& notation) {
  const std::string_view key = known_key(strip_unit(header, notation), known);
  if (!key.empty()) return key;
  Notation of_words = notation;
  const std::string_view name = strip_time_unit(header, of_words);
  const std::string_view of_time = known_key(name, known);
  // "Due Week" holds the number of a week, and no duration.
  const bool is_moment = (of_time == "release" || of_time == "due") && !lower(header).ends_with("week") &&
                         !lower(header).ends_with("day");
  if (!holds_times(of_time) && !is_moment && of_time != "batch_wait" && of_time != "service_every") return {};
  notation = of_words;
  return of_time;
}

void heed_other_headers(Table::Row header, std::size_t column, std::string_view key, Notation& notation) {
  if (holds_times(key) && with_unit_of(header, column, {}).naming == Notation::Naming::in_doubt)
    notation.naming = Notation::Naming::in_doubt;
}

std::optional<Column> Column::named(std::string_view header, Notation notation) {
  header = strip_unit(trim(header), notation);
  const std::size_t dot = header.find('.');
  if (dot != std::string_view::npos) {
    static constexpr auto qualified =
        std::to_array<std::string_view>({"cycle", "service", "service_every", "service_after"});
    const std::string_view stem = known_key(header.substr(0, dot), qualified);
    const std::string_view qualifier = trim(header.substr(dot + 1));
    if (!stem.empty() && !qualifier.empty()) return Column{stem, std::string(qualifier), notation};
  }
  const std::string_view key = key_in_header(header, station_keys, notation);
  if (key.empty()) return std::nullopt;
  return Column{key, {}, notation};
}

std::optional<Column> Column::checked(std::string_view header, const Notation& notation) {
  if (auto column = named(header, notation)) return column;
  // What follows a dot or a bracket does not hide a likeness: "cycel.A", "mtbf (shifts)".
  const std::string_view stem = trim(header.substr(0, header.find_first_of(".([")));
  std::string_view meant = resembled(stem, guarded_station_keys);
  if (meant.empty()) meant = resembled(header, guarded_station_keys);
  if (meant.empty()) return std::nullopt;
  refuse_lookalike(header, meant, "stations");
}

Distribution FieldSetter::time(std::string_view value, Plain plain, const Notation& notation) {
  constexpr std::size_t most_remembered = 10'000;
  if (times_.size() > most_remembered) times_.clear();
  key_.assign(reinterpret_cast<const char*>(&notation.unit), sizeof notation.unit);
  key_.append({static_cast<char>(plain), static_cast<char>(notation.naming)}).append(value);
  Distribution& known = times_[key_];
  if (known) return known;
  const auto found = known_->find(key_);
  known = found != known_->end() ? found->second : parse_time(value, plain, notation, file_, files_);
  if (known.law()->values) measured_.emplace(key_, known);
  return known;
}

SharedMatrix FieldSetter::matrix_named(std::string_view name, Micros unit) {
  const std::string key = fmt::format("{} {}", unit, name);
  const auto& named = (first_ != nullptr ? first_ : this)->matrices_by_name_;
  if (const auto found = named.find(key); found != named.end()) return found->second;
  const std::string path = path_beside(file_, name);
  SharedMatrix& known = matrices_[fmt::format("{} {}", unit, path)];
  if (!known) known = std::make_shared<const SetupMatrix>(read_setup_matrix(path, unit, files_));
  return matrices_by_name_[key] = known;
}

void FieldSetter::set_cycle(Station& station, const Column& column, std::string_view value) {
  const bool skips = value.size() == 4 && lower(value) == "skip";
  if (column.qualifier.empty()) {
    if (skips) refuse("skip goes in the column of one product, such as cycle.B");
    station.cycle = time(value, Plain::fixed, column.notation);
    return;
  }
  std::vector<ProductCycle>& cycles = station.details.edit().product_cycles;
  const Distribution cycle = skips ? Distribution() : time(value, Plain::fixed, column.notation);
  std::erase_if(cycles, [&](const ProductCycle& each) { return each.product == column.qualifier; });
  cycles.push_back({column.qualifier, cycle});
}

void FieldSetter::set_service(StationDetails& details, const Column& column, std::string_view value) {
  auto service = std::ranges::find(details.services, column.qualifier, &Service::name);
  if (service == details.services.end()) {
    if (details.services.size() == limits::services) refuse("the limit is {} services", limits::services);
    service = details.services.insert(service, Service{.name = column.qualifier});
  }
  if (column.key == "service") service->time = time(value, Plain::fixed, column.notation);
  if (column.key == "service_every") service->every = parse_duration(value, column.notation);
  if (column.key == "service_after")
    service->after = static_cast<std::uint32_t>(parse_count(value, 1, limits::count, column.notation));
}

void FieldSetter::set_setup(Distribution& plain, SharedMatrix& matrix, std::string_view value,
                            const Notation& notation) {
  const std::size_t open = value.find('(');
  if (open == std::string_view::npos || key_of(value.substr(0, open)) != "matrix") {
    plain = time(value, Plain::fixed, notation);
    matrix = nullptr;
    return;
  }
  if (!value.ends_with(')')) refuse("{} must end with ')', as in matrix(file)", quote(value));
  std::string_view name = trim(value.substr(open + 1, value.size() - open - 2));
  if (name.size() > 1 && (name.front() == '"' || name.front() == '\''))
    name = name.substr(1, name.size() - 2);
  matrix = matrix_named(name, notation.unit);
  plain = {};
}

void FieldSetter::set(Station& station, const Column& column, std::string_view value) {
  check_value(value);
  const std::string_view key = column.key;
  const Notation& notation = column.notation;
  const auto count = [&](std::int64_t min, std::int64_t max) {
    return static_cast<std::uint32_t>(parse_count(value, min, max, notation));
  };
  if (key == "name") {
    station.name = parse_name(value);
  } else if (key == "cycle") {
    set_cycle(station, column, value);
  } else if (key == "machines") {
    station.machines = count(1, limits::machines);
  } else if (key == "buffer_after") {
    station.buffer_after = parse_limit(value, 0, notation);
  } else if (key == "start_with") {
    station.start_with = count(0, limits::starting_parts);
  } else if (key == "mtbf") {
    station.mtbf = time(value, Plain::exponential, notation);
  } else if (key == "mttr") {
    station.mttr = time(value, Plain::exponential, notation);
  } else {
    set_detail(station, column, value);
  }
}

void FieldSetter::set_detail(Station& station, const Column& column, std::string_view value) {
  const std::string_view key = column.key;
  const Notation& notation = column.notation;
  if (key == "travel") station.details.edit().travel = parse_duration(value, notation);
  if (key == "from") station.details.edit().from = parse_from(value);
  if (key == "failure_clock") station.details.edit().failure_clock = parse_failure_clock(value);
  if (key == "workers") station.details.edit().workers = parse_crew_demand(value);
  if (key == "repair_crew") station.details.edit().repair_crew = parse_crew_demand(value);
  if (key == "shift") station.details.edit().shift = parse_name(value);
  if (key == "setup")
    set_setup(station.details.edit().setup, station.details.edit().setup_matrix, value, notation);
  if (key == "rework") station.details.edit().rework = parse_rework(value, notation);
  if (key == "scrap") station.details.edit().scrap = parse_share(value, notation);
  if (key == "rework_at") station.details.edit().rework_at = parse_name(value);
  if (key == "buffer_before") station.details.edit().buffer_before = parse_limit(value, 0, notation);
  if (key == "pick") station.details.edit().pick = parse_pick(value);
  if (key == "match") station.details.edit().matches_product = parse_yes(value, "product");
  if (key == "batch") station.details.edit().batch = parse_batch(value, notation);
  if (key == "batch_wait") station.details.edit().batch_wait = parse_wait(value, notation);
  if (key == "makes")
    station.details.edit().makes = static_cast<std::uint32_t>(parse_count(value, 1, limits::batch, notation));
  if (key == "pace") station.details.edit().pace = lower(value) == "none" ? "" : parse_name(value);
  if (key == "attend") station.details.edit().attend = time(value, Plain::fixed, notation);
  if (key == "service_staggered") {
    station.details.edit().staggers_services = parse_yes(value, "yes");
  } else if (key.starts_with("service")) {
    set_service(station.details.edit(), column, value);
  }
}

void FieldSetter::set(Step& step, std::string_view key, std::string_view value, const Notation& notation) {
  check_value(value);
  if (key == "station") step.station = parse_name(value);
  if (key == "step") step.name = parse_name(value);
  if (key == "cycle") step.cycle = time(value, Plain::fixed, notation);
  if (key == "with") step.with = parse_from(value);
  if (key == "travel") step.travel = time(value, Plain::fixed, notation);
  if (key == "visit") step.visit = parse_share(value, notation);
  if (key == "rework") step.rework = parse_rework(value, notation);
  if (key == "rework_at") step.rework_at = parse_name(value);
  if (key == "scrap") step.scrap = parse_share(value, notation);
  if (key == "setup") set_setup(step.setup, step.setup_matrix, value, notation);
  if (key == "setup_as") step.setup_as = parse_name(value);
  if (key == "workers") step.workers = parse_crew_demand(value);
  if (key == "attend") step.attend = time(value, Plain::fixed, notation);
  if (key == "batch") step.batch = parse_batch(value, notation);
  if (key == "batch_wait") step.batch_wait = parse_wait(value, notation);
  if (key == "makes") step.makes = static_cast<std::uint32_t>(parse_count(value, 1, limits::batch, notation));
}

void FieldSetter::set(Stock& stock, std::string_view key, std::string_view value) {
  if (key == "initial") stock.initial = parse_count(value, 0, limits::count);
  if (key == "reorder_at") stock.reorder_at = parse_count(value, -limits::count, limits::count);
  if (key == "order_up_to") stock.order_up_to = parse_count(value, 0, limits::count);
  if (key == "lead_time") stock.lead_time = time(value);
  if (key == "holding_cost") stock.holding_cost = parse_cost(value);
  if (key == "backlog_cost") stock.backlog_cost = parse_cost(value);
  if (key == "order_cost") stock.order_cost = parse_cost(value);
  if (key == "deliver_every") stock.deliver_every = parse_duration(value);
  if (key == "quantity") stock.quantity = static_cast<std::uint32_t>(parse_count(value, 1, limits::count));
}

}  // namespace simwarp::line
