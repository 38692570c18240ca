#include "models/line/input/station_table.hpp"

#include <algorithm>
#include <set>

#include "models/line/in_pieces.hpp"
#include "models/line/input/error.hpp"
#include "models/line/input/fields.hpp"
#include "models/line/input/keyed_table.hpp"
#include "models/line/input/measured_times.hpp"
#include "models/line/input/synonyms.hpp"
#include "models/line/input/table.hpp"
#include "models/line/input/text.hpp"

namespace simwarp::line {
namespace {

struct HeaderPlace {
  char separator = ',';
  std::size_t row = 0;
  std::size_t known_columns = 0;
};

/// The header is the row, and the separator the one, that give the most known columns.
HeaderPlace find_header(std::string_view text) {
  HeaderPlace best;
  for (const char separator : separators) {
    const Table top = Table::preview(text, separator);
    for (std::size_t index = 0; index < top.size(); ++index) {
      std::set<std::string_view> known;
      for (const std::string_view cell : top[index].filled_cells()) {
        if (const auto column = Column::named(cell, {})) known.insert(column->key);
      }
      if (top[index][0].starts_with('#') && !known.contains("name")) continue;
      if (known.size() > best.known_columns) best = {separator, index, known.size()};
      if (known.contains("name") && known.contains("cycle")) break;
    }
  }
  return best;
}

/// Names the row that looks most like a header, and what its cells should be called.
[[noreturn]] void refuse_missing_header(std::string_view text) {
  std::string seen;
  std::pair<std::size_t, std::size_t> best;  // cells that resemble a column, and all cells
  for (const char separator : separators) {
    const Table top = Table::preview(text, separator);
    for (std::size_t index = 0; index < top.size(); ++index) {
      const std::vector<std::string_view> cells = top[index].filled_cells();
      std::vector<std::string> hints;
      for (const std::string_view cell : cells) {
        const std::string_view meant = key_of(cell) == "station" ? "name" : resembled(cell, station_keys);
        if (!meant.empty()) hints.push_back(fmt::format("'{}' for {}", meant, quote(cell)));
      }
      if (std::pair(hints.size(), cells.size()) <= best) continue;
      best = {hints.size(), cells.size()};
      seen = fmt::format(", but row {} has {}", top[index].number(), list_of(cells, 8));
      if (!hints.empty())
        seen += "; write " + list_of(std::vector<std::string_view>(hints.begin(), hints.end()), 8);
    }
  }
  refuse("found no header; the table needs a row such as name,cycle,buffer_after above its stations{}", seen);
}

/// Such a row is a station, even if that is called "s" or "h".
bool has_only_a_name(Table::Row header, Table::Row row) {
  return row.filled_cells().size() == 1 && key_of(header[row.size() - 1]) == "name";
}

class StationRows {
 public:
  /// `notations` has one for each cell of the header.
  StationRows(Table::Row header, const std::vector<Notation>& notations, char separator,
              const std::string& file, Files& files, Cycles cycles)
      : header_(header), separator_(separator), file_(file), files_(files), setter_(file, files) {
    std::set<std::string> titles;
    for (std::size_t index = 0; index < header.size(); ++index) {
      const auto& column = columns_.emplace_back(Column::checked(header[index], notations[index]));
      if (column && !titles.insert(column->title()).second)
        refuse("the column {} is there twice", quote(header[index]));
      if (!column && !header[index].empty()) {
        files.warn(fmt::format("{}: the column {} is ignored{}", file, quote(header[index]),
                               hint_for(header[index], station_keys)));
      }
    }
    for (const std::string_view required : {"name", "cycle"}) {
      if (required == "cycle" && cycles == Cycles::optional) continue;
      if (std::none_of(columns_.begin(), columns_.end(),
                       [&](const auto& c) { return c && c->key == required; })) {
        std::string hint;
        for (const std::string_view cell : header.filled_cells()) {
          if (hint.empty() && !meant_by(cell, {&required, 1}).empty())
            hint = fmt::format("; write it for {}", quote(cell));
        }
        refuse("the header has no column '{}'; it has {}{}", required, list_of(header.filled_cells()), hint);
      }
    }
  }

  /// For rows that are read out of turn, with closed files.
  StationRows(const StationRows& first, Files& files)
      : header_(first.header_),
        separator_(first.separator_),
        files_(files),
        warned_of_(first.warned_of_),
        setter_(first.setter_, files),
        columns_(first.columns_) {}

  /// A comment, a row with nothing but notes, or the header once more at the top of a page.
  bool is_no_station(Table::Row row) {
    if (is_comment(row)) return true;
    std::size_t first = 0;
    while (first < columns_.size() && (!columns_[first] || row[first].empty())) ++first;
    if (first == columns_.size() && row.size() <= columns_.size()) return true;
    const std::size_t last = header_.size() - 1;
    return row[last] == header_[last] && row.filled_cells() == header_.filled_cells();
  }

  /// `Total` or the like, where it stands below the last station.
  bool is_summary(Table::Row row) {
    const std::string_view name = cell_under("name", row);
    if (!is_summary_label(name.empty() ? row[0] : name) || !cell_under("from", row).empty()) return false;
    warn_once(row, "is left out as a row of totals; if it is a station, rename it");
    return true;
  }

