#include <simwarp/detail/lp/process/trace_row.hpp>

#include <algorithm>
#include <array>
#include <charconv>

namespace simwarp::detail {
namespace {

constexpr std::array trace_columns{&TraceRow::time,   &TraceRow::lp,      &TraceRow::by,
                                   &TraceRow::action, &TraceRow::process, &TraceRow::due,
                                   &TraceRow::what,   &TraceRow::peer,    &TraceRow::id};

}  // namespace

TraceRow TraceRow::parse(std::string_view line) {
  if (line.ends_with('\n')) line.remove_suffix(1);
  TraceRow row;
  for (const auto column : trace_columns) {
    row.*column = line.substr(0, line.find('\t'));
    line.remove_prefix(std::min(line.size(), (row.*column).size() + 1));
  }
  return row;
}

std::string TraceRow::line() const {
  std::string text;
  for (const auto column : trace_columns) {
    for (const char letter : this->*column) text += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    text += '\t';
  }
  text.back() = '\n';
  return text;
}

double cell_value(std::string_view cell) {
  double number = 0;
  std::from_chars(cell.data(), cell.data() + cell.size(), number);
  return number;
}

ProcessLabel::ProcessLabel(std::string_view label) : name(label) {
  if (!label.starts_with('#')) return;
  const char* const rest = std::from_chars(label.data() + 1, label.data() + label.size(), number).ptr;
  if (number > 0)
    name.remove_prefix(std::min(label.size(), static_cast<std::size_t>(rest - label.data()) + 1));
}

}  // namespace simwarp::detail
