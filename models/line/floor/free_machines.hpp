// The free machines of a station, by how long they have been free, then by when they finished, and then by
// number.
#pragma once

#include <boost/intrusive/set.hpp>
#include <cstdint>
#include <vector>

#include "models/line/floor/machine.hpp"

namespace simwarp::line {

class FreeMachines {
 public:
  explicit FreeMachines(std::uint32_t machines) { seats_.reserve(machines); }

  /// In the order of their numbers.
  void register_machine(Machine& machine) { seats_.push_back({{}, 0, 0, &machine}); }
  Machine& machine(std::uint32_t number) const { return *seats_[number].machine; }
  std::size_t machines() const { return seats_.size(); }

  void add(const Machine& machine, Micros finished) {
    Seat& seat = seats_[machine.number];
    seat.since = time();
    seat.finished = finished;
    line_.insert(line_.end(), seat);
  }
  void remove(const Machine& machine) {
    Seat& seat = seats_[machine.number];
    if (std::exchange(seat.is_set_aside, false)) return void(--set_aside_);
    line_.erase(line_.iterator_to(seat));
  }
  Micros since(const Machine& machine) const { return seats_[machine.number].since; }

  /// Null if there is none, or if all are set aside.
  Machine* first() const { return line_.empty() ? nullptr : line_.begin()->machine; }
  bool empty() const { return line_.empty() && set_aside_ == 0; }

  /// A machine is found to be out of use only when its turn comes. It keeps its place for when it is back.
  void set_first_aside() {
    line_.begin()->is_set_aside = true;
    line_.erase(line_.begin());
    ++set_aside_;
  }
  void bring_back(const Machine& machine) {
    Seat& seat = seats_[machine.number];
    if (!std::exchange(seat.is_set_aside, false)) return;
    --set_aside_;
    line_.insert(seat);
  }

  template <class Suits>
  Machine* first_that(Suits suits) const {
    const auto found =
        std::find_if(line_.begin(), line_.end(), [&](const Seat& seat) { return suits(*seat.machine); });
    return found == line_.end() ? nullptr : found->machine;
  }

 private:
  struct Seat : boost::intrusive::set_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>,
                                                boost::intrusive::optimize_size<true>> {
    bool operator<(const Seat& other) const {
      if (since != other.since) return since < other.since;
      return finished != other.finished ? finished < other.finished : this < &other;
    }

    Micros since, finished;
    Machine* machine;
    bool is_set_aside = false;
  };

  boost::intrusive::multiset<Seat, boost::intrusive::constant_time_size<false>> line_;
  std::vector<Seat> seats_;
  std::uint32_t set_aside_ = 0;
};

}  // namespace simwarp::line
