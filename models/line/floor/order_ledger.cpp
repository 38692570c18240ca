#include "models/line/floor/order_ledger.hpp"

#include <algorithm>

namespace simwarp::line {

OrderLedger::OrderLedger(const Layout& layout) : layout_(layout), last_progress_(last_release(layout.plant)) {
  for (const PlannedOrder& order : layout.orders.all()) {
    lacking_.push_back(order.is_used ? order.described->quantity : 0);
    open_orders_ += order.is_used ? 1 : 0;
  }
  schedule(this);
}

void OrderLedger::count_finished(std::uint64_t part_number) {
  std::uint32_t& lacking = lacking_[layout_.orders.index_of_part(part_number)];
  if (lacking == 0) return;
  last_progress_ = std::max(last_progress_, time());
  if (--lacking == 0 && --open_orders_ == 0) stop();
}

// Failures, takts and shifts go on in a plant that is stuck, so an empty event list cannot tell.
Task OrderLedger::body() {
  while (time() < last_progress_ + layout_.patience)
    co_await hold(last_progress_ + layout_.patience - time());
  stop();
}

}  // namespace simwarp::line
