#include <simwarp/kernel/engine/population.hpp>

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <sstream>

namespace simwarp::detail {

Population::Population(const Model& model, const Options& options, Placement where)
    : placement(std::move(where)), wakes(placement.size()), model_(model) {
  run_.lps = model.lps;
  run_.warmup = model.warmup;
  run_.lookahead = model.lookahead;
  run_.time_scale = model.time_scale;
  run_.seed = options.seed;
  run_.replication = options.replication;
  run_.system_allocator = options.system_allocator;
  run_.trace = options.trace != nullptr;
  // A named locale builds its tables at their first use, which must not be in an LP's heap.
  std::ostringstream() << 0.5;
  if (options.check_rollback) check_ = std::make_unique<RollbackCheck>();
}

Population::~Population() {
  make_current();
  for (Lp* lp : lps_) {
    lp->destroy();
    outbox().discard();
  }
  context.run = nullptr;
}

void Population::create_lps(const std::function<void(const Lp&)>& after_each) {
  make_current();
  for (std::uint32_t slot = 0; slot < placement.size(); ++slot) {
    const Lp& lp = *lps_.emplace_back(Lp::create(placement.lp_in(slot), model_.make));
    wakes.set(slot, lp.next_notice());
    after_each(lp);
    queue.top();  // lets the calendar take shape while it fills
  }
  outgrows_cache_ = run_.heap_bytes > (std::size_t{32} << 10);
}

void Population::finish_lps(Time end_time, const std::function<void(const Lp&)>& after_each) {
  for (Lp* lp : lps_) {
    if (check_) {
      check_->run(*lp, [&] { lp->finish(end_time); });
    } else {
      lp->finish(end_time);
    }
    after_each(*lp);
    outbox().discard();  // what finish() sends goes nowhere
  }
}

void Population::checked_step(Lp& lp, const Event* message) {
  check_->run(lp, [&] { message != nullptr ? lp.deliver(*message) : lp.wake(); });
}

void Population::require_fit(std::size_t limit, std::size_t leeway) const {
  if (bytes() <= limit || bytes() - limit <= leeway) return;
  throw Error(
      fmt::format("the model itself does not fit in the memory limit of {:.4g} MB a rank: its LPs and "
                  "pending messages need more. Raise --memory-limit or use more ranks",
                  static_cast<double>(limit) / 1e6));
}

Time Population::latest_step() const {
  Time latest = 0;
  for (const Lp* lp : lps_) latest = std::max(latest, lp->now());
  return latest;
}

RankTotals Population::totals(RankProfile profile) const {
  RankTotals totals;
  for (const Lp* lp : lps_) {
    totals.digest += scramble(fold(scramble(lp->digest), lp->id()));
    if (lp->scheduler == nullptr) continue;
    totals.dropped_messages += lp->scheduler->dropped_messages;
    if (lp->scheduler->main_is_waiting()) totals.waiting_mains.push_back(lp->id());
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  profile.lps = lps_.size();
  profile.peak_memory_bytes = static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
  totals.profile = std::move(profile);
  return totals;
}

}  // namespace simwarp::detail
