// What a plant's figures are of, so that those of two plants can be paired.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/line/results/estimates.hpp"

namespace simwarp::line {

/// A group of figures as the tidy CSV names it.
struct NamedGroup {
  std::string_view subject;
  std::string_view prefix;  // of each figure's name
  FigureGroup group;
  std::optional<std::size_t> station;
  const RowLabel* label = nullptr;  // of a topic's row
};

/// The list of figures lacks those of the stations if they are in a table.
enum class Groups : std::uint8_t { all, in_list };

void for_each_group(const Plant& plant, const FigurePlaces& places, Groups groups,
                    const std::function<void(const NamedGroup&)>& visit);

/// Pairs the figures of other plants with those of the same name in one plant.
class FigurePairing {
 public:
  explicit FigurePairing(const Plant& first);

  /// For Scenario::counterparts. It is empty if both plants have the same figures in the same order.
  std::vector<std::size_t> counterparts_of(const Plant& other) const;

 private:
  /// Several groups may have one name, such as two rows of an order. They are paired in their order.
  std::map<std::string, std::vector<std::size_t>> starts_;
  std::size_t size_;
};

/// For Scenario::counterpart_of_row. It reads the names when it is first asked.
std::function<std::size_t(std::size_t)> pair_stations(std::shared_ptr<const Plant> first,
                                                      std::shared_ptr<const Plant> other);

/// The figures by which alternatives are judged.
enum class KeyFigure : std::uint8_t { throughput, lead_time, wip, on_time, last_finish, rate_to_last_order };
inline constexpr std::array key_figures{KeyFigure::throughput,  KeyFigure::lead_time,
                                        KeyFigure::wip,         KeyFigure::on_time,
                                        KeyFigure::last_finish, KeyFigure::rate_to_last_order};

/// As in the JSON.
std::string_view name_of(KeyFigure figure);

/// Among the figures of flatten().
std::size_t place_of(KeyFigure figure, const FigurePlaces& places);

/// One estimate for each of `key_figures`.
class KeyEstimates {
 public:
  KeyEstimates() = default;

  /// From a list in the order of flatten(). One that is too short gives NaN.
  KeyEstimates(const FigurePlaces& places, std::span<const Estimate> all);

  /// From a list in the order of `key_figures`.
  explicit KeyEstimates(std::span<const Estimate> keys);

  const Estimate& operator[](KeyFigure figure) const { return estimates_[static_cast<std::size_t>(figure)]; }

 private:
  std::array<Estimate, key_figures.size()> estimates_;
};

}  // namespace simwarp::line
