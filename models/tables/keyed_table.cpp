#include "models/tables/keyed_table.hpp"

#include <algorithm>
#include <set>

#include "models/tables/error.hpp"
#include "models/tables/header_map.hpp"
#include "models/tables/synonyms.hpp"
#include "models/tables/text.hpp"

namespace simwarp::tables {
namespace {

/// The key of each cell. A column's own name wins over another word for it.
std::vector<std::string_view> keys_in(const std::vector<std::string>& titles, const KeyedTable::Form& form) {
  std::vector<std::string_view> keys(titles.size());
  Notation ignored;
  for (std::size_t index = 0; index < titles.size(); ++index)
    keys[index] = known_key(strip_unit(titles[index], ignored), form.keys);
  const std::vector<std::string_view> exact = keys;
  for (std::size_t index = 0; index < titles.size(); ++index) {
    if (!keys[index].empty()) continue;
    std::string_view meant = key_in_header(titles[index], form.keys, form.holds, ignored);
    if (meant.empty()) meant = meant_by(strip_unit(titles[index], ignored), form.by_meaning);
    if (std::ranges::find(exact, meant) == exact.end()) keys[index] = meant;
  }
  return keys;
}

}  // namespace

std::string_view take_time_cell(Table::Row row, std::size_t& next, char separator, std::string& joined) {
  const std::string_view cell = row[next++];
  if (cell.find('(') == std::string_view::npos || cell.find(')') != std::string_view::npos) return cell;
  joined = cell;
  for (std::size_t index = next; index < row.size(); ++index) {
    joined.append(separator == ';' ? "; " : ", ").append(row[index]);
    if (row[index].ends_with(')')) {
      next = index + 1;
      return joined;
    }
  }
  return cell;
}

KeyedTable::KeyedTable(const std::string& file, const Form& form, Files& files, const HeaderMap& headers)
    : holds_(form.holds) {
  const HeaderMapper mapper(headers, form.sheet, [&](std::string_view title) {
    Notation ignored;
    return std::string(key_in_header(title, form.keys, form.holds, ignored));
  });
  const std::string text = files.read(file, limits::table_bytes, form.sheet);
  std::size_t most_known = 0;
  for (const char separator : separators) {
    const Table top = Table::preview(text, separator);
    for (std::size_t index = 0; index < top.size(); ++index) {
      const std::vector<std::string_view> keys = keys_in(mapper.titles_in(top[index]), form);
      std::set<std::string_view> known(keys.begin(), keys.end());
      known.erase(std::string_view());
      if (known.size() <= most_known || top[index][0].starts_with("# ")) continue;
      most_known = known.size();
      separator_ = separator;
      header_ = index;
    }
  }
  if (most_known == 0) {
    refuse("found no header; the table needs a row such as {}{}{}", form.example, likely_header_in(text),
           form.sheet == "study" ? "" : "; for each, " + how_to_map(form.sheet, form.keys.front()));
  }
  table_ = Table::read(text, separator_, form.most_records);
  at_place([&] { return fmt::format("row {}", table_[header_].number()); },
           [&] {
             mapper.check(table_[header_]);
             read_header(file, form, files, mapper.titles_in(table_[header_]));
           });
}

void KeyedTable::read_header(const std::string& file, const Form& form, Files& files,
                             const std::vector<std::string>& titles) {
  const Table::Row header = table_[header_];
  const Notation usual = table_.notation();
  const auto units = header_ + 1 < table_.size() ? units_row(table_[header_ + 1], usual) : std::nullopt;
  first_row_ = header_ + (units ? 2 : 1);
  const std::vector<std::string_view> keys = keys_in(titles, form);
  bool wants_hint = !form.hinted.empty() && std::ranges::count(keys, form.hinted) == 0;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    Cell& column = columns_.emplace_back(
        Cell{keys[index], {}, units && index < units->size() ? (*units)[index] : usual});
    const std::string_view title = strip_unit(titles[index], column.notation);
    if (!column.key.empty()) {
      key_in_header(titles[index], form.keys, form.holds, column.notation);
      if (titles[index] == header[index])
        heed_other_headers(header, index, form.holds(column.key), column.notation);
      const auto first = static_cast<std::size_t>(std::ranges::find(keys, column.key) - keys.begin());
      if (first != index) {
        refuse("{} and {} both stand for '{}'; call the right one so, and no other", quote(header[first]),
               quote(header[index]), column.key);
      }
    } else if (const std::string_view meant = resembled(title, form.keys);
               !meant.empty() && std::ranges::find(keys, meant) == keys.end()) {
      refuse_lookalike(header[index], meant, form.sheet);
    } else if (!title.empty()) {
      files.warn(fmt::format("{}: the column {} is ignored{}", file, quote(header[index]),
                             meant.empty() ? hint_for(title, form.keys) : ""));
      if (wants_hint && !meant_by(title, {&form.hinted, 1}).empty()) column.key = hint_key;
      wants_hint = wants_hint && column.key.empty();
    }
  }
  for (const std::string_view key : form.required) {
    if (std::ranges::find(keys, key) == keys.end()) {
      refuse("the header has no column '{}'; it has {}, and should be such as {}{}", key,
             list_of(header.filled_cells()), form.example,
             form.sheet == "study" ? "" : "; or " + how_to_map(form.sheet, key));
    }
  }
}

void KeyedTable::for_each_row(
    const std::function<void(std::uint32_t, const std::vector<Cell>&)>& read) const {
  const Table::Row header = table_[header_];
  std::vector<Cell> cells;
  std::string joined;
  for (std::size_t index = first_row_; index < table_.size(); ++index) {
    const Table::Row row = table_[index];
    const bool is_comment = row[0].starts_with('#') && !(row[0].size() > 1 && is_digit(row[0][1]));
    if (is_comment || (row[0] == header[0] && row.filled_cells() == header.filled_cells())) continue;
    cells.clear();
    std::size_t next = 0;
    for (const Cell& column : columns_) {
      const std::string_view value =
          holds_(column.key) == Holds::time ? take_time_cell(row, next, separator_, joined) : row[next++];
      if (!column.key.empty() && !value.empty())
        cells.push_back({column.key, std::string(value), column.notation});
    }
    if (next < row.size() && !columns_.back().key.empty() && columns_.back().key != hint_key) {
      refuse("row {}: {} stands beyond the header's last column; put a value that holds a '{}' in quotes",
             row.number(), quote(row[row.size() - 1]), printable({&separator_, 1}));
    }
    if (cells.size() > 1 || (cells.size() == 1 && cells[0].key != hint_key)) read(row.number(), cells);
  }
}

}  // namespace simwarp::tables
