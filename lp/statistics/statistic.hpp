// What all statistics share: a name, the warm-up, and a place in their LP's report.
#pragma once

#include <simwarp/detail/lp/process/lp.hpp>
#include <simwarp/detail/lp/statistics/summary.hpp>

#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

namespace simwarp {

/// Forgets all that this LP's named statistics have seen, those already destroyed included.
void reset_statistics();

namespace detail {

class LpStatistics;
struct StatisticGroup;

/// The statistics of one LP, on their way to the collector.
struct LpSummaries {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& summaries;
  }

  std::vector<Summary> summaries;
};

/// What the statistics of one name have seen so far.
struct Reading {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& summary& level;
  }

  Summary summary;
  double level = 0;  // the sum of their present values, if they are Levels
};

/// Of the running LP, in the order of its report. It changes nothing in the LP.
std::vector<Reading> read_statistics();

/// A statistic lives inside an LP. One with an empty name is for the model's own use, and is not reported.
class Statistic {
 public:
  std::string_view name() const;

  /// What this object has seen so far.
  virtual Summary summary() const = 0;

  /// Forgets it.
  virtual void reset() = 0;

 protected:
  Statistic(std::string_view name, Summary::Kind kind, const std::vector<Summary::Cell>& cells = {});
  Statistic(Statistic&& other) noexcept { take_place_of(other); }
  Statistic& operator=(Statistic&& other) noexcept;
  virtual ~Statistic() { unlink(); }

  /// Leaves what it has seen with the LP. Each final class calls it in its destructor.
  void retire() noexcept;

  /// Without a warm-up, time 0 counts too.
  static bool is_warm() { return running_lp().now() > context.run->warmup || context.run->warmup == 0; }

  // For the run's series, if it keeps one.
  void add_to_series(double value, double weight) const {
    if (context.run->series_interval > 0) [[unlikely]]
      note_in_series(value, weight, context.lp->now());
  }
  void add_span_to_series(double value, Time from, Time until) const {
    if (context.run->series_interval > 0) [[unlikely]]
      note_span_in_series(value, from, until);
  }

  /// Adds what it has not yet added.
  virtual void complete_series() const {}

  void require_finite(double value) const {
    if (!(std::abs(value) < forever)) [[unlikely]]
      refuse("a finite value", value);
  }
  [[noreturn]] void refuse(const char* need, double value) const;

  Summary summarise(Summary::Kind kind, const Moments& moments, std::vector<Summary::Cell> cells = {},
                    Sketch sketch = {}) const;

 private:
  friend class LpStatistics;

  static Summary blank(std::string_view name, Summary::Kind kind, std::vector<Summary::Cell> cells);
  static void clear(Summary& summary);
  void note_in_series(double value, double weight, Time time) const;
  void note_span_in_series(double value, Time from, Time until) const;
  void take_place_of(Statistic& other) noexcept;
  void unlink() noexcept;

  /// Null unless it is reported.
  StatisticGroup* group() const;
  Statistic*& newest() const;

  std::uintptr_t home_ = 0;  // its group; or, if odd, the hash of its name, while its LP needs no groups
  Statistic* previous_ = nullptr;  // in that group, or else in the LP
  Statistic* next_ = nullptr;
};

}  // namespace detail
}  // namespace simwarp
