#include "models/tables/workbook/workbook.hpp"

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"
#include "models/tables/units.hpp"

namespace simwarp::tables {

void check_number_of_sheets(std::size_t sheets) {
  constexpr std::size_t most = 10'000;
  if (sheets > most) refuse("it has more than {} sheets, which is the limit", most);
}

Workbook::Workbook(std::string bytes) : archive_(std::move(bytes)) {
  if (archive_.has("content.xml") || archive_.has("encrypted-package")) {
    entries_ = sheets_of_ods(archive_);
  } else if (!archive_.has("xl/workbook.bin")) {
    entries_ = sheets_of_xlsx(archive_);
  }
  if (entries_.empty())
    refuse("it is no .xlsx or .ods workbook; save it as one of those, or as \"CSV UTF-8\"");
  sheets_.resize(entries_.size());
}

bool Workbook::has_filled(std::string_view name) {
  const auto index = find(name);
  return index && parsed(*index).is_filled();
}

const Sheet& Workbook::sheet(std::string_view name) {
  const auto index = find(name);
  if (!index) {
    std::vector<std::string_view> names;
    names.reserve(entries_.size());
    for (const SheetEntry& entry : entries_) names.emplace_back(entry.name);
    refuse("the workbook has no sheet {}; it has {}", quote(name), list_of(names));
  }
  if (!parsed(*index).is_filled()) refuse("the sheet is empty");
  return parsed(*index);
}

const Sheet& Workbook::unnamed_sheet(std::string_view usual) {
  if (has_filled(usual)) return sheet(usual);
  std::vector<std::string_view> filled;
  const Sheet* last = nullptr;
  for (const bool hidden : {false, true}) {
    if (!filled.empty()) break;
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      if (entries_[index].is_hidden != hidden || !parsed(index).is_filled()) continue;
      filled.emplace_back(entries_[index].name);
      last = &parsed(index);
    }
  }
  if (last == nullptr) refuse("all its sheets are empty");
  if (filled.size() > 1) {
    refuse("it has several sheets ({}); name one by adding such as {} to the file's name{}", list_of(filled),
           quote("#" + std::string(filled.front())), usual.empty() ? "" : ", or call one " + quote(usual));
  }
  return *last;
}

std::optional<std::size_t> Workbook::find(std::string_view name) const {
  const std::string key = key_of(name);
  std::optional<std::size_t> alike;
  for (std::size_t index = 0; index < entries_.size() && !name.empty(); ++index) {
    if (entries_[index].name == name) return index;
    if (!alike && key_of(entries_[index].name) == key) alike = index;
  }
  return alike;
}

const Sheet& Workbook::parsed(std::size_t index) {
  std::optional<Sheet>& sheet = sheets_[index];
  if (sheet) return *sheet;
  sheet = entries_[index].parse();
  stored_bytes_ += sheet->stored_bytes();
  if (stored_bytes_ > limits::unpacked_bytes)
    refuse("unpacked it is larger than {} MB, which is the limit", limits::unpacked_bytes >> 20U);
  return *sheet;
}

}  // namespace simwarp::tables
