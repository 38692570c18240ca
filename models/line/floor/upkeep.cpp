#include "models/line/floor/upkeep.hpp"

#include <algorithm>
#include <cmath>

#include "models/line/floor/cell.hpp"
#include "models/line/floor/intake.hpp"
#include "models/line/floor/routine.hpp"

namespace simwarp::line {

Upkeep::Upkeep(Machine& machine, const Station& station)
    : machine_(machine), crew_(machine.cell().section, *this) {
  crew_.call_from(machine.cell().position, true);
  const double used_up =
      station.details->staggers_services ? static_cast<double>(machine.number) / station.machines : 0;
  for (const Service& service : station.details->services) {
    Due& due = plans_.emplace_back(Plan{{}, service.every, service.after}).next;
    if (service.every > 0) due.time = service.every - std::floor(used_up * service.every);
    if (service.first != never) due.time = service.first + std::floor(used_up * service.every);
    if (service.after > 0) due.parts = service.after - static_cast<std::uint64_t>(used_up * service.after);
  }
  find_soonest();
  schedule(this);
}

void Upkeep::find_soonest() {
  soonest_ = {};
  for (const Plan& plan : plans_)
    soonest_ = {std::min(soonest_.time, plan.next.time), std::min(soonest_.parts, plan.next.parts)};
}

void Upkeep::look() {
  if (!is_serving_ && is_due(soonest_)) reschedule(*this);
}

// Those that it has missed meanwhile are this one.
std::size_t Upkeep::take_due_service() {
  const auto plan = std::ranges::find_if(plans_, [this](const Plan& each) { return is_due(each.next); });
  Micros& due = plan->next.time;
  due = plan->every > 0 ? due + (std::floor((time() - due) / plan->every) + 1) * plan->every : never;
  if (plan->after > 0) plan->next.parts = parts_ + plan->after;
  find_soonest();
  return static_cast<std::size_t>(plan - plans_.begin());
}

Task Upkeep::body() {
  Cell& cell = machine_.cell();
  const std::uint32_t team = cell.section.layout.flow.node(cell.position).repair_crew;
  for (;;) {
    if (!is_due(soonest_) && soonest_.time != never) {
      co_await hold(soonest_.time - time());
    } else if (!is_due(soonest_) || machine_.is_down() || machine_.routine()->is_operating()) {
      co_await passivate();
    } else {
      Variates& times = cell.tooling->services[take_due_service()];
      is_serving_ = true;
      machine_.set_in_service(true);
      co_await crew_.employ(team, [&times] { return times.draw(); });
      is_serving_ = false;
      machine_.set_in_service(false);
      served_.signal();
      cell.intake()->note_fit(machine_);
    }
  }
}

}  // namespace simwarp::line
