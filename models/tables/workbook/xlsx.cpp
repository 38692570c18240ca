// The parts of an .xlsx file that give its cells their values.
#include <algorithm>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <map>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"
#include "models/tables/workbook/cells.hpp"
#include "models/tables/workbook/workbook.hpp"

namespace simwarp::tables {
namespace {

/// What all sheets of a workbook refer to.
struct XlsxCommons {
  std::string strings;  // end to end
  std::vector<std::uint32_t> string_ends;
  std::vector<CellFormat> formats;  // by style
  int day_zero = usual_day_zero;
  bool awaits_calculation = false;
};

/// The parts that one part refers to.
class XlsxRelations : public XmlReader {
 public:
  XlsxRelations(Archive& archive, const std::filesystem::path& part) : folder_(part.parent_path()) {
    const std::string relations = (folder_ / "_rels" / part.filename()).string() + ".rels";
    if (!part.empty() || archive.has(relations)) archive.read(relations, *this);
  }

  /// Empty if there is none.
  std::string of_type(std::string_view type) const {
    const auto found = std::find_if(by_id_.begin(), by_id_.end(),
                                    [&](const auto& entry) { return entry.second.type.ends_with(type); });
    return found == by_id_.end() ? "" : found->second.part;
  }

  /// Empty for a sheet that is only a chart.
  std::string worksheet(const std::string& id) const {
    const auto found = by_id_.find(id);
    return found != by_id_.end() && found->second.type.ends_with("/worksheet") ? found->second.part : "";
  }

 private:
  struct Target {
    std::string type, part;
  };

  void open(std::string_view element, const XmlAttributes& attributes) final {
    if (element != "Relationship") return;
    std::string target(attributes.get("Target"));
    std::ranges::replace(target, '\\', '/');
    by_id_[std::string(attributes.get("Id"))] = {
        std::string(attributes.get("Type")), (folder_ / target).lexically_normal().relative_path().string()};
  }

  std::filesystem::path folder_;
  std::map<std::string, Target> by_id_;
};

/// Characters that XML cannot hold are written such as _x000D_.
std::string without_xlsx_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t at = text.find("_x"); at != std::string_view::npos; at = text.find("_x")) {
    std::uint32_t code = 0;
    const char* digits = text.data() + at + 2;
    const bool is_escape = at + 6 < text.size() && text[at + 6] == '_' &&
                           std::from_chars(digits, digits + 4, code, 16).ptr == digits + 4 && code != 0 &&
                           boost::locale::utf::is_valid_codepoint(code);
    plain += text.substr(0, is_escape ? at : at + 2);
    if (is_escape) boost::locale::utf::utf_traits<char>::encode(code, std::back_inserter(plain));
    text.remove_prefix(at + (is_escape ? 7 : 2));
  }
  return plain.append(text);
}

/// Joins the runs of a string, without the hints for pronouncing it.
class XlsxString {
 public:
  /// `holder` is the element that has the text.
  explicit XlsxString(std::string_view holder) : holder_(holder) {}

  void open(std::string_view element) {
    if (element == "rPh") in_hint_ = true;
    in_text_ = element == holder_ && !in_hint_;
  }
  void close(std::string_view element) {
    if (element == "rPh") in_hint_ = false;
    in_text_ = false;
  }
  void add(std::string_view piece) {
    if (in_text_) text_ += piece;
    if (text_.size() > 16 * limits::value_bytes) refuse("it has a cell of over 1 MB, which is the limit");
  }
  std::string take() {
    std::string plain = without_xlsx_escapes(text_);
    text_.clear();
    return plain;
  }

 private:
  std::string_view holder_;
  std::string text_;
  bool in_text_ = false;
  bool in_hint_ = false;
};

class XlsxSharedStrings : public XmlReader {
 public:
  explicit XlsxSharedStrings(XlsxCommons& commons) : commons_(commons) {}

  void open(std::string_view element, const XmlAttributes& /*attributes*/) override { string_.open(element); }
  void text(std::string_view piece) override { string_.add(piece); }
  void close(std::string_view element) override {
    string_.close(element);
    if (element != "si") return;
    commons_.strings += string_.take();
    commons_.string_ends.push_back(static_cast<std::uint32_t>(commons_.strings.size()));
  }

 private:
  XlsxCommons& commons_;
  XlsxString string_{"t"};
};

