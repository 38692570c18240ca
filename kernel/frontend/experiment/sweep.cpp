#include <simwarp/detail/kernel/frontend/experiment/sweep.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <set>

namespace simwarp {
namespace {

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

int change_in_depth(char letter) {
  if (letter == '(' || letter == '[' || letter == '{') return 1;
  return letter == ')' || letter == ']' || letter == '}' ? -1 : 0;
}

std::vector<std::string_view> split_outside_brackets(std::string_view text) {
  std::vector<std::string_view> items;
  std::ptrdiff_t depth = 0;
  std::size_t start = 0;
  for (std::size_t place = 0; place <= text.size() && depth >= 0; ++place) {
    const char letter = place < text.size() ? text[place] : ',';
    depth += change_in_depth(letter);
    if (letter != ',' || depth != 0) continue;
    items.push_back(without_blanks(text.substr(start, place - start)));
    start = place + 1;
  }
  if (depth != 0) throw InputError("its brackets do not match");
  return items;
}

/// Counts millionths, so that steps of 0.1 end exactly on the last value.
struct RangeEnd {
  static constexpr std::int64_t one = 1'000'000;
  std::int64_t millionths = 0;
  std::string_view unit;
};

std::optional<RangeEnd> parse_range_end(std::string_view text) {
  text = without_blanks(text);
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  const std::string_view whole = number.substr(0, number.find('.'));
  const std::string_view fraction = number.substr(std::min(whole.size() + 1, number.size()));
  RangeEnd end{0, without_blanks(text.substr(number.size()))};
  if (whole.empty() || whole.size() > 12 || fraction.size() > 6 ||
      fraction.find('.') != std::string_view::npos ||
      end.unit.find_first_of("0123456789.:") != std::string_view::npos) {
    return {};
  }
  for (const char digit : fmt::format("{}{:0<6}", whole, fraction))
    end.millionths = 10 * end.millionths + (digit - '0');
  if (negative) end.millionths = -end.millionths;
  return end;
}

std::string range_value(std::int64_t millionths, std::string_view unit) {
  std::string text = fmt::format("{}{}.{:06}", millionths < 0 ? "-" : "",
                                 std::abs(millionths) / RangeEnd::one, std::abs(millionths) % RangeEnd::one);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text.append(unit);
}

void add_range(std::string_view item, std::vector<std::string>& values) {
  const std::size_t dots = item.find("..");
  const std::size_t colon = std::min(item.find(':', dots), item.size());
  const auto first = parse_range_end(item.substr(0, dots));
  const auto last = parse_range_end(item.substr(dots + 2, colon - dots - 2));
  const auto step = parse_range_end(colon < item.size() ? item.substr(colon + 1) : "1");
  if (!first || !last || !step) throw InputError("a range is written 0..10, or with a step, 0.5..2:0.25");
  const std::string_view unit = last->unit;
  if ((!first->unit.empty() && first->unit != unit) || (!step->unit.empty() && step->unit != unit)) {
    throw InputError("the ends and the step of a range need the same unit");
  }
  if (step->millionths <= 0) throw InputError("the step of a range must be above 0");
  if (last->millionths < first->millionths)
    throw InputError("a range goes from the lower value to the higher");
  if (colon == item.size() && (last->millionths - first->millionths) % RangeEnd::one != 0) {
    throw InputError("steps of 1 miss the end of this range; give a step, as in 0.01..0.05:0.01");
  }
  const auto steps = static_cast<std::size_t>((last->millionths - first->millionths) / step->millionths);
  if (values.size() + steps >= Sweep::most_scenarios) {
    throw InputError(fmt::format("a sweep has at most {} scenarios", Sweep::most_scenarios));
  }
  for (std::int64_t value = first->millionths; value <= last->millionths; value += step->millionths) {
    values.push_back(range_value(value, unit));
  }
}

bool is_range(std::string_view item) {
  return item.find("..") != std::string_view::npos && item.find_first_of("([{/") == std::string_view::npos;
}

// A name may have `=` in it, and so may a value, but only inside brackets.
std::size_t end_of_name(std::string_view text) {
  std::size_t equals = std::string_view::npos;
  std::ptrdiff_t depth = 0;
  for (std::size_t place = 0; place < text.size(); ++place) {
    depth += change_in_depth(text[place]);
    if (text[place] == '=' && (depth == 0 || equals == std::string_view::npos)) equals = place;
  }
  return equals;
}

Axis axis_of(std::string_view text) {
  const std::size_t equals = end_of_name(text);
  Axis axis{std::string(without_blanks(text.substr(0, equals))), {}};
  if (equals == std::string_view::npos || axis.name.empty()) {
    throw InputError("it is written NAME=VALUES, with values such as 1,2,5 or 0..10");
  }
  for (const std::string_view item : split_outside_brackets(text.substr(equals + 1))) {
    if (item.empty()) throw InputError("a value is missing");
    is_range(item) ? add_range(item, axis.values) : void(axis.values.emplace_back(item));
  }
  std::set<std::string> seen;
  std::erase_if(axis.values, [&](const std::string& value) { return !seen.insert(value).second; });
  return axis;
}

}  // namespace

Assignment parse_assignment(std::string_view text) {
  const std::size_t equals = end_of_name(text);
  const std::string_view name = without_blanks(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty()) throw InputError("it is written NAME=VALUE");
  return {std::string(name), std::string(without_blanks(text.substr(equals + 1)))};
}

Axis parse_axis(std::string_view text) {
  try {
    return axis_of(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--vary '{}': {}", text.substr(0, 80), error.what()));
  }
}

Sweep::Sweep(std::vector<Axis> axes) : axes_(std::move(axes)) {
  std::set<std::string_view> names;
  for (const Axis& axis : axes_) {
    if (!names.insert(axis.name).second) throw InputError(fmt::format("--vary names '{}' twice", axis.name));
    if (axis.values.empty()) throw InputError(fmt::format("--vary gives '{}' no value", axis.name));
    size_ *= axis.values.size();
    if (size_ > most_scenarios)
      throw InputError(fmt::format("--vary: a sweep has at most {} scenarios", most_scenarios));
  }
}

Sweep Sweep::parse(const std::vector<std::string>& texts) {
  Sweep sweep;
  for (const std::string& text : texts) {  // one by one, to refuse too many at once
    sweep.axes_.push_back(parse_axis(text));
    sweep = Sweep(std::move(sweep.axes_));
  }
  return sweep;
}

void Sweep::Design::complete() {
  if (settings.empty()) throw InputError("its header names nothing to change");
  if (points.empty()) throw InputError("it has no row under its header");
  if (points.size() > most_scenarios)
    throw InputError(fmt::format("a sweep has at most {} scenarios", most_scenarios));
  std::set<std::string_view> seen;
  for (const std::string& setting : settings) {
    if (!seen.insert(setting).second) throw InputError(fmt::format("its header has '{}' twice", setting));
  }
  seen.clear();
  for (Point& point : points) {
    if (point.name.empty()) point.name = fmt::format("point {}", seen.size() + 1);
    if (!seen.insert(point.name).second)
      throw InputError(fmt::format("row {}: an earlier row is called '{}' too", point.row, point.name));
  }
}

void Sweep::add_design(const Design& design) {
  for (const Axis& axis : axes_) {
    if (std::ranges::find(design.settings, axis.name) != design.settings.end())
      throw InputError(fmt::format("--vary and --design both name '{}'", axis.name));
  }
  design_ = &design;
  size_ *= design.points.size();
  if (size_ > most_scenarios)
    throw InputError(fmt::format("--vary with --design: a sweep has at most {} scenarios", most_scenarios));
}

const Sweep::Design::Point* Sweep::point(std::size_t scenario) const {
  return design_ != nullptr ? &design_->points[scenario / (size_ / design_->points.size())] : nullptr;
}

std::vector<std::string> Sweep::settings() const {
  std::vector<std::string> names;
  if (design_ != nullptr) names = design_->settings;
  for (const Axis& axis : axes_) names.push_back(axis.name);
  return names;
}

std::vector<std::string> Sweep::values(std::size_t scenario) const {
  std::vector<std::string> values;
  if (design_ != nullptr) values = point(scenario)->values;
  const std::size_t first = values.size();
  values.resize(first + axes_.size());
  for (std::size_t axis = axes_.size(); axis-- > 0; scenario /= axes_[axis].values.size()) {
    values[first + axis] = axes_[axis].values[scenario % axes_[axis].values.size()];
  }
  return values;
}

std::string Sweep::name(std::size_t scenario) const {
  std::string name = design_ != nullptr ? point(scenario)->name : "";
  if (axes_.empty()) return name;
  const std::vector<std::string> chosen = values(scenario);
  const std::size_t first = chosen.size() - axes_.size();
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    name += fmt::format("{}{}={}", name.empty() ? "" : ", ", axes_[axis].name, chosen[first + axis]);
  }
  return name;
}

}  // namespace simwarp
