// The part of an .ods file that holds all its sheets.
#include <algorithm>
#include <cmath>
#include <set>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"
#include "models/tables/workbook/cells.hpp"
#include "models/tables/workbook/workbook.hpp"

namespace simwarp::tables {
namespace {

struct OdsCell {
  std::string type;
  std::string value;
  std::string shown;
  std::uint32_t repeats = 1;
  bool is_formula = false;
  bool is_error = false;
  bool has_paragraph = false;
  bool has_value = false;   // if only an empty one
  bool is_covered = false;  // by a merged one, and so never seen
};

class OdsContents : public XmlReader {
 public:
  void open(std::string_view element, const XmlAttributes& attributes) override {
    if (ignored_depth_ > 0) {
      ++ignored_depth_;
    } else if (cell_) {
      open_in_cell(element, attributes);
    } else if (sheet_) {
      open_in_sheet(element, attributes);
    } else {
      open_outside(element, attributes);
    }
  }

  void text(std::string_view piece) override {
    if (text_depth_ == 0 || ignored_depth_ > 0) return;
    cell_->shown += piece;
    if (cell_->shown.size() > 16 * limits::value_bytes)
      refuse("it has a cell of over 1 MB, which is the limit");
  }

  void close(std::string_view element) override {
    if (ignored_depth_ > 0) {
      --ignored_depth_;
    } else if (text_depth_ > 0) {
      --text_depth_;
    } else if (cell_) {
      if (!cell_->is_covered) add_cell(*cell_);
      column_ += cell_->repeats;
      cell_.reset();
    } else if (element == "table") {
      sheet_ = nullptr;
    }
  }

  std::vector<SheetEntry> take() { return std::move(entries_); }

 private:
  void open_outside(std::string_view element, const XmlAttributes& attributes) {
    if (element == "style") style_ = attributes.get("name");
    if (element == "table-properties" && attributes.get("display") == "false") hiding_styles_.insert(style_);
    if (element == "spreadsheet") is_spreadsheet_ = true;
    if (element == "dde-links") ignored_depth_ = 1;
    if (element != "table" || !is_spreadsheet_) return;
    sheet_ = std::make_shared<Sheet>();
    next_row_ = 0;
    entries_.push_back({std::string(attributes.get("name")),
                        hiding_styles_.contains(std::string(attributes.get("style-name"))),
                        [sheet = sheet_] { return std::move(*sheet); }});
    check_number_of_sheets(entries_.size());
  }

  void open_in_sheet(std::string_view element, const XmlAttributes& attributes) {
    if (element == "table-cell" || element == "covered-table-cell") {
      begin_cell(attributes);
      cell_->is_covered = element != "table-cell";
    } else if (element == "table-row") {
      const std::uint32_t repeats = attributes.count("number-rows-repeated", 1);
      row_ = next_row_;
      next_row_ += repeats;
      column_ = 0;
      sheet_->begin_row(row_, repeats);
    } else if (element == "shapes") {
      ignored_depth_ = 1;
    }
  }

  void begin_cell(const XmlAttributes& attributes) {
    OdsCell& cell = cell_.emplace();
    cell.type = attributes.get("value-type", ":office:");
    const bool has_own_attribute =
        cell.type == "date" || cell.type == "time" || cell.type == "boolean" || cell.type == "string";
    const std::string_view value = attributes.get(has_own_attribute ? cell.type + "-value" : "value");
    cell.value = value;
    cell.has_value = value.data() != nullptr;
    cell.repeats = attributes.count("number-columns-repeated", 1);
    cell.is_formula = !attributes.get("formula").empty();
    cell.is_error = attributes.get("value-type", ":calcext:") == "error";
    if (const std::uint32_t rows = attributes.count("number-rows-spanned", 1); rows > 1)
      sheet_->merge_down(row_, column_, row_ + rows - 1);
  }

  // Comments and drawings have paragraphs too.
  void open_in_cell(std::string_view element, const XmlAttributes& attributes) {
    if (text_depth_ == 0 ? element != "p" : element == "annotation" || element == "ruby-text") {
      ignored_depth_ = 1;
      return;
    }
    ++text_depth_;
    cell_->has_paragraph = true;
    if (element == "line-break" || (element == "p" && !cell_->shown.empty())) text("\n");
    if (element == "tab") text("\t");
    if (element == "s") text(std::string(std::min(attributes.count("c", 1), most_spaces), ' '));
  }

  void add_cell(const OdsCell& cell) {
    const auto add = [&](std::string_view text) { sheet_->add(column_, text, cell.repeats); };
    const auto add_fault = [&](std::string_view error) {
      add(faulty_cell(cell_address(row_, column_), error));
    };
    const std::string& shown = cell.shown;
    const bool shows_error = shown.starts_with("Err:") || shown == "#N/A" ||
                             (shown.starts_with('#') && (shown.ends_with('!') || shown.ends_with('?')));
    if (cell.is_error || (cell.is_formula && shows_error))
      return add_fault(shown.empty() ? "#VALUE!" : shown);
    // A formula whose value is the empty text still has a paragraph, or that value.
    if (cell.is_formula && !cell.has_value && !cell.has_paragraph) return add_fault("");
    if (cell.value.empty()) return add(shown);
    if (cell.type == "string") return add(cell.value);
    if (cell.type == "date" || cell.type == "time") {
      const bool shows_time = shown.find(':') != std::string::npos;
      return add(text_of_iso_cell(cell.value,
                                  {shows_time ? CellFormat::Kind::date_and_time : CellFormat::Kind::date}));
    }
    if (cell.type == "boolean") return add(cell.value == "true" ? "TRUE" : "FALSE");
    const double number = stored_number(cell.value);
    if (!std::isfinite(number)) return add_fault("#NUM!");
    if (cell.type == "percentage") return add(text_of_cell(number, {CellFormat::Kind::percentage}));
    add(text_of_cell(number, cell.type == "currency" ? CellFormat() : CellFormat::shown_as(shown)));
  }

  // So that a short tag cannot unfold to much text.
  static constexpr std::uint32_t most_spaces = 16;

  std::vector<SheetEntry> entries_;
  std::set<std::string> hiding_styles_;
  std::string style_;
  std::shared_ptr<Sheet> sheet_;
  std::optional<OdsCell> cell_;
  std::uint64_t row_ = 0;
  std::uint64_t next_row_ = 0;
  std::uint64_t column_ = 0;
  int text_depth_ = 0;
  int ignored_depth_ = 0;
  bool is_spreadsheet_ = false;
};

class OdsManifest : public XmlReader {
  void open(std::string_view element, const XmlAttributes& /*attributes*/) override {
    if (element == "encryption-data") refuse("it is locked with a password; save a copy without one");
  }
};

}  // namespace

std::vector<SheetEntry> sheets_of_ods(Archive& archive) {
  OdsManifest manifest;
  if (archive.has("META-INF/manifest.xml")) archive.read("META-INF/manifest.xml", manifest);
  OdsContents contents;
  archive.read("content.xml", contents);
  return contents.take();
}

}  // namespace simwarp::tables
