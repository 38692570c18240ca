#include "models/tables/times.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "models/tables/day_fractions.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::tables {
namespace {

struct TimeForm {
  std::string_view name;
  std::string_view parameters;
};

constexpr std::array<TimeForm, 11> time_forms{{{"fixed", "d"},
                                               {"exp", "mean"},
                                               {"uniform", "min, max"},
                                               {"triangular", "min, mode, max"},
                                               {"normal", "mean, sd"},
                                               {"lognormal", "mean, sd"},
                                               {"gamma", "mean, sd"},
                                               {"erlang", "k, mean"},
                                               {"weibull", "shape, scale"},
                                               {"samples", "file, column"},
                                               {"replay", "file, column"}}};

const TimeForm& form_named(std::string_view typed) {
  const std::string key = key_of(typed);
  std::vector<std::string_view> names;
  for (const TimeForm& form : time_forms) {
    if (form.name == key || (form.name == "exp" && key == "exponential")) return form;
    names.push_back(form.name);
  }
  refuse("{} is not a distribution; there are {}", quote(typed), list_of(names));
}

/// Splits at semicolons if there are any, and else at commas. Where that gives more than `wanted` pieces,
/// commas between digits belong to numbers: "5,5s, 1,2s" or "6,000, 500".
std::vector<std::string_view> split_arguments(std::string_view text, std::size_t wanted,
                                              const Notation& notation) {
  if (text.find(';') != std::string_view::npos) return split(text, ';');
  std::vector<std::string_view> pieces = split(text, ',');
  if (pieces.size() <= wanted || !(notation.trusts_comma || notation.comma_groups)) return pieces;
  pieces.clear();
  std::size_t start = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size() && text[i] != ',') continue;
    if (i > 0 && i + 1 < text.size() && is_digit(text[i - 1]) && is_digit(text[i + 1])) continue;
    pieces.push_back(trim(text.substr(start, i - start)));
    start = i + 1;
  }
  return pieces;
}

/// The arguments in the order of the form's parameters. Named ones take their places, and the others what is
/// left.
std::vector<std::string_view> arguments_of(const TimeForm& form, std::string_view text,
                                           const Notation& notation) {
  const std::vector<std::string_view> parameters = split(form.parameters, ',');
  std::vector<std::string_view> arguments(parameters.size());
  std::vector<std::string_view> unnamed;
  bool fits = true;
  for (const std::string_view piece : split_arguments(text, parameters.size(), notation)) {
    const std::size_t equals = piece.find('=');
    const auto named = equals == std::string_view::npos
                           ? parameters.end()
                           : std::find(parameters.begin(), parameters.end(), key_of(piece.substr(0, equals)));
    if (named == parameters.end()) {
      fits = fits && !piece.empty() && equals == std::string_view::npos;
      unnamed.push_back(piece);
    } else {
      std::string_view& argument = arguments[static_cast<std::size_t>(named - parameters.begin())];
      fits = fits && argument.empty();
      argument = trim(piece.substr(equals + 1));
    }
  }
  auto next = unnamed.begin();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].empty() && next != unnamed.end()) arguments[i] = *next++;
    arguments[i] = without_quotes(arguments[i]);
    fits = fits && !arguments[i].empty();
  }
  if (!fits || next != unnamed.end()) refuse("write {}({})", form.name, form.parameters);
  return arguments;
}

