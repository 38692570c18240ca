#include "models/line/input/all_stations.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <simwarp/input.hpp>

#include "models/line/input/folded_text.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {

struct AllStations::ReadStation {
  Station station;
  std::uint32_t starting_before;  // in its fold
};

class AllStations::Reader {
 public:
  explicit Reader(const Plant& plant)
      : plant_(plant),
        text_(plant.folds.text()),
        head_(text_.head_table()),
        rows_(text_.rows_under(head_, files_)) {
    rows_.ignore_from();
    rows_.times().take_measured_from(text_.measured);
  }

  const ReadStation* find(const Fold& fold, std::uint32_t position) {
    if (const auto found = kept.find(position); found != kept.end()) return &found->second;
    const auto found = std::ranges::find(recent_, &fold, &ReadFold::fold);
    if (found == recent_.end()) return nullptr;
    std::rotate(recent_.begin(), found, found + 1);
    return &recent_.front().stations[position - fold.first];
  }

  void read(const Fold& fold) {
    const std::string text = text_.file->read(fold.offset, fold.bytes);
    if (fingerprint_of(text) != fold.hash)
      refuse("{}: it has changed since it was loaded, or differs among the ranks",
             printable(plant_.station_file));
    const Table table = Table::read(text, text_.form.place.separator, fold.count);
    auto& [known, stations] = recent_.back();
    known = nullptr;
    stations.clear();
    std::uint32_t starting = 0;
    for (std::uint32_t index = 0; index < fold.count; ++index) {
      stations.push_back({rows_.read(table[index]), starting});
      starting += stations.back().station.start_with;
    }
    known = &fold;
  }

  std::map<std::size_t, ReadStation> kept;

 private:
  struct ReadFold {
    const Fold* fold = nullptr;
    std::vector<ReadStation> stations;
  };

  const Plant& plant_;
  const FoldedText& text_;
  Files files_;  // it reads none
  Table head_;
  StationRows rows_;
  std::array<ReadFold, 4> recent_;  // the latest first
};

AllStations::AllStations(const Plant& plant) : plant_(plant) {}

AllStations::~AllStations() = default;

const AllStations::ReadStation& AllStations::read(const Fold& fold, std::uint32_t position) const {
  if (const ReadStation* known = reader_ ? reader_->find(fold, position) : nullptr) return *known;
  const ScratchMemory scratch;
  if (!reader_) reader_ = std::make_unique<Reader>(plant_);
  reader_->read(fold);
  return *reader_->find(fold, position);
}

const Station& AllStations::operator[](std::size_t position) const {
  const auto wanted = static_cast<std::uint32_t>(position);
  const Fold* fold = plant_.folds.holding(wanted);
  if (fold == nullptr) return plant_.stations[plant_.folds.station_at(wanted)];
  const auto changed = plant_.changed_in_folds.find(wanted);
  return changed != plant_.changed_in_folds.end() ? changed->second : read(*fold, wanted).station;
}

void AllStations::keep(std::span<const std::size_t> positions) {
  const ScratchMemory scratch;
  std::vector<std::uint32_t> in_order(positions.begin(), positions.end());
  std::ranges::sort(in_order);
  for (const std::uint32_t position : in_order) {
    if (const Fold* fold = plant_.folds.holding(position)) {
      const ReadStation& station = read(*fold, position);
      reader_->kept.emplace(position, station);
    }
  }
}

std::uint32_t AllStations::starting_parts_before(std::uint32_t position) const {
  const Fold* fold = plant_.folds.holding(position);
  return fold == nullptr ? 0
                         : plant_.stations[fold->station].start_with + read(*fold, position).starting_before;
}

Station& station_to_change(Plant& plant, std::uint32_t position) {
  if (plant.folds.holding(position) == nullptr) return plant.stations[plant.folds.station_at(position)];
  Station station = AllStations(plant)[position];
  return plant.changed_in_folds[position] = std::move(station);
}

}  // namespace simwarp::line
