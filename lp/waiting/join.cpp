#include <simwarp/detail/lp/waiting/join.hpp>

#include <simwarp/detail/lp/process/annex.hpp>
#include <simwarp/detail/lp/process/sequencing.hpp>

namespace simwarp {

using detail::Annex;

Join::Join(Process* process) {
  if (process == nullptr) throw SchedulingError("join of none");
  if (!process->terminated()) target_ = &Annex::of(*process);
  tell = [](Mourner& mourner) noexcept { static_cast<Join&>(mourner).wait_->stir(); };
}

void Join::open(detail::Wait& wait) {
  if (ready()) return;
  auto& target = static_cast<Annex&>(*target_);
  if (wait.has_one_way_out) {
    if (target.process == &main_process()) {
      throw SchedulingError("a join of main can never be met, as the LP ends with it");
    }
    Annex& joiner = Annex::of(wait.process());
    int budget = 256;  // a longer ring goes unnoticed, so that a join takes bounded time
    for (const Annex* awaited = &target; awaited != nullptr && budget-- > 0; awaited = awaited->joins) {
      if (awaited == &joiner) throw SchedulingError("deadlock: this process would wait for its own end");
    }
    joiner.joins = &target;
    joiner_ = &joiner;
  }
  wait_ = &wait;
  target.mourners.push_back(*this);
}

bool Join::ready() const { return !target_ || static_cast<Annex&>(*target_).process == nullptr; }

void Join::close() noexcept {
  unlink();
  if (joiner_) static_cast<Annex&>(*std::exchange(joiner_, nullptr)).joins = nullptr;
}

}  // namespace simwarp
