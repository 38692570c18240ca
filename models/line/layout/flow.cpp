#include "models/line/layout/flow.hpp"

#include <algorithm>

#include "models/line/input/error.hpp"
#include "models/line/input/text.hpp"
#include "models/line/layout/checks.hpp"
#include "models/line/layout/name_index.hpp"

namespace simwarp::line {
namespace {

bool is_raw(std::string_view name) { return name.size() == 3 && lower(name) == "raw"; }

}  // namespace

/// Stations, sources and stocks share one index, in that order, since `from` may name any of them.
class Flow::Names {
 public:
  explicit Names(const Plant& plant) {
    constexpr std::string_view reserved = "'raw' is the supply that is always there; choose another name";
    supplies.reserve(plant.stations.size());
    for (const Station& station : plant.stations) {
      if (is_raw(station.name)) refuse("{}: {}", place_of(plant, station), reserved);
      if (const std::uint32_t twin = supplies.add(station.name); twin != none) {
        refuse("{}: the name {} is already used in {} {}; every station needs its own",
               place_of(plant, station), quote(station.name), plant.stations_in_study ? "line" : "row",
               plant.stations[twin].row);
      }
    }
    const auto add = [&](std::string_view section, const std::string& name) {
      if (is_raw(name)) refuse("{}: {}.{}: {}", plant.file, section, name, reserved);
      if (supplies.add(name) != none) {
        refuse("{}: {}: {} also names a station, source or stock; each needs its own name", plant.file,
               section, quote(name));
      }
    };
    for (const Source& source : plant.sources) add("sources", source.name);
    for (const Stock& stock : plant.stocks) add("stocks", stock.name);
    for (const Crew& crew : plant.crews) crews.add(crew.name);
    for (const Shift& shift : plant.shifts) shifts.add(shift.name());
  }

