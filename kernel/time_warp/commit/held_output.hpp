// Holds a rank's effects until their steps are committed or undone.
#pragma once

#include <simwarp/detail/gvt/gvt.hpp>
#include <simwarp/detail/lp/event/event.hpp>

#include <cstddef>
#include <cstdint>
#include <set>
#include <unordered_map>
#include <vector>

namespace simwarp::detail {

class HeldOutput {
 public:
  /// Empties `effects`.
  void enter(const Key& step, std::vector<Effect>& effects);

  /// Strikes out what the LP did in steps at or after `key`.
  void roll_back(const Key& key);

  /// The effects before `bound`, each LP's in their order.
  std::vector<Effect> commit(Stamp bound);

  gvt::Point first_stop() const { return stops_.empty() ? gvt::Point{} : *stops_.begin(); }
  gvt::Point first_error() const { return errors_.empty() ? gvt::Point{} : *errors_.begin(); }

  std::size_t bytes() const { return bytes_; }

 private:
  struct Entry {
    Key step;
    Effect effect;
  };

  std::multiset<gvt::Point>* index_for(const Effect& effect);
  void strike(const Effect& effect);

  std::unordered_map<std::uint32_t, std::vector<Entry>> by_lp_;
  std::multiset<gvt::Point> stops_;
  std::multiset<gvt::Point> errors_;
  std::size_t bytes_ = 0;
};

}  // namespace simwarp::detail
