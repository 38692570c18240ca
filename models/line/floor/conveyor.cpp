#include "models/line/floor/conveyor.hpp"

#include "models/line/floor/buffer.hpp"

namespace simwarp::line {

void Conveyor::put_on() {
  arrivals_.push(time() + travel_);
  schedule(this, at(arrivals_[0]));
}

Task Conveyor::body() {
  for (;;) {
    arrivals_.pop();
    buffer_.offer_ready_part();
    const Switch next = arrivals_.empty() ? passivate() : hold(arrivals_[0] - time());
    co_await next;
  }
}

}  // namespace simwarp::line
