#include <simwarp/detail/lp/waiting/condition.hpp>

namespace simwarp {
namespace {

struct WatchedCondition : detail::LpLocal {
  WatchedCondition() {
    detail::context.lp->ensure_scheduler().review = [] { detail::watched_condition().signal(); };
  }

  Condition condition;
};

}  // namespace

void Condition::signal() {
  if (detail::running_lp().ended) return;
  for (detail::Request* next = line_.queue.first(); next != nullptr;) {
    auto& listener = static_cast<Listener&>(*std::exchange(next, line_.queue.after(*next)));
    if (!listener.has_predicate) {
      // It leaves the line now, so that the condition may be destroyed right after its signal.
      line_.finish(listener);
      listener.is_met = true;
      listener.wait->stir();
    } else if (detail::Wait::of(listener.wait->process()) == listener.wait && listener.wait->is_over()) {
      listener.wait->stir();
    }
  }
}

Condition& detail::watched_condition() { return running_lp().local<WatchedCondition>().condition; }

}  // namespace simwarp
