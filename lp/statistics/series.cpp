#include <simwarp/detail/lp/statistics/series.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

#include <fmt/format.h>

#include <cmath>

namespace simwarp::detail {

double window_of(Time time, Time interval) { return std::max(std::ceil(time / interval) - 1, 0.0); }

void SeriesPool::require_few(double windows) {
  constexpr int most_windows = 100'000;
  if (windows > most_windows)
    throw InputError(fmt::format("a series has at most {} windows; choose a longer interval", most_windows));
}

Moments& SeriesPool::Series::at(double window) {
  require_few(window + 1);
  const auto place = static_cast<std::size_t>(window);
  if (place >= windows.size()) windows.resize(place + 1);
  return windows[place];
}

void SeriesPool::add(const SeriesPart& part) {
  const auto kind = part.kind > Summary::Kind::level ? Summary::Kind::tally : part.kind;
  Series& series = by_name_.try_emplace(part.name, Series{kind, {}}).first->second;
  if (part.from == part.until) return series.at(part.window).merge(part.moments);
  const double last = window_of(part.until, interval_);
  require_few(last + 1);
  for (auto place = static_cast<std::int64_t>(part.from / interval_);
       place <= static_cast<std::int64_t>(last); ++place) {
    const auto window = static_cast<double>(place);
    const Time held =
        std::min(part.until, (window + 1) * interval_) - std::max(part.from, window * interval_);
    if (held > 0) series.at(window).add(part.moments.origin, held);
  }
}

std::vector<SeriesPool::Window> SeriesPool::windows(Time warmup, Time end) const {
  std::vector<Window> all;
  if (interval_ == 0 || (end <= warmup && warmup > 0)) return all;
  require_few(window_of(end, interval_) + 1);
  const auto last = static_cast<std::size_t>(window_of(end, interval_));
  for (auto place = static_cast<std::size_t>(warmup / interval_); place <= last; ++place) {
    Window& window = all.emplace_back(Window{std::max(static_cast<double>(place) * interval_, warmup),
                                             std::min(static_cast<double>(place + 1) * interval_, end),
                                             {}});
    for (const auto& [name, series] : by_name_) {
      Summary& summary = window.statistics.emplace_back();
      summary.name_ = name;
      summary.kind_ = series.kind;
      if (place < series.windows.size()) summary.moments_ = series.windows[place];
    }
  }
  return all;
}

}  // namespace simwarp::detail
