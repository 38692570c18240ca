#include "models/tables/log_rows.hpp"

#include <algorithm>
#include <numeric>

#include "models/tables/day_fractions.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"
#include "models/tables/workbook/cells.hpp"

namespace simwarp::tables {
namespace {

/// #N/A is what a look-up gives for a scan that is missing. Other errors are faults of the workbook.
bool is_gap_in_log(std::string_view cell) {
  if (cell.empty()) return true;
  if (is_digit(cell.front())) return false;
  if (is_faulty_cell(cell)) return cell.ends_with("#N/A>");
  return is_missing_value(cell) && (!cell.starts_with('#') || lower(cell) == "#n/a");
}

/// Such as 46083.25035, which is what becomes of a timestamp that has lost its format in a spreadsheet.
bool looks_like_day_number(std::string_view cell) {
  return cell.size() > 9 && cell.find_first_not_of("0123456789") == 5 && (cell[5] == '.' || cell[5] == ',') &&
         is_digit(cell.back()) && cell[0] >= '3' && cell[0] <= '5';
}

template <class Read>
auto at_log_cell(Table::Row row, std::string_view title, const Read& read) {
  return at_place(
      [&] { return fmt::format("row {}{}{}", row.number(), title.empty() ? "" : ", ", printable(title)); },
      read);
}

}  // namespace

LogRows::LogRows(TimeTable& source, const ColumnPlace& place, const std::vector<RowCondition>& conditions,
                 Micros unit)
    : split_(source.split_at(place.separator)),
      place_(place),
      header_end_(place.first_row),
      header_(place.first_row > 0 ? split_.table[place.first_row - 1] : Table::Row()),
      conditions_(conditions) {
  const Table& table = split_.table;
  Notation usual = split_.notation;
  usual.unit = unit;
  for (std::size_t index = 0; index < std::max(header_.size(), place.column + 1); ++index)
    notations_.push_back(with_unit_of(header_, index, usual));
  if (place_.first_row < table.size() && units_row(table[place_.first_row], usual)) {
    const Table::Row units = table[place_.first_row++];
    for (std::size_t index = 0; index < notations_.size(); ++index)
      notations_[index] = with_unit_in(units[index], notations_[index]).value_or(notations_[index]);
  }
  std::vector<std::size_t> columns(conditions.size());
  for (std::size_t index = 0; index < conditions.size(); ++index)
    columns[index] = column(conditions[index].column);
  for (const std::uint32_t index : candidates(conditions)) {
    const Table::Row row = table[index];
    bool matches = index >= place_.first_row && is_record(row);
    for (std::size_t each = 0; matches && each < columns.size(); ++each)
      matches = conditions[each].holds_for(row[columns[each]]);
    if (!matches) continue;
    check_width(row, place_);
    rows_.push_back(row);
  }
  if (rows_.size() > limits::measured_times) refuse_more_rows_than(limits::measured_times);
  if (rows_.empty()) refuse_no_match(conditions);
}

std::size_t LogRows::column(std::string_view name) const {
  auto found = column_called(header_, name);
  for (std::size_t up = 2; !found && up <= std::min(header_end_, most_header_rows); ++up)
    found = column_called(split_.table[header_end_ - up], name);
  if (!found) refuse("it has no column {}; it has {}", quote(name), list_of(header_.filled_cells()));
  return *found;
}

// An index spares each of a thousand stations a pass over the whole log.
std::vector<const std::vector<std::uint32_t>*> LogRows::rows_with(std::size_t column,
                                                                  const RowCondition::Value& value) const {
  const Table& table = split_.table;
  auto& rows_by_value = split_.rows_by_value[column];
  for (std::uint32_t index = 0, end = rows_by_value.empty() ? static_cast<std::uint32_t>(table.size()) : 0;
       index < end; ++index)
    rows_by_value[lower(table[index][column])].push_back(index);
  std::vector<const std::vector<std::uint32_t>*> lists;
  for (auto entry = rows_by_value.lower_bound(value.text);
       entry != rows_by_value.end() &&
       (value.is_prefix ? entry->first.starts_with(value.text) : entry->first == value.text);
       ++entry)
    lists.push_back(&entry->second);
  return lists;
}

void LogRows::check_cells_under(std::size_t column) const {
  if (!split_.checked_columns.insert(column).second) return;
  for (std::size_t index = place_.first_row; index < split_.table.size(); ++index) {
    const Table::Row row = split_.table[index];
    if (!is_gap_in_log(row[column])) at_log_cell(row, header_[column], [&] { check_cell(row[column]); });
  }
}

TimeColumn LogRows::with_warnings(TimeColumn found) const {
  for (const RowCondition& condition : conditions_) {
    const std::size_t of = column(condition.column);
    for (const RowCondition::Value& value : condition.values) {
      if (value.text.empty() || !rows_with(of, value).empty()) continue;
      found.warnings.push_back(fmt::format("no row has {} under {}; check its spelling",
                                           quote(value.text + (value.is_prefix ? "*" : "")),
                                           printable(condition.column)));
    }
  }
  return found;
}

std::vector<std::uint32_t> LogRows::candidates(const std::vector<RowCondition>& conditions) const {
  const Table& table = split_.table;
  std::optional<std::size_t> fewest;
  std::vector<const std::vector<std::uint32_t>*> best;
  for (const RowCondition& condition : conditions) {
    check_cells_under(column(condition.column));
    if (condition.is_negated) continue;
    std::size_t count = 0;
    std::vector<const std::vector<std::uint32_t>*> lists;
    for (const RowCondition::Value& value : condition.values) {
      for (const auto* list : rows_with(column(condition.column), value))
        count += lists.emplace_back(list)->size();
    }
    if (fewest && *fewest <= count) continue;
    fewest = count;
    best = std::move(lists);
  }
  std::vector<std::uint32_t> indices(fewest ? 0 : table.size());
  std::iota(indices.begin(), indices.end(), 0);
  for (const auto* list : best) indices.insert(indices.end(), list->begin(), list->end());
  if (best.size() > 1) std::sort(indices.begin(), indices.end());
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  return indices;
}

bool LogRows::is_record(Table::Row row) const {
  const std::string_view title = header_[place_.column];
  return (title.empty() || row[place_.column] != title) && !is_row_of_totals(row, place_.column);
}

void LogRows::refuse_no_match(const std::vector<RowCondition>& conditions) {
  for (std::size_t index = place_.first_row; index < split_.table.size(); ++index) {
    if (is_record(split_.table[index])) rows_.push_back(split_.table[index]);
  }
  std::vector<std::string_view> met;
  for (const RowCondition& condition : conditions) {
    if (rows_.empty()) break;
    const std::size_t of = column(condition.column);
    const auto fails = [&](Table::Row row) { return !condition.holds_for(row[of]); };
    if (std::all_of(rows_.begin(), rows_.end(), fails)) {
      refuse("no row{} has {}; there are {}", met.empty() ? "" : " with " + list_of(met),
             printable(condition.text), values_in(of));
    }
    std::erase_if(rows_, fails);
    met.emplace_back(condition.text);
  }
  refuse("it has no rows under its header");
}

std::string LogRows::values_in(std::size_t column) const {
  std::vector<std::string_view> values;
  for (const Table::Row row : rows_) {
    if (!row[column].empty()) values.push_back(row[column]);
  }
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values.empty() ? "only empty cells" : list_of(values);
}

DateOrder LogRows::date_order(std::initializer_list<std::size_t> columns) const {
  std::vector<std::string_view> proofs;
  for (const std::size_t of : columns) {
    const auto [entry, is_new] = split_.proofs_of_date_order.try_emplace(of);
    std::vector<std::string_view>& own = entry->second;
    DateOrder known = DateOrder::unknown;
    for (std::size_t index = place_.first_row;
         is_new && known != DateOrder::impossible && index < split_.table.size(); ++index) {
      const std::string_view cell = split_.table[index][of];
      const DateOrder left = known & date_order_in(cell);
      if (std::exchange(known, left) != left) own.push_back(cell);
    }
    proofs.insert(proofs.end(), own.begin(), own.end());
  }
  return date_order_of(proofs);
}

void LogRows::check_format(std::size_t column) const {
  DayFractions fractions(notation(column));
  for (auto row = rows_.begin(); row != rows_.end() && fractions.is_possible(); ++row)
    fractions.add((*row)[column]);
  at_place([&] { return printable(header_[column]); }, [&] { fractions.check(); });
}

std::optional<LogMoment> LogRows::moment(Table::Row row, std::size_t column, DateOrder order) const {
  using Kind = LogMoment::Kind;
  const std::string_view cell = row[column];
  if (is_gap_in_log(cell)) return std::nullopt;
  return at_log_cell(row, header_[column], [&]() -> LogMoment {
    check_cell(cell);
    if (looks_like_date(cell) || !starts_like_number(cell)) return {read_timestamp(cell, order), Kind::date};
    // A bare 06:30 may be minutes and seconds on a stopwatch, and is refused as ambiguous below.
    const bool is_plain = cell.find(':') == cell.rfind(':') && is_digit(cell.back());
    if (const auto time = clock_time_in(cell); time && !is_plain)
      return {{*time, std::nullopt}, Kind::time_of_day};
    if (notation(column).naming == Notation::Naming::usual && looks_like_day_number(cell)) {
      refuse("{} may be a date as a spreadsheet counts it; format it as a date, or add (s) to the header",
             quote(cell));
    }
    return {{parse_duration(cell, notations_.at(column)), std::nullopt}, Kind::number};
  });
}

std::optional<Micros> LogRows::duration(Table::Row row, std::size_t column) const {
  if (is_gap_in_log(row[column])) return std::nullopt;
  return at_log_cell(row, header_[column],
                     [&] { return parse_duration(row[column], notations_.at(column)); });
}

}  // namespace simwarp::tables
