#include "models/line/input/design_table.hpp"

#include <algorithm>
#include <array>

#include "models/line/input/named_fields.hpp"
#include "models/tables/error.hpp"
#include "models/tables/headers.hpp"
#include "models/tables/keyed_table.hpp"
#include "models/tables/measured_times.hpp"
#include "models/tables/text.hpp"
#include "models/tables/times.hpp"
#include "models/tables/unit_words.hpp"

namespace simwarp::line {
namespace {

constexpr auto design_name_keys = std::to_array<std::string_view>({"name", "scenario"});
constexpr auto design_note_keys = std::to_array<std::string_view>(
    {"note", "notes", "comment", "comments", "remark", "remarks", "description"});

struct DesignHeader {
  char separator = ',';
  std::size_t row = 0;
};

/// The row with the most cells that look like fields; of equals, the first.
DesignHeader find_design_header(std::string_view text) {
  DesignHeader header;
  std::size_t most = 0;
  for (const char separator : separators) {
    const Table top = Table::preview(text, separator);
    for (std::size_t row = 0; row < top.size(); ++row) {
      std::size_t weight = 0;
      for (const std::string_view cell : top[row].filled_cells()) {
        Notation ignored;
        const bool is_field = looks_like_field(strip_unit(cell, ignored));
        weight += is_field ? 2 : known_key(cell, design_name_keys).empty() ? 0 : 1;
      }
      if (weight <= most || top[row][0].starts_with("# ")) continue;
      most = weight;
      header = {separator, row};
    }
  }
  if (most == 0)
    refuse("found no header; a design needs a row of fields, such as name,weld.machines,body_*.mttr");
  return header;
}

bool is_bare_number(std::string_view cell) {
  return std::ranges::any_of(cell, is_digit) &&
         cell.find_first_not_of("0123456789.,+-eE' \xc2\xa0\xe2\x80\xaf") == std::string_view::npos;
}

/// Nothing if `read` refuses its input.
template <class Read>
std::optional<double> number_if_read(const Read& read) {
  try {
    return read();
  } catch (const InputError&) {
    return {};
  }
}

/// A cell in the notation of its column, as it is written where there is none.
std::string in_plain_notation(std::string_view cell, const Notation& notation) {
  const bool has_unit = notation.naming == Notation::Naming::named;
  if (is_bare_number(cell)) {
    const bool has_marks = cell.find_first_of(".,") != std::string_view::npos;
    if (has_unit && !notation.percent) return fmt::format("{}s", parse_duration(cell, notation) / second);
    const auto number = number_if_read([&] { return parse_number(cell, notation); });
    const auto plain = number_if_read([&] { return parse_number(cell); });
    if (!number && plain) parse_number(cell, notation);  // refuses what is ambiguous in this file
    const std::string text =
        has_marks && number && (number != plain || cell.find(',') != std::string_view::npos)
            ? fmt::format("{}", *number)
            : std::string(cell);
    return notation.percent ? text + '%' : text;
  }
  if (std::ranges::none_of(cell, is_digit) || notation == Notation()) return std::string(cell);
  if (const auto duration = number_if_read([&] { return parse_duration(cell, notation); })) {
    const bool is_plain = duration == number_if_read([&] { return parse_duration(cell); });
    return is_plain ? std::string(cell) : fmt::format("{}s", *duration / second);
  }
  const auto mean_in = [&](const Notation& some) {
    Files closed = Files::closed();
    return number_if_read([&] { return parse_time(cell, Plain::fixed, some, "", closed).mean(); });
  };
  if (const auto mean = mean_in(notation); mean && mean != mean_in({})) {
    refuse(
        "{}: in a design, write each time of a distribution with its unit and a decimal point, as in "
        "normal(1.5min, 10s)",
        quote(cell));
  }
  return std::string(cell);
}

class DesignReader {
 public:
  DesignReader(const std::string& file, Files& files) : design_{.file = file} {
    const std::string text = files.read(file, limits::table_bytes, "design");
    place_ = find_design_header(text);
    table_ = Table::read(text, place_.separator, Sweep::most_scenarios);
    at_place([&] { return fmt::format("row {}", table_[place_.row].number()); }, [&] { read_header(files); });
  }