class XlsxStyles : public XmlReader {
 public:
  explicit XlsxStyles(XlsxCommons& commons) : commons_(commons) {}

  // Conditional and named styles use the same elements, in other lists.
  void open(std::string_view element, const XmlAttributes& attributes) override {
    if (element == "numFmts") in_formats_ = true;
    if (element == "cellXfs") in_cell_styles_ = true;
    if (in_formats_ && element == "numFmt")
      own_[attributes.count("numFmtId", 0)] = CellFormat::of_code(attributes.get("formatCode"));
    if (in_cell_styles_ && element == "xf") {
      const std::uint32_t id = attributes.count("numFmtId", 0);
      const auto own = own_.find(id);
      commons_.formats.push_back(own == own_.end() ? CellFormat::built_in(id) : own->second);
    }
    if (std::max(own_.size(), commons_.formats.size()) > most_styles)
      refuse("it has more than {} cell styles, which is the limit", most_styles);
  }
  void close(std::string_view element) override {
    if (element == "numFmts") in_formats_ = false;
    if (element == "cellXfs") in_cell_styles_ = false;
  }

 private:
  static constexpr std::size_t most_styles = 1'000'000;

  XlsxCommons& commons_;
  std::map<std::uint32_t, CellFormat> own_;
  bool in_formats_ = false;
  bool in_cell_styles_ = false;
};

/// The row and the column of "B7", from 0.
std::pair<std::uint64_t, std::uint64_t> place_of_address(std::string_view address) {
  std::uint64_t column = 0;
  std::size_t letters = 0;
  for (; letters < std::min<std::size_t>(address.size(), 4) && address[letters] >= 'A' &&
         address[letters] <= 'Z';
       ++letters) {
    column = column * 26 + static_cast<std::uint64_t>(address[letters] - 'A' + 1);
  }
  std::uint32_t row = 0;
  std::from_chars(address.data() + letters, address.data() + address.size(), row);
  if (row == 0 || column == 0) refuse_damaged_workbook(quote(address) + " is no cell's address");
  return {row - 1, column - 1};
}

class XlsxCells : public XmlReader {
 public:
  explicit XlsxCells(const XlsxCommons& commons) : commons_(commons) {}

  void open(std::string_view element, const XmlAttributes& attributes) override {
    if (element == "sheetData") in_data_ = true;
    if (element == "mergeCell") merge(attributes.get("ref"));
    if (!in_data_) return;
    value_.open(element);
    inline_.open(element);
    if (element == "c") {
      if (const std::string_view address = attributes.get("r"); !address.empty())
        column_ = place_of_address(address).second;
      type_ = attributes.get("t");
      style_ = attributes.count("s", 0);
      is_formula_ = has_value_ = false;
    } else if (element == "v" || element == "is") {
      has_value_ = true;
    } else if (element == "f") {
      is_formula_ = true;
    } else if (element == "row") {
      row_number_ = attributes.count("r", row_number_ + 1);
      if (row_number_ == 0) refuse_damaged_workbook("it has a row 0");
      sheet_.begin_row(row_number_ - 1);
      column_ = 0;
    }
  }

  void text(std::string_view piece) override {
    value_.add(piece);
    inline_.add(piece);
  }

  void close(std::string_view element) override {
    if (element == "sheetData") in_data_ = false;
    value_.close(element);
    inline_.close(element);
    if (!in_data_ || element != "c") return;
    // A cell may hold both. Its type then says which counts.
    const std::string value = value_.take();
    const std::string text = inline_.take();
    const bool is_inline = !text.empty() && (type_ == "inlineStr" || value.empty());
    if (is_inline) type_ = "inlineStr";
    add_cell(is_inline ? text : value);
    ++column_;
  }

  bool has_enough() const override { return sheet_.is_past_limits(); }

  Sheet take() { return std::move(sheet_); }

 private:
  void merge(std::string_view range) {
    const auto [row, column] = place_of_address(range);
    sheet_.merge_down(row, column, place_of_address(range.substr(range.find(':') + 1)).first);
  }

