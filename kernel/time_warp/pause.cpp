// What the ranks of the optimistic engine do while they stand still: save their LPs, move them, or get back
// earlier ones. Each of the three rounds ends when all that was sent before it has arrived.
//
// The stage changes before anything that can throw. A failure then still has a round in which to reach all
// ranks.
#include <simwarp/detail/kernel/time_warp/optimistic.hpp>

namespace simwarp::detail {

void OptimisticEngine::end_draining(const Vote& sum) {
  leaves_run_ = purpose_ == Purpose::give_up || purpose_ == Purpose::hand_back;
  stage_ = leaves_run_ ? Stage::reporting : Stage::exchanging;
  if (purpose_ == Purpose::restore_point && !restore_point_) restore_point_.emplace();
  if (purpose_ == Purpose::new_placement) restore_point_.reset();
  if (failed_ || purpose_ == Purpose::give_up) return;
  pulse_.gvt_holder = -1;
  pulse_.set(Activity::saving);
  speculator_->stand_down();
  if (purpose_ < Purpose::go_back && population_->queue.anti_messages() > 0)
    population_->queue.annihilate_pairs();
  if (purpose_ >= Purpose::move) {
    announced_ = {};  // the promise was for the LPs as they were
    aggregator_.forget_partners();
  }

  if (purpose_ == Purpose::restore_point) {
    restore_point_->time = cut_time_;
    restore_point_->steps = seen_.profile.events_committed;
    restore_point_is_lost_ = !restore_point_->write(*population_);
  } else if (purpose_ == Purpose::checkpoint) {
    const std::string report =
        encode(checkpoints_->write_part(*population_, transport_.rank(), seen_.profile.events_committed));
    merger_ ? take_checkpoint_parcel(0, Parcel::part, report)
            : aggregator_.post_parcel(0, Parcel::part, report);
  } else if (purpose_ == Purpose::move) {
    migration_.send_lps(*population_, sum.survey.elapsed);
  }
}

void OptimisticEngine::end_exchanging(const Vote& sum) {
  stage_ = Stage::resuming;
  if (failed_) return;
  pulse_.set(Activity::saving);
  if (purpose_ == Purpose::checkpoint) {
    if (merger_) commit_checkpoint();
  } else if (purpose_ == Purpose::move) {
    if (migration_.settle_lps(*population_, sum)) go_on_after_move(sum.survey);
  } else if (purpose_ != Purpose::restore_point) {
    restart(purpose_ == Purpose::new_placement ? placement_search_.take_placement() : placement());
  }
}

void OptimisticEngine::end_resuming(const Vote& sum) {
  // LPs that are made again send messages, and so must wait until now.
  const bool has_lps = purpose_ < Purpose::go_back || restore_point_ || has_checkpoint();
  stage_ = has_lps || failed_ ? Stage::running : Stage::starting;
  if (purpose_ == Purpose::move) return migration_.conclude(sum);
  if (purpose_ == Purpose::checkpoint) {
    const bool is_written = new_checkpoint_.has_value();
    checkpoints_->conclude(std::exchange(new_checkpoint_, std::nullopt), sum.survey.elapsed);
    if (stops_at_checkpoint_) {
      interrupt_halt_ = Halt::agreed;
      end_.bring_forward(gvt_ < reported_until_ ? reported_until_.time : cut_time_, Ending::interrupted);
    }
    if (!is_written) return;
    restore_point_.reset();  // the checkpoint does its job
  }

  restore_point_made_at_ = std::max(restore_point_made_at_, sum.survey.elapsed);
  if (sum.has(Vote::restore_point_lost) && restore_point_made_at_ < forever) {
    restore_point_.reset();
    restore_point_made_at_ = forever;
    add_note(
        "No restore point could be written to the temporary folder (TMPDIR), so going back means starting "
        "over.");
  }
}

void OptimisticEngine::take_checkpoint_parcel(int rank, Parcel kind, std::string_view bytes) {
  if (kind == Parcel::part) {
    parts_[rank] = decode<PartReport>(bytes);
  } else {
    new_checkpoint_ = decode<Manifest>(bytes);
  }
}

void OptimisticEngine::commit_checkpoint() {
  std::vector<PartReport> reports;
  for (auto& [rank, report] : std::exchange(parts_, {})) reports.push_back(std::move(report));
  new_checkpoint_ = checkpoints_->commit(reports, cut_time_, reported_until_);
  if (!new_checkpoint_) return;
  const std::string bytes = encode(*new_checkpoint_);
  for (int rank = 1; rank < transport_.size(); ++rank) aggregator_.post_parcel(rank, Parcel::manifest, bytes);
}

void OptimisticEngine::go_on_after_move(const Survey& survey) {
  // Messages that stayed within a rank may now cross, and come sooner than the lookahead that was learned.
  if (survey.between_lps.shortest < strategy_.tactics().between_ranks) {
    seen_.between_ranks = {};
    strategy_.note_restart(cut_time_, std::nullopt);
  }
  if (migration_.has_hope()) payoff_.forget();
  const Throttle throttle = speculator_->throttle;
  const Stamp gvt = gvt_;
  begin_speculating(cut_time_);
  speculator_->throttle = throttle;
  gvt_ = gvt;
}

Time OptimisticEngine::time_to_go_back_to() const {
  if (restore_point_) return restore_point_->time;
  return has_checkpoint() ? checkpoints_->last()->time : 0;
}

/// From the restore point, with its own placement; or else from the checkpoint, or the start.
void OptimisticEngine::restart(Placement where) {
  pulse_.set(Activity::rollback);
  const Time time = time_to_go_back_to();
  RankProfile& profile = seen_.profile;
  const std::uint64_t steps = restore_point_ ? restore_point_->steps : 0;
  profile.events_rolled_back += std::exchange(profile.events_committed, steps) - steps;
  ++profile.rollbacks;
  strategy_.note_restart(time, std::exchange(distrust_until_, std::nullopt));
  payoff_.forget();
  if (purpose_ == Purpose::new_placement) {
    seen_.traffic = TrafficSample(where.size());
    seen_.between_ranks = {};
  }

  speculator_.reset();
  if (!restore_point_) start_time_ = time;
  if (restore_point_) {
    restore_point_->read(*population_);
  } else if (has_checkpoint()) {
    checkpoints_->load(*population_, std::move(where));
  } else {
    population_.reset();
    population_ = std::make_unique<Population>(model_, options_, std::move(where));
  }
  begin_speculating(time);
}

void OptimisticEngine::begin_speculating(Time start) {
  gvt_ = {start, 0};
  next_time_ = start;
  announced_ = {};
  pulse_.certain_until = start;
  promises_.assign(exchanges_promises_ ? static_cast<std::size_t>(transport_.size()) : 0, 0);
  if (exchanges_promises_) promises_[transport_.rank()] = forever;
  speculator_.emplace(
      Speculator::Surroundings{model_, tuning_, transport_, aggregator_, pulse_, seen_, !exchanges_promises_},
      *population_, Budget(memory_limit_, transport_.size()), start);
  speculator_->follow(strategy_.tactics());
}

}  // namespace simwarp::detail
