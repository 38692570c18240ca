#include <simwarp/detail/kernel/time_warp/saving/restore_point.hpp>

namespace simwarp::detail {

bool RestorePoint::write(const Population& population) {
  if (!file_) file_ = open_temporary_file();
  if (!file_ || !is_within_file_size_limit(2 * population.bytes() + 4096)) return false;
  std::rewind(file_.get());
  const MessageIndex messages(population);
  CargoWriter writer(file_.get());
  for (std::uint32_t slot = 0; slot < population.placement.size(); ++slot)
    writer.write(population.lp_in(slot), messages.of(slot));
  bytes_ = writer.bytes();
  placement_ = population.placement;
  return std::fflush(file_.get()) == 0 && std::ferror(file_.get()) == 0;
}

void RestorePoint::read(Population& population) const {
  population.abandon(*placement_);
  CargoReader(file_.get(), bytes_).unload(population);
  population.require_all_admitted();
}

}  // namespace simwarp::detail
