// Makes a Table from text.
#include <csv.h>

#include <algorithm>
#include <memory>
#include <new>
#include <simwarp/input.hpp>

#include "models/tables/error.hpp"
#include "models/tables/table.hpp"
#include "models/tables/text.hpp"

namespace simwarp::tables {
namespace {

constexpr std::size_t rows_in_preview = 100;

std::string too_many_rows(std::size_t most_records) {
  return fmt::format("it has more than {} rows, which is the limit", most_records);
}

/// Takes it off the front of `text`, up to the end of a line.
std::string_view take_piece(std::string_view& text) {
  constexpr std::size_t least_bytes = std::size_t{256} << 10U;
  const std::string_view piece = text.substr(0, std::min(text.find('\n', least_bytes), text.size()) + 1);
  text.remove_prefix(piece.size());
  return piece;
}

}  // namespace

/// Makes one piece. It feeds libcsv in blocks, and checks the limits between them: no exception may pass
/// through its C frames.
class Table::Builder {
 public:
  struct Limits {
    std::size_t records, cells;
  };

  Builder(std::string_view text, char separator) : unread(text) {
    csv_init(&parser_, CSV_REPALL_NL);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_blk_size(&parser_, block);
  }
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder() { csv_free(&parser_); }

  void read_block(std::size_t size = block) {
    const std::string_view bytes = unread.substr(0, size);
    unread.remove_prefix(bytes.size());
    if (csv_parse(&parser_, bytes.data(), bytes.size(), on_cell, on_row, this) != bytes.size())
      throw std::bad_alloc();
  }

  /// Returns where each row ends.
  std::vector<std::uint32_t> read_by_line(std::size_t most_rows) {
    std::vector<std::uint32_t> ends;
    for (const std::size_t size = unread.size(); !unread.empty() && ends.size() < most_rows;) {
      read_block(std::min(unread.find('\n'), unread.size()) + 1);
      ends.resize(piece.rows.size(), static_cast<std::uint32_t>(size - unread.size()));
    }
    return ends;
  }

  /// Stops at a limit, and leaves the message until it is known what comes before this piece.
  void read_ahead(Limits most) {
    piece.text.reserve(std::min(unread.size(), 32 * block));
    while (!unread.empty() && limit_passed(most).empty()) read_block();
  }

  void read_on(Limits most) {
    for (;; read_block()) {
      if (const std::string fault = limit_passed(most); !fault.empty()) refuse("{}", fault);
      if (unread.empty()) return;
    }
  }

  void follow(const Builder& before) {
    piece.rows_before = before.piece.rows_before + before.piece.rows.size();
    piece.numbers_before = before.row_number() - 1;
    cells_before_ = before.cells_before_ + before.piece.cell_ends.size();
  }

  /// After a line end.
  bool is_inside_quotes() const { return parser_.entry_pos > 0; }

  /// False if the text ended inside a quoted cell.
  bool finish() {
    csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser_, on_cell, on_row, this) == 0) return true;
    piece.cell_ends.resize(row_start_);
    return false;
  }

  std::uint32_t row_number() const { return piece.numbers_before + number_; }

  std::string_view unread;
  Piece piece;

 private:
  static constexpr std::size_t block = 16384;

  std::string limit_passed(Limits most) const {
    if (piece.rows_before + piece.rows.size() > rows_for(most.records)) return too_many_rows(most.records);
    if (too_wide_ != 0) {
      return fmt::format("row {} has more than {} columns, which is the limit",
                         piece.numbers_before + too_wide_, limits::columns);
    }
    if (cells_before_ + piece.cell_ends.size() > most.cells)
      return fmt::format("it has more than {} cells, which is the limit", most.cells);
    if (parser_.entry_pos > 16 * limits::value_bytes)
      return fmt::format("row {} has a cell of over 1 MB, or a quote (\") that is never closed",
                         row_number());
    return {};
  }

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
    piece.cell_ends.resize(row_start_ + column, static_cast<std::uint32_t>(piece.text.size()));
    piece.text += cell;
    piece.cell_ends.push_back(static_cast<std::uint32_t>(piece.text.size()));
  }

  void end_row(int terminator) {
    const bool second_half_of_crlf = terminator == '\n' && last_terminator_ == '\r' && column_ == 0;
    last_terminator_ = terminator;
    if (second_half_of_crlf) return;
    if (piece.cell_ends.size() > row_start_) piece.rows.push_back({number_, row_start_});
    row_start_ = static_cast<std::uint32_t>(piece.cell_ends.size());
    column_ = 0;
    ++number_;
  }

  csv_parser parser_{};
  std::size_t cells_before_ = 0;
  std::size_t column_ = 0;
  std::uint32_t row_start_ = 0;
  std::uint32_t number_ = 1;
  std::uint32_t too_wide_ = 0;
  int last_terminator_ = 0;
};

