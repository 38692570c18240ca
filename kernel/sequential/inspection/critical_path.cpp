#include <simwarp/detail/kernel/sequential/inspection/critical_path.hpp>

#include <simwarp/detail/lp/base/hash.hpp>

#include <algorithm>
#include <bit>
#include <map>

namespace simwarp::detail {

std::size_t CriticalPath::HashOfSending::operator()(const Sending& sending) const {
  return scramble(
      fold(std::bit_cast<std::uint64_t>(sending.time), std::uint64_t{sending.sender} << 32 | sending.count));
}

void CriticalPath::note_step(std::uint32_t lp, const Event* message) {
  Chain before;
  if (message != nullptr) {
    const Sending sending{message->key.sender, message->key.count, message->key.sent_at};
    Pending& pending = pending_.at(sending);
    before = pending.chain;
    if (--pending.receivers == 0) pending_.erase(sending);
  }
  Chain& own = of_lps_[lp];
  if (before.steps > own.steps || own.steps == 0)
    own = {before.steps, stretches_.add({before.last_stretch, before.steps, lp})};
  ++own.steps;
  ++steps_;
  if (own.steps > longest_.steps) longest_ = own;
}

void CriticalPath::note_sent(const Event& message) {
  const Key& key = message.key;
  pending_[{key.sender, key.count, key.sent_at}] = {
      key.sender < of_lps_.size() ? of_lps_[key.sender] : longest_,
      key.target == Key::all_lps ? of_lps_.size() : 1};
}

Results::Parallelism CriticalPath::result() {
  std::map<LpId, std::uint64_t> steps_by_lp;
  for (Chain rest = longest_; rest.last_stretch != no_record;) {
    const Stretch stretch = stretches_.at(rest.last_stretch);
    steps_by_lp[static_cast<LpId>(stretch.lp)] += rest.steps - stretch.steps_before;
    rest = {stretch.steps_before, stretch.previous};
  }
  Results::Parallelism found{steps_, longest_.steps};
  for (const auto& [lp, steps] : steps_by_lp) found.chain_lps.push_back({lp, steps});
  std::ranges::stable_sort(found.chain_lps, std::greater(), &Results::Parallelism::Share::steps);
  return found;
}

}  // namespace simwarp::detail
