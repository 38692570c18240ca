// The tables on orders, steps, paces, carriers, vehicles and the calendar, for people.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ostream>

#include "models/line/input/all_stations.hpp"
#include "models/line/reports/report.hpp"
#include "models/line/results/shown.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

class TopicTable {
 public:
  TopicTable(const Plant& plant, const PlantEstimates& estimates, Topic topic)
      : labels(labels_to_show(plant, estimates, topic)),
        estimates_(estimates),
        topic_(topic),
        shown_(labels.size()) {
    std::iota(shown_.begin(), shown_.end(), 0);
  }

  const Estimate& at(std::size_t row, std::string_view figure) const {
    return estimates_.at(estimates_.row(topic_, row), figure);
  }

  TimeUnit unit_of(std::string_view figure) const {
    double longest = 0;
    for (const std::size_t row : shown_) longest = std::fmax(longest, at(row, figure).mean());
    return unit_for(longest);
  }

  /// Of a long table, shows only the rows with the greatest weight.
  template <class Weight>
  void keep_worst(std::string_view which, Weight weight) {
    constexpr std::size_t longest_shown_whole = 40;
    constexpr std::size_t worst = 20;
    if (shown_.size() <= longest_shown_whole) return;
    std::ranges::stable_sort(shown_, std::greater(),
                             [&](std::size_t row) { return std::fmax(weight(row), -never); });
    shown_.resize(worst);
    footnote_ =
        fmt::format("  These are the {} of {} {}; --json has them all.\n", worst, labels.size(), which);
  }

  template <class Cells>
  void write(std::ostream& out, std::vector<std::string> header, Cells cells_of) const {
    if (shown_.empty()) return;
    TextRows rows{std::move(header)};
    for (const std::size_t row : shown_) {
      std::vector<std::string>& cells = rows.emplace_back(cells_of(row));
      cells.insert(cells.begin(), "  " + printable(labels[row].name));
    }
    write_table(out << '\n', rows);
    out << footnote_;
  }

  const std::vector<RowLabel> labels;

 private:
  const PlantEstimates& estimates_;
  Topic topic_;
  std::vector<std::size_t> shown_;
  std::string footnote_;
};

using Cells = std::vector<std::string>;

std::string in_unit(std::string_view title, TimeUnit unit) {
  return fmt::format("{} ({})", title, unit.name);
}

void write_orders(std::ostream& out, TopicTable table) {
  table.keep_worst("orders that are latest", [&](std::size_t row) {
    const bool is_overdue = table.at(row, "lateness").count() < table.at(row, "on_time").count();
    return is_overdue ? never : table.at(row, "lateness").mean();
  });
  const TimeUnit unit = table.unit_of("finished");
  table.write(
      out,
      {"Order", "product", "quantity", "completed", in_unit("due", unit), "finished", "lateness", "on time"},
      [&](std::size_t row) {
        const RowLabel& label = table.labels[row];
        return Cells{printable(label.texts[0].second),
                     fmt::format("{}", label.numbers[0].second),
                     shown(table.at(row, "completed")),
                     shown(Estimate({&label.numbers[2].second, 1}), unit.seconds),
                     shown(table.at(row, "finished"), unit.seconds),
                     shown(table.at(row, "lateness"), unit.seconds),
                     shown_share(table.at(row, "on_time"))};
      });
}

void write_steps(std::ostream& out, TopicTable table) {
  table.keep_worst("steps at which parts wait longest in all", [&](std::size_t row) {
    return table.at(row, "waiting").mean() * table.at(row, "parts").mean();
  });
  const TimeUnit unit = table.unit_of("lead_time");
  table.write(out, {"Step", "station", "parts", in_unit("waiting", unit), "lead time"}, [&](std::size_t row) {
    return Cells{printable(table.labels[row].texts[1].second), shown(table.at(row, "parts")),
                 shown(table.at(row, "waiting"), unit.seconds),
                 shown(table.at(row, "lead_time"), unit.seconds)};
  });
}

/// The greatest few that do not round to 0.
std::string shares_in_words(std::vector<std::pair<double, std::string>> shares) {
  constexpr std::size_t most_named = 5;
  constexpr double least_shown = 0.0005;
  std::erase_if(shares,
                [](const std::pair<double, std::string>& each) { return !(each.first >= least_shown); });
  std::ranges::stable_sort(shares, std::greater(), [](const auto& each) { return each.first; });
  std::string text;
  for (const auto& [share, name] : std::span(shares).first(std::min(most_named, shares.size())))
    text += fmt::format("{}{} {:.1f}%", text.empty() ? "" : ", ", printable(name), 100 * share);
  return text;
}

