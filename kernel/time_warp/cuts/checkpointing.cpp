#include <simwarp/detail/kernel/time_warp/cuts/checkpointing.hpp>

namespace simwarp::detail {

Checkpointing::Checkpointing(Rank& rank, RestorePoint& restore_point)
    : rank_(rank), restore_point_(restore_point) {
  rank.parcel_takers[Parcel::part] = [this](int sender, std::string_view bytes) {
    parts_[sender] = decode<PartReport>(bytes);
  };
  rank.parcel_takers[Parcel::manifest] = [this](int, std::string_view bytes) {
    made_ = decode<Manifest>(bytes);
  };
}

void Checkpointing::send(const Cut& /*cut*/) {
  const PartReport report = rank_.checkpoints->write_part(*rank_.population, rank_.transport.rank(),
                                                          rank_.profile.events_committed);
  rank_.aggregator.post_parcel(0, Parcel::part, encode(report));
}

void Checkpointing::receive(const Cut& cut) {
  if (!rank_.is_first()) return;
  std::vector<PartReport> reports;
  for (auto& [sender, report] : std::exchange(parts_, {})) reports.push_back(std::move(report));
  if (const auto made = rank_.checkpoints->commit(reports, cut.time, rank_.bounds.reported))
    rank_.aggregator.post_to_all(Parcel::manifest, encode(*made));
}

void Checkpointing::conclude(const Cut& cut) {
  if (made_) restore_point_.drop(cut.sum.survey.elapsed);
  if (cut.sum.has(Vote::interrupted)) {
    const Bounds& bounds = rank_.bounds;
    rank_.end.bring_forward(bounds.gvt < bounds.reported ? bounds.reported.time : cut.time,
                            Ending::interrupted);
    rank_.has_heeded_interrupt = true;
  }
  rank_.checkpoints->conclude(std::exchange(made_, std::nullopt), cut.sum.survey.elapsed);
}

}  // namespace simwarp::detail
