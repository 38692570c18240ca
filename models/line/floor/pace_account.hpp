// The figures of a paced line: whom it has stood for, and how long its helpers have worked.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "models/line/floor/records.hpp"

namespace simwarp::line {

/// Posts are the places of its stations.
class PaceAccount {
 public:
  PaceAccount(const Layout& layout, std::uint32_t pace);

  /// `shift` is what the post's time counts by, and may be null.
  void add_post(std::uint32_t station, const Shift* shift, Micros drift);

  void count_move() { record_.moves += time() > warmup_ ? 1 : 0; }
  void count_empty_place() { record_.empty_places += time() > warmup_ ? 1 : 0; }

  void note_wait_for_bins(std::size_t post, std::uint32_t stock, Micros span);
  /// With `is_behind`, the next job has had to wait for this one, and takes over its excuse.
  void note_finished(std::size_t post, bool is_behind);
  void change_helpers(std::size_t post, int change);

  // The line has stood since then: for a post's last job or for the one that it is on, or for room at its
  // end.
  void blame(std::size_t post, Micros since, bool has_finished = true);
  void blame_exit(Micros since);

  void report();

 private:
  /// So much of a job's lateness is the fault of a stock.
  struct Excuse {
    std::uint32_t stock = none;
    Micros span = 0;
  };
  struct Post {
    PaceStop figures;
    const Shift* shift;
    Micros drift;
    Excuse excuse, last_excuse;
    int helpers = 0;
    Micros helpers_since = 0;
  };

  Micros warmup_;
  PaceRecord record_;
  std::vector<Post> posts_;
  std::map<std::uint32_t, Micros> stopped_by_stock_;
};

}  // namespace simwarp::line
