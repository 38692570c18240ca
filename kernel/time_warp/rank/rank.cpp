#include <simwarp/detail/kernel/time_warp/rank/rank.hpp>

#include <simwarp/detail/kernel/substrate/system/machine.hpp>

namespace simwarp::detail {
namespace {

// With more, telling every rank after every burst would cost more than waiting for GVT.
constexpr int most_near_ranks = 8;

// A graph says that each rank has few partners, if perhaps as many as a cube has neighbours.
int most_partners(const Model& model, const Transport& transport, const Tuning& tuning) {
  if (tuning.most_partners > 0) return tuning.most_partners;
  if (transport.all_are_near() || transport.size() <= 16) return transport.size();
  return has_graph(model) ? 32 : 8;
}

}  // namespace

Rank::Rank(const Model& its_model, const Options& its_options, Transport& its_transport, Pulse& its_pulse,
           Tuning its_tuning, Handover& run)
    : model(its_model),
      options(its_options),
      tuning(its_tuning),
      transport(its_transport),
      pulse(its_pulse),
      checkpoints(run.checkpoints),
      is_near(transport.all_are_near() && tuning.most_partners == 0 && transport.size() <= most_near_ranks),
      memory_limit(detail::memory_limit(options, transport.ranks_on_this_machine())),
      profile(std::move(run.profile)),
      aggregator(transport, counter, profile, most_partners(model, transport, tuning)),
      population(std::make_unique<Population>(
          model, options,
          run.placement ? std::move(*run.placement) : Placement(model, transport.rank(), transport.size()))),
      bounds{.reported = run.reported_until},
      start_time(has_checkpoint() ? checkpoints->last()->time : 0),
      strategy(model.lookahead, model.lps, transport.size(), is_near, tuning.is_restless),
      throttle(0, 0, transport.size(), !is_near),
      notes(std::move(run.notes)) {
  seen.traffic = TrafficSample(placement().size());
  begin_at(start_time);
}

void Rank::begin_at(Time time) {
  bounds.gvt = bounds.certain = bounds.safe = {time, 0};
  pulse.certain_until = time;
  census = CensusClock(model, time);
  strategy.start_afresh();
  strategy.forget_speed();
  throttle = Throttle(time, profile.events_committed, transport.size(), !is_near);
  interior = Interior(model, placement());
}

void Rank::spread(const Event& broadcast) {
  aggregator.post_broadcast(broadcast);
  population->queue_for_all(broadcast);
}

}  // namespace simwarp::detail
