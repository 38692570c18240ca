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

enum class Topic : std::uint8_t { orders, steps, paces, carriers, shifts, days, crew_shifts };
inline constexpr std::array all_topics{Topic::orders, Topic::steps, Topic::paces,      Topic::carriers,
                                       Topic::shifts, Topic::days,  Topic::crew_shifts};

struct TopicForm {
  std::string_view key;     // of its list in the JSON
  std::string_view prefix;  // of its figures in the CSV
  std::span<const std::string_view> figures;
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

/// Days run from midnight, by the clock of the plant's start. This is when the first one of the window began.
Micros first_midnight(const Plant& plant);

}  // namespace simwarp::line
