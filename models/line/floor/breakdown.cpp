#include "models/line/floor/breakdown.hpp"

#include "models/line/floor/handover.hpp"

namespace simwarp::line {

void Breakdown::repair(Machine& machine) {
  machine_ = &machine;
  machine.go_down();
  schedule(this);
}

void Breakdown::follow(Machine& machine, Micros first_failure) {
  machine_ = &machine;
  schedule(this, at(first_failure));
}

Task Breakdown::body() {
  for (;;) {
    const Cell& cell = machine_->cell();
    Wear& wear = *cell.wear;
    if (wear.on_calendar) machine_->go_down();

    const std::uint32_t crew = cell.node().repair_crew;
    const Demand claim{cell.station().details->repair_crew.count, Note::Kind::repair_served,
                       section_.address_of(slot_)};
    if (crew != none) {
      crew_called_ = time();
      section_.post(section_.layout.pools[crew], Note::Kind::acquire, claim);
      section_.settle();
      while (crew_called_ != never) co_await passivate();
    }
    co_await hold(wear.mttr.draw());
    if (crew != none) section_.post(section_.layout.pools[crew], Note::Kind::release, claim);

    const Micros life = wear.mtbf.draw();
    machine_->come_up(wear.on_calendar ? time() + life : life);
    section_.settle();
    if (!wear.on_calendar) section_.take_back(*this);
    if (wear.on_calendar) {
      co_await hold(life);
    } else {
      co_await passivate();
    }
  }
}

void Breakdown::served() {
  require_awaited(crew_called_ != never);
  crew_called_ = never;
  schedule(this);
}

void Breakdown::report() const {
  if (crew_called_ == never) return;
  const Cell& cell = machine_->cell();
  record(CrewWait{cell.index, cell.node().repair_crew, machine_->holds_workers(), crew_called_});
}

}  // namespace simwarp::line
