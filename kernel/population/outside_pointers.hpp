// Looks through the program's variables for a pointer into an LP, where a rollback or the end of the run
// would take the memory away from under it.
#pragma once

#include <simwarp/detail/lp/memory/routing.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <optional>
#include <span>
#include <vector>

namespace simwarp::detail {

class OutsidePointers {
 public:
  /// Throws Error if a static still owns memory of an earlier run.
  OutsidePointers();

  /// Before a run: what points there now is left from an earlier one.
  void ignore_present_ones();

  /// Since then. It may point to what an undone step allocated, which belongs to no LP.
  bool has_new_one() const;

  /// An LP that some variable points into.
  std::optional<LpId> find(std::span<Lp* const> lps);

  /// The same at the end of a run. If the runs are very short, only some of them look.
  std::optional<LpId> find_at_end(std::span<Lp* const> lps);

  /// Throws Error if an LP has built a static that owns its memory. Nothing may be undone then.
  void require_no_owner(std::span<Lp* const> lps) {
    if (may_have_owner()) [[unlikely]]
      look_for_owner(lps);
  }

 private:
  bool may_have_owner() const { return statics_built_in_heaps() != statics_before_; }
  void look_for_owner(std::span<Lp* const> lps);

  std::vector<const void*> older_;
  const std::size_t statics_before_ = statics_built_in_heaps();
  std::size_t statics_looked_at_ = statics_before_;
};

/// Whether `address` lies in the bytes that the LP uses.
bool lies_in(const Lp& lp, const void* address);

}  // namespace simwarp::detail
