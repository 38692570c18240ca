#include <simwarp/detail/lp/waiting/resource.hpp>

#include <simwarp/detail/lp/process/annex.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace simwarp {

struct Claim::Holding : detail::Hook {
  void set_owner(Process* process) {
    Ref<detail::Annex> annex =
        process == nullptr || process->terminated() ? nullptr : &detail::Annex::of(*process);
    disown();
    owner = std::move(annex);
    if (owner) ++owner->claims;
  }

  void disown() noexcept {
    if (!owner) return;
    --owner->claims;
    if (is_preempted) owner->retract(this);
    owner = nullptr;
  }

  Process* process() const { return owner ? owner->process : nullptr; }

  Resource* resource = nullptr;  // null once it holds nothing
  Ref<detail::Annex> owner;
  std::int64_t units = 0;
  int rank = 0;
  bool is_preempted = false;
};

void Claim::release() noexcept {
  const std::unique_ptr<Holding> holding(std::exchange(holding_, nullptr));
  if (!holding) return;
  if (Resource* resource = holding->resource) {
    resource->take_back(*holding, holding->units);
    resource->serve();
  }
  holding->disown();
}

void Claim::release(std::int64_t some) {
  if (some == units() || preempted()) return release();
  if (some < 0 || some > units()) {
    throw SchedulingError(fmt::format("cannot release {} units of a claim that has {}", some, units()));
  }
  Resource& resource = *holding_->resource;
  resource.take_back(*holding_, some);
  resource.serve();
}

std::int64_t Claim::units() const { return holding_ != nullptr ? holding_->units : 0; }

bool Claim::preempted() const { return holding_ != nullptr && holding_->is_preempted; }

void Claim::hand_to(detail::ProcessArgument process) {
  if (holding_ == nullptr) return;
  holding_->set_owner(process.process);
  if (preempted() && holding_->owner) holding_->owner->post({0, true, nullptr}, holding_);
}

/// Follows who waits for whom. It errs only towards hope, and gives up after a few hundred claims, so that an
/// acquire takes bounded time.
class Resource::DeadlockSearch {
 public:
  bool is_stuck(const detail::Annex& annex) {
    const detail::Request* const request = annex.needs;
    if (request == nullptr || request->line == nullptr || request->is_met || request->may_preempt)
      return false;
    if (std::ranges::find(path_, &annex) != path_.end()) return true;
    path_.push_back(&annex);
    const bool stuck = !can_come(static_cast<const Resource&>(*request->line), *request);
    path_.pop_back();
    return stuck;
  }

 private:
  bool can_come(const Resource& resource, const detail::Request& request) {
    // Nobody passes the first in line.
    const detail::Request& first = *resource.queue.first();
    const bool first_stays = first.wait->has_one_way_out && !first.may_preempt;
    const double needed = std::max(request.bundle, first_stays ? first.amount : 0);

    double coming = resource.supply();
    const auto& holdings = resource.holdings_;
    for (const auto* holding = holdings.first(); holding != nullptr && coming < needed;
         holding = holdings.after(*holding)) {
      if (--budget_ < 0) return true;
      if (!holding->owner || !is_stuck(*holding->owner)) coming += static_cast<double>(holding->units);
    }
    return coming >= needed;
  }

  std::vector<const detail::Annex*> path_;
  int budget_ = 256;
};

void Resource::Acquire::open(detail::Wait& wait) {
  SemaphoreNode::open(wait);
  if (request_.is_met || !wait.has_one_way_out) return;
  detail::Annex* const annex = detail::Annex::find(wait.process());
  if (annex == nullptr || annex->claims == 0) return;  // nobody can be waiting for it
  blocked_ = annex;
  annex->needs = &request_;
  if (DeadlockSearch().is_stuck(*annex)) {
    throw SchedulingError(
        "deadlock: this request can never be met, as the units are held by this process or by those that "
        "wait for it (if another will release its claim, say so with Claim::hand_to)");
  }
}

void Resource::Acquire::close() noexcept {
  if (blocked_) static_cast<detail::Annex&>(*std::exchange(blocked_, nullptr)).needs = nullptr;
  SemaphoreNode::close();
}

Resource::Resource(std::string_view name, std::int64_t capacity)
    : Semaphore(name, detail::checked_places(capacity), detail::checked_places(capacity)),
      capacity_(capacity),
      use_(name, "in_use"),
      preemptions_(name.empty() ? nullptr
                                : std::make_unique<Counter>(detail::statistic_name(name, "preempted"))) {
  preempt_for_ = &preempt_for;
}

Resource::~Resource() {
  while (Claim::Holding* holding = holdings_.first()) take_back(*holding, holding->units);
}

Claim Resource::try_acquire(std::int64_t units) {
  detail::Request request;
  request.amount = checked(units);
  return covers(request.amount) ? claim(request, detail::context.running) : Claim();
}

std::int64_t Resource::available() const {
  return capacity_ == unbounded ? unbounded : static_cast<std::int64_t>(unpromised());
}

double Resource::checked(std::int64_t units) const {
  if (units < 1 || units > capacity_) {
    throw SchedulingError(fmt::format(
        "a request for {} can never be met: it must be from 1 to the capacity, {}", units, capacity_));
  }
  return static_cast<double>(units);
}

Claim Resource::claim(detail::Request& request, Process* owner) {
  Claim claim;
  Claim::Holding& holding = *(claim.holding_ = new Claim::Holding);
  holding.set_owner(owner);
  holding.resource = this;
  holding.units = static_cast<std::int64_t>(request.amount);
  holding.rank = request.rank;
  holdings_.insert(holding);
  take(request);
  in_use_ += holding.units;
  use_.set(static_cast<double>(in_use_));
  return claim;
}

void Resource::take_back(Claim::Holding& holding, std::int64_t units) noexcept {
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
  std::vector<Claim::Holding*> victims;
  double found = resource.unpromised();
  for (auto* grant = resource.granted.last(); grant != nullptr && found < request.amount;
       grant = resource.granted.before(*grant)) {
    if (grant->rank >= request.rank || grant->wait == request.wait) continue;
    grants.push_back(grant);
    found += grant->amount;
  }
  for (auto* holding = resource.holdings_.last();
       holding != nullptr && holding->rank < request.rank && found < request.amount;
       holding = resource.holdings_.before(*holding)) {
    if (holding->process() == &taker) continue;
    victims.push_back(holding);
    found += static_cast<double>(holding->units);
  }
  if (found < request.amount) return false;

  for (detail::Request* grant : grants) {
    resource.drop_promise(*grant);
    resource.revoke(*grant);
  }
  for (Claim::Holding* victim : victims) {
    resource.take_back(*victim, victim->units);
    victim->is_preempted = true;
    if (resource.preemptions_) resource.preemptions_->add();
    if (victim->owner) victim->owner->post({0, true, &taker}, victim);
  }
  return true;
}

}  // namespace simwarp
