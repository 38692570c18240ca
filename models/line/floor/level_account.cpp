#include "models/line/floor/level_account.hpp"

#include <algorithm>

#include "models/line/floor/records.hpp"

namespace simwarp::line {

LevelAccount::LevelAccount(const Plant& plant, bool by_shift, double level)
    : plant_(plant), level_(level), since_(plant.warmup), by_shift_(by_shift ? plant.counted_shifts() : 0) {}

void LevelAccount::set(double level) {
  if (time() > since_) {
    area_ += level_ * (time() - since_);
    peak_ = std::max(peak_, level_);
    for (std::size_t index = 0; level_ != 0 && index < by_shift_.size(); ++index)
      by_shift_[index] +=
          level_ * (plant_.shifts[index].on_before(time()) - plant_.shifts[index].on_before(since_));
    since_ = time();
  }
  level_ = level;
}

void record_shifts(std::uint32_t crew, const LevelAccount& held, const LevelAccount& present) {
  for (std::uint32_t shift = 0; shift < held.area_by_shift().size(); ++shift)
    record(CrewShiftRecord{crew, shift, held.area_by_shift()[shift], present.area_by_shift()[shift]});
}

}  // namespace simwarp::line
