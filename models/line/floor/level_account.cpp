#include "models/line/floor/level_account.hpp"

#include "models/line/floor/records.hpp"

namespace simwarp::line {

void AccountByShift::set(double level) {
  const Micros since = total_.since();
  for (std::size_t index = 0; index < by_shift_.size() && time() > since && total_.level() != 0; ++index)
    by_shift_[index] +=
        total_.level() * (plant_.shifts[index].on_before(time()) - plant_.shifts[index].on_before(since));
  total_.set(level);
}

void record_shifts(std::uint32_t crew, const AccountByShift& held, const AccountByShift& present) {
  for (std::uint32_t shift = 0; shift < held.area_by_shift().size(); ++shift)
    record(CrewShiftRecord{crew, shift, held.area_by_shift()[shift], present.area_by_shift()[shift]});
}

}  // namespace simwarp::line
