#include <simwarp/detail/lp/statistics/statistics.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/statistics/search.hpp>

#include <fmt/format.h>

#include <cmath>

namespace simwarp {
namespace {

std::vector<double> even_bounds(std::string_view name, double low, double high, int cells) {
  constexpr int most_cells = 1'000'000;
  if (cells < 1 || cells > most_cells) {
    throw Error(fmt::format("the histogram '{}' needs 1 to {} cells, not {}", name, most_cells, cells));
  }
  std::vector<double> bounds;
  bounds.reserve(cells + 1);
  for (int cell = 0; cell < cells; ++cell) bounds.push_back(low + (high - low) * cell / cells);
  bounds.push_back(high);
  return bounds;
}

std::vector<Summary::Cell> cells_up_to(std::string_view name, const std::vector<double>& bounds) {
  std::vector<Summary::Cell> cells;
  cells.reserve(bounds.size() + 1);
  for (const double bound : bounds) {
    if (!std::isfinite(bound) || (!cells.empty() && bound <= cells.back().upper)) {
      throw Error(fmt::format("the histogram '{}' needs finite bounds that rise", name));
    }
    cells.push_back({bound, 0});
  }
  cells.push_back({forever, 0});
  return cells;
}

std::size_t histo_cell(std::size_t cells, std::span<const double> bounds, double value) {
  if (cells != bounds.size() + 1) throw Error("histo needs one cell more than it has bounds");
  if (std::isnan(value)) throw Error("histo needs a value that is a number");
  return std::ranges::lower_bound(bounds, value) - bounds.begin();
}

}  // namespace

Summary Counter::summary() const {
  return summarise(Summary::Kind::counter, {.weight = static_cast<double>(count_)});
}

Histogram::Histogram(std::string_view name, double low, double high, int cells)
    : Histogram(name, even_bounds(name, low, high, cells)) {}

Histogram::Histogram(std::string_view name, const std::vector<double>& bounds)
    : Histogram(cells_up_to(name, bounds), name) {}

Histogram::Histogram(std::vector<Summary::Cell> cells, std::string_view name)
    : Observations(name, Summary::Kind::histogram, cells), cells_(std::move(cells)) {}

void Histogram::add(double value) {
  if (!observe(value)) return;
  ++cells_[detail::first_not(cells_.size(), [&](std::size_t cell) { return cells_[cell].upper < value; })]
        .weight;
}

void Histogram::reset() {
  moments_ = {};
  for (Summary::Cell& cell : cells_) cell.weight = 0;
}

void Quantiles::reset() {
  moments_ = {};
  sketch_ = {};
}

Level::Level(std::string_view name, double initial)
    : Statistic(name, Summary::Kind::level),
      value_(initial),
      since_(std::max(watched_until(), detail::context.run->warmup)) {
  require_finite(initial);
}

void Level::reset() {
  complete_series();
  moments_ = {};
  since_ = std::max(since_, watched_until());
}

detail::Moments Level::until_now() const {
  detail::Moments all = moments_;
  const Time now = watched_until();
  if (now > since_) all.add(value_, now - since_);
  if (now >= since_) all.widen(value_);
  return all;
}

void accum(double& integral, Time& last_time, double& level, double change) {
  const Time now = detail::running_lp().now();
  integral += level * (now - last_time);
  last_time = now;
  level += change;
}

void histo(std::span<double> cells, std::span<const double> bounds, double value, double weight) {
  cells[histo_cell(cells.size(), bounds, value)] += weight;
}

void histo(std::span<int> cells, std::span<const double> bounds, double value, int weight) {
  cells[histo_cell(cells.size(), bounds, value)] += weight;
}

}  // namespace simwarp
