// Reads a Network from a list of edges, as spreadsheets and graph tools save one.
#include <simwarp/detail/kernel/substrate/topology/network.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

#include <fmt/format.h>
#include <boost/algorithm/string.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <optional>

namespace simwarp {
namespace {

using EdgeCells = std::vector<std::string>;

EdgeCells cells_of_edge(const std::string& line) {
  const std::size_t strong = line.find_first_of(";\t|");
  const char separator = strong != std::string::npos           ? line[strong]
                         : line.find(',') != std::string::npos ? ','
                                                               : ' ';
  EdgeCells cells;
  boost::split(cells, line, [separator](char letter) { return letter == separator; });
  for (std::string& cell : cells) boost::trim_if(cell, boost::is_any_of(" \"\r\xC2\xA0"));
  if (separator == ' ') std::erase(cells, "");
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> number_in_cell(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  double number = 0;
  const auto [rest, error] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
  if (error != std::errc() || rest != cell.data() + cell.size() || !std::isfinite(number)) return {};
  return number;
}

bool is_number(const std::string& cell) { return number_in_cell(cell).has_value(); }

class EdgeReader {
 public:
  /// `is_sentence` if only spaces part the cells, as in the title "Roads 2026".
  void take(const EdgeCells& cells, bool is_sentence) {
    if (cells.empty() || cells[0].starts_with('#') || cells[0].starts_with('%') || take_header(cells)) return;
    const bool may_be_title = edges.empty() && !has_header_;  // or a header with other names
    const bool ends_like_edge =
        cells.size() > 1 && std::all_of(cells.begin() + 1, cells.end(), is_number) && !is_sentence;
    if (may_be_title && !is_number(cells[0]) && !ends_like_edge) return;
    Network::Edge edge{node(cells, from_), node(cells, to_)};
    if (weight_ < cells.size() && !cells[weight_].empty()) {
      const std::optional<double> weight = number_in_cell(cells[weight_]);
      if (!weight) throw InputError(fmt::format("the weight '{:.40}' is not a number", cells[weight_]));
      edge.weight = *weight;
    }
    if (!has_header_ && cells.size() > 3)
      throw InputError("there are more than three cells, and no header with 'from' and 'to'");
    edges.push_back(edge);
  }

  std::vector<Network::Edge> edges;

 private:
  bool take_header(const EdgeCells& cells) {
    const auto column = [&](std::initializer_list<const char*> names) {
      const auto is_named = [&](const std::string& cell) {
        return std::ranges::any_of(names, [&](const char* name) { return boost::iequals(cell, name); });
      };
      return static_cast<std::size_t>(std::ranges::find_if(cells, is_named) - cells.begin());
    };
    const std::size_t from = column({"from", "source"});
    const std::size_t to = column({"to", "target"});
    if (from == cells.size() || to == cells.size()) return false;
    from_ = from;
    to_ = to;
    weight_ = column({"weight"});
    if (weight_ == cells.size()) weight_ = cells.size() == 3 ? 3 - from - to : SIZE_MAX;
    has_header_ = true;
    return true;
  }

  static LpId node(const EdgeCells& cells, std::size_t column) {
    if (column >= cells.size()) throw InputError("an edge needs two nodes");
    const double number = number_in_cell(cells[column]).value_or(-1);
    if (cells[column].find_first_not_of("0123456789") != std::string::npos || number < 0 ||
        number >= Network::most_nodes)
      throw InputError(fmt::format("a node is a whole number from 0 to {}, not '{:.40}'",
                                   Network::most_nodes - 1, cells[column]));
    return static_cast<LpId>(number);
  }

  std::size_t from_ = 0;
  std::size_t to_ = 1;
  std::size_t weight_ = 2;
  bool has_header_ = false;
};

}  // namespace

Network Network::read(const std::string& path, Direction direction) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(fmt::format("cannot read '{}': {}", path, std::strerror(errno)));
  EdgeReader reader;
  std::size_t row = 0;
  for (std::string text; std::getline(file, text);) {
    if (text.find('\0') != std::string::npos)
      throw InputError(fmt::format("'{}' is not UTF-8 text; save it as CSV UTF-8", path));
    if (row == 0) boost::erase_first(text, "\xEF\xBB\xBF");
    boost::trim_right_if(text, boost::is_any_of("\r"));
    EdgeCells lines;
    for (const std::string& line : boost::split(lines, text, boost::is_any_of("\r"))) {
      ++row;
      try {
        const EdgeCells cells = cells_of_edge(line);
        reader.take(cells, cells.size() == 2 && line.find_first_of(";\t|,") == std::string::npos);
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}, line {}: {}", path, row, error.what()));
      }
    }
  }
  if (reader.edges.empty())
    throw InputError(fmt::format("'{}' has no edges: each line needs the numbers of two nodes", path));
  return Network(reader.edges, direction);
}

}  // namespace simwarp
