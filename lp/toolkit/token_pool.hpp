// So many like tokens, lent strictly first come, first served. Unlike a Resource it needs no waiting process,
// so it can serve requests that come as messages from other LPs.
#pragma once

#include <simwarp/detail/lp/base/fifo.hpp>
#include <simwarp/detail/lp/toolkit/gauge.hpp>

#include <cstdint>

namespace simwarp {

/// A `Request` is any value with a member `count`. Each call passes those that it makes possible to `grant`.
template <class Request>
class TokenPool {
 public:
  /// The gauges measure from the time `from`.
  explicit TokenPool(std::int64_t size, Time from = 0) : lent(from), waiting(from), size_(size) {}

  template <class Grant>
  void acquire(const Request& request, Grant grant) {
    queue_.push(request);
    waiting.add(1);
    serve(grant);
  }

  template <class Grant>
  void release(std::int64_t count, Grant grant) {
    lent.add(-count);
    serve(grant);
  }

  const detail::Fifo<Request>& queue() const { return queue_; }

  Gauge lent;     // tokens
  Gauge waiting;  // requests

 private:
  template <class Grant>
  void serve(Grant& grant) {
    while (!queue_.empty() && lent.level() + queue_[0].count <= size_) {
      const Request request = queue_.pop();
      waiting.add(-1);
      lent.add(request.count);
      grant(request);
    }
  }

  detail::Fifo<Request> queue_;
  std::int64_t size_;
};

}  // namespace simwarp