  std::string_view shared_string(std::string_view number) const {
    const double index = stored_number(number);
    if (!(index >= 0 && index < static_cast<double>(commons_.string_ends.size())))
      refuse_damaged_workbook("a cell's text is missing");
    const auto place = static_cast<std::size_t>(index);
    const std::size_t start = place == 0 ? 0 : commons_.string_ends[place - 1];
    return std::string_view(commons_.strings).substr(start, commons_.string_ends[place] - start);
  }

  void add_text(std::string_view text) { sheet_.add(column_, text); }
  void add_fault(std::string_view error) {
    add_text(faulty_cell(cell_address(row_number_ - 1, column_), error));
  }

  void add_cell(const std::string& value) {
    // Libraries that cannot calculate store nothing or 0, and ask for a calculation on loading.
    const bool is_empty_text =
        has_value_ && (type_ == "str" || type_ == "inlineStr") && !commons_.awaits_calculation;
    const bool is_placeholder = value.empty() ? !is_empty_text : value == "0" && commons_.awaits_calculation;
    if (is_formula_ && is_placeholder) return add_fault("");
    if (trim(value).empty()) return;
    if (type_ == "s") return add_text(shared_string(value));
    if (type_ == "e") return add_fault(value);
    if (type_ == "b") return add_text(value == "0" || lower(value) == "false" ? "FALSE" : "TRUE");
    const CellFormat plain;
    const CellFormat& format = style_ < commons_.formats.size() ? commons_.formats[style_] : plain;
    if (type_ == "d") return add_text(text_of_iso_cell(value, format));
    if (!type_.empty() && type_ != "n") return add_text(value);
    const double number = stored_number(value);
    if (!std::isfinite(number)) return add_fault("#NUM!");
    // The format counts a 29 February 1900, which never was.
    const bool is_early = format.kind >= CellFormat::Kind::date && commons_.day_zero == usual_day_zero &&
                          number >= 1 && number < 60;
    sheet_.add(column_, text_of_cell(number, format, commons_.day_zero + (is_early ? 1 : 0)));
  }

  const XlsxCommons& commons_;
  Sheet sheet_;
  XlsxString value_{"v"}, inline_{"t"};
  std::string type_;
  std::uint32_t style_ = 0;
  std::uint32_t row_number_ = 0;
  std::uint64_t column_ = 0;
  bool is_formula_ = false;
  bool has_value_ = false;  // if only an empty one
  bool in_data_ = false;
};

class XlsxContents : public XmlReader {
 public:
  XlsxContents(Archive& archive, const std::string& part) : archive_(archive), relations_(archive, part) {
    archive.read(part, *this);
    XlsxSharedStrings strings(*commons_);
    XlsxStyles styles(*commons_);
    if (const std::string name = relations_.of_type("/sharedStrings"); archive.has(name))
      archive.read(name, strings);
    if (const std::string name = relations_.of_type("/styles"); archive.has(name)) archive.read(name, styles);
  }

  std::vector<SheetEntry> take() { return std::move(entries_); }

 private:
  void open(std::string_view element, const XmlAttributes& attributes) final {
    const auto is_set = [&](std::string_view flag) {
      return attributes.get(flag) == "1" || attributes.get(flag) == "true";
    };
    if (element == "workbookPr" && is_set("date1904")) commons_->day_zero = day_zero_of_1904;
    if (element == "calcPr") commons_->awaits_calculation = is_set("fullCalcOnLoad");
    if (element != "sheet") return;
    const std::string part = relations_.worksheet(std::string(attributes.get("id")));
    if (part.empty()) return;
    const auto parse = [&archive = archive_, commons = commons_, part] {
      XlsxCells cells(*commons);
      archive.read(part, cells);
      return cells.take();
    };
    const std::string_view state = attributes.get("state");
    entries_.push_back(
        {without_xlsx_escapes(attributes.get("name")), !state.empty() && state != "visible", parse});
    check_number_of_sheets(entries_.size());
  }

  Archive& archive_;
  XlsxRelations relations_;
  std::shared_ptr<XlsxCommons> commons_ = std::make_shared<XlsxCommons>();
  std::vector<SheetEntry> entries_;
};

}  // namespace

std::vector<SheetEntry> sheets_of_xlsx(Archive& archive) {
  std::string part = XlsxRelations(archive, "").of_type("/officeDocument");
  if (part.empty()) part = "xl/workbook.xml";
  if (!archive.has(part)) return {};
  return XlsxContents(archive, part).take();
}

}  // namespace simwarp::tables
