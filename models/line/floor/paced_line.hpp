// Stations in series whose parts all move on together. The line has the parts, and its machines work on
// copies. With drift, they go on with a part after it has moved.
#pragma once

#include <cstdint>
#include <map>
#include <simwarp/toolkit.hpp>
#include <vector>

#include "models/line/floor/cell.hpp"
#include "models/line/floor/line_exit.hpp"
#include "models/line/floor/pace_account.hpp"

namespace simwarp::line {

class PacedLine : public Process, private Reviewer {
 public:
  PacedLine(Section& section, std::uint32_t pace, const StationSource& stations);

  // What the stations tell it. The ticket of a part is the number of its place.
  void put_on(Waiting waiting, bool is_rework);
  void run_empty();
  void put_on_carrier(const Waiting& job, std::uint32_t carrier);
  void note_wait(const Cell& cell, Awaited awaited, Micros span);
  void finish(const Cell& cell, const Waiting& job, Outcome outcome, const Recipe* recipe = nullptr,
              Micros left_to_helper = 0);
  /// If the part has been taken off since it came to the station, its job is over.
  bool skip_if_gone(const Cell& cell, const Waiting& job);
  void has_room() { exit_.has_room(); }

  /// Null if it has been taken off.
  Part* part_of(const Waiting& job);
  /// Whether the rest of the station's job is for a helper.
  bool helps(const Cell& cell) const {
    return pace_.has_helpers && posts_[cell.tooling->place_in_line].is_overdue;
  }
  bool holds_finished_part(const Cell& cell) const;
  bool is_empty() const { return parts_ == 0 && exit_.is_clear(); }
  /// The station without which it gets nowhere, or `none` if it only waits for the takt.
  std::uint32_t awaited_station() const;

  /// Adds those at a station to its standing, and returns how many they are.
  std::uint64_t report_parts(const Cell& cell, Standing& standing) const;
  void report();

 private:
  /// They are numbered by the move at which they came to the first station.
  struct Place {
    Part part{};
    const Recipe* recipe = nullptr;  // at the station where it is
    std::uint32_t open_jobs = 0;
    bool is_filled = false;
  };

  struct Post {
    Cell* cell = nullptr;
    std::uint64_t lag = 0;     // moves from a job's start to the takt in which it is due
    Fifo<std::uint64_t> jobs;  // that are open, by the move at which they came
    bool is_overdue = false;
  };

  Task body() override;
  void review() override { schedule(this); }
  Micros after_running(Micros span) const {
    return shift_ != nullptr ? shift_->finish(time(), span) - time() : span;
  }
  Place* place_numbered(std::uint64_t number);
  const Place* place_at(std::size_t post) const;
  void move();
  void bring(std::size_t post, const Waiting& waiting, bool is_rework);
  void find_overdue(const std::vector<std::size_t>& posts);
  void close_job(std::size_t post);
  Task help(std::size_t post, std::uint64_t number, Outcome outcome, const Recipe* recipe);
  void complete(std::size_t post, std::uint64_t number, Outcome outcome, const Recipe* recipe);
  void move_out();
  void hand_out(Place& place);
  void take_off(Place& place);

  Section& section_;
  const Pace& pace_;
  const Shift* shift_ = nullptr;
  std::vector<Post> posts_;
  std::map<Micros, std::vector<std::size_t>> due_;  // posts, by the time in a takt at which their jobs are
  bool has_leeway_;                                 // it may move on while work is unfinished
  Fifo<Place> places_;
  std::uint64_t moves_ = 0;  // the number of the last of those
  std::uint64_t parts_ = 0;
  LineExit exit_;

  Condition finished_;
  std::uint32_t overdue_ = 0;
  std::size_t last_to_finish_ = 0;
  Micros last_finish_ = 0;
  Micros stood_since_ = never;
  bool is_moving_out_ = false;
  PaceAccount account_;
};

}  // namespace simwarp::line
