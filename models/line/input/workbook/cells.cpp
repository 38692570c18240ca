#include "models/line/input/workbook/cells.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

#include "models/line/input/error.hpp"
#include "models/line/input/text.hpp"
#include "models/line/input/values.hpp"
#include "models/line/input/workbook/archive.hpp"

namespace simwarp::line {
namespace {

constexpr std::string_view fault_opener = "<cell ";
constexpr std::string_view never_calculated = " is a formula without a stored value>";
constexpr std::string_view holds_error = " holds the error ";

struct FormatPieces {
  std::string symbols;  // in lower case
  std::string literal;
};

/// Of the first section, which is for positive numbers. Colours, conditions and locales are dropped.
FormatPieces pieces_of_format(std::string_view code) {
  FormatPieces pieces;
  for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char c = code[at];
    if (c == '"' || c == '[') {
      const std::size_t end = std::min(code.find(c == '"' ? '"' : ']', at + 1), code.size());
      const std::string_view inside = code.substr(at + 1, end - at - 1);
      if (c == '"') pieces.literal += inside;
      if (c == '[' && inside.find_first_not_of("hmsHMS") == std::string_view::npos) pieces.symbols += 'h';
      at = end;
    } else if (c == '\\' || c == '_' || c == '*') {
      if (++at < code.size() && c == '\\') pieces.literal += code[at];
    } else {
      pieces.symbols += c;
    }
  }
  pieces.symbols = lower(pieces.symbols);
  return pieces;
}

std::string unit_or_nothing(std::string_view text) {
  text = trim(text);
  if (text.ends_with('.')) text.remove_suffix(1);
  // "m" is kept so that it is refused as ambiguous, and not dropped.
  return text == "%" || text == "m" || unit_named(text) ? std::string(text) : std::string();
}

/// Spreadsheets keep 15 digits, and what lies beyond is the noise of their arithmetic.
std::string fifteen_digits(double value) { return fmt::format("{:.15g}", value == 0 ? 0 : value); }

/// As h:mm:ss, which no column's unit can change.
std::string text_of_span(Micros span) {
  const auto micros = static_cast<std::int64_t>(std::round(std::min(std::abs(span), 1e18)));
  const std::int64_t seconds = micros / 1'000'000;
  std::string text = fmt::format("{}{}:{:02}:{:02}.{:06}", span < 0 && micros > 0 ? "-" : "", seconds / 3600,
                                 seconds / 60 % 60, seconds % 60, micros % 1'000'000);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

/// Midnight is written only if it is shown, since what is due on a day has until that day ends.
std::string text_of_date(double days_since_1970, bool shows_time) {
  // A double of days holds a present date only to about a microsecond.
  const Micros moment = std::round(days_since_1970 * (day / 1000)) * 1000;
  const double days = std::floor(moment / day);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(static_cast<int>(days)))};
  std::string text = fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                                 static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  const Micros time = moment - days * day;
  if (time > 0 || shows_time) text += (time < 10 * hour ? " 0" : " ") + text_of_span(time);
  return text;
}

}  // namespace

CellFormat CellFormat::of_code(std::string_view code) {
  const auto [symbols, literal] = pieces_of_format(code);
  const auto has = [&symbols = symbols](const char* any) {
    return symbols.find_first_of(any) != std::string::npos;
  };
  if (has("yd") || (has("m") && !has("hs"))) return {has("hs") ? Kind::date_and_time : Kind::date};
  if (has("hs")) return {Kind::time};
  if (has("%")) return {Kind::percentage};
  const bool only_zeros = symbols.find_first_not_of('0') == std::string::npos;
  return {Kind::number, unit_or_nothing(literal), only_zeros ? std::min<std::size_t>(symbols.size(), 20) : 0};
}

CellFormat CellFormat::built_in(std::uint32_t id) {
  const auto within = [id](std::uint32_t first, std::uint32_t last) { return first <= id && id <= last; };
  if (within(9, 10)) return {Kind::percentage};
  if (within(18, 21) || within(32, 33) || within(45, 47)) return {Kind::time};
  if (id == 22) return {Kind::date_and_time};
  if (within(14, 17) || within(27, 36) || within(50, 58)) return {Kind::date};
  return {};
}

CellFormat CellFormat::shown_as(std::string_view text) {
  const std::size_t after_digits = text.find_last_of("0123456789") + 1;
  const bool is_filled = text.starts_with('0') && std::all_of(text.begin(), text.end(), is_digit);
  return {Kind::number, unit_or_nothing(text.substr(after_digits)),
          is_filled ? std::min<std::size_t>(text.size(), 20) : 0};
}

std::string text_of_cell(double value, const CellFormat& format, int day_zero) {
  using Kind = CellFormat::Kind;
  constexpr double last_day = 2'958'465;   // 9999-12-31
  constexpr double longest_span = 10'000;  // what is shown as a time and is larger has a date in it
  if (format.kind == Kind::percentage) return fifteen_digits(value * 100) + '%';
  if (format.kind == Kind::number) {
    std::string text = fifteen_digits(value);
    if (text.size() < format.digits && std::all_of(text.begin(), text.end(), is_digit))
      text.insert(0, format.digits - text.size(), '0');
    return text + format.unit;
  }
  if (std::abs(value) > last_day) return fifteen_digits(value) + 'd';
  const bool is_span = value < (format.kind == Kind::time ? longest_span : 1);
  return is_span ? text_of_span(value * day) : text_of_date(value + day_zero, format.kind != Kind::date);
}

double stored_number(std::string_view text) {
  text = trim(text);
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || stop != text.data() + text.size())
    refuse_damaged_workbook(quote(text) + " is stored as a number");
  return value;
}

std::string cell_address(std::uint64_t row, std::uint64_t column) {
  std::string letters;
  for (++column; column > 0; column = (column - 1) / 26)
    letters.insert(letters.begin(), static_cast<char>('A' + (column - 1) % 26));
  return letters + std::to_string(row + 1);
}

std::string faulty_cell(std::string_view address, std::string_view error) {
  if (error.empty()) return fmt::format("{}{}{}", fault_opener, address, never_calculated);
  return fmt::format("{}{}{}{}>", fault_opener, address, holds_error, error);
}

bool is_faulty_cell(std::string_view text) {
  return text.starts_with(fault_opener) && text.ends_with('>') &&
         (text.ends_with(never_calculated) || text.find(holds_error) != std::string_view::npos);
}

void check_cell(std::string_view text) {
  if (!is_faulty_cell(text)) return;
  refuse("{}; {}", printable(text.substr(1, text.size() - 2)),
         text.ends_with(never_calculated) ? "recalculate the workbook in a spreadsheet program and save it"
                                          : "mend its formula, or type a value");
}

}  // namespace simwarp::line
