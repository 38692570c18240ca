// The rows of a long table that a plant does not hold.
//
// Most stations of a large plant just take from the row above. A run of them changes nothing about the flow,
// so it is folded behind the station before it, which stands for it in the Flow. Whoever needs its stations
// reads them from the file. A station's *position* counts all stations, and is its number everywhere from the
// Layout on. Its index counts only those held, and serves to check and cut a plant in the time that those
// take.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace simwarp::line {

struct FoldedText;

struct Fold {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& count& offset& bytes& hash& machines& start_with& least_capacity& failures_per_hour;
    archive& working_clocks& calendar_clocks& is_random& passage& window& sizes;
  }

  std::uint32_t end() const { return first + count; }
  bool holds(std::uint32_t position) const { return position - first < count; }

  std::uint32_t station = 0;  // that stands for it
  std::uint32_t first = 0;    // position
  std::uint32_t count = 0;

  std::uint32_t bytes = 0;  // of its text
  std::int64_t offset = 0;
  std::uint64_t hash = 0;

  // Over its stations.
  std::int64_t machines = 0, start_with = 0;
  double least_capacity = 0, failures_per_hour = 0;
  std::uint32_t working_clocks = 0, calendar_clocks = 0;
  bool is_random = false;
  double passage = 0, window = 0;   // the sum and the longest of their StationScale
  std::vector<std::uint8_t> sizes;  // the machines of each, up to 255; empty if all have one
};

/// Sources follow the stations, by index and by position.
class Folds {
 public:
  Folds() = default;
  /// They must be in order. It works out their positions.
  Folds(std::vector<Fold> folds, std::shared_ptr<const FoldedText> text);

  bool empty() const { return all_.empty(); }
  std::span<const Fold> all() const { return all_; }
  std::uint32_t stations() const { return empty() ? 0 : folded_up_to(all_.back()); }
  const FoldedText& text() const { return *text_; }

  /// Null if there is none, like the next.
  const Fold* after(std::uint32_t station) const;
  const Fold* holding(std::uint32_t position) const;

  std::uint32_t position_of(std::uint32_t station) const {
    return empty() ? station : station + folded_before(station);
  }
  /// That of the last station that it stands for.
  std::uint32_t last_position_of(std::uint32_t station) const { return position_of(station + 1) - 1; }
  /// The station that is there, or that stands for it.
  std::uint32_t station_at(std::uint32_t position) const {
    return empty() ? position : find_station(position);
  }

 private:
  static std::uint32_t folded_up_to(const Fold& fold) { return fold.end() - fold.station - 1; }

  std::uint32_t folded_before(std::uint32_t station) const;
  std::uint32_t find_station(std::uint32_t position) const;
  const Fold* last_begun(std::uint32_t position) const;

  static constexpr unsigned block_bits = 10;

  std::vector<Fold> all_;
  std::vector<std::uint32_t> begun_before_;  // how many folds, for each block of positions
  std::shared_ptr<const FoldedText> text_;
};

}  // namespace simwarp::line
