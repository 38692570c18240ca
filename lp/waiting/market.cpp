#include <simwarp/detail/lp/waiting/market.hpp>

namespace simwarp::detail {

Offer* Market::first_free_offer(const std::function<bool(Offer&)>& accepts) const {
  Offer* offer = offers_.first();
  while (offer != nullptr && (offer->taker != nullptr || (accepts && !accepts(*offer)))) {
    offer = offers_.after(*offer);
  }
  return offer;
}

void Market::add(Offer& offer) noexcept {
  offers_.insert(offer);
  ++size_;
  find_seeker(offer);
}

void Market::remove(Offer& offer) noexcept {
  offers_.remove(offer);
  --size_;
  if (Seeker* const seeker = std::exchange(offer.taker, nullptr)) {
    seeker->offer = nullptr;
    revoke(*seeker);
    find_offer(*seeker);
  }
}

void Market::open(Seeker& seeker, Wait& wait) {
  enqueue(seeker, wait);
  find_offer(seeker);
}

void Market::close(Seeker& seeker) noexcept {
  withdraw(seeker);
  if (Offer* const offer = std::exchange(seeker.offer, nullptr)) {
    offer->taker = nullptr;
    find_seeker(*offer);
  }
}

Offer& Market::take(Seeker& seeker) {
  if (seeker.offer == nullptr) throw SchedulingError("two parts of one all_of have chosen the same servant");
  Offer& offer = *std::exchange(seeker.offer, nullptr);
  offer.taker = nullptr;
  finish(seeker);
  remove(offer);
  return offer;
}

void Market::review() noexcept {
  for (Request* request = queue.first(); request != nullptr;) {
    find_offer(static_cast<Seeker&>(*std::exchange(request, queue.after(*request))));
  }
}

void Market::find_offer(Seeker& seeker) noexcept {
  for (Offer* offer = offers_.first(); offer != nullptr; offer = offers_.after(*offer)) {
    if (offer->taker == nullptr && try_match(seeker, *offer)) return;
  }
}

void Market::find_seeker(Offer& offer) noexcept {
  for (Request* request = queue.first(); request != nullptr; request = queue.after(*request)) {
    if (try_match(static_cast<Seeker&>(*request), offer)) return;
  }
}

bool Market::try_match(Seeker& seeker, Offer& offer) noexcept {
  // A predicate may refer to things that a teardown has already destroyed.
  if (context.lp->ended || seeker.wait->process().terminated()) return false;
  try {
    if (seeker.accepts && !seeker.accepts(offer)) return false;
  } catch (...) {
    seeker.wait->fail(std::current_exception());
    return false;
  }
  seeker.offer = &offer;
  offer.taker = &seeker;
  grant(seeker);
  return true;
}

}  // namespace simwarp::detail
