#include "models/line/plant/columns.hpp"

#include <algorithm>
#include <array>
#include <type_traits>

#include "models/tables/error.hpp"
#include "models/tables/header_map.hpp"
#include "models/tables/text.hpp"
#include "models/tables/unit_words.hpp"
#include "models/tables/workbook/cells.hpp"

namespace simwarp::line {

struct ColumnKind {
  std::string_view key;
  Holds holds;
  void (*set_in_station)(Station&, const Entry&) = nullptr;
  Needs (*needs)(const Station&) = nullptr;
  void (*set_in_step)(Step&, const Entry&) = nullptr;
  void (*replace)(Operation& usual, const Operation& given) = nullptr;
  bool is_qualified = false;  // as in cycle.A
};

namespace {

template <class Owner, class Value>
Owner owner_of(Value Owner::*);

template <auto member>
bool is_given(const Station& station) {
  return !((*station.details).*member == (*Rare<StationDetails>()).*member);
}

template <auto member, Needs needs>
Needs needs_if_given(const Station& station) {
  if constexpr (needs == Needs::time) {
    return needs;
  } else {
    return is_given<member>(station) ? needs : Needs::time;
  }
}

template <auto member, auto read, Needs needs>
constexpr ColumnKind of_stations(std::string_view key, Holds holds = Holds::other) {
  const auto set = [](Station& station, const Entry& entry) {
    if constexpr (std::is_same_v<decltype(owner_of(member)), Station>) {
      station.*member = read(entry);
    } else {
      station.details.edit().*member = read(entry);
    }
  };
  return {key, holds, set, needs_if_given<member, needs>};
}

template <auto member, auto read>
constexpr ColumnKind of_steps(std::string_view key, Holds holds = Holds::other) {
  return {.key = key, .holds = holds, .set_in_step = [](Step& step, const Entry& entry) {
            step.*member = read(entry);
          }};
}

template <auto member, auto read, Needs needs>
constexpr ColumnKind of_both(std::string_view key, Holds holds = Holds::other) {
  ColumnKind kind = of_stations<member, read, needs>(key, holds);
  kind.set_in_step = of_steps<member, read>(key).set_in_step;
  kind.replace = [](Operation& usual, const Operation& given) { usual.*member = given.*member; };
  return kind;
}

void set_cycle(Station& station, const Entry& entry) {
  const bool skips = entry.value.size() == 4 && lower(entry.value) == "skip";
  if (entry.qualifier.empty()) {
    if (skips) refuse("skip goes in the column of one product, such as cycle.B");
    station.cycle = cell::time(entry);
    return;
  }
  std::vector<ProductCycle>& cycles = station.details.edit().product_cycles;
  const Distribution cycle = skips ? Distribution() : cell::time(entry);
  std::erase_if(cycles, [&](const ProductCycle& each) { return each.product == entry.qualifier; });
  cycles.push_back({std::string(entry.qualifier), cycle});
}

Needs needs_of_cycles(const Station& station) {
  const std::vector<ProductCycle>& cycles = station.details->product_cycles;
  if (cycles.empty()) return Needs::time;
  return std::ranges::count(cycles, Distribution(), &ProductCycle::cycle) > 0 ? Needs::choice
                                                                              : Needs::procedure;
}

void set_setup(Operation& operation, const Entry& entry) {
  operation.setup_matrix = entry.times.matrix(entry.value, entry.notation.unit);
  operation.setup = operation.setup_matrix ? Distribution() : cell::time(entry);
}

constexpr ColumnKind setup_column{
    "setup",
    Holds::time,
    [](Station& station, const Entry& entry) { set_setup(station.details.edit(), entry); },
    [](const Station& station) {
      return station.details->setup_matrix ? Needs::choice
                                           : needs_if_given<&Operation::setup, Needs::procedure>(station);
    },
    [](Step& step, const Entry& entry) { set_setup(step, entry); },
    [](Operation& usual, const Operation& given) {
      usual.setup = given.setup;
      usual.setup_matrix = given.setup_matrix;
    }};

Service& service_named(Station& station, std::string_view name) {
  std::vector<Service>& services = station.details.edit().services;
  if (const auto known = std::ranges::find(services, name, &Service::name); known != services.end())
    return *known;
  if (services.size() == limits::services) refuse("the limit is {} services", limits::services);
  return services.emplace_back(Service{.name = std::string(name)});
}

template <auto member, auto read>
constexpr ColumnKind of_services(std::string_view key, Holds holds = Holds::other) {
  return {.key = key,
          .holds = holds,
          .set_in_station =
              [](Station& station, const Entry& entry) {
                service_named(station, entry.qualifier).*member = read(entry);
              },
          .needs =
              [](const Station& station) {
                return station.details->services.empty() ? Needs::time : Needs::choice;
              },
          .is_qualified = true};
}

void set_send(Step& step, const Entry& entry) {
  static constexpr auto rules = std::to_array<std::string_view>({"least_loaded", "in_turn"});
  const std::string_view rule = known_key(entry.value, rules);
  if (rule.empty() && entry.value.find_first_of("0123456789") == std::string_view::npos)
    refuse("{} is no way to choose; write in_turn, least_loaded, or shares as 70% | 30%", quote(entry.value));
  step.send = rule.empty() ? Send::by_share : rule == "in_turn" ? Send::in_turn : Send::least_loaded;
  if (rule.empty()) step.share = cell::share(entry);
}

using Details = StationDetails;

// A new column is a member in plant.hpp and a row here, at the end.
constexpr auto column_kinds = std::to_array<ColumnKind>({
    of_stations<&Station::name, cell::name, Needs::time>("name"),
    of_steps<&Step::station, cell::name>("station"),
    of_steps<&Step::name, cell::name>("step"),
    {"cycle", Holds::time, set_cycle, needs_of_cycles, of_steps<&Step::cycle, cell::time>("").set_in_step,
     nullptr, true},
    of_stations<&Station::machines, cell::count<1, limits::machines>, Needs::time>("machines"),
    of_stations<&Station::buffer_after, cell::places, Needs::time>("buffer_after"),
    of_stations<&Station::start_with, cell::count<0, limits::starting_parts>, Needs::time>("start_with"),
    of_steps<&Step::with, cell::terms>("with"),
    of_stations<&Details::travel, cell::duration, Needs::time>("travel", Holds::time),
    of_steps<&Step::travel, cell::time>("travel", Holds::time),
    of_steps<&Step::visit, cell::share>("visit"),
    of_stations<&Details::from, cell::terms, Needs::time>("from"),
    of_stations<&Station::mtbf, cell::random_time, Needs::time>("mtbf", Holds::time),
    of_stations<&Station::mttr, cell::random_time, Needs::time>("mttr", Holds::time),
    of_stations<&Details::failure_clock, cell::clock, Needs::procedure>("failure_clock"),
    of_both<&Operation::workers, cell::crew, Needs::procedure>("workers"),
    of_stations<&Details::repair_crew, cell::crew, Needs::time>("repair_crew"),
    of_stations<&Details::shift, cell::name, Needs::procedure>("shift"),
    setup_column,
    of_steps<&Step::setup_as, cell::name>("setup_as"),
    of_both<&Operation::rework, cell::share_below_all, Needs::procedure>("rework"),
    of_both<&Operation::scrap, cell::share, Needs::procedure>("scrap"),
    of_both<&Operation::rework_at, cell::name, Needs::time>("rework_at"),
    of_stations<&Details::buffer_before, cell::places, Needs::time>("buffer_before"),
    of_stations<&Details::pick, cell::pick, Needs::choice>("pick"),
    of_stations<&Details::match, cell::match, Needs::choice>("match"),
    of_both<&Operation::batch, cell::batch, Needs::choice>("batch"),
    of_both<&Operation::batch_wait, cell::duration_or_never, Needs::time>("batch_wait", Holds::duration),
    of_both<&Operation::makes, cell::count<1, limits::batch>, Needs::choice>("makes"),
    of_stations<&Details::pace, cell::name_or_none, Needs::choice>("pace"),
    of_both<&Operation::attend, cell::time, Needs::choice>("attend", Holds::time),
    of_services<&Service::time, cell::time>("service", Holds::time),
    of_services<&Service::every, cell::duration>("service_every", Holds::duration),
    of_services<&Service::after, cell::count<1, limits::count>>("service_after"),
    of_stations<&Details::staggers_services, cell::yes, Needs::time>("service_staggered"),
    of_services<&Service::first, cell::duration>("service_first", Holds::duration),
    of_stations<&Details::drift, cell::duration, Needs::time>("drift", Holds::duration),
    of_stations<&Details::accumulates, cell::yes, Needs::time>("accumulate"),
    of_steps<&Step::by, cell::name_or_none>("by"),
    {.key = "send", .holds = Holds::other, .set_in_step = set_send},
});
static_assert(column_kinds.size() <= decltype(Step::given)().size());

template <auto setter>
std::vector<std::string_view> keys_with(std::vector<std::string_view> keys = {}) {
  for (const ColumnKind& kind : column_kinds) {
    if (kind.*setter != nullptr) keys.push_back(kind.key);
  }
  return keys;
}

template <auto setter>
const ColumnKind* find_with(std::string_view key) {
  return std::ranges::find_if(
      column_kinds, [&](const ColumnKind& kind) { return kind.*setter != nullptr && kind.key == key; });
}

const std::vector<std::string_view> keys_of_stations = keys_with<&ColumnKind::set_in_station>();
const std::vector<std::string_view> keys_of_steps = keys_with<&ColumnKind::set_in_step>({"product"});

void check_value(std::string_view value) {
  check_cell(value);
  if (value.size() > limits::value_bytes)
    refuse("{} is too long; the limit is {} bytes", quote(value), limits::value_bytes);
}

}  // namespace

Needs needs_of(const Station& station) {
  Needs most = Needs::time;
  if (station.details.is_usual()) return most;
  for (const ColumnKind& kind : column_kinds) {
    if (kind.needs != nullptr) most = std::max(most, kind.needs(station));
  }
  return most;
}

Operation operation_of(const Step& step, const Station& station) {
  Operation operation = static_cast<const Operation&>(*station.details);
  for (std::size_t place = 0; place < column_kinds.size(); ++place) {
    if (step.given[place] && column_kinds[place].replace != nullptr)
      column_kinds[place].replace(operation, step);
  }
  return operation;
}

std::span<const std::string_view> station_keys() { return keys_of_stations; }

std::span<const std::string_view> step_keys() { return keys_of_steps; }

Holds holds_of(std::string_view key) {
  const auto* kind = std::ranges::find(column_kinds, key, &ColumnKind::key);
  return kind == column_kinds.end() ? Holds::other : kind->holds;
}

std::optional<Column> Column::named(std::string_view header, Notation notation) {
  constexpr auto find = find_with<&ColumnKind::set_in_station>;
  header = strip_unit(trim(header), notation);
  if (const std::size_t dot = header.find('.'); dot != std::string_view::npos) {
    const std::string_view stem = known_key(header.substr(0, dot), station_keys());
    const std::string_view qualifier = trim(header.substr(dot + 1));
    if (!stem.empty() && !qualifier.empty() && find(stem)->is_qualified)
      return Column{stem, std::string(qualifier), notation, find(stem)};
  }
  const std::string_view key = key_in_header(header, station_keys(), holds_of, notation);
  if (key.empty()) return std::nullopt;
  return Column{key, {}, notation, find(key)};
}

// A header like one of the later columns may be a note in a table that was stored before they came, so it
// only gets a warning.
std::optional<Column> Column::checked(std::string_view header, const Notation& notation) {
  if (auto column = named(header, notation)) return column;
  const std::span guarded(station_keys().begin(), std::ranges::find(station_keys(), "buffer_before"));
  // What follows a dot or a bracket does not hide a likeness: "cycel.A", "mtbf (shifts)".
  const std::string_view stem = trim(header.substr(0, header.find_first_of(".([")));
  std::string_view meant = resembled(stem, guarded);
  if (meant.empty()) meant = resembled(header, guarded);
  if (meant.empty()) return std::nullopt;
  refuse_lookalike(header, meant, "stations");
}

Holds Column::holds() const { return kind->holds; }

void Column::set(Station& station, std::string_view value, TimeReader& times) const {
  check_value(value);
  kind->set_in_station(station, {value, notation, times, qualifier});
}

void set_in_step(Step& step, std::string_view key, const Entry& entry) {
  check_value(entry.value);
  const ColumnKind* kind = find_with<&ColumnKind::set_in_step>(key);
  kind->set_in_step(step, entry);
  step.given.set(static_cast<std::size_t>(kind - column_kinds.data()));
}

}  // namespace simwarp::line
