// Called parts whose products have been scrapped. They are thrown away when they come to where they would
// wait.
#pragma once

#include <cstdint>
#include <map>

#include "models/line/floor/note.hpp"

namespace simwarp::line {

class Orphans {
 public:
  void add(const Cancellation& cancellation, std::uint32_t count) {
    Entry& entry = by_number_[cancellation.number];
    entry = {cancellation.called_by, entry.count + count};
  }

  /// Returns whether the part is one, and if so strikes it off.
  bool strike_off(Part part) {
    const auto found = by_number_.find(part.number);
    if (!part.is_called || found == by_number_.end() || part.entered() > found->second.called_by)
      return false;
    if (--found->second.count == 0) by_number_.erase(found);
    return true;
  }

 private:
  struct Entry {
    Micros called_by = 0;
    std::uint64_t count = 0;
  };

  std::map<std::uint64_t, Entry> by_number_;
};

}  // namespace simwarp::line
