// Says which times of a table are meant, as in `end - start, station = press`.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace simwarp::tables {

/// `station = press | weld` or `status != scrap`.
struct RowCondition {
  struct Value {
    std::string text;  // in lower case
    bool is_prefix = false;
  };

  bool holds_for(std::string_view cell) const;

  std::string column;
  std::vector<Value> values;
  bool is_negated = false;
  std::string text;
};

struct TimeQuery {
  TimeQuery() = default;
  /// A column or a difference, and in any order conditions, `per COLUMN + COLUMN`, `at COLUMN` and
  /// `within = SHIFT`.
  explicit TimeQuery(const std::vector<std::string_view>& pieces);
  /// The same, with commas between them.
  static TimeQuery parse(std::string_view text);

  bool has_clauses() const { return !conditions.empty() || !per.empty() || !at.empty(); }
  /// Every way to read `times` as a difference, since names may hold dashes too. The likeliest is first.
  std::vector<std::pair<std::string, std::string>> differences() const;

  std::string times;
  std::vector<RowCondition> conditions;
  std::string within;  // the shift whose time counts, or `always`; empty for the station's own
  // For a log with a row for each event:
  std::vector<std::string> per;  // the columns that tell which events belong together
  std::string at;                // the column of timestamps
  std::string text;              // of the whole
};

/// With an x for each character inside quotes, so that separators can be searched for. An apostrophe within
/// a word opens no quote.
std::string with_quotes_masked(std::string_view text);
std::string_view without_quotes(std::string_view text);

}  // namespace simwarp::tables
