// Writes the tables of a report with libxlsxwriter. Everything goes through temporary files, so a large plant
// costs no memory.
#include "models/line/reports/workbook/workbook.hpp"

#ifndef SIMWARP_HAS_XLSXWRITER

namespace simwarp::line {

void require_workbook_writer() {
  throw InputError("this simwarp was built without libxlsxwriter; install it and build again, or use --csv");
}

void write_workbook(std::ostream& /*out*/, const std::function<void(JsonWriter&)>& /*write_members*/) {
  require_workbook_writer();
}

}  // namespace simwarp::line

#else

#include <fmt/format.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <set>

#include "models/line/reports/workbook/json_tables.hpp"
#include "models/tables/text.hpp"
#include "models/tables/workbook/archive.hpp"

namespace simwarp::line {
namespace {

class ScratchFolder {
 public:
  ScratchFolder() {
    const char* chosen = std::getenv("TMPDIR");
    const std::string parent = chosen != nullptr && *chosen != 0 ? chosen : "/tmp";
    path_ = parent + "/simwarp-XXXXXX";
    if (mkdtemp(path_.data()) == nullptr)
      throw Error(
          fmt::format("the workbook needs a temporary folder, and {} takes none; set TMPDIR", parent));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string& path() { return path_; }

 private:
  std::string path_;
};

struct SheetColumn {
  std::size_t index = 0;
  std::size_t width = 0;
  bool is_filled = false;
};

/// The columns of a table, in the order in which they first come.
struct SheetPlan {
  std::vector<std::string> order;
  std::map<std::string, SheetColumn> columns;
  std::size_t rows = 0;
  std::vector<lxw_worksheet*> sheets;
  std::size_t written = 0;
};

/// Cut to what a cell holds. Spreadsheets decode _x0041_ to A, so its first character is encoded.
std::string text_for_xlsx(std::string_view text) {
  std::string safe;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (safe.size() > 32'000 && (static_cast<unsigned char>(text[at]) & 0xC0U) != 0x80) break;
    const std::string_view next = text.substr(at, 7);
    if (next.starts_with("\xEF\xBF\xBE") || next.starts_with("\xEF\xBF\xBF")) {  // XML forbids these two
      safe += next[2] == '\xBE' ? "_xFFFE_" : "_xFFFF_";
      at += 2;
      continue;
    }
    safe += text[at];
    if (next.size() == 7 && next.starts_with("_x") && next.ends_with('_')) safe += "x005F_";
  }
  return safe;
}

/// Counts the cells of a workbook's parts, and has the parser check that each part is whole.
struct CellCounter : XmlReader {
  void open(std::string_view element, const XmlAttributes& /*attributes*/) override {
    cells += element == "c" ? 1 : 0;
  }

  std::size_t cells = 0;
};

/// The library does not notice when its temporary files are cut short, so only reading it back can tell.
bool is_whole_workbook(const std::filesystem::path& file, std::size_t cells) {
  try {
    Archive archive(file);
    CellCounter counter;
    for (const std::string& part : archive.parts()) archive.read(part, counter);
    return counter.cells == cells;
  } catch (const InputError&) {
    return false;
  }
}

class XlsxWriter {
 public:
  XlsxWriter(const std::string& file, std::string& folder) : book_(nullptr, workbook_close) {
    lxw_workbook_options options{};
    options.constant_memory = LXW_TRUE;
    options.tmpdir = folder.data();
    book_.reset(workbook_new_opt(file.c_str(), &options));
    if (!book_) check(LXW_ERROR_CREATING_TMPFILE);
    text_ = workbook_add_format(book_.get());
    format_set_num_format(text_, "@");  // so it stays text when it is edited, too
    header_ = workbook_add_format(book_.get());
    format_set_num_format(header_, "@");
    format_set_bold(header_);
  }

  void measure(const std::string& table, const std::vector<ReportCell>& row) {
    SheetPlan& plan = plans_[table];
    if (plan.rows++ == 0) order_.insert(table == "totals" ? order_.begin() : order_.end(), table);
    for (const ReportCell& cell : row) {
      const auto [entry, is_new] = plan.columns.try_emplace(cell.column);
      if (is_new) plan.order.push_back(cell.column);
      SheetColumn& column = entry->second;
      const auto* text = std::get_if<std::string>(&cell.value);
      column.width = std::max({column.width, cell.column.size(), text == nullptr ? 10 : text->size()});
      // One run has no intervals.
      column.is_filled = column.is_filled || !cell.column.ends_with("ci95") ||
                         !std::holds_alternative<std::monostate>(cell.value);
    }
  }

  void add_sheets() {
    // A table comes before those that lie in its rows, though its first row ends after theirs.
    std::stable_partition(order_.begin(), order_.end(),
                          [](const std::string& table) { return table.find('.') == std::string::npos; });
    for (const std::string& table : order_) {
      SheetPlan& plan = plans_[table];
      std::erase_if(plan.order, [&](const std::string& name) { return !plan.columns[name].is_filled; });
      if (plan.order.size() > LXW_COL_MAX)
        throw Error(fmt::format("the table {} has too many columns for a sheet; use --csv", table));
      for (std::size_t index = 0; index < plan.order.size(); ++index)
        plan.columns[plan.order[index]].index = index;
      for (std::size_t first = 0; first < plan.rows; first += rows_per_sheet)
        plan.sheets.push_back(add_sheet(table, plan, std::min(rows_per_sheet, plan.rows - first)));
    }
  }

