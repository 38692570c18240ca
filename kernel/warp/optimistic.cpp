#include <simwarp/kernel/warp/optimistic.hpp>

#include <simwarp/kernel/engine/machine.hpp>
#include <simwarp/kernel/simulate.hpp>

#include <cmath>

namespace simwarp::detail {
namespace {

Stamp stamp_of(gvt::Point point) { return {point.time, point.depth}; }

constexpr Stamp stamp_of_finish{forever, 0};

}  // namespace

OptimisticEngine::OptimisticEngine(const Model& model, const Options& options, Transport& transport,
                                   Watch* watch)
    : model_(model),
      options_(options),
      transport_(transport),
      watch_(watch),
      pulse_(watch != nullptr ? watch->pulse : unwatched_),
      population_(model, options, transport.rank(), transport.size()),
      post_(transport, counter_, profile_),
      speculator_(model, population_, post_, throttle_, pulse_, profile_,
                  Budget(memory_limit(options, transport.ranks_on_this_machine()), transport.size())),
      last_time_(std::min(model.end, std::numeric_limits<Time>::max())),
      started_(transport.clock()),
      turn_began_(started_),
      worked_at_(started_),
      voted_at_(started_),
      progress_shown_at_(started_) {
  if (transport.rank() == 0) desk_.emplace(model, options);
  pulse_.certain_until = 0;
}

bool OptimisticEngine::turn() {
  population_.make_current();
  try {
    if (stage_ == Stage::starting) {
      stage_ = Stage::running;
      speculator_.create_lps();
      turn_began_ = transport_.clock();
    }
    take_turn();
  } catch (...) {
    fail();
  }
  return stage_ != Stage::over;
}

void OptimisticEngine::take_turn() {
  pulse_.set(Activity::stepping);
  const std::uint32_t steps = is_working() && halt_ != Halt::pausing ? speculator_.take_steps(last_time_) : 0;
  if (is_working()) next_time_ = speculator_.next_step().time;
  const double stepped = steps > 0 ? transport_.clock() : turn_began_;
  if (steps > 0) worked_at_ = stepped;
  steps_since_round_ += steps;

  pulse_.set(steps > 0 ? Activity::messages : Activity::idle);
  post_.flush(next_time_);
  const bool had_mail = post_.collect(*this);
  if (steps > 0) pulse_.set(Activity::gvt);
  advance_gvt(stepped);
  if (steps == 0 && !had_mail) transport_.idle(stepped - worked_at_);

  const double ended = transport_.clock();
  if (steps > 0) {
    throttle_.note_mail(ended - stepped);
    throttle_.note_work(steps, stepped - turn_began_);
  } else if (next_time_ <= last_time_) {
    throttle_.note_held_back(ended - stepped);
  }
  turn_began_ = ended;
}

void OptimisticEngine::take_event(const Event& event) {
  const bool may_matter =
      stage_ == Stage::running || (stage_ == Stage::settling && ending_ == Ending::end_time);
  if (may_matter && !failed_) [[likely]] {
    population_.queue.push(event);
  } else {
    event.free_payload();
  }
}

Stamp OptimisticEngine::earliest_pending() {
  if (stage_ == Stage::starting) return {};
  if (!is_working()) return stamp_of_finish;
  return std::min(population_.queue.top().key.stamp(), Stamp{population_.wakes.time(), 0});
}

bool OptimisticEngine::round_is_due(double clock) const {
  if (!is_working() || steps_since_round_ >= throttle_.steps_between_rounds()) return true;
  if (clock - worked_at_ > 2e-6 || clock - voted_at_ > 500e-6 || speculator_.journal_is_filling())
    return true;
  // A fresh GVT keeps the coming steps inside the lookahead, where they need no saving.
  return model_.lookahead > 0 && steps_since_round_ >= 128 &&
         next_time_ > safe_.time - 0.75 * model_.lookahead;
}

void OptimisticEngine::advance_gvt(double clock) {
  using Phase = gvt::Counter::Phase;
  if (counter_.phase() == Phase::draining || (counter_.phase() == Phase::resting && round_is_due(clock)))
    vote(clock);
  if (counter_.phase() != Phase::summing) return;
  if (const Vote* sum = transport_.sum(); sum != nullptr && counter_.take_sum(sum->share))
    conclude_round(*sum);
}

void OptimisticEngine::vote(double clock) {
  Vote own;
  const bool has_future =
      !failed_ && (stage_ == Stage::running || (stage_ == Stage::settling && ending_ == Ending::end_time));
  const gvt::Point pending = has_future ? speculator_.next_step() : gvt::Point{};
  post_.flush(pending.time);
  own.first_stop = speculator_.ledger().first_stop();
  own.first_error = speculator_.ledger().first_error();
  if (stage_ == Stage::settling || halt_ == Halt::pausing) own.latest_step = population_.latest_step();
  own.interrupted = interrupted_ || interrupted() || clock - started_ > options_.wall_limit ? 1 : 0;
  own.failed = failed_ ? 1 : 0;
  own.share = counter_.share(pending);
  transport_.start_sum(own);
  voted_at_ = clock;
  steps_since_round_ = 0;
}

// The stage changes before anything that can throw, so the ranks stay in step whatever fails.
void OptimisticEngine::conclude_round(const Vote& sum) {
  pulse_.set(Activity::gvt);
  ++rounds_;
  const Stamp arrived_until = reported_until_;  // what was reported a round ago has reached the first rank
  try {
    if (stage_ == Stage::reporting) {
      stage_ = Stage::over;
    } else if (sum.failed != 0) {
      stage_ = Stage::reporting;
    } else if (stage_ == Stage::settling) {
      finish(sum);
    } else {
      commit(sum);
    }
  } catch (...) {
    fail();
  }
  if (stage_ != Stage::running) pulse_.gvt_holder = -1;
  if (desk_) desk_->release(arrived_until);
}

void OptimisticEngine::commit(const Vote& sum) {
  const gvt::Point minimum = sum.share.minimum();
  gvt_ = stamp_of(minimum);
  if (stamp_of(sum.first_stop) < gvt_)
    end_at(std::max(sum.first_stop.time, 0.0) + model_.lookahead, Ending::stopped);
  if (halt_ == Halt::pausing) {
    halt_ = Halt::agreed;
    end_at(std::max(gvt_.time, std::min(sum.latest_step, safe_.time)), Ending::interrupted);
  } else if (halt_ == Halt::none && sum.interrupted != 0) {
    halt_ = Halt::pausing;
  }
  // What a pending step sends comes after it, and by the lookahead at least.
  const gvt::Point pending = sum.share.pending;
  const Stamp yet_to_be_sent =
      std::max(Stamp{pending.time, pending.depth + 1}, {pending.time + model_.lookahead, 0});
  safe_ = std::max(safe_, std::min(yet_to_be_sent, stamp_of(sum.share.sent)));

  const bool at_end = gvt_.time > last_time_;
  const bool model_failed = stamp_of(sum.first_error) < gvt_ && sum.first_error.time <= last_time_;
  if (model_failed || at_end) stage_ = model_failed ? Stage::reporting : Stage::settling;
  if (failed_) return;

  const Stamp committed = at_end ? Stamp::end_of(last_time_) : gvt_;
  pulse_.certain_until = committed.time;
  pulse_.gvt_holder = minimum.holder;
  throttle_.note_gvt(gvt_.time, profile_.events_committed);
  if (const std::vector<Effect> effects = speculator_.commit(committed, safe_); !effects.empty()) {
    report(Parcel::effects, encode(effects));
  }
  reported_until_ = committed;
  if (stage_ == Stage::settling) speculator_.return_to(last_time_);

  if (options_.on_progress && turn_began_ - progress_shown_at_ > 1e-3) {
    progress_shown_at_ = turn_began_;
    if (!at_end) options_.on_progress(committed.time);
  }
}

void OptimisticEngine::end_at(Time time, Ending ending) {
  if (time > last_time_ || (time == last_time_ && ending == Ending::interrupted)) return;
  last_time_ = time;
  ending_ = ending;
}

void OptimisticEngine::finish(const Vote& sum) {
  stage_ = Stage::reporting;
  if (ending_ == Ending::end_time && sum.share.minimum().time == forever) {
    ending_ = Ending::nothing_left;
    if (model_.end == forever) last_time_ = sum.latest_step;
  }
  if (failed_) return;
  pulse_.set(Activity::stepping);
  pulse_.certain_until = forever;
  pulse_.gvt_holder = -1;
  speculator_.free_histories();

  std::vector<Effect>& effects = population_.outbox().effects;
  std::vector<Effect> gathered;
  const auto send_gathered = [&] { report(Parcel::effects, encode(std::exchange(gathered, {}))); };
  population_.finish_lps(last_time_, [&](const Lp&) {
    for (Effect& effect : effects) gathered.emplace_back(std::move(effect)).stamp = stamp_of_finish;
    effects.clear();
    if (gathered.size() >= 4096) send_gathered();
  });
  send_gathered();
  reported_until_ = Stamp::end_of(forever);
  if (watch_ != nullptr) watch_->report(profile_);
  report(Parcel::totals, encode(population_.totals(profile_)));
}

void OptimisticEngine::report(Parcel kind, std::string_view bytes) {
  if (desk_) {
    desk_->take_parcel(0, kind, bytes);
  } else {
    post_.post_parcel(kind, bytes);
  }
}

// A rank that has failed takes no more steps, but votes until all have heard of it.
void OptimisticEngine::fail() {
  if (!std::exchange(failed_, true)) report(Parcel::failure, encode(Failure::from_current_exception()));
}

Outcome OptimisticEngine::outcome() {
  if (!desk_) return {};
  try {
    Outcome outcome = desk_->conclude(ending_, last_time_);
    outcome.results.gvt_rounds = rounds_;
    outcome.results.wall_seconds = transport_.clock() - started_;
    return outcome;
  } catch (...) {
    return {{}, Failure::from_current_exception()};
  }
}

}  // namespace simwarp::detail
