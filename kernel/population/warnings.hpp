// Turns the traps that a run has fallen into into one sentence each.
#pragma once

#include <simwarp/detail/lp/base/trap.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace simwarp::detail {

class Warnings {
 public:
  /// `details` is called for the first of each trap.
  template <class Details>
  void note(Trap trap, Details details) {
    if (Case& known = cases_[trap]; known.times++ == 0) known.first = details();
  }

  std::vector<std::string> sentences() const;

  /// Whether two sentences, perhaps of different runs, tell of one trap.
  static bool are_alike(std::string_view one, std::string_view other);

 private:
  struct Case {
    std::string first;
    std::uint64_t times = 0;
  };

  std::map<Trap, Case> cases_;
};

}  // namespace simwarp::detail
