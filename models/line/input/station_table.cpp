#include "models/line/input/station_table.hpp"

#include <algorithm>

#include "models/line/plant/columns.hpp"
#include "models/line/plant/in_pieces.hpp"
#include "models/tables/error.hpp"
#include "models/tables/header_map.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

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
        const std::string_view meant = key_of(cell) == "station" ? "name" : resembled(cell, station_keys());
        if (!meant.empty()) hints.push_back(fmt::format("'{}' for {}", meant, quote(cell)));
      }
      if (std::pair(hints.size(), cells.size()) <= best) continue;
      best = {hints.size(), cells.size()};
      seen = fmt::format(", but row {} has {}", top[index].number(), list_of(cells, 8));
      if (!hints.empty())
        seen += "; write " + list_of(std::vector<std::string_view>(hints.begin(), hints.end()), 8);
    }
  }
  refuse("found no header; the table needs a row such as name,cycle,buffer_after above its stations{}; or {}",
         seen, how_to_map("stations", "name"));
}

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

std::vector<Station> read_below_header(const Table& table, StationRows& rows) {
  const std::size_t first = rows.first_row();
  std::size_t end = table.size();
  while (end > first + 1 && (rows.is_no_station(table[end - 1]) || rows.is_summary(table[end - 1]))) --end;
  std::vector<Station> stations = read_stations(table, first, end, rows);
  if (stations.size() > limits::stations) refuse_more_rows_than(limits::stations);
  return stations;
}

Table split_station_table(std::string_view text, HeaderPlace place) {
  return Table::read(text, place.separator, limits::stations, limits::station_cells);
}

}  // namespace

std::vector<Station> read_station_table(std::string_view text, const std::string& file, Files& files,
                                        Cycles cycles, const HeaderMap& headers) {
  const HeaderPlace place = find_header(text, headers);
  const Table table = split_station_table(text, place);
  if (place.known_columns == 0) refuse_missing_header(text);
  StationRows rows(table, {place, table.notation()}, file, files, cycles, headers);
  return read_below_header(table, rows);
}

std::vector<Station> read_unfolded_rows(std::string_view text, FoldedText& whole, Files& files,
                                        Cycles cycles) {
  const Table table = split_station_table(text, whole.form.place);
  StationRows rows(table, whole.form, whole.path, files, cycles);
  std::vector<Station> stations = read_below_header(table, rows);
  whole.measured = rows.times().measured();
  return stations;
}

}  // namespace simwarp::line
