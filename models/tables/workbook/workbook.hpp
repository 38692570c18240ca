// The sheets of an .xlsx or .ods file. Each is parsed at most once.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/tables/workbook/archive.hpp"
#include "models/tables/workbook/sheet.hpp"

namespace simwarp::tables {

struct SheetEntry {
  std::string name;
  bool is_hidden = false;
  std::function<Sheet()> parse;  // called once, while the archive exists
};

void check_number_of_sheets(std::size_t sheets);

std::vector<SheetEntry> sheets_of_xlsx(Archive& archive);
std::vector<SheetEntry> sheets_of_ods(Archive& archive);

class Workbook {
 public:
  /// The contents tell the format.
  explicit Workbook(std::string bytes);

  /// Names may be in any letter case.
  bool has_filled(std::string_view name);
  const Sheet& sheet(std::string_view name);
  /// The sheet called `usual`, or else the only one that is filled.
  const Sheet& unnamed_sheet(std::string_view usual);

 private:
  std::optional<std::size_t> find(std::string_view name) const;
  const Sheet& parsed(std::size_t index);

  Archive archive_;
  std::vector<SheetEntry> entries_;
  std::vector<std::optional<Sheet>> sheets_;
  std::size_t stored_bytes_ = 0;
};

}  // namespace simwarp::tables
