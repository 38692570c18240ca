// What one run of a plant yields: plain values, with times in seconds. A figure that has no value, such as
// the lead time when nothing was finished, is NaN. To serialise them, include Boost's string and vector
// headers.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <simwarp/experiments.hpp>
#include <string>
#include <vector>

#include "models/line/floor/states.hpp"

namespace simwarp::line {

struct LeadTime {
  double mean = 0, sd = 0, min = 0, max = 0, p50 = 0, p95 = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& mean& sd& min& max& p50& p95;
  }
};

struct StationFigures {
  double busy = 0, starved = 0, blocked = 0, down = 0, setup = 0, no_worker = 0, off_shift = 0;  // shares
  double operations = 0, scrapped = 0, buffer_mean = 0, buffer_max = 0;
  double service = 0, queue_mean = 0, queue_max = 0;
  double availability = 0, performance = 0, quality = 0, oee = 0;
  double stopped_pace = 0;  // the share of time that its paced line stood for it

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& busy& starved& blocked& down& setup& no_worker& off_shift;
    archive& operations& scrapped& buffer_mean& buffer_max& service& queue_mean& queue_max;
    archive& availability& performance& quality& oee& stopped_pace;
  }
};

/// The figures of a station as a row of a table.
using StationRow = std::array<double, sizeof(StationFigures) / sizeof(double)>;

inline StationFigures station_in(const Trial::Table& table, std::size_t position) {
  StationRow row{};
  std::ranges::copy(table.row(position), row.begin());
  return std::bit_cast<StationFigures>(row);
}

struct StockFigures {
  double on_hand = 0, backlog = 0, cost_per_hour = 0, orders = 0;
  double long_run_cost = 0;  // an hour, whatever point of the order cycle the window begins and ends at

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& on_hand& backlog& cost_per_hour& orders& long_run_cost;
  }
};

struct CrewFigures {
  double busy = 0;     // share of the crew that is held
  double waiting = 0;  // mean number of requests in its queue

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& busy& waiting;
  }
};

struct ProductFigures {
  double completed = 0;
  LeadTime lead_time;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& completed& lead_time;
  }
};

/// Lead times in the window, in bins of equal width.
struct LeadTimeHistogram {
  double start = 0, width = 0;
  std::vector<double> counts;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& start& width& counts;
  }
};

/// Means over bins of equal width from time 0, the warm-up included.
struct Timeline {
  double width = 0;
  std::vector<double> throughput_per_hour, wip;
  std::vector<std::vector<double>> on_hand;  // for each stock

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& width& throughput_per_hour& wip& on_hand;
  }
};

struct Figures {
  double measured = 0;  // the length of the window, which is shorter if the run was stopped
  double completed = 0, throughput_per_hour = 0, wip = 0;
  double on_time = 0, completed_per_day = 0;
  double throughput_per_scheduled_hour = 0, in_sequence = 0;
  double last_finish = 0, rate_to_last_order = 0;  // of the orders, from time 0
  double last_left = 0;                            // when the last product did
  double longest_pause = 0;  // in which nothing of an order was finished, once all were released
  LeadTime lead_time, delivery_time;
  std::vector<StationFigures> stations;  // these four in the plant's order
  std::vector<StockFigures> stocks;
  std::vector<CrewFigures> crews;
  std::vector<ProductFigures> products;
  std::vector<std::vector<double>> topics;  // by Topic, each row by row
  Trial::Table station_table;               // in place of `stations`, where the plant says so
  Balance balance;
  std::vector<std::string> warnings;
  std::string deadlock;  // the time and the stations; empty if there is none

  // Empty unless RunSettings asks for them.
  LeadTimeHistogram histogram;
  Timeline timeline;
  std::vector<StateInterval> gantt;  // by station, machine and time
  std::vector<LevelChange> levels;   // of those stations; for each by time, from the last before the stretch

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& measured& completed& throughput_per_hour& wip& lead_time& stations& stocks& crews& products;
    archive& balance& warnings& deadlock& histogram& timeline& gantt& levels& on_time& completed_per_day&
        delivery_time& topics;
    archive& throughput_per_scheduled_hour& last_finish& rate_to_last_order& last_left& longest_pause&
        in_sequence;
  }
};

}  // namespace simwarp::line
