// Matches offers that differ from each other with requests that may be choosy: the heart of filter stores and
// of master and servant queues. As in a semaphore, a match only sets an offer aside.
#pragma once

#include <simwarp/detail/lp/waiting/wait_line.hpp>

#include <cstddef>
#include <functional>

namespace simwarp::detail {

struct Seeker;

struct Offer : Hook {
  Seeker* taker = nullptr;
  int rank = 0;
};

struct Seeker : Request {
  std::function<bool(Offer&)> accepts;  // empty if any will do
  Offer* offer = nullptr;
};

class Market : public WaitLine {
 public:
  using WaitLine::WaitLine;

  std::size_t size() const { return size_; }
  Offer* first_offer() const { return offers_.first(); }
  Offer* first_free_offer(const std::function<bool(Offer&)>& accepts) const;

  void add(Offer& offer) noexcept;
  void remove(Offer& offer) noexcept;

  void open(Seeker& seeker, Wait& wait);
  void close(Seeker& seeker) noexcept;
  Offer& take(Seeker& seeker);

  /// Asks every seeker again, as what they accept may have changed.
  void review() noexcept;

 private:
  void find_offer(Seeker& seeker) noexcept;
  void find_seeker(Offer& offer) noexcept;
  bool try_match(Seeker& seeker, Offer& offer) noexcept;

  RankedChain<Offer> offers_;
  std::size_t size_ = 0;
};

/// A request for one offer. `Self` adds take().
template <class Self>
class MarketNode : public RequestNode<Self, Seeker> {
 public:
  MarketNode(Market& market, std::function<bool(Offer&)>&& accepts) : market_(&market) {
    this->request_.accepts = std::move(accepts);
  }

  void open(Wait& wait) { market_->open(this->request_, wait); }
  void close() noexcept {
    if (this->request_.line != nullptr) market_->close(this->request_);
  }

 protected:
  Market* market_;
};

}  // namespace simwarp::detail
