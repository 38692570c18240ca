#include "models/line/loading/outline.hpp"

#include <algorithm>

#include "models/line/input/station_table.hpp"

namespace simwarp::line {

// Empty rows take the place of each fold, so that the others keep their numbers.
void read_outline(const Outline& outline, Plant& plant, Files& files) {
  std::string text;
  std::vector<Fold> folds;
  std::vector<std::uint32_t> rows_above;
  std::uint32_t rows = 0;
  for (const Outline::Part& part : outline.parts) {
    std::size_t done = 0;
    for (const Outline::Gap& gap : part.gaps) {
      text.append(part.text, done, gap.text_before - done).append(gap.rows, '\n');
      done = gap.text_before;
      folds.push_back(gap.fold);
      rows_above.push_back(rows + gap.rows_before);
    }
    text.append(part.text, done);
    rows += part.rows;
  }
  files.count_as_read(plant.station_file, static_cast<std::size_t>(outline.table.file->size()),
                      outline.fingerprint);
  auto table = std::make_shared<FoldedText>(outline.table);
  plant.stations = read_unfolded_rows(text, *table, files, cycles_in(plant));
  for (std::size_t index = 0; index < folds.size(); ++index) {
    const auto stand_in = std::ranges::lower_bound(plant.stations, rows_above[index], {}, &Station::row);
    folds[index].station = static_cast<std::uint32_t>(stand_in - plant.stations.begin());
    if (Station& next = stand_in[1]; !next.details->from.empty())
      next.details.edit().from = {{.names = {stand_in->name}}};
  }
  plant.folds = {std::move(folds), std::move(table)};
}

}  // namespace simwarp::line
