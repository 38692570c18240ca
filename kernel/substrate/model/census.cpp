#include <simwarp/detail/kernel/substrate/model/census.hpp>

#include <simwarp/detail/kernel/substrate/model/results.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace simwarp::detail {

bool Census::has(std::string_view name) const {
  return std::ranges::any_of(readings_, [&](const Reading& known) { return known.summary.name() == name; });
}

const Reading& Census::reading(std::string_view name) const {
  std::string names;
  for (const Reading& known : readings_) {
    if (known.summary.name() == name) return known;
    if (names.size() < 200) names += " '" + known.summary.name() + "'";
  }
  refuse(fmt::format("there is no statistic '{}'; the LPs have{}", name, names.empty() ? " none" : names));
}

void Census::refuse(std::string_view fault) const {
  throw ModelError(fmt::format("Model::every, at time {:.15g}: {}", time_ * time_scale_, fault));
}

double Census::level(std::string_view name) const {
  const Reading& found = reading(name);
  if (found.summary.kind() == Summary::Kind::level) return found.level;
  refuse(fmt::format("'{}' is a {}, which has no present value: use statistic()", name,
                     found.summary.kind_name()));
}

void Census::write_line(std::string_view line) {
  const std::string text = std::string(line) + '\n';
  output_.write(text.data(), std::ssize(text));
}

void Census::post(Moment moment, std::uint16_t type, std::string payload) {
  const Time time = moment.resolve(time_);
  if (!(time >= time_ && time < forever)) refuse("a broadcast needs a finite time that is not in the past");
  orders_.broadcasts.push_back({time, type, std::move(payload)});
}

Time CensusFunction::next_after(Time time) const {
  // The division may round either way.
  const double count = std::max(std::floor(time / period), 1.0);
  for (const double more : {0, 1, 2}) {
    if ((count + more) * period > time) return (count + more) * period;
  }
  throw Error(
      fmt::format("the period of Model::every ({}) is too short to move the clock from {}", period, time));
}

bool CensusFunction::is_due_at(Time time) const { return next_after(std::nextafter(time, 0.0)) == time; }

}  // namespace simwarp::detail