  void write(const std::string& table, const std::vector<ReportCell>& cells) {
    SheetPlan& plan = plans_.at(table);
    lxw_worksheet* sheet = plan.sheets.at(plan.written / rows_per_sheet);
    const auto row = static_cast<lxw_row_t>(plan.written++ % rows_per_sheet + 1);
    for (const ReportCell& cell : cells) {
      const auto column = static_cast<lxw_col_t>(plan.columns.at(cell.column).index);
      cells_ += std::holds_alternative<std::monostate>(cell.value) ? 0 : 1;
      if (const auto* number = std::get_if<double>(&cell.value))
        check(worksheet_write_number(sheet, row, column, *number, nullptr));
      if (const auto* truth = std::get_if<bool>(&cell.value))
        check(worksheet_write_boolean(sheet, row, column, *truth ? 1 : 0, nullptr));
      if (const auto* text = std::get_if<std::string>(&cell.value))
        check(worksheet_write_string(sheet, row, column, text_for_xlsx(*text).c_str(), text_));
    }
  }

  bool close() { return workbook_close(book_.release()) == LXW_NO_ERROR; }
  std::size_t cells() const { return cells_; }

 private:
  static constexpr std::size_t rows_per_sheet = LXW_ROW_MAX - 1;

  static void check(lxw_error result) {
    if (result != LXW_NO_ERROR)
      throw Error(fmt::format("the workbook could not be written: {}", lxw_strerror(result)));
  }

  /// At most 31 plain characters, and unlike all others in any letter case.
  std::string unused_sheet_name(std::string name) {
    const auto is_unfit = [](char c) {
      return c < ' ' || c > '~' || std::string_view("[]:*?/\\'").find(c) != std::string_view::npos;
    };
    std::replace_if(name.begin(), name.end(), is_unfit, '_');
    for (int copy = 1;; ++copy) {
      const std::string suffix = copy == 1 && !name.empty() ? "" : fmt::format(" {}", copy);
      std::string candidate = name.substr(0, 31 - suffix.size()) + suffix;
      if (names_.insert(lower(candidate)).second) return candidate;
    }
  }

  lxw_worksheet* add_sheet(const std::string& table, const SheetPlan& plan, std::size_t rows) {
    lxw_worksheet* sheet = workbook_add_worksheet(book_.get(), unused_sheet_name(table).c_str());
    if (sheet == nullptr) check(LXW_ERROR_CREATING_TMPFILE);
    for (std::size_t index = 0; index < plan.order.size(); ++index) {
      const auto column = static_cast<lxw_col_t>(index);
      const std::size_t width = std::min<std::size_t>(plan.columns.at(plan.order[index]).width + 3, 100);
      check(worksheet_set_column(sheet, column, column, static_cast<double>(width), nullptr));
      check(worksheet_write_string(sheet, 0, column, text_for_xlsx(plan.order[index]).c_str(), header_));
    }
    cells_ += plan.order.size();
    worksheet_freeze_panes(sheet, 1, plan.order.size() > 3 ? 1 : 0);
    if (plan.order.size() > 3)
      check(worksheet_autofilter(sheet, 0, 0, static_cast<lxw_row_t>(rows),
                                 static_cast<lxw_col_t>(plan.order.size() - 1)));
    return sheet;
  }

  std::unique_ptr<lxw_workbook, lxw_error (*)(lxw_workbook*)> book_;
  lxw_format* text_ = nullptr;
  lxw_format* header_ = nullptr;
  std::vector<std::string> order_;
  std::map<std::string, SheetPlan> plans_;
  std::set<std::string> names_;
  std::size_t cells_ = 0;
};

}  // namespace

void require_workbook_writer() {}

// The first pass learns the columns, since a sheet must be written from its top.
void write_workbook(std::ostream& out, const std::function<void(JsonWriter&)>& write_members) {
  ScratchFolder folder;
  std::fstream report(folder.path() + "/report.json", std::ios::in | std::ios::out | std::ios::trunc);
  JsonWriter json(report);
  write_members(json.begin_object());
  json.end_object();
  const auto require_room = [&](bool was_written) {
    if (!was_written) {
      throw Error(fmt::format("the workbook could not be written whole in {}; make room there, or set TMPDIR",
                              std::filesystem::path(folder.path()).parent_path().string()));
    }
  };
  require_room(report.flush().good());

  const std::string file = folder.path() + "/report.xlsx";
  XlsxWriter writer(file, folder.path());
  for_each_report_row(report.seekg(0), std::bind_front(&XlsxWriter::measure, &writer));
  writer.add_sheets();
  for_each_report_row(report.seekg(0), std::bind_front(&XlsxWriter::write, &writer));
  require_room(writer.close() && is_whole_workbook(file, writer.cells()));
  out << std::ifstream(file, std::ios::binary).rdbuf();
}

}  // namespace simwarp::line

#endif