void refuse_more_rows_than(std::size_t most_records) { refuse("{}", too_many_rows(most_records)); }

// Each piece is read ahead as if it began a row. Where it does not, the one before it reads it again.
Table Table::read(std::string_view text, char separator, std::size_t most_records, std::size_t most_cells) {
  constexpr std::size_t pieces_between_checks = 128;
  const Builder::Limits most{most_records, most_cells};
  Table table;
  table.separator_ = separator;
  table.is_sheet_ = text.ends_with(end_of_sheet);
  auto current = std::make_unique<Builder>(take_piece(text), separator);
  current->read_on(most);
  while (!text.empty()) {
    std::vector<std::string_view> texts;
    while (!text.empty() && texts.size() < pieces_between_checks) texts.push_back(take_piece(text));
    std::vector<std::unique_ptr<Builder>> ahead(texts.size());
    for_each_piece(texts.size(), [&](std::size_t piece) {
      ahead[piece] = std::make_unique<Builder>(texts[piece], separator);
      ahead[piece]->read_ahead(most);
    });
    for (std::size_t piece = 0; piece < texts.size(); ++piece) {
      if (current->is_inside_quotes()) {
        current->unread = texts[piece];
      } else {
        ahead[piece]->follow(*current);
        table.pieces_.push_back(std::move(current->piece));
        current = std::move(ahead[piece]);
      }
      current->read_on(most);
    }
  }
  if (!current->finish()) refuse("row {} opens a quote (\") that is never closed", current->row_number());
  current->read_on(most);
  table.pieces_.push_back(std::move(current->piece));
  return table;
}

std::optional<Table::Block> Table::read_block(std::string_view text, char separator) {
  const Builder::Limits most{limits::rows_of_long_table, limits::cells_of_long_table};
  Builder builder(text, separator);
  Block block{.row_ends = builder.read_by_line(SIZE_MAX)};
  builder.read_on(most);
  if (!builder.finish()) return {};
  builder.read_on(most);
  block.row_ends.resize(builder.piece.rows.size(), static_cast<std::uint32_t>(text.size()));
  block.all_rows = builder.row_number() - 1;
  block.table.separator_ = separator;
  block.table.is_sheet_ = text.ends_with(end_of_sheet);
  block.table.pieces_.push_back(std::move(builder.piece));
  return block;
}

std::vector<std::uint32_t> Table::preview_row_ends(std::string_view text, char separator) {
  return Builder(text, separator).read_by_line(rows_in_preview);
}

Table Table::preview(std::string_view text, char separator) {
  constexpr std::size_t rows = rows_in_preview;
  Builder builder(text.substr(0, 16 * limits::value_bytes), separator);
  Piece& piece = builder.piece;
  while (!builder.unread.empty() && piece.rows.size() <= rows) builder.read_block();
  builder.finish();
  if (piece.rows.size() > rows) {
    piece.cell_ends.resize(piece.rows[rows].first_cell);
    piece.rows.resize(rows);
  }
  Table table;
  table.separator_ = separator;
  table.pieces_.push_back(std::move(piece));
  return table;
}

}  // namespace simwarp::tables
