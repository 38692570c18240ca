// Reads another program's table under our headers, as [columns] in a study or --column asks.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "models/tables/table.hpp"

namespace simwarp::tables {

/// Which of another program's headers stands for each of ours.
using HeaderMap = std::vector<std::pair<std::string, std::string>>;

/// In place of one of our headers, it maps a column to none.
inline constexpr std::string_view ignore_key = "ignore";

class HeaderMapper {
 public:
  /// Gives the same text for all titles of one of our columns, and none for any other title.
  using Identify = std::function<std::string(std::string_view title)>;

  /// `table` is "routes" or the like, for messages. Refuses a map to a column that we do not have.
  HeaderMapper(const HeaderMap& map, std::string_view table, Identify identify);

  /// The cells of a row that may be the header, with ours in place of theirs. It is empty for a column to
  /// ignore, and for one whose place another has been given.
  std::vector<std::string> titles_in(Table::Row row) const;

  /// Refuses a header that lacks a column of the map.
  void check(Table::Row header) const;

 private:
  const HeaderMap& map_;
  std::string_view table_;
  Identify identify_;
};

/// Ends a message: how to say that one of their headers stands for `key`.
std::string how_to_map(std::string_view table, std::string_view key, std::string_view theirs = {});

/// ", but row 2 has Part No, Work Center and Hours": the row near the top that looks most like a header.
std::string likely_header_in(std::string_view text);

[[noreturn]] void refuse_lookalike(std::string_view header, std::string_view meant, std::string_view table);

}  // namespace simwarp::tables