std::string causes_of_stops(const Plant& plant, const PlantEstimates& estimates, std::size_t pace) {
  std::vector<std::pair<double, std::string>> causes;
  const AllStations stations(plant);
  for (const std::size_t station : stations_of_pace(plant, pace))
    causes.emplace_back(estimates.of_station(station, "stopped_pace").mean(), stations[station].name);
  for (std::size_t row = 0; const StockOfPace each : stocks_of_paces(plant)) {
    const double stopped = estimates.at(estimates.row(Topic::stock_stops, row++), "stopped").mean();
    const Stock& stock = plant.stocks[each.stock];
    if (each.pace == pace)
      causes.emplace_back(stopped, fmt::format("bins of {} from {}", stock.name, stock.by));
  }
  return shares_in_words(std::move(causes));
}

void write_helpers(std::ostream& out, const TopicTable& table) {
  std::vector<std::pair<double, std::string>> helped;
  double helpers = 0;
  for (const RowLabel& label : table.labels)
    helpers += helped.emplace_back(table.at(helped.size(), "helped").mean(), label.name).first;
  if (helpers > 0)
    out << fmt::format("  {:.3g} helpers were at work on average: {}\n", helpers,
                       shares_in_words(std::move(helped)));
}

void write_vehicles(std::ostream& out, const Plant& plant, const TopicTable& table) {
  table.write(out, {"Vehicles", "count", "loaded", "empty", "idle", "down", "calls waiting"},
              [&](std::size_t row) {
                Cells cells{std::to_string(plant.fleets[row].count)};
                for (const std::string_view duty : {"loaded", "empty", "idle", "down"})
                  cells.push_back(shown_share(table.at(row, duty)));
                cells.push_back(shown(table.at(row, "waiting")));
                return cells;
              });
}

void write_paces(std::ostream& out, const Plant& plant, const PlantEstimates& estimates) {
  const TopicTable table(plant, estimates, Topic::paces);
  table.write(out, {"Paced line", "takt", "moves", "empty places", "stood beyond takt", "of that, no room"},
              [&](std::size_t row) {
                return Cells{format_duration(plant.paces[row].takt), shown(table.at(row, "moves")),
                             shown(table.at(row, "empty_places")), shown_share(table.at(row, "stopped")),
                             shown_share(table.at(row, "blocked"))};
              });
  for (std::size_t pace = 0; pace < plant.paces.size(); ++pace) {
    if (const std::string causes = causes_of_stops(plant, estimates, pace); !causes.empty())
      out << fmt::format("  {} stood for {}\n", printable(plant.paces[pace].name), causes);
  }
}

void write_calendar(std::ostream& out, const Plant& plant, const PlantEstimates& estimates) {
  TopicTable crews(plant, estimates, Topic::crew_shifts);
  crews.keep_worst("that are busiest", [&](std::size_t row) { return crews.at(row, "busy").mean(); });
  crews.write(out, {"Crew in shift", "present", "busy"}, [&](std::size_t row) {
    return Cells{shown(crews.at(row, "present")), shown_share(crews.at(row, "busy"))};
  });
  const TopicTable shifts(plant, estimates, Topic::shifts);
  shifts.write(out, {"Output by shift", "products", "in one shift"}, [&](std::size_t row) {
    return Cells{shown(shifts.at(row, "completed")), shown(shifts.at(row, "completed_per_shift"))};
  });
  if (plant.shifts.empty() && !plant.start) return;
  constexpr std::size_t most_days = 31;
  if (const TopicTable days(plant, estimates, Topic::days); days.labels.size() <= most_days)
    days.write(out, {"Output by day", "products"},
               [&](std::size_t row) { return Cells{shown(days.at(row, "completed"))}; });
  out << fmt::format("  {} products a day on average\n",
                     shown(estimates.at(estimates.more_totals(), "completed_per_day")));
}

}  // namespace

void write_topics(std::ostream& out, const Plant& plant, const PlantEstimates& estimates) {
  write_calendar(out, plant, estimates);
  write_paces(out, plant, estimates);
  write_helpers(out, {plant, estimates, Topic::helpers});
  write_vehicles(out, plant, {plant, estimates, Topic::vehicles});
  const TopicTable carriers(plant, estimates, Topic::carriers);
  carriers.write(out, {"Carriers", "count", "in use", "requests waiting"}, [&](std::size_t row) {
    return Cells{std::to_string(plant.carriers[row].count), shown_share(carriers.at(row, "busy")),
                 shown(carriers.at(row, "waiting"))};
  });
  write_steps(out, {plant, estimates, Topic::steps});
  write_orders(out, {plant, estimates, Topic::orders});
}

}  // namespace simwarp::line
