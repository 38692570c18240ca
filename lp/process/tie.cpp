#include <simwarp/detail/lp/process/tie.hpp>

#include <simwarp/detail/lp/process/annex.hpp>
#include <simwarp/detail/lp/process/components.hpp>

namespace simwarp::detail {

void Tie::cut_all(Process& process) noexcept {
  // It goes last, as the Refs in its interrupts may end other processes.
  const std::unique_ptr<Annex> annex(Annex::find(process));
  if (annex) {
    annex->untie();
    annex->components.reset();
  }
  while (Tie* const tie = process.first_tie_) {
    tie->untie();
    if (tie->kind_ != Kind::joiner) continue;
    if (Wait* const wait = static_cast<Joiner*>(tie)->wait) wait->stir();
  }
}

}  // namespace simwarp::detail
