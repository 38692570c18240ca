// --check-rollback: takes every step twice, with a rollback between, and compares.
//
// A write to a global shows at once, as the program's data changes in the repeat. State behind a pointer
// shows when the two runs act differently. If they only leave different bytes, which padding can also cause,
// both versions of the LP live on, one for each run of the next step, until they act differently or meet
// again. Freed memory holds another poison in each run, so reading it makes them differ too.
#pragma once

#include <simwarp/detail/lp/process/lp.hpp>

#include <cstddef>
#include <functional>
#include <simwarp/detail/kernel/substrate/system/zones.hpp>
#include <string>
#include <unordered_map>
#include <vector>

namespace simwarp::detail {

class RollbackCheck {
 public:
  /// Leaves the LP and the outbox as one call of `step` would, or else with an error.
  void run(Lp& lp, const std::function<void()>& step);

  /// Not where a tool forbids reading between globals, or keeps counters among them.
  static bool watches_globals();

  /// The engine has rolled the LP back, which leaves its twin in the future.
  void forget(const Lp& lp) { twins_.erase(lp.id()); }

 private:
  using Image = std::vector<std::byte>;

  struct Twin {
    Image image;
    Time since;
  };

  /// What the rest of the run can see of a step.
  struct Behaviour {
    std::string outline;
    std::string payloads;

    bool operator==(const Behaviour&) const = default;
  };

  Behaviour observe(Lp& lp, const std::function<void()>& step, std::uint8_t poison) const;
  bool passes_only_values(Lp& lp);
  static void refuse(Lp& lp, std::string_view fault);

  PointerScan pointers_;
  std::size_t steps_ = 0;
  std::unordered_map<std::uint32_t, Twin> twins_;
  Image before_;
  Image after_first_;
  Image after_second_;
  Image globals_;
};

}  // namespace simwarp::detail
