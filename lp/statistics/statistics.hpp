// Statistics. They roll back with their LP, leave out the warm-up, and end up in the run's results, where all
// of one name are pooled. They can be moved but not copied. A figure that is undefined is NaN.
#pragma once

#include <simwarp/detail/lp/statistics/statistic.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace simwarp {

/// How often something happened.
class Counter final : public detail::Statistic {
 public:
  Counter() : Counter("") {}
  explicit Counter(std::string_view name) : Statistic(name, Summary::Kind::counter) {}
  Counter(Counter&&) noexcept = default;
  Counter& operator=(Counter&&) noexcept = default;
  ~Counter() override { retire(); }

  void add(std::int64_t times = 1) {
    if (!is_warm()) return;
    count_ += times;
    add_to_series(0, static_cast<double>(times));
  }

  std::int64_t count() const { return count_; }
  Summary summary() const override;
  void reset() override { count_ = 0; }

 private:
  std::int64_t count_ = 0;
};

namespace detail {

/// What the statistics of single observations share.
class Observations : public Statistic {
 public:
  std::int64_t count() const { return static_cast<std::int64_t>(moments_.weight); }
  double sum() const { return moments_.sum(); }
  double mean() const { return moments_.mean(); }

  /// The sample standard deviation, with n - 1.
  double deviation() const { return moments_.deviation(1); }
  double min() const { return moments_.min(); }
  double max() const { return moments_.max(); }

 protected:
  using Statistic::Statistic;
  Observations(Observations&&) noexcept = default;
  Observations& operator=(Observations&&) noexcept = default;
  ~Observations() override = default;

  /// Returns whether the value counts.
  bool observe(double value) {
    require_finite(value);
    if (!is_warm()) return false;
    moments_.add(value, 1);
    add_to_series(value, 1);
    return true;
  }

  Moments moments_;
};

}  // namespace detail

/// The mean, spread and range of observations, such as waiting times.
class Tally final : public detail::Observations {
 public:
  Tally() : Tally("") {}
  explicit Tally(std::string_view name) : Observations(name, Summary::Kind::tally) {}
  Tally(Tally&&) noexcept = default;
  Tally& operator=(Tally&&) noexcept = default;
  ~Tally() override { retire(); }

  void add(double value) { observe(value); }

  Summary summary() const override { return summarise(Summary::Kind::tally, moments_); }
  void reset() override { moments_ = {}; }
};

/// A tally that also counts its observations in cells. As in Simula, a bound belongs to the cell below it.
class Histogram final : public detail::Observations {
 public:
  /// `cells` equal cells from `low` to `high`, after one for values up to `low` and before one for the rest.
  Histogram(std::string_view name, double low, double high, int cells);

  /// A cell up to each of the rising `bounds`, and one for the rest.
  Histogram(std::string_view name, const std::vector<double>& bounds);
  Histogram(Histogram&&) noexcept = default;
  Histogram& operator=(Histogram&&) noexcept = default;
  ~Histogram() override { retire(); }

  void add(double value);

  const std::vector<Summary::Cell>& cells() const { return cells_; }
  Summary summary() const override { return summarise(Summary::Kind::histogram, moments_, cells_); }
  void reset() override;

 private:
  Histogram(std::vector<Summary::Cell> cells, std::string_view name);

  std::vector<Summary::Cell> cells_;
};

/// A tally that also gives quantiles, from at most 16 KB.
class Quantiles final : public detail::Observations {
 public:
  Quantiles() : Quantiles("") {}
  explicit Quantiles(std::string_view name) : Observations(name, Summary::Kind::quantiles) {}
  Quantiles(Quantiles&&) noexcept = default;
  Quantiles& operator=(Quantiles&&) noexcept = default;
  ~Quantiles() override { retire(); }

  void add(double value) {
    if (observe(value)) sketch_.add(value);
  }

  /// The least observation with at least `share` of all at or below it, usually to within 0.4%.
  double quantile(double share) const { return summary().quantile(share); }
  Summary summary() const override { return summarise(Summary::Kind::quantiles, moments_, {}, sketch_); }
  void reset() override;

 private:
  detail::Sketch sketch_;
};

/// A quantity that holds until it is changed, such as the length of a queue, weighted by time. It is watched
/// from its creation or the warm-up, until it is destroyed, its LP's main ends, or the run ends.
class Level final : public detail::Statistic {
 public:
  Level() : Level("") {}
  explicit Level(std::string_view name, double initial = 0);
  Level(Level&&) noexcept = default;
  Level& operator=(Level&&) noexcept = default;
  ~Level() override { retire(); }

  void set(double value) {
    require_finite(value);
    if (const Time now = watched_until(); now > since_) {
      moments_.add(value_, now - since_);
      add_span_to_series(value_, since_, now);
      since_ = now;
    }
    value_ = value;
  }
  void add(double change) { set(value_ + change); }

  double value() const { return value_; }
  double mean() const { return until_now().mean(); }
  double deviation() const { return until_now().deviation(0); }

  /// Of the present value and those that lasted for some time.
  double min() const { return until_now().min(); }
  double max() const { return until_now().max(); }
  double integral() const { return until_now().sum(); }

  Summary summary() const override { return summarise(Summary::Kind::level, until_now()); }

  /// Keeps the present value.
  void reset() override;

 private:
  static Time watched_until() {
    const detail::Lp& lp = detail::running_lp();
    return lp.ended && lp.scheduler != nullptr ? std::min(lp.now(), lp.scheduler->ended_at) : lp.now();
  }
  detail::Moments until_now() const;
  void complete_series() const override { add_span_to_series(value_, since_, watched_until()); }

  double value_;
  Time since_;  // never before the warm-up
  detail::Moments moments_;
};

/// Simula's accum: adds `level` times the time since `last_time` to `integral`, then changes the level.
void accum(double& integral, Time& last_time, double& level, double change);

/// Simula's histo: adds `weight` to the cell of the first of the rising `bounds` that is at least `value`.
/// `cells` is one longer, and its last takes the rest.
void histo(std::span<double> cells, std::span<const double> bounds, double value, double weight = 1);
void histo(std::span<int> cells, std::span<const double> bounds, double value, int weight = 1);

}  // namespace simwarp
