// Stations in series whose parts all move on together. The line has the parts, and its machines work on
// copies.
#pragma once

#include <cstdint>
#include <simwarp/toolkit.hpp>
#include <vector>

#include "models/line/floor/cell.hpp"
#include "models/line/floor/line_exit.hpp"

namespace simwarp::line {

class PacedLine : public Process {
 public:
  PacedLine(Section& section, std::uint32_t pace, const StationSource& stations);

  // What the stations tell it. The ticket of a part is the number of its place.
  void put_on(Waiting waiting, bool is_rework);
  void run_empty();
  void put_on_carrier(const Waiting& job, std::uint32_t carrier);
  void finish(const Cell& cell, const Waiting& job, Outcome outcome, const Recipe* recipe = nullptr);
  /// If the part has been taken off since it came to the station, its job is over.
  bool skip_if_gone(const Cell& cell, const Waiting& job);
  void has_room() { exit_.has_room(); }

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
    Cell* cell;
    std::uint64_t jobs_given = 0, jobs_done = 0;
    Micros stopped = 0;  // the line, for it
    bool is_overdue = false;
  };

  Task body() override;
  Micros after_running(Micros span) const {
    return shift_ != nullptr ? shift_->finish(time(), span) - time() : span;
  }
  Place* place_numbered(std::uint64_t number);
  const Place* place_at(std::size_t post) const;
  void move();
  void bring(std::size_t post, const Waiting& waiting, bool is_rework);
  void find_overdue();
  void close_job(Post& post);
  void move_out();
  void take_off(Place& place);
  /// Adds the time since `stood_since_` to `account`, as far as the post is on shift.
  void blame(const Post& post, Micros& account);

  Section& section_;
  const Shift* shift_ = nullptr;
  std::vector<Post> posts_;
  Fifo<Place> places_;
  std::uint64_t moves_ = 0;  // the number of the last of those
  std::uint64_t parts_ = 0;
  LineExit exit_;

  Condition finished_;
  std::uint32_t overdue_ = 0;
  Post* last_to_finish_ = nullptr;
  Micros last_finish_ = 0;
  Micros stood_since_ = never;
  bool is_moving_out_ = false;
  PaceRecord account_;
};

}  // namespace simwarp::line
