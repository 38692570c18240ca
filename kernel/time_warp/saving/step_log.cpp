#include <simwarp/detail/kernel/time_warp/saving/step_log.hpp>

#include <algorithm>

namespace simwarp::detail {

void StepLog::close_epoch() {
  if (open_.pages.empty()) return;
  closed_.push_back(std::exchange(open_, {}));
  top_ = limit_ = nullptr;
  ++epoch_;
}

std::uint64_t StepLog::first_needed_epoch(Stamp gvt) const {
  const auto needed =
      std::ranges::find_if(closed_, [&](const Epoch& epoch) { return !(epoch.latest < gvt); });
  return epoch_ - static_cast<std::uint64_t>(closed_.end() - needed);
}

void StepLog::free_before(std::uint64_t epoch) {
  for (; holds(epoch - 1); closed_.pop_front()) bytes_ -= closed_.front().bytes;
}

// Pages come in two sizes, so that the allocator gives the next epoch those that the last has freed.
void StepLog::turn_page(std::size_t bytes) {
  constexpr std::size_t large_page = 112 << 10;  // a larger one would go back to the system
  const std::size_t size = std::max(bytes, open_.bytes < large_page ? large_page / 7 : large_page);
  top_ =
      static_cast<std::byte*>(open_.pages.emplace_back(RunArena::allocate(size), RunArena::deallocate).get());
  limit_ = top_ + size;
  open_.bytes += size;
  bytes_ += size;
}

}  // namespace simwarp::detail
