#include "models/line/input/table.hpp"

#include <csv.h>

#include <algorithm>
#include <new>

#include "models/line/input/error.hpp"
#include "models/line/input/text.hpp"

namespace simwarp::line {
namespace {

/// What people write under a column that holds no time and no share.
bool is_unit_of_no_time(std::string_view word) {
  static constexpr std::array<std::string_view, 48> words{
      "",        "-",         "--",       "–",         "—",        "/",       "#",        "n/a",
      "none",    "unit",      "units",    "part",      "parts",    "pc",      "pcs",      "piece",
      "pieces",  "ea",        "each",     "item",      "items",    "place",   "places",   "slots",
      "pallets", "count",     "number",   "no",        "qty",      "stk",     "stück",    "machines",
      "people",  "persons",   "workers",  "operators", "text",     "name",    "id",       "date",
      "time",    "timestamp", "datetime", "share",     "fraction", "h:mm:ss", "hh:mm:ss", "yyyy-mm-dd"};
  return std::find(words.begin(), words.end(), word) != words.end();
}

}  // namespace

/// Feeds libcsv in blocks, and checks the limits between them: no exception may pass through its C frames.
class Table::Builder {
 public:
  explicit Builder(char separator) {
    table_.separator_ = separator;
    csv_init(&parser_, CSV_REPALL_NL);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_blk_size(&parser_, block);
  }
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder() { csv_free(&parser_); }

  void feed(std::string_view& text) {
    const std::string_view piece = text.substr(0, block);
    text.remove_prefix(piece.size());
    if (csv_parse(&parser_, piece.data(), piece.size(), on_cell, on_row, this) != piece.size())
      throw std::bad_alloc();
  }

  void check_limits(std::size_t most_rows) const {
    if (rows() > most_rows) refuse("it has more than {} rows, which is the limit", most_rows);
    if (too_wide_ != 0)
      refuse("row {} has more than {} columns, which is the limit", too_wide_, limits::columns);
    if (table_.cell_ends_.size() > limits::cells)
      refuse("it has more than {} cells, which is the limit", limits::cells);
    if (parser_.entry_pos > 16 * limits::value_bytes) {
      refuse("row {} has a cell of over 1 MB, or a quote (\") that is never closed", number_);
    }
  }

  /// False if the text ended inside a quoted cell.
  bool finish() {
    csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser_, on_cell, on_row, this) == 0) return true;
    table_.cell_ends_.resize(row_start_);
    return false;
  }

  std::size_t rows() const { return table_.rows_.size(); }
  std::uint32_t row_number() const { return number_; }
  Table take() { return std::move(table_); }

 private:
  static constexpr std::size_t block = 16384;

  static void on_cell(void* bytes, std::size_t size, void* self) {
    static_cast<Builder*>(self)->add_cell(trim({static_cast<const char*>(bytes), size}));
  }
  static void on_row(int terminator, void* self) { static_cast<Builder*>(self)->end_row(terminator); }

  // Empty cells are stored only once a filled one follows: spreadsheets pad rows with thousands of them.
  void add_cell(std::string_view cell) {
    const std::size_t column = column_++;
    if (cell.empty()) return;
    if (column >= limits::columns) {
      if (too_wide_ == 0) too_wide_ = number_;
      return;
    }
    table_.cell_ends_.resize(row_start_ + column, static_cast<std::uint32_t>(table_.text_.size()));
    table_.text_ += cell;
    table_.cell_ends_.push_back(static_cast<std::uint32_t>(table_.text_.size()));
  }

  void end_row(int terminator) {
    const bool second_half_of_crlf = terminator == '\n' && last_terminator_ == '\r' && column_ == 0;
    last_terminator_ = terminator;
    if (second_half_of_crlf) return;
    if (table_.cell_ends_.size() > row_start_) table_.rows_.push_back({number_, row_start_});
    row_start_ = static_cast<std::uint32_t>(table_.cell_ends_.size());
    column_ = 0;
    ++number_;
  }

  csv_parser parser_{};
  Table table_;
  std::size_t column_ = 0;
  std::uint32_t row_start_ = 0;
  std::uint32_t number_ = 1;
  std::uint32_t too_wide_ = 0;
  int last_terminator_ = 0;
};

Table Table::read(std::string_view text, char separator, std::size_t most_rows) {
  const bool is_sheet = text.ends_with(end_of_sheet);
  Builder builder(separator);
  while (!text.empty()) {
    builder.feed(text);
    builder.check_limits(most_rows);
  }
  if (!builder.finish()) refuse("row {} opens a quote (\") that is never closed", builder.row_number());
  builder.check_limits(most_rows);
  Table table = builder.take();
  table.is_sheet_ = is_sheet;
  return table;
}