  Sweep::Design read() && {
    const Table::Row header = table_[place_.row];
    for (std::size_t index = first_row_; index < table_.size(); ++index) {
      const Table::Row row = table_[index];
      const bool is_comment = row[0].starts_with("```") ||
                              (row[0].starts_with('#') && !(row[0].size() > 1 && is_digit(row[0][1])));
      if (is_comment || (row[0] == header[0] && row.filled_cells() == header.filled_cells())) continue;
      at_place([&] { return fmt::format("row {}", row.number()); }, [&] { read_point(row); });
    }
    design_.complete();
    for (std::size_t field = 0; field < design_.settings.size(); ++field) {
      const auto is_empty = [&](const Sweep::Design::Point& point) { return point.values[field].empty(); };
      if (std::ranges::all_of(design_.points, is_empty))
        refuse("the column {} has no value; fill it in or take it out", quote(design_.settings[field]));
    }
    return std::move(design_);
  }

 private:
  enum class Role : std::uint8_t { field, name, note };
  struct DesignColumn {
    Role role;
    Notation notation;
  };

  void read_header(Files& files) {
    const Table::Row header = table_[place_.row];
    const Notation usual = table_.notation();
    const auto units =
        place_.row + 1 < table_.size() ? units_row(table_[place_.row + 1], usual) : std::nullopt;
    first_row_ = place_.row + (units ? 2 : 1);
    for (std::size_t index = 0; index < header.size(); ++index) {
      DesignColumn& column = columns_.emplace_back(
          DesignColumn{Role::field, units && index < units->size() ? (*units)[index] : usual});
      const std::string_view title = strip_unit(header[index], column.notation);
      if (title.empty() || !known_key(title, design_note_keys).empty()) {
        column.role = Role::note;
        if (title.empty() && first_row_ < table_.size() && !table_[first_row_][index].empty())
          files.warn(
              fmt::format("{}: column {} has no header, and is ignored", printable(design_.file), index + 1));
      } else if (!known_key(title, design_name_keys).empty()) {
        if (std::ranges::count(columns_, Role::name, &DesignColumn::role) > 0)
          refuse("two columns hold names");
        column.role = Role::name;
      } else {
        design_.settings.emplace_back(title);
      }
    }
  }

  void read_point(Table::Row row) {
    Sweep::Design::Point point{.row = row.number()};
    point.values.reserve(design_.settings.size());
    std::string joined;
    std::size_t next = 0;
    for (const DesignColumn& column : columns_) {
      if (column.role != Role::field) {
        if (column.role == Role::name && !row[next].empty()) point.name = parse_name(row[next]);
        ++next;
        continue;
      }
      const std::string_view cell = take_time_cell(row, next, place_.separator, joined);
      point.values.push_back(at_place([&] { return printable(design_.settings[point.values.size()]); },
                                      [&] { return in_plain_notation(cell, column.notation); }));
    }
    if (next < row.size() && columns_.back().role != Role::note) {
      refuse("{} stands beyond the header's last column; put a value that holds a '{}' in quotes",
             quote(row[row.size() - 1]), printable({&place_.separator, 1}));
    }
    if (!point.name.empty() || !std::ranges::all_of(point.values, &std::string::empty))
      design_.points.push_back(std::move(point));
  }

  Sweep::Design design_;
  DesignHeader place_;
  Table table_;
  std::size_t first_row_ = 0;
  std::vector<DesignColumn> columns_;
};

}  // namespace

Sweep::Design read_design(const std::string& file, Files& files) {
  Sweep::Design design = DesignReader(file, files).read();
  if (const Sweep::Design::Point& last = design.points.back(); is_summary_label(last.name)) {
    files.warn(fmt::format("{}: row {}: {} is run as a scenario; take it out if it sums up the others",
                           printable(file), last.row, quote(last.name)));
  }
  return design;
}

}  // namespace simwarp::line