  Station read(Table::Row row) {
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
          holds_times(column->key) ? take_time_cell(row, next, separator_, joined_) : row[next++];
      if (value.empty()) continue;
      at_place([&] { return place_of(station, column->title()); },
               [&] { setter_.set(station, *column, value); });
    }
    // Past a last column of notes, more cells are only more of the note.
    if (next < row.size() && (columns_.back() || is_digit(row[next].empty() ? ' ' : row[next].front()))) {
      refuse("row {}: {} stands beyond the header's last column; put a value that holds a '{}' in quotes",
             row.number(), quote(row[row.size() - 1]), printable({&separator_, 1}));
    }
    if (station.name.empty()) refuse("row {}: the name is empty; every station needs one", row.number());
    return station;
  }

 private:
  std::string_view cell_under(std::string_view key, Table::Row row) const {
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      if (const auto& column = columns_[index]; column && column->key == key) return row[index];
    }
    return {};
  }

  void warn_once(Table::Row row, std::string_view text) {
    if (!warned_of_.insert(text).second) return;
    const std::string_view name = cell_under("name", row);
    files_.warn(
        fmt::format("{}: row {} ({}) {}", file_, row.number(), quote(name.empty() ? row[0] : name), text));
  }

  /// People also number their stations, as in `#1 press`.
  bool is_comment(Table::Row row) {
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

  static std::string place_of(const Station& station, const std::string& title) {
    if (station.name.empty()) return fmt::format("row {}, {}", station.row, printable(title));
    return fmt::format("row {} ({}), {}", station.row, printable(station.name), printable(title));
  }

  Table::Row header_;
  char separator_;
  std::string_view file_;
  Files& files_;
  std::set<std::string_view> warned_of_;
  FieldSetter setter_;
  std::vector<std::optional<Column>> columns_;
  std::string joined_;
};

/// Pieces of the table are read side by side. Each stops at a row that needs a new file or a message, since
/// those must come in turn. So the first unfinished piece goes ahead alone, and the others then try again.
std::vector<Station> read_stations(const Table& table, std::size_t first, std::size_t end,
                                   StationRows& rows) {
  std::vector<Station> stations(end - first);
  std::vector<std::size_t> unread(pieces_for(stations.size()));
  for (std::size_t piece = 0; piece < unread.size(); ++piece) unread[piece] = piece * indices_in_piece;
  const auto end_of = [&](std::size_t piece) {
    return std::min((piece + 1) * indices_in_piece, stations.size());
  };
  const auto read_on = [&](std::size_t piece, StationRows& reader) {
    for (std::size_t next = unread[piece]; next < end_of(piece); unread[piece] = ++next) {
      if (const Table::Row row = table[first + next]; !reader.is_no_station(row))
        stations[next] = reader.read(row);
    }
  };
  const auto try_out_of_turn = [&](std::size_t piece) {
    if (unread[piece] == end_of(piece)) return;
    Files closed = Files::closed();
    StationRows reader(rows, closed);
    try {
      read_on(piece, reader);
    } catch (const InputError&) {
    }
  };
  int tries_left = 16;
  for (std::size_t piece = 0; piece < unread.size(); ++piece) {
    if (unread[piece] == end_of(piece)) continue;
    read_on(piece, rows);
    if (tries_left-- > 0) for_each_piece(unread.size(), try_out_of_turn);
  }
  const auto is_gap = [](const Station& station) { return station.name.empty(); };
  if (sum_of(stations.size(), [&](std::uint32_t index) { return is_gap(stations[index]) ? 1 : 0; }) > 0)
    std::erase_if(stations, is_gap);
  return stations;
}

}  // namespace

std::vector<Station> read_station_table(std::string_view text, const std::string& file, Files& files,
                                        Cycles cycles) {
  const HeaderPlace place = find_header(text);
  const Table table =
      Table::read(text, place.separator, limits::stations + place.row + 2, limits::station_cells);
  if (place.known_columns == 0) refuse_missing_header(text);
  const Table::Row header = table[place.row];
  const Notation usual = table.notation();
  const bool may_have_units = place.row + 1 < table.size() && !has_only_a_name(header, table[place.row + 1]);
  const auto units = may_have_units ? units_row(table[place.row + 1], usual) : std::nullopt;
  const std::size_t first = place.row + (units ? 2 : 1);
  std::vector<Notation> notations = units.value_or(std::vector<Notation>());
  notations.resize(header.size(), usual);
  StationRows rows =
      at_place([&] { return fmt::format("row {}", header.number()); },
               [&] { return StationRows(header, notations, place.separator, file, files, cycles); });
  std::size_t end = table.size();
  while (end > first + 1 && (rows.is_no_station(table[end - 1]) || rows.is_summary(table[end - 1]))) --end;
  std::vector<Station> stations = read_stations(table, first, end, rows);
  if (stations.size() > limits::stations)
    refuse("it has more than {} rows, which is the limit", limits::stations);
  return stations;
}

}  // namespace simwarp::line