Table Table::preview(std::string_view text, char separator) {
  constexpr std::size_t rows = 100;
  Builder builder(separator);
  text = text.substr(0, 16 * limits::value_bytes);
  while (!text.empty() && builder.rows() <= rows) builder.feed(text);
  builder.finish();
  Table table = builder.take();
  if (table.rows_.size() > rows) {
    table.cell_ends_.resize(table.rows_[rows].first_cell);
    table.rows_.resize(rows);
  }
  return table;
}

std::string_view Table::cell(std::size_t index) const {
  const std::uint32_t start = index == 0 ? 0 : cell_ends_[index - 1];
  return std::string_view(text_).substr(start, cell_ends_[index] - start);
}

Table::Row Table::operator[](std::size_t index) const {
  const RowStart row = rows_[index];
  const std::size_t end = index + 1 < rows_.size() ? rows_[index + 1].first_cell : cell_ends_.size();
  return {this, row.number, row.first_cell, static_cast<std::uint32_t>(end - row.first_cell)};
}

std::string_view Table::Row::operator[](std::size_t column) const {
  return column < size_ ? table_->cell(first_ + column) : std::string_view();
}

std::string_view Table::Row::above(std::size_t column) const {
  if (table_ == nullptr) return {};
  const std::vector<RowStart>& rows = table_->rows_;
  const auto own =
      std::partition_point(rows.begin(), rows.end(), [&](RowStart row) { return row.number < number_; });
  return own == rows.begin() ? std::string_view()
                             : (*table_)[static_cast<std::size_t>(own - rows.begin()) - 1][column];
}

std::vector<std::string_view> Table::Row::filled_cells() const {
  std::vector<std::string_view> cells;
  for (std::size_t column = 0; column < size_; ++column) {
    if (!(*this)[column].empty()) cells.push_back((*this)[column]);
  }
  return cells;
}

Notation Table::notation() const {
  bool points = false;
  bool commas = false;
  for (std::size_t index = 0; index < cell_ends_.size(); ++index) {
    const char mark = decimal_mark_in(cell(index));
    points = points || mark == '.';
    commas = commas || mark == ',';
  }
  if (is_sheet_) return {.trusts_point = true, .trusts_comma = commas};
  const bool comma_groups = !commas && shows_points();
  // Spreadsheets separate with semicolons where the comma is the decimal mark.
  if (!points && !commas) (separator_ == ';' ? commas : points) = true;
  const bool trusts_comma = !points;
  return {.trusts_point = !commas || (points && separator_ == ','),
          .trusts_comma = trusts_comma,
          .comma_groups = comma_groups && !trusts_comma,
          .comma_groups_counts = !commas && separator_ == ','};
}

bool Table::shows_points() const {
  if (text_.find(',') == std::string::npos) return false;  // nothing depends on it
  for (std::size_t index = 0; index < size(); ++index) {
    const Row row = (*this)[index];
    // Where the separator allows decimal commas, a station called 1.1 must not speak against them.
    std::size_t first = 0;
    while (row[first].empty()) ++first;
    if (separator_ != ',' && first + 1 < row.size()) ++first;
    for (std::size_t column = first; column < row.size(); ++column) {
      if (shows_decimal_point(row[column])) return true;
    }
  }
  return false;
}

std::optional<Notation> with_unit_in(std::string_view cell, Notation notation) {
  if (cell.size() > limits::name_bytes) return std::nullopt;
  if ((cell.starts_with('[') && cell.ends_with(']')) || (cell.starts_with('(') && cell.ends_with(')')))
    cell = trim(cell.substr(1, cell.size() - 2));
  const std::string lowered = lower(cell);
  std::string_view word = lowered;
  if (word.starts_with("in ")) word.remove_prefix(3);
  if (word.ends_with('.') || word.ends_with(':')) word.remove_suffix(1);
  if (is_unit_of_no_time(word)) return notation;
  if (word == "%" || word == "percent" || word == "per cent") {
    notation.percent = true;
    return notation;
  }
  for (const std::string_view per : {"/", " per "}) {
    const std::size_t at = word.find(per);
    if (at != std::string_view::npos && is_unit_of_no_time(trim(word.substr(at + per.size()))))
      word = word.substr(0, at);
  }
  const auto unit = unit_named(word);
  if (!unit) return std::nullopt;
  notation.unit = *unit;
  return notation;
}

std::optional<std::vector<Notation>> units_row(Table::Row row, const Notation& usual) {
  // A row of one bare word, such as `d` or `parts`, in the first column is more likely a name.
  if (row.size() == 1 && !row[0].starts_with('[') && !row[0].starts_with('(')) return std::nullopt;
  std::vector<Notation> notations;
  bool has_unit = false;
  for (std::size_t column = 0; column < row.size(); ++column) {
    const auto notation = with_unit_in(row[column], usual);
    // A header's cell may be merged with the one below it.
    if (!notation && row[column] != row.above(column)) return std::nullopt;
    has_unit = has_unit || (notation && !row[column].empty());
    notations.push_back(notation.value_or(usual));
  }
  if (!has_unit) return std::nullopt;
  return notations;
}

}  // namespace simwarp::line