/// The arguments of `samples` and `replay`: a file, then a column or a difference, and clauses.
MeasuredTimes times_named_by(const TimeForm& form, std::string_view text, const Notation& notation,
                             const std::string& file, Files& files) {
  const auto refuse_form = [&] {
    refuse("write {0}(file, column), or for an event log such as {0}(file, end - start, station = press)",
           form.name);
  };
  const std::string masked = with_quotes_masked(text);
  std::string_view name;
  std::optional<std::string_view> column;
  std::vector<std::string_view> unnamed;
  for (const std::string_view in_mask : split_arguments(masked, 2, notation)) {
    if (in_mask.empty()) refuse_form();
    const std::string_view piece =
        text.substr(static_cast<std::size_t>(in_mask.data() - masked.data()), in_mask.size());
    const std::size_t equals = in_mask.find('=');
    const std::string key = equals == std::string_view::npos ? "" : key_of(piece.substr(0, equals));
    if ((key == "file" && !name.empty()) || (key == "column" && column)) refuse_form();
    if (key == "file") name = trim(piece.substr(equals + 1));
    if (key == "column") column = trim(piece.substr(equals + 1));
    if (key != "file" && key != "column") unnamed.push_back(piece);
  }
  if (name.empty() && !unnamed.empty()) {
    name = unnamed.front();
    unnamed.erase(unnamed.begin());
  }
  name = without_quotes(name);
  if (name.empty()) refuse_form();
  if (column && !column->empty()) unnamed.insert(unnamed.begin(), *column);
  return files.measured_times(path_beside(file, name), TimeQuery(unnamed), notation.unit);
}

Distribution with_mean_and_sd(std::string_view name, Micros mean, Micros sd) {
  if (name == "normal") return Distribution::normal(mean, sd);
  if (sd > 100 * mean) refuse("the mean must be above 0, and sd at most 100 times the mean");
  return name == "gamma" ? Distribution::gamma(mean, sd) : Distribution::lognormal(mean, sd);
}

Distribution distribution_of(std::string_view name, const std::vector<std::string_view>& arguments,
                             const Notation& notation) {
  const auto duration = [&](std::size_t index) { return parse_duration(arguments[index], notation); };
  if (name == "erlang") {
    const auto phases = static_cast<double>(parse_count(arguments[0], 1, 1'000'000, notation));
    const Micros mean = duration(1);
    return Distribution::gamma(mean, mean / std::sqrt(phases));
  }
  if (name == "weibull") {
    const double shape = parse_number(arguments[0], notation);
    if (shape < 0.05 || shape > 1000) refuse("the shape must be from 0.05 to 1000");
    return Distribution::weibull(shape, duration(1));
  }
  const Micros first = duration(0);
  if (name == "fixed") return Distribution::fixed(first);
  if (name == "exp") return Distribution::exponential(first);
  const Micros next = duration(1);
  if (name == "uniform") {
    if (first > next) refuse("min must not be above max");
    return Distribution::uniform(first, next);
  }
  if (name == "triangular") {
    const Micros last = duration(2);
    if (first > next || next > last) refuse("the order must be min <= mode <= max");
    return Distribution::triangular(first, next, last);
  }
  return with_mean_and_sd(name, first, next);
}

}  // namespace

Distribution parse_time(std::string_view text, Plain plain, const Notation& notation, const std::string& file,
                        Files& files) {
  text = trim(text);
  const std::size_t open = text.find('(');
  if (open == std::string_view::npos) {
    const Micros span = parse_duration(text, notation);
    if (span < second) {
      DayFractions fractions(notation);
      fractions.add(text);
      fractions.check();
    }
    return plain == Plain::fixed ? Distribution::fixed(span) : Distribution::exponential(span);
  }
  const auto parse_call = [&] {
    const TimeForm& form = form_named(trim(text.substr(0, open)));
    if (!text.ends_with(')')) refuse("it must end with ')', as in {}({})", form.name, form.parameters);
    const std::string_view inside = text.substr(open + 1, text.size() - open - 2);
    if (form.name != "samples" && form.name != "replay")
      return distribution_of(form.name, arguments_of(form, inside, notation), notation);
    MeasuredTimes times = times_named_by(form, inside, notation, file, files);
    return form.name == "samples" ? Distribution::samples(std::move(times))
                                  : Distribution::replay(std::move(times));
  };
  return at_place([&] { return quote(text); }, parse_call);
}

}  // namespace simwarp::tables
