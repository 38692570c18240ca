#include <simwarp/detail/kernel/time_warp/saving/step_log.hpp>

#include <algorithm>
#include <bit>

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
  for (; holds(epoch - 1); closed_.pop_front()) {
    bytes_ -= closed_.front().bytes;
    for (Page& page : closed_.front().pages) spare_.push_back(std::move(page));
  }
}

// Pages grow with the epoch, and come in few sizes, so that later epochs can use them again.
void StepLog::turn_page(std::size_t bytes) {
  constexpr std::size_t smallest = std::size_t{16} << 10;
  const std::size_t usual = std::clamp(std::bit_floor(open_.bytes / 2), smallest, huge_page_size);
  const std::size_t unit = std::max(usual, std::bit_floor(bytes) / 8);
  const std::size_t size = (bytes + unit - 1) / unit * unit;
  const auto fitting = std::find_if(spare_.rbegin(), spare_.rend(), [&](const Page& page) {
    return page.size >= size && page.size < 2 * size;
  });
  if (fitting == spare_.rend()) {
    // Spare pages of the wrong sizes must not pile up.
    for (std::size_t freed = 0; freed < size && !spare_.empty(); spare_.pop_back())
      freed += spare_.back().size;
    open_.pages.push_back({allocate_slab(size), size});
  } else {
    open_.pages.push_back(std::move(*fitting));
    spare_.erase(std::next(fitting).base());
  }
  const Page& page = open_.pages.back();
  top_ = static_cast<std::byte*>(page.memory.get());
  limit_ = top_ + page.size;
  open_.bytes += page.size;
  bytes_ += page.size;
}

}  // namespace simwarp::detail
