#include <simwarp/detail/gvt/gvt.hpp>

namespace simwarp::gvt {

std::uint8_t Counter::note_sent(Point earliest) {
  ++balance_[colour_];
  sent_since_cut_ = std::min(sent_since_cut_, earliest);
  return colour_;
}

// Two colours are enough: nobody can cut again before all have given their last share of this round.
Share Counter::share(Point pending) {
  if (phase_ == Phase::resting) {
    colour_ ^= 1;
    sent_since_cut_ = {};
  }
  phase_ = Phase::summing;
  return {balance_[colour_ ^ 1], pending, sent_since_cut_};
}

bool Counter::take_sum(const Share& sum) {
  phase_ = sum.in_flight == 0 ? Phase::resting : Phase::draining;
  return phase_ == Phase::resting;
}

}  // namespace simwarp::gvt
