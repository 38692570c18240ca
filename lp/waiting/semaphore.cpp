#include <simwarp/detail/lp/waiting/semaphore.hpp>

#include <fmt/format.h>

namespace simwarp::detail {

void Semaphore::open(Request& request, Wait& wait) {
  request.bundle = request.amount;
  if (wait.has_one_way_out) {
    // The parts of an all_of are opened one after another, so the one before is last in a list.
    for (const Request* last : {granted.last(), queue.last()}) {
      if (last != nullptr && last->wait == &wait) {
        request.bundle = std::max(request.bundle, last->bundle + request.amount);
      }
    }
  }
  if (request.bundle > limit_) {
    throw SchedulingError(
        fmt::format("a request for {} can never be met, as the capacity is {}", request.bundle, limit_));
  }
  enqueue(request, wait);
  serve();
}

void Semaphore::close(Request& request) noexcept {
  if (request.is_met) drop_promise(request);
  withdraw(request);
  serve();
}

void Semaphore::serve() noexcept {
  if (context.lp->ended) return;
  while (Request* request = queue.first()) {
    // Its wait and its process mostly lie around it, in one frame.
    prefetch_lines<6>(reinterpret_cast<const std::byte*>(request) - 192);
    if (unpromised() < request->amount && !(request->may_preempt && preempt_for_(*this, *request))) return;
    promised_ += request->amount;
    grant(*request);
  }
}

}  // namespace simwarp::detail
