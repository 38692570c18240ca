#include "models/line/floor/upkeep.hpp"

#include <algorithm>
#include <cmath>

#include "models/line/floor/cell.hpp"
#include "models/line/floor/shop_machine.hpp"

namespace simwarp::line {

Upkeep::Upkeep(ShopMachine& machine, Tooling& tooling, std::uint32_t number)
    : machine_(machine),
      tooling_(tooling),
      crew_(machine.cell().section, *this, rank_of_call(machine.cell().position, false)) {
  const Station& station = machine.cell().station();
  const double used_up =
      station.details->staggers_services ? static_cast<double>(number) / station.machines : 0;
  for (const Service& service : station.details->services) {
    Due& due = dues_.emplace_back();
    if (service.every > 0) due.time = service.every - std::floor(used_up * service.every);
    if (service.after > 0) due.parts = service.after - static_cast<std::uint64_t>(used_up * service.after);
  }
  find_soonest();
  schedule(this);
}

void Upkeep::find_soonest() {
  soonest_ = {std::ranges::min(dues_, {}, &Due::time).time, std::ranges::min(dues_, {}, &Due::parts).parts};
}

void Upkeep::look() {
  if (!is_serving_ && is_due(soonest_)) reschedule(*this);
}

Task Upkeep::body() {
  Section& section = machine_.cell().section;
  const std::uint32_t team = machine_.cell().node().repair_crew;
  for (;;) {
    if (!is_due(soonest_) && soonest_.time != never) {
      co_await hold(soonest_.time - time());
      continue;
    }
    if (!is_due(soonest_) || !machine_.can_be_serviced()) {
      co_await passivate();
      continue;
    }
    const auto due = std::ranges::find_if(dues_, [this](Due each) { return is_due(each); });
    const auto index = static_cast<std::size_t>(due - dues_.begin());
    const Service& service = machine_.cell().station().details->services[index];
    // Those that it has missed meanwhile are this one.
    if (service.every > 0)
      due->time += (std::floor((time() - due->time) / service.every) + 1) * service.every;
    if (service.after > 0) due->parts = parts_ + service.after;
    find_soonest();
    is_serving_ = true;
    machine_.begin_service();
    if (team != none) co_await crew_.summon(team);
    co_await crew_.spend(tooling_.services[index].draw());
    crew_.dismiss();
    is_serving_ = false;
    machine_.end_service();
    section.settle();
  }
}

}  // namespace simwarp::line
