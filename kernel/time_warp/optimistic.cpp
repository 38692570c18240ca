// The optimistic engine's turn.
#include <simwarp/detail/kernel/time_warp/optimistic.hpp>

#include <simwarp/detail/kernel/substrate/system/machine.hpp>
#include <simwarp/detail/lp/memory/wipe_stack.hpp>

#include <cmath>

namespace simwarp::detail {
namespace {

// With more, telling every rank after every burst would cost more than waiting for GVT.
constexpr int most_ranks_exchanging_promises = 8;

// A graph says that each rank has few partners, if perhaps as many as a cube has neighbours.
int most_partners(const Model& model, const Transport& transport, const Tuning& tuning) {
  if (tuning.most_partners > 0) return tuning.most_partners;
  if (transport.all_are_near() || transport.size() <= 16) return transport.size();
  return has_graph(model) ? 32 : 8;
}

}  // namespace

OptimisticEngine::OptimisticEngine(const Model& model, const Options& options, Transport& transport,
                                   Watch* watch, Tuning tuning, Handover run)
    : model_(model),
      options_(options),
      tuning_(tuning),
      transport_(transport),
      watch_(watch),
      pulse_(watch != nullptr ? watch->pulse : unwatched_),
      exchanges_promises_(transport.all_are_near() && tuning.most_partners == 0 &&
                          transport.size() <= most_ranks_exchanging_promises),
      memory_limit_(memory_limit(options, transport.ranks_on_this_machine())),
      aggregator_(transport, counter_, seen_.profile, most_partners(model, transport, tuning)),
      population_(std::move(run.population)),
      strategy_(model.lookahead, model.lps, transport.size(), exchanges_promises_, tuning),
      payoff_(transport.size()),
      placement_search_(model, transport, aggregator_, seen_.traffic),
      migration_(model, options, tuning_, transport, aggregator_, seen_),
      checkpoints_(run.checkpoints),
      notes_(std::move(run.notes)),
      earlier_rounds_(run.gvt_rounds),
      stage_(population_ ? Stage::running : Stage::starting),
      reported_until_(run.reported_until),
      started_(run.started),
      turn_began_(transport.clock()),
      worked_at_(turn_began_),
      voted_at_(turn_began_),
      progress_shown_at_(turn_began_) {
  if (!population_) {
    population_ = std::make_unique<Population>(
        model, options,
        run.placement ? std::move(*run.placement) : Placement(model, transport.rank(), transport.size()));
  }
  seen_.profile = std::move(run.profile);
  seen_.traffic = TrafficSample(placement().size());
  if (transport.rank() == 0) merger_.emplace(std::move(run.collector));
  start_time_ = stage_ == Stage::starting ? time_to_go_back_to() : run.now;
  begin_speculating(start_time_);
}

bool OptimisticEngine::turn() {
  if (population_) population_->make_current();
  try {
    if (stage_ == Stage::starting) {
      stage_ = Stage::running;
      pulse_.set(Activity::stepping);
      has_checkpoint() ? checkpoints_->load(*population_, placement()) : speculator_->create_lps();
      turn_began_ = transport_.clock();
    }
    take_turn();
  } catch (...) {
    fail();
  }
  return stage_ != Stage::over;
}

void OptimisticEngine::take_turn() {
  TurnTiming timing{.undoing_before = seen_.undoing_seconds};
  const std::uint32_t steps = process_events();  // pick, roll back for a straggler, save, run
  begin_mail(steps, timing);
  send_mail(false);                                  // messages and anti-messages
  const bool had_mail = aggregator_.collect(*this);  // they join the queue
  if (steps == 0 && !had_mail) transport_.idle(turn_began_ - worked_at_);
  end_mail(steps, timing);
  advance_gvt(turn_began_);  // and then commit, and collect fossils
}

std::uint32_t OptimisticEngine::process_events() {
  // A rank that waits comes here all the time, and counts as idle until it finds a step.
  pulse_.set(is_waiting_ ? Activity::idle : Activity::stepping);
  std::uint32_t steps = 0;
  if (is_working()) {
    if (pulse_.must_quit.load(std::memory_order_relaxed)) Population::give_up_instant(gvt_.time);
    const Time until = cut_halt_ == Halt::agreed ? std::min(end_.time, cut_time_) : end_.time;
    if (checkpoints_ != nullptr) wipe_stack<depth_of_mail>();
    if (!is_pausing()) steps = speculator_->take_steps(until);
    next_time_ = speculator_->next_step().time;
  }
  steps_since_round_ += steps;
  is_waiting_ = steps == 0;
  return steps;
}

// The clock costs as much as a step, so the time for mail is only sampled.
void OptimisticEngine::begin_mail(std::uint32_t steps, TurnTiming& timing) {
  if (steps > 0 && ++working_turns_ % 8 == 0) timing.mail_began = transport_.clock();
  timing.undoing = seen_.undoing_seconds - timing.undoing_before;
  pulse_.set(steps > 0 ? Activity::messages : Activity::idle);
}

void OptimisticEngine::end_mail(std::uint32_t steps, const TurnTiming& timing) {
  const double ended = transport_.clock();
  if (timing.mail_began && ended > turn_began_)
    mail_share_ += ((ended - *timing.mail_began) / (ended - turn_began_) - mail_share_) / 8;
  if (steps > 0) worked_at_ = ended;
  if (is_working()) account_for(steps, ended - turn_began_, timing.undoing);
  turn_began_ = ended;
  if (steps > 0) pulse_.set(Activity::gvt);
}

void OptimisticEngine::account_for(std::uint32_t steps, double seconds, double undoing_seconds) {
  Throttle& throttle = speculator_->throttle;
  if (speculator_->is_short_of_memory()) memory_seconds_ += seconds;
  if (steps == 0) {
    idle_seconds_ += seconds;
    if (next_time_ <= end_.time) throttle.note_held_back(seconds);
    return;
  }
  constexpr double seconds_around_steps = 100e-9;
  const double stepping = std::max(seconds * (1 - mail_share_) - undoing_seconds, seconds / 16);
  stepping_seconds_ += std::max(stepping - seconds_around_steps, stepping / 4);
  seen_.busy_seconds += std::max(seconds - undoing_seconds, stepping);
  throttle.note_mail(seconds * mail_share_);
  throttle.note_work(steps, stepping);
}

void OptimisticEngine::send_mail(bool is_voting) {
  if (!is_working()) return aggregator_.flush(announced_);
  const Standing standing = speculator_->standing(next_time_, end_.time);
  if (exchanges_promises_) {
    if (!is_voting && standing != std::exchange(announced_, standing)) aggregator_.open_all();
    return aggregator_.flush(standing);
  }
  announced_ = standing;
  const Throttle& throttle = speculator_->throttle;
  const Method method = strategy_.tactics().method;
  if (method.saves) aggregator_.open_to_partners(standing.clock - throttle.silence());
  const bool may_hold =
      cut_halt_ == Halt::none && next_time_ <= end_.time && !method.sweeps && (method.saves || !is_voting);
  if (!may_hold) return aggregator_.flush(standing);
  aggregator_.flush_due(standing, throttle.transit());
}

void OptimisticEngine::take_standing(int rank, Standing standing, bool is_null) {
  // Before the first round there is no GVT by which to tell that a rank has frozen.
  if (!has_future() || rounds_ == 0) return;
  speculator_->throttle.note_clock(rank, standing.clock, !is_null);
  if (!exchanges_promises_) return;
  promises_[rank] = standing.promise;
  speculator_->raise_safe_point({std::ranges::min(promises_), 0});
}

bool OptimisticEngine::has_future() const {
  if (failed_) return false;
  if (stage_ == Stage::draining) return purpose_ < Purpose::go_back;
  return stage_ == Stage::running || stage_ == Stage::resuming ||
         (stage_ == Stage::settling && end_.is_as_planned());
}

void OptimisticEngine::take_event(const Event& event) {
  if (!has_future()) [[unlikely]] {
    event.free_payload();
  } else if (aggregator_.relays() && !placement().holds(event.key.target)) {
    aggregator_.relay(placement().rank_of(event.key.target), event);
  } else {
    speculator_->throttle.note_arrival();
    seen_.load.traffic.note({event.key.sender, event.key.target});
    speculator_->receive(event);
  }
}

void OptimisticEngine::take_parcel(int rank, Parcel kind, std::string_view bytes) {
  if (kind <= Parcel::failure) {
    merger_->take_parcel(rank, kind, bytes);
  } else if (kind <= Parcel::placement) {
    placement_search_.take_parcel(rank, kind, bytes);
  } else if (kind <= Parcel::manifest) {
    take_checkpoint_parcel(rank, kind, bytes);
  } else {
    migration_.take_parcel(rank, kind, bytes);
  }
}

}  // namespace simwarp::detail
