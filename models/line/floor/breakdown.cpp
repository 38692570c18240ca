#include "models/line/floor/breakdown.hpp"

#include "models/line/floor/handover.hpp"
#include "models/line/floor/routine.hpp"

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
    Cell& cell = machine_->cell();
    if (cell.fails_on_calendar) machine_->go_down();
    if (const std::uint32_t team = cell.wear.failures->crew; team != none) {
      if (!crew_) crew_ = std::make_unique<CrewCall>(cell.section, *this);
      crew_->call_from(cell.position, true);
      co_await crew_->employ(team, [&cell] { return cell.wear.draw_repair(); });
    } else {
      co_await hold(cell.wear.draw_repair());
    }

    const Micros life = cell.wear.draw_life();
    machine_->come_up(cell.fails_on_calendar ? time() + life : life);
    if (cell.fails_on_calendar) {
      co_await hold(life);
    } else {
      cell.section.take_back(*this);
      co_await passivate();
    }
  }
}

// People who go home at some time are never kept for good.
void Breakdown::report() const {
  if (!crew_ || !crew_->is_awaited() || crew_->team().crews.size() > 1) return;
  const Cell& cell = machine_->cell();
  const CrewCall* workers = machine_->routine() != nullptr ? &machine_->routine()->workers() : nullptr;
  if (workers == nullptr || !workers->is_here() || (cell.shift() != nullptr && cell.shift()->share_on() < 1))
    return;
  const std::uint32_t crew = crew_->team().crews.front();
  if (!cell.section.layout.flow.teams().goes_by_shift(workers->crew()))
    record(CrewWait{cell.position, crew, workers->crew(), workers->team().count, crew_->called_at()});
}

}  // namespace simwarp::line
