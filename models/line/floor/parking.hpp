// Free workers or vehicles, by where they are.
#pragma once

#include <boost/intrusive/list.hpp>
#include <boost/intrusive/set.hpp>
#include <cstdint>

#include "models/line/layout/ways.hpp"

namespace simwarp::line {

using PlainLinks = boost::intrusive::link_mode<boost::intrusive::normal_link>;

struct Mover : boost::intrusive::list_base_hook<PlainLinks>, boost::intrusive::set_base_hook<PlainLinks> {
  std::uint32_t place = none;  // where it is, or is going
  std::uint64_t parked_as = 0;
};

/// Of those that are equally near, the one that has been free longest goes.
class Parking {
 public:
  bool empty() const { return by_age_.empty(); }
  std::size_t size() const { return by_age_.size(); }
  bool has_at(std::uint32_t place, std::uint32_t count = 1) const;

  void add(Mover& mover);
  Mover& take_oldest() { return take(by_age_.front()); }
  /// One that is there already comes first.
  Mover& take_nearest(const Ways& ways, std::uint32_t to);

 private:
  struct PlaceOf {
    using type = std::uint32_t;
    std::uint32_t operator()(const Mover& mover) const { return mover.place; }
  };

  Mover& take(Mover& mover);

  boost::intrusive::list<Mover> by_age_;
  boost::intrusive::multiset<Mover, boost::intrusive::key_of_value<PlaceOf>> by_place_;
  std::uint64_t parked_ = 0;
};

}  // namespace simwarp::line
