#include <simwarp/detail/kernel/time_warp/cuts/restore_point.hpp>

namespace simwarp::detail {

bool RestorePoint::is_due(const Survey& survey, double progress) const {
  const Tuning& tuning = rank_.tuning;
  return survey.elapsed > made_at_ + rules::restore_point_interval(tuning.restore_point_seconds, survey,
                                                                   tuning.is_restless ? 0 : progress);
}

void RestorePoint::send(const Cut& cut) {
  const Population& population = *rank_.population;
  if (!file_) file_ = open_temporary_file();
  is_lost_ = !file_ || !is_within_file_size_limit(2 * population.bytes() + 4096);
  if (is_lost_) return;
  std::rewind(file_.get());
  const MessageIndex messages(population);
  CargoWriter writer(file_.get());
  for (std::uint32_t slot = 0; slot < population.placement.size(); ++slot)
    writer.write(population.lp_in(slot), messages.of(slot));
  bytes_ = writer.bytes();
  placement_ = population.placement;
  time_ = cut.time;
  steps_ = rank_.profile.events_committed;
  is_lost_ = std::fflush(file_.get()) != 0 || std::ferror(file_.get()) != 0;
}

void RestorePoint::conclude(const Cut& cut) {
  made_at_ = cut.sum.survey.elapsed;
  if (!cut.sum.has(Vote::restore_point_lost)) return;
  drop(forever);
  rank_.add_note(
      "No restore point could be written to the temporary folder (TMPDIR), so going back means starting "
      "over.");
}

void RestorePoint::drop(double elapsed) {
  file_.reset();
  placement_.reset();
  steps_ = 0;
  made_at_ = std::max(made_at_, elapsed);
}

Time RestorePoint::time() const {
  if (placement_) return time_;
  return rank_.has_checkpoint() ? rank_.checkpoints->last()->time : 0;
}

void RestorePoint::restore() {
  rank_.pulse.set(Activity::rollback);
  RankProfile& profile = rank_.profile;
  profile.events_rolled_back += std::exchange(profile.events_committed, steps_) - steps_;
  ++profile.rollbacks;
  Placement where = rank_.placement();
  if (placement_) {
    rank_.population->abandon(*placement_);
    CargoReader(file_.get(), bytes_).unload(*rank_.population);
    rank_.population->require_all_admitted();
  } else if (rank_.has_checkpoint()) {
    rank_.checkpoints->load(*rank_.population, std::move(where));
  } else {
    rank_.population.reset();
    rank_.population = std::make_unique<Population>(rank_.model, rank_.options, std::move(where));
  }
  if (!placement_) rank_.start_time = time();
  rank_.begin_at(time());
}

}  // namespace simwarp::detail
