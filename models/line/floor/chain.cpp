#include "models/line/floor/chain.hpp"

#include "models/line/floor/buffer.hpp"

namespace simwarp::line {

Chain::Chain(Buffer& buffer, const Station& station)
    : buffer_(buffer),
      travel_(station.details->travel),
      places_(station.buffer_after),
      at_end_(station.start_with) {}

void Chain::put_on() {
  arrivals_.push(running_time() + travel_);
  if (!stands()) schedule(this, delay(arrivals_[0] - running_time()));
}

void Chain::take_off() {
  if (--at_end_ > 0) return;
  stood_ += time() - stands_since_;
  if (!arrivals_.empty()) schedule(this, delay(arrivals_[0] - running_time()));
}

Task Chain::body() {
  for (;;) {
    stands_since_ = time();
    for (; !arrivals_.empty() && arrivals_[0] == running_time(); arrivals_.pop()) ++at_end_;
    for (std::uint32_t arrived = at_end_; arrived > 0; --arrived) buffer_.offer_ready_part();
    const Switch next = stands() || arrivals_.empty() ? passivate() : hold(arrivals_[0] - running_time());
    co_await next;
  }
}

}  // namespace simwarp::line
