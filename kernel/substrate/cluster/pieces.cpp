#include <simwarp/detail/kernel/substrate/cluster/pieces.hpp>

#include <simwarp/detail/kernel/substrate/cluster/lent_cores.hpp>
#include <simwarp/detail/lp/memory/input_arena.hpp>
#include <simwarp/detail/lp/memory/wipe_stack.hpp>

#include <algorithm>
#include <array>
#include <exception>

namespace simwarp {

// A lane's pieces are done in order, by one thread. All are done, or up to the lane's first error, whatever
// the others meet: the caller may go on after an error, and what lies where must then still be no matter of
// chance.
void for_each_piece(std::size_t pieces, const std::function<void(std::size_t)>& work) {
  using detail::InputArena;
  if (pieces <= 1 || InputArena::phase() != InputArena::Phase::shared) {
    for (std::size_t piece = 0; piece < pieces; ++piece) work(piece);
    return;
  }
  struct Failed {
    std::size_t piece = SIZE_MAX;
    std::exception_ptr error;
  };
  std::array<Failed, InputArena::lanes> failed;
  detail::LentCores::current().share(std::min(pieces, InputArena::lanes), [&](std::size_t lane) {
    const InputArena::InLane in_lane(lane);
    for (std::size_t piece = lane; piece < pieces && !failed[lane].error; piece += InputArena::lanes) {
      detail::wipe_stack<detail::depth_of_mpi>();
      try {
        work(piece);
      } catch (...) {
        failed[lane] = {piece, std::current_exception()};
      }
    }
  });
  if (const std::exception_ptr first = std::ranges::min(failed, {}, &Failed::piece).error)
    std::rethrow_exception(first);
}

}  // namespace simwarp
