#include <simwarp/detail/lp/waiting/resource.hpp>

#include <simwarp/detail/lp/process/annex.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace simwarp {

Claim::Claim(Resource& resource, detail::Request& request) {
  holding_.rank = request.rank;
  resource.holdings_.add(holding_);
  holding_.tie_to(detail::context.running);
  holding_.resource = &resource;
  holding_.units = static_cast<std::int64_t>(request.amount);
  resource.take(request);
  resource.in_use_ += holding_.units;
  resource.use_.set(static_cast<double>(resource.in_use_));
}

void Claim::take_over(detail::Holding& other) noexcept {
  holding_.units = std::exchange(other.units, 0);
  holding_.is_preempted = std::exchange(other.is_preempted, false);
  holding_.resource = std::exchange(other.resource, nullptr);
  if (holding_.resource != nullptr) {
    holding_.slot = other.slot;
    holding_.serial = other.serial;
    holding_.rank = other.rank;
    holding_.resource->holdings_.note_move(holding_);
  }
  Process* const owner = other.process();
  other.untie();
  holding_.tie_to(owner);
  if (!preempted() || owner == nullptr) return;
  for (detail::Annex::Pending& pending : detail::Annex::of(*owner).interrupts) {
    if (pending.tag == &other) pending.tag = &holding_;
  }
}

void Claim::disown() noexcept {
  if (preempted() && holding_.process() != nullptr) detail::Annex::of(*holding_.process()).retract(&holding_);
  holding_.untie();
}

void Claim::release() noexcept {
  if (Resource* resource = holding_.resource) {
    resource->take_back(holding_, holding_.units);
    if (!resource->queue.empty()) resource->serve();
  }
  disown();
  holding_.is_preempted = false;
}

void Claim::release(std::int64_t some) {
  if (some == units() || preempted()) return release();
  if (some < 0 || some > units()) {
    throw SchedulingError(fmt::format("cannot release {} units of a claim that has {}", some, units()));
  }
  Resource& resource = *holding_.resource;
  resource.take_back(holding_, some);
  resource.serve();
}

void Claim::hand_to(detail::ProcessArgument process) {
  if (holding_.resource == nullptr && !preempted()) return;
  disown();
  holding_.tie_to(process.process);
  if (preempted() && holding_.process() != nullptr)
    detail::Annex::of(*holding_.process()).post({0, true, nullptr}, &holding_);
}

/// Follows who waits for whom. It errs only towards hope, and gives up after a few hundred claims, so that an
/// acquire takes bounded time.
class Resource::DeadlockSearch {
 public:
  explicit DeadlockSearch(const detail::Wait& opening) : opening_(opening) {}

  bool is_stuck(const Process& process) {
    const detail::Wait* const wait = &process == &opening_.process() ? &opening_ : detail::Wait::of(process);
    const detail::Request* const request = wait != nullptr ? wait->needs : nullptr;
    if (request == nullptr || request->line == nullptr || request->is_met || request->may_preempt)
      return false;
    if (std::ranges::count(std::span(path_).first(depth_), &process) > 0) return true;
    path_[depth_++] = &process;
    const bool stuck = !can_come(static_cast<const Resource&>(*request->line), *request);
    --depth_;
    return stuck;
  }

 private:
  bool can_come(const Resource& resource, const detail::Request& request) {
    // Nobody passes the first in line.
    const detail::Request& first = *resource.queue.first();
    const bool first_stays = first.wait->has_one_way_out && !first.may_preempt;
    const double needed = std::max(request.bundle, first_stays ? first.amount : 0);

    double coming = resource.supply();
    for (std::size_t slot = 0; slot < resource.holdings_.slots() && coming < needed; ++slot) {
      const detail::Holding* const holding = resource.holdings_.in_slot(slot);
      if (holding == nullptr) continue;
      if (--budget_ < 0) return true;
      if (holding->process() == nullptr || !is_stuck(*holding->process()))
        coming += static_cast<double>(holding->units);
    }
    return coming >= needed;
  }

  static constexpr int most_claims = 256;

  const detail::Wait& opening_;
  std::array<const Process*, most_claims + 1> path_;
  std::size_t depth_ = 0;
  int budget_ = most_claims;
};

void Resource::Acquire::open(detail::Wait& wait) {
  SemaphoreNode::open(wait);
  if (request_.is_met || !wait.has_one_way_out) return;
  if (!detail::Tie::has_claim(wait.process())) return;  // nobody can be waiting for it
  wait.needs = &request_;
  if (DeadlockSearch(wait).is_stuck(wait.process())) {
    throw SchedulingError(
        "deadlock: this request can never be met, as the units are held by this process or by those that "
        "wait for it (if another will release its claim, say so with Claim::hand_to)");
  }
}

Resource::Resource(std::string_view name, std::int64_t capacity)
    : Semaphore(name, detail::checked_places(capacity), detail::checked_places(capacity)),
      holdings_(static_cast<std::size_t>(std::min<std::int64_t>(capacity, 16))),
      capacity_(capacity),
      use_(name, "in_use"),
      preemptions_(name.empty() ? nullptr
                                : std::make_unique<Counter>(detail::statistic_name(name, "preempted"))) {
  preempt_for_ = &preempt_for;
}

Resource::~Resource() {
  for (std::size_t slot = 0; slot < holdings_.slots(); ++slot) {
    if (detail::Holding* const holding = holdings_.in_slot(slot)) take_back(*holding, holding->units);
  }
}

std::int64_t Resource::available() const {
  return capacity_ == unbounded ? unbounded : static_cast<std::int64_t>(unpromised());
}

std::string Resource::describe(const detail::Holding& holding) {
  return fmt::format("{} of {}", holding.units, detail::facility_of(holding.resource, "Resource"));
}

void Resource::refuse(std::int64_t units) const {
  throw SchedulingError(fmt::format(
      "a request for {} can never be met: it must be from 1 to the capacity, {}", units, capacity_));
}

void Resource::take_back(detail::Holding& holding, std::int64_t units) noexcept {
  holding.units -= units;
  if (holding.units == 0) {
    holdings_.remove(holding);
    holding.resource = nullptr;
  }
  supply_ += static_cast<double>(units);
  in_use_ -= units;
  use_.set(static_cast<double>(in_use_));
}

bool Resource::preempt_for(Semaphore& semaphore, const detail::Request& request) noexcept {
  auto& resource = static_cast<Resource&>(semaphore);
  Process& taker = request.wait->process();

  // Units that are only set aside go first, as nobody has begun to use them.
  std::vector<detail::Request*> grants;
  std::vector<detail::Holding*> victims;
  double found = resource.unpromised();
  for (auto* grant = resource.granted.last(); grant != nullptr && found < request.amount;
       grant = resource.granted.before(*grant)) {
    if (grant->rank >= request.rank || grant->wait == request.wait) continue;
    grants.push_back(grant);
    found += grant->amount;
  }
  for (const auto& [order, holding] : resource.holdings_.victims()) {
    if (holding->rank >= request.rank || found >= request.amount) break;
    if (holding->process() == &taker) continue;
    victims.push_back(holding);
    found += static_cast<double>(holding->units);
  }
  if (found < request.amount) return false;

  for (detail::Request* grant : grants) {
    resource.drop_promise(*grant);
    resource.revoke(*grant);
  }
  for (detail::Holding* victim : victims) {
    resource.take_back(*victim, victim->units);
    victim->is_preempted = true;
    if (resource.preemptions_) resource.preemptions_->add();
    if (victim->process() != nullptr) detail::Annex::of(*victim->process()).post({0, true, &taker}, victim);
  }
  return true;
}

}  // namespace simwarp
