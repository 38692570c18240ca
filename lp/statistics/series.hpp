// Statistics over time. LPs report what each window of time has seen, and the first rank pools that.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>
#include <simwarp/detail/lp/statistics/summary.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace simwarp::detail {

/// Window k is the time after k intervals, up to and including k + 1. Time 0 belongs to the first.
double window_of(Time time, Time interval);

struct SeriesPart {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& name& kind& window& moments& from& until;
  }

  std::string name;
  Summary::Kind kind = Summary::Kind::counter;
  double window = 0;
  Moments moments;

  /// If these differ, it is instead a level that held one value over several windows.
  Time from = 0;
  Time until = 0;
};

class SeriesPool {
 public:
  struct Window {
    Time from;
    Time until;
    std::vector<Summary> statistics;
  };

  explicit SeriesPool(Time interval) : interval_(interval) {}

  /// Throws InputError for too many windows.
  static void require_few(double windows);

  void add(const SeriesPart& part);

  /// Each has every statistic, by name. Histograms and quantiles are tallies here.
  std::vector<Window> windows(Time warmup, Time end) const;

 private:
  struct Series {
    Moments& at(double window);

    Summary::Kind kind;
    std::vector<Moments> windows;
  };

  Time interval_;
  std::map<std::string, Series> by_name_;
};

}  // namespace simwarp::detail
