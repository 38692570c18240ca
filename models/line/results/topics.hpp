// The tables of figures that only some plants have. Reports treat them all alike.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/line/plant/plant.hpp"

namespace simwarp::line {

enum class Topic : std::uint8_t {
  orders,
  steps,
  paces,
  carriers,
  shifts,
  days,
  crew_shifts,
  vehicles,
  walks,
  stock_waits,
  helpers,
  stock_stops
};
inline constexpr std::array all_topics{Topic::orders,      Topic::steps,    Topic::paces,
                                       Topic::carriers,    Topic::shifts,   Topic::days,
                                       Topic::crew_shifts, Topic::vehicles, Topic::walks,
                                       Topic::stock_waits, Topic::helpers,  Topic::stock_stops};

struct TopicForm {
  std::string_view key;     // of its list in the JSON
  std::string_view prefix;  // of its figures in the CSV
  std::span<const std::string_view> figures;
  bool has_own_list =
      true;  // in the JSON; otherwise its figures stand with their crews, stocks, stations or paces
};
TopicForm form_of(Topic topic);

std::size_t rows_of(const Plant& plant, Topic topic);

struct RowLabel {
  std::string name;
  std::vector<std::pair<std::string_view, std::string>> texts;
  std::vector<std::pair<std::string_view, double>> numbers;  // times are seconds
};
std::vector<RowLabel> labels_of(const Plant& plant, Topic topic);

std::vector<std::size_t> stations_of_pace(const Plant& plant, std::size_t pace);
/// Whether the order of its products matters to any of its stations or sources.
bool goes_by_sequence(const Plant& plant);

/// Those of all paces, as held stations. They are the rows of the helpers.
std::vector<std::uint32_t> paced_stations(const Plant& plant);

struct StockOfPace {
  auto operator<=>(const StockOfPace&) const = default;

  std::uint32_t pace, stock;
};
/// The stocks in bins that each paced line draws from, in rising order. They are the rows of the stock stops.
std::vector<StockOfPace> stocks_of_paces(const Plant& plant);

/// Days run from midnight, by the clock of the plant's start. This is when the first one of the window began.
Micros first_midnight(const Plant& plant);

}  // namespace simwarp::line
