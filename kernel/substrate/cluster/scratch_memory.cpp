#include <simwarp/detail/kernel/substrate/cluster/scratch_memory.hpp>

#include <simwarp/detail/lp/memory/outside_observer.hpp>
#include <simwarp/detail/lp/memory/run_arena.hpp>
#include <simwarp/detail/lp/memory/wipe_stack.hpp>

namespace simwarp {

ScratchMemory::ScratchMemory()
    : phase_before_(detail::InputArena::enter(detail::InputArena::Phase::kernel)),
      used_run_arena_(detail::RunArena::set_use(false)) {
  if (detail::outside_observer != nullptr) detail::outside_observer->pause();
}

ScratchMemory::~ScratchMemory() {
  using namespace detail;
  RunArena::set_use(used_run_arena_);
  if (outside_observer != nullptr) outside_observer->resume(true);
  InputArena::enter(phase_before_);
  if (is_in_lp_ || phase_before_ != InputArena::Phase::kernel) wipe_stack<depth_of_mpi>();
}

}  // namespace simwarp
