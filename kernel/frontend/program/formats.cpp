#include <simwarp/detail/kernel/frontend/program/formats.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <ostream>

namespace simwarp {
namespace {

constexpr int deepest_json_line = 3;  // what lies deeper stays on its line

std::string json_number(double number) { return std::isfinite(number) ? fmt::format("{}", number) : "null"; }

std::size_t columns_taken(std::string_view utf8) {
  return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::optional<double> plain_number(std::string_view text) {
  double number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || rest != text.data() + text.size() || !std::isfinite(number)) return {};
  return number;
}

}  // namespace

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  out_ << ": ";
  after_key_ = true;
  return *this;
}

std::string detail::json_string(std::string_view text) {
  std::string quoted;
  for (const char letter :
       nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
    letter == '<' ? quoted += "\\u003c" : quoted += letter;
  }
  return quoted;
}

JsonWriter& JsonWriter::value(std::string_view text) { return literal(detail::json_string(text)); }

JsonWriter& JsonWriter::setting(std::string_view text) {
  const std::optional<double> number = plain_number(text);
  return number ? value(*number) : value(text);
}

JsonWriter& JsonWriter::value(double number) { return literal(json_number(number)); }

JsonWriter& JsonWriter::value(const Estimate& estimate) {
  return literal(fmt::format(R"({{"mean": {}, "ci95": {}}})", json_number(estimate.mean()),
                             json_number(estimate.ci95())));
}

JsonWriter& JsonWriter::open(char bracket) {
  literal({&bracket, 1});
  ++depth_;
  first_ = true;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  if (--depth_ < deepest_json_line && !first_) new_line();
  out_ << bracket;
  if (depth_ == 0) out_ << '\n';
  first_ = false;
  return *this;
}

JsonWriter& JsonWriter::literal(std::string_view text) {
  if (!after_key_ && depth_ > 0) separate();
  out_ << text;
  first_ = after_key_ = false;
  return *this;
}

void JsonWriter::separate() {
  if (!first_) out_ << (depth_ > deepest_json_line ? ", " : ",");
  if (depth_ <= deepest_json_line) new_line();
}

void JsonWriter::new_line() { out_ << '\n' << std::string(2 * depth_, ' '); }

std::string csv_cell(std::string_view text) {
  const std::size_t start = text.find_first_not_of(' ');
  const bool formula =
      start != std::string_view::npos && start == text.find_first_of("=+-@\t\r") && !plain_number(text);
  std::string cell = formula ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

std::string csv_cell(double number) { return std::isnan(number) ? "" : fmt::format("{}", number); }

std::string to_text(const Estimate& estimate) {
  const double mean = estimate.mean();
  const double half_width = estimate.ci95();
  if (std::isnan(mean)) return "-";
  if (half_width > 1e-9 * std::abs(mean) && half_width > 1e-12 && half_width < 1e15) {
    const int decimals = std::max(0, 1 - static_cast<int>(std::floor(std::log10(half_width))));
    return fmt::format("{:.{}f} ± {:.{}f}", mean, decimals, half_width, decimals);
  }
  return std::abs(mean) >= 1e5 && std::abs(mean) < 1e15 ? fmt::format("{:.0f}", mean)
                                                        : fmt::format("{:.6g}", mean);
}

std::string without_control_characters(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const bool is_c1 =
        byte == 0xC2 && at + 1 < text.size() && (static_cast<unsigned char>(text[at + 1]) & 0xE0U) == 0x80;
    plain += is_c1 || byte < ' ' || byte == 0x7F ? ' ' : text[at];
    if (is_c1) ++at;
  }
  return plain;
}

void write_table(std::ostream& out, const std::vector<std::vector<std::string>>& rows, std::size_t labels) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], columns_taken(row[column]));
    }
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - columns_taken(row[column]), ' ');
      line += (column < labels ? row[column] + padding : padding + row[column]) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    out << without_control_characters(line) << '\n';
  }
}

}  // namespace simwarp