  NameIndex supplies, crews, shifts;
};

Flow::Flow(const Plant& plant) : nodes_(plant.stations.size()) {
  check_values(plant);
  Names names(plant);
  for (std::uint32_t index = 0; index < stations(); ++index) {
    const Station& station = plant.stations[index];
    const auto in_column = [&](std::string_view column, const auto& action) {
      return at_place([&] { return fmt::format("{}, {}", place_of(plant, station), column); }, action);
    };
    const auto find = [&](std::string_view column, NameIndex& among, const std::string& name,
                          std::string_view what) {
      return name.empty() ? none : in_column(column, [&] { return among.find(name, what); });
    };
    Node& node = nodes_[index];
    in_column("from", [&] { add_terms(plant, index, names); });
    node.workers = find("workers", names.crews, station.details->workers.crew, "a crew");
    node.repair_crew = find("repair_crew", names.crews, station.details->repair_crew.crew, "a crew");
    node.shift = find("shift", names.shifts, station.details->shift, "a shift");
    node.rework_at = find("rework_at", names.supplies, station.details->rework_at, "a station");
    if (node.rework_at < stations()) nodes_[node.rework_at].gets_rework = true;
  }
  find_takers(plant.stations.size() + plant.sources.size());
  find_order(plant);
  find_products();
  check_flow(plant, *this);
}

void Flow::add_terms(const Plant& plant, std::uint32_t station, Names& names) {
  needs_.add_list();
  stock_needs_.add_list();
  inputs_.add_list();
  const auto add_need = [&](std::uint32_t count, std::span<const std::uint32_t> supplies) {
    needs_.add_to_last({count, choices_.size()});
    choices_.add_list();
    for (const std::uint32_t supply : supplies) {
      choices_.add_to_last(supply);
      inputs_.add_to_last(supply);
    }
  };
  const std::vector<Term>& from = plant.stations[station].details->from;
  if (from.empty() && station > 0) {
    const std::uint32_t row_above = station - 1;
    add_need(1, {&row_above, 1});
    return;
  }
  // If a stock comes first, the main part is new, as it is from raw.
  nodes_[station].from_raw = true;
  const auto first_stock = static_cast<std::uint32_t>(plant.stations.size() + plant.sources.size());
  for (const Term& term : from) {
    std::vector<std::uint32_t> supplies;
    for (const std::string& name : term.names) {
      const std::uint32_t found =
          is_raw(name) ? none : names.supplies.find(name, "a station, source or stock");
      if (found < first_stock) {
        supplies.push_back(found);
      } else if (term.names.size() > 1) {
        refuse("{} cannot be one of a choice; '|' chooses among stations and sources", quote(name));
      } else if (found != none) {
        stock_needs_.add_to_last({found - first_stock, term.count});
      }
    }
    if (supplies.empty()) continue;
    if (&term == from.data()) nodes_[station].from_raw = false;
    add_need(term.count, supplies);
  }
}

void Flow::find_takers(std::size_t supplies) {
  std::vector<std::pair<std::uint32_t, Taker>> pairs;
  for (std::uint32_t station = 0; station < stations(); ++station) {
    for (const Need need : needs(station)) {
      for (const std::uint32_t supply : choices(need)) pairs.push_back({supply, {station, need.id}});
    }
  }
  takers_ = Lists<Taker>(supplies, pairs);
}

// Depth first, upstream from the delivering stations, and without recursion, since a line may be a million
// deep. The main part is followed first, so that each feeder line ends just before the station that it feeds.
void Flow::find_order(const Plant& plant) {
  std::vector<bool> seen(stations());
  std::vector<std::pair<std::uint32_t, std::uint32_t>>
      path;  // a station, and how many of its inputs are done
  for (std::uint32_t last = 0; last < stations(); ++last) {
    if (!delivers(last)) continue;
    seen[last] = true;
    path.emplace_back(last, 0);
    while (!path.empty()) {
      auto& [station, done] = path.back();
      if (done == inputs(station).size()) {
        order_.push_back(station);
        path.pop_back();
      } else if (const std::uint32_t supply = inputs(station)[done++]; !is_source(supply) && !seen[supply]) {
        seen[supply] = true;
        path.emplace_back(supply, 0);
      }
    }
  }
  if (order_.size() == stations()) return;
  std::vector<std::string_view> trapped;
  for (std::uint32_t station = 0; station < stations(); ++station) {
    if (!seen[station]) trapped.emplace_back(plant.stations[station].name);
  }
  refuse(
      "{}, from: the parts of {} go round in a circle and never leave; they must reach a station that nobody "
      "takes from",
      place_of(plant, plant.stations[static_cast<std::size_t>(std::find(seen.begin(), seen.end(), false) -
                                                              seen.begin())]),
      list_of(trapped));
}

void Flow::find_products() {
  carries_products_.assign(supplies(), false);
  std::vector<std::uint32_t> open;
  const auto mark = [&](std::uint32_t supply) {
    if (!carries_products_[supply] && !is_source(supply)) open.push_back(supply);
    carries_products_[supply] = true;
  };
  for (std::uint32_t station = 0; station < stations(); ++station) {
    if (delivers(station)) mark(station);
  }
  while (!open.empty()) {
    const std::uint32_t station = open.back();
    open.pop_back();
    if (nodes_[station].from_raw) continue;
    for (const std::uint32_t supply : choices(needs(station).front())) mark(supply);
  }
}

std::string place_of(const Plant& plant, const Station& station) {
  return fmt::format("{}: {} {} ({})", plant.station_file, plant.stations_in_study ? "line" : "row",
                     station.row, printable(station.name));
}

const Distribution& cycle_for(const Station& station, const std::string& product) {
  for (const ProductCycle& own : station.details->product_cycles) {
    if (own.product == product) return own.cycle;
  }
  for (const ProductCycle& own : station.details->product_cycles) {
    if (own.product.size() == product.size() && lower(own.product) == lower(product)) return own.cycle;
  }
  return station.cycle;
}

}  // namespace simwarp::line
