// Holds a rank's effects until their steps are committed or undone.
#pragma once

#include <simwarp/detail/gvt/gvt.hpp>
#include <simwarp/detail/kernel/time_warp/commit/packed_effects.hpp>

#include <set>
#include <vector>

namespace simwarp::detail {

class HeldOutput {
 public:
  explicit HeldOutput(std::size_t slots) : slots_(slots) {}

  /// Empties `effects`.
  void enter(std::uint32_t slot, const Key& step, std::vector<Effect>& effects);

  /// Strikes out what the slot's LP did in steps at or after `key`.
  void roll_back(std::uint32_t slot, const Key& key);

  /// Lets go of the effects before `bound`, and returns those from `reported` on, packed.
  std::string commit(Stamp reported, Stamp bound);

  gvt::Point first_stop() const { return stops_.empty() ? gvt::Point{} : *stops_.begin(); }
  gvt::Point first_error() const { return errors_.empty() ? gvt::Point{} : *errors_.begin(); }

  std::size_t bytes() const { return bytes_; }

 private:
  /// Entries are numbered from 1 as they come, which is nearly the order of the run.
  struct Entry {
    Key step;
    std::uint64_t previous;  // of the same LP
    Effect effect;
    bool is_held;
  };

  std::multiset<gvt::Point>* index_for(const Effect& effect);
  void strike(Entry& entry);

  std::size_t slots_;
  std::vector<Entry> entries_;
  std::uint64_t dropped_ = 0;           // from the front
  std::vector<std::uint64_t> last_of_;  // by slot
  std::vector<Entry*> due_;
  std::multiset<gvt::Point> stops_;
  std::multiset<gvt::Point> errors_;
  std::size_t bytes_ = 0;
};

}  // namespace simwarp::detail
