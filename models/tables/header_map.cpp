#include "models/tables/header_map.hpp"

#include <algorithm>
#include <set>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"
#include "models/tables/time_columns.hpp"

namespace simwarp::tables {
namespace {

/// `balance` has a flag in place of a study.
constexpr std::string_view table_of_tasks = "tasks";

std::string place_of_map(std::string_view table) {
  return table == table_of_tasks ? "--column" : fmt::format("[columns.{}]", table);
}

/// Ours, with the unit of theirs unless it has its own.
std::string with_unit_of_theirs(const std::string& ours, const Notation& theirs) {
  if (Notation own; strip_time_unit(ours, own) != ours) return ours;
  if (theirs.percent) return ours + " (%)";
  if (theirs.naming != Notation::Naming::named) return ours;
  return fmt::format("{} ({})", ours, name_of_unit(theirs.unit));
}

}  // namespace

HeaderMapper::HeaderMapper(const HeaderMap& map, std::string_view table, Identify identify)
    : map_(map), table_(table), identify_(std::move(identify)) {
  std::set<std::string> taken;
  for (const auto& [ours, theirs] : map) {
    if (ours != ignore_key && identify_(ours).empty())
      refuse("{}: {} is no column of the {}; ours goes left of the =, and the file's header right of it",
             place_of_map(table), quote(ours), table);
    if (!taken.insert(key_of(theirs)).second)
      refuse("{}: {} is there twice", place_of_map(table), quote(theirs));
  }
}

std::vector<std::string> HeaderMapper::titles_in(Table::Row row) const {
  std::vector<std::string> titles(row.size());
  std::vector<bool> is_mapped(row.size());
  std::set<std::string> given;
  for (const auto& [ours, theirs] : map_) {
    std::optional<std::size_t> column;
    try {
      column = column_called(row, theirs);
    } catch (const InputError&) {  // check() refuses it, if this is the header
    }
    if (!column) continue;
    is_mapped[*column] = true;
    if (ours == ignore_key) continue;
    titles[*column] = with_unit_of_theirs(ours, with_unit_of(row, *column, {}));
    given.insert(identify_(ours));
  }
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (!is_mapped[column] && (given.empty() || !given.contains(identify_(row[column]))))
      titles[column] = row[column];
  }
  return titles;
}

// Another file of the same kind may have our own headers.
void HeaderMapper::check(Table::Row header) const {
  const std::vector<std::string_view> cells = header.filled_cells();
  const bool has_any = std::ranges::any_of(
      map_, [&](const auto& entry) { return column_called(header, entry.second).has_value(); });
  for (const auto& [ours, theirs] : map_) {
    if (ours == ignore_key) continue;
    const auto column = column_called(header, theirs);
    const auto is_ours = [&, &ours = ours](std::string_view cell) {
      return identify_(cell) == identify_(ours);
    };
    if (!column && (has_any || std::ranges::none_of(cells, is_ours))) {
      refuse("{} names the column {}, which the header lacks; it has {}", place_of_map(table_), quote(theirs),
             list_of(cells));
    }
    if (Notation own; column && strip_time_unit(ours, own) == ours &&
                      with_unit_of(header, *column, {}).naming == Notation::Naming::in_doubt &&
                      names_times(ours)) {
      refuse("{} leaves its unit in doubt; under {}, write it into ours, as in \"{} (min)\"", quote(theirs),
             place_of_map(table_), printable(ours));
    }
  }
}

std::string how_to_map(std::string_view table, std::string_view key, std::string_view theirs) {
  const std::string header = theirs.empty() ? "ITS HEADER" : printable(theirs);
  if (table == table_of_tasks)
    return fmt::format("say which column that is with --column '{}={}'", key, header);
  return fmt::format("say which column that is in a study, with {} = \"{}\" under [columns.{}]", key, header,
                     table);
}

std::string likely_header_in(std::string_view text) {
  std::string seen;
  std::ptrdiff_t most_words = 0;
  for (const char separator : separators) {
    const Table top = Table::preview(text, separator);
    for (std::size_t index = 0; index < top.size(); ++index) {
      const std::vector<std::string_view> cells = top[index].filled_cells();
      const std::ptrdiff_t words = std::ssize(cells) - std::ranges::count_if(cells, starts_like_number);
      if (words <= most_words) continue;
      most_words = words;
      seen = fmt::format(", but row {} has {}", top[index].number(), list_of(cells));
    }
  }
  return seen;
}

void refuse_lookalike(std::string_view header, std::string_view meant, std::string_view table) {
  refuse("{} is not a column, but resembles '{}'; use that name, or one unlike it for a column of notes{}",
         quote(header), meant,
         table == "study" ? ""
                          : fmt::format(". To leave the file as it is, {}, or {} in place of {}",
                                        how_to_map(table, meant, header), ignore_key, meant));
}

}  // namespace simwarp::tables
