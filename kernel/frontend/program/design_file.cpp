#include <simwarp/detail/kernel/frontend/program/design_file.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace simwarp::detail {
namespace {

std::string text_of_design(const std::string& path) {
  constexpr std::size_t most_bytes = std::size_t{256} << 20U;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::string block(std::size_t{64} << 10U, '\0');
  while (const std::streamsize got = file.read(block.data(), std::ssize(block)).gcount()) {
    text.append(block, 0, static_cast<std::size_t>(got));
    if (text.size() > most_bytes) throw InputError("it is larger than 256 MB");
  }
  if (!file.eof()) throw InputError(std::string("it cannot be read: ") + std::strerror(errno));
  if (text.find('\0') != std::string::npos) throw InputError("it is no UTF-8 text; save it as CSV UTF-8");
  return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

/// Takes a row off the text. Its cells are trimmed, and the empty ones at its end are dropped.
std::vector<std::string> take_csv_row(std::string_view& text, char separator) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  while (!text.empty()) {
    const char letter = text.front();
    text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    if (letter == '"' && is_quoted && text.starts_with('"')) {
      cells.back() += letter;
      text.remove_prefix(1);
    } else if (letter == '"' && (is_quoted || cells.back().empty())) {
      is_quoted = !is_quoted;
    } else if (!is_quoted && (letter == '\n' || letter == '\r')) {
      break;
    } else if (!is_quoted && letter == separator) {
      cells.emplace_back();
    } else if (letter != ' ' || !cells.back().empty()) {
      cells.back() += letter;
    }
  }
  if (is_quoted) throw InputError("a quote is never closed");
  for (std::string& cell : cells) cell.erase(cell.find_last_not_of(" \t") + 1);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

}  // namespace

Sweep::Design read_design_file(const std::string& path) {
  const std::string whole = text_of_design(path);
  std::string_view text = whole;
  const std::size_t mark = text.substr(0, text.find_first_of("\r\n")).find_first_of(",;\t");
  const char separator = mark == std::string_view::npos ? ',' : text[mark];
  Sweep::Design design{.file = path, .settings = take_csv_row(text, separator)};
  const std::size_t columns = design.settings.size();
  const auto names = std::ranges::find(design.settings, "name") - design.settings.begin();
  const bool has_names = std::erase(design.settings, "name") > 0;
  if (columns > design.settings.size() + 1) throw InputError("the header has 'name' twice");
  for (std::size_t row = 2; !text.empty() && design.points.size() <= Sweep::most_scenarios; ++row) {
    Sweep::Design::Point point{.row = row, .values = take_csv_row(text, separator)};
    if (point.values.empty()) continue;
    if (point.values.size() != columns) {
      throw InputError(
          fmt::format("row {} has {} cells, and the header has {}", row, point.values.size(), columns));
    }
    if (has_names) {
      point.name = point.values[static_cast<std::size_t>(names)];
      point.values.erase(point.values.begin() + names);
    }
    design.points.push_back(std::move(point));
  }
  design.complete();
  return design;
}

}  // namespace simwarp::detail
