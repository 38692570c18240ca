#include "models/line/input/station_rows.hpp"

#include <algorithm>

#include "models/tables/error.hpp"
#include "models/tables/header_map.hpp"
#include "models/tables/keyed_table.hpp"
#include "models/tables/measured_times.hpp"
#include "models/tables/synonyms.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

/// Such a row is a station, even if that is called "s" or "h".
bool has_only_a_name(const std::vector<std::string>& titles, Table::Row row) {
  return row.filled_cells().size() == 1 && row.size() <= titles.size() &&
         key_of(titles[row.size() - 1]) == "name";
}

HeaderMapper station_mapper(const HeaderMap& headers) {
  return {headers, "stations", [](std::string_view title) {
            const auto column = Column::named(title, {});
            return column ? column->title() : "";
          }};
}

std::string place_of_cell(const Station& station, const std::string& title) {
  if (station.name.empty()) return fmt::format("row {}, {}", station.row, printable(title));
  return fmt::format("row {} ({}), {}", station.row, printable(station.name), printable(title));
}

}  // namespace

HeaderPlace find_header(std::string_view text, const HeaderMap& headers) {
  const HeaderMapper mapper = station_mapper(headers);
  HeaderPlace best;
  for (const char separator : separators) {
    const Table top = Table::preview(text, separator);
    for (std::size_t index = 0; index < top.size(); ++index) {
      std::set<std::string_view> known;
      for (const std::string& cell : mapper.titles_in(top[index])) {
        if (cell.empty()) continue;
        if (const auto column = Column::named(cell, {})) known.insert(column->key);
      }
      if (top[index][0].starts_with('#') && !known.contains("name")) continue;
      if (known.size() > best.known_columns) best = {separator, index, known.size()};
      if (known.contains("name") && known.contains("cycle")) break;
    }
  }
  return best;
}

StationRows::StationRows(const Table& table, const TableForm& form, const std::string& file, Files& files,
                         Cycles cycles, const HeaderMap& headers)
    : header_(table[form.place.row]),
      separator_(form.place.separator),
      file_(file),
      files_(files),
      times_(file, files) {
  const std::size_t below = form.place.row + 1;
  const bool may_have_units =
      below < table.size() && !has_only_a_name(station_mapper(headers).titles_in(header_), table[below]);
  const auto units = may_have_units ? units_row(table[below], form.notation) : std::nullopt;
  first_row_ = units ? below + 1 : below;
  std::vector<Notation> notations = units.value_or(std::vector<Notation>());
  notations.resize(header_.size(), form.notation);
  at_place([&] { return fmt::format("row {}", header_.number()); },
           [&] { read_header(notations, cycles, headers); });
}

StationRows::StationRows(const StationRows& first, Files& files)
    : header_(first.header_),
      separator_(first.separator_),
      files_(files),
      warned_of_(first.warned_of_),
      times_(first.times_, files),
      columns_(first.columns_) {}

void StationRows::read_header(const std::vector<Notation>& notations, Cycles cycles,
                              const HeaderMap& headers) {
  const HeaderMapper mapper = station_mapper(headers);
  mapper.check(header_);
  const std::vector<std::string> mapped = mapper.titles_in(header_);
  std::set<std::string> titles;
  for (std::size_t index = 0; index < header_.size(); ++index) {
    auto& column = columns_.emplace_back(Column::checked(mapped[index], notations[index]));
    if (column && column->qualifier.empty() && mapped[index] == header_[index])
      heed_other_headers(header_, index, column->holds(), column->notation);
    if (column && !titles.insert(column->title()).second)
      refuse("the column {} is there twice", quote(header_[index]));
    if (!column && !mapped[index].empty()) {
      files_.warn(fmt::format("{}: the column {} is ignored{}", file_, quote(header_[index]),
                              hint_for(header_[index], station_keys())));
    }
  }
  for (const std::string_view required : {"name", "cycle"}) {
    if (required == "cycle" && cycles == Cycles::optional) continue;
    if (std::none_of(columns_.begin(), columns_.end(),
                     [&](const auto& c) { return c && c->key == required; })) {
      const std::vector<std::string_view> cells = header_.filled_cells();
      const auto meant = std::ranges::find_if(cells, [&](std::string_view cell) {
        return !meant_by(cell, {&required, 1}).empty();
      });
      const std::string_view theirs = meant == cells.end() ? "" : *meant;
      refuse("the header has no column '{}'; it has {}; {}{}", required, list_of(cells),
             theirs.empty() ? "" : fmt::format("write it for {}, or ", quote(theirs)),
             how_to_map("stations", required, theirs));
    }
  }
}

bool StationRows::is_no_station(Table::Row row) {
  if (is_comment(row)) return true;
  std::size_t first = 0;
  while (first < columns_.size() && (!columns_[first] || row[first].empty())) ++first;
  if (first == columns_.size() && row.size() <= columns_.size()) return true;
  const std::size_t last = header_.size() - 1;
  return row[last] == header_[last] && row.filled_cells() == header_.filled_cells();
}

bool StationRows::is_summary(Table::Row row) {
  const std::string_view name = cell_under("name", row);
  if (!is_summary_label(name.empty() ? row[0] : name) || !cell_under("from", row).empty()) return false;
  warn_once(row, "is left out as a row of totals; if it is a station, rename it");
  return true;
}

Station StationRows::read(Table::Row row) {
  if (is_summary_label(cell_under("name", row)) && cell_under("from", row).empty())
    warn_once(row, "is taken for a station; if it is a row of totals, delete it");
  Station station;
  station.row = row.number();
  std::size_t next = 0;
  for (const auto& column : columns_) {
    if (!column) {
      ++next;
      continue;
    }
    const std::string_view value =
        column->holds() == Holds::time ? take_time_cell(row, next, separator_, joined_) : row[next++];
    if (value.empty() || (ignores_from_ && column->key == "from")) continue;
    at_place([&] { return place_of_cell(station, column->title()); },
             [&] { column->set(station, value, times_); });
  }
  // Past a last column of notes, more cells are only more of the note.
  if (next < row.size() && (columns_.back() || is_digit(row[next].empty() ? ' ' : row[next].front()))) {
    refuse("row {}: {} stands beyond the header's last column; put a value that holds a '{}' in quotes",
           row.number(), quote(row[row.size() - 1]), printable({&separator_, 1}));
  }
  if (station.name.empty()) refuse("row {}: the name is empty; every station needs one", row.number());
  return station;
}

std::string_view StationRows::cell_under(std::string_view key, Table::Row row) const {
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    if (const auto& column = columns_[index]; column && column->key == key) return row[index];
  }
  return {};
}

void StationRows::warn_once(Table::Row row, std::string_view text) {
  if (!warned_of_.insert(text).second) return;
  const std::string_view name = cell_under("name", row);
  files_.warn(
      fmt::format("{}: row {} ({}) {}", file_, row.number(), quote(name.empty() ? row[0] : name), text));
}

// People also number their stations, as in `#1 press`.
bool StationRows::is_comment(Table::Row row) {
  if (!row[0].starts_with('#')) return false;
  const std::string_view cycle = cell_under("cycle", row);
  if (cycle.empty() ? row.size() == 1 : !is_digit(cycle[0]) && cycle.find('(') == std::string_view::npos)
    return true;
  if (row[0].size() > 1 && is_digit(row[0][1])) {
    if (columns_[0]) warn_once(row, "is taken for a station; to skip it, put a space after the #");
    return false;
  }
  if (!cycle.empty()) warn_once(row, "is skipped as a comment, like every row that starts with #");
  return true;
}

}  // namespace simwarp::line
