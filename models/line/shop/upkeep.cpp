#include "models/line/shop/upkeep.hpp"

#include <algorithm>
#include <cmath>

#include "models/line/floor/cell.hpp"
#include "models/line/shop/shop_machine.hpp"

namespace simwarp::line {

Upkeep::Upkeep(ShopMachine& machine, Tooling& tooling, std::uint32_t number)
    : machine_(machine), tooling_(tooling), crew_(machine.cell().section, *this) {
  const Station& station = machine.cell().station();
  const double used_up =
      station.details->staggers_services ? static_cast<double>(number) / station.machines : 0;
  for (const Service& service : station.details->services) {
    plans_.push_back({&service,
                      service.every > 0 ? service.every - std::floor(used_up * service.every) : never,
                      static_cast<std::uint64_t>(used_up * service.after)});
  }
  schedule(this);
}

std::uint32_t Upkeep::first_due() const {
  for (std::uint32_t index = 0; index < plans_.size(); ++index) {
    const Plan& plan = plans_[index];
    if (plan.due <= time() || (plan.service->after > 0 && plan.parts >= plan.service->after)) return index;
  }
  return none;
}

void Upkeep::count(std::uint32_t parts) {
  for (Plan& plan : plans_) plan.parts += parts;
}

void Upkeep::look() {
  if (!is_serving_ && first_due() != none) reschedule(*this);
}

Task Upkeep::body() {
  Section& section = machine_.cell().section;
  const std::uint32_t team = machine_.cell().node().repair_crew;
  for (;;) {
    const std::uint32_t index = first_due();
    const Micros next = std::ranges::min(plans_, {}, &Plan::due).due;
    if (index == none && next != never) {
      co_await hold(next - time());
      continue;
    }
    if (index == none || !machine_.can_be_serviced()) {
      co_await passivate();
      continue;
    }
    // Those that it has missed meanwhile are this one.
    Plan& plan = plans_[index];
    if (plan.due != never)
      plan.due += (std::floor((time() - plan.due) / plan.service->every) + 1) * plan.service->every;
    plan.parts = 0;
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
