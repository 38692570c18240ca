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
    Cell& cell = machine_->cell();
    if (cell.fails_on_calendar) {
      machine_->go_down();
      section_.settle();
    }

    if (const std::uint32_t team = cell.node().repair_crew; team != none) {
      if (!crew_) crew_ = std::make_unique<CrewCall>(section_, *this, 0);
      crew_->set_rank(rank_of_call(cell.position, false));
      co_await crew_->summon(team);
      co_await crew_->spend(cell.wear.draw_repair(cell.station()));
      crew_->dismiss();
    } else {
      co_await hold(cell.wear.draw_repair(cell.station()));
    }

    const Micros life = cell.wear.draw_life(cell.station());
    machine_->come_up(cell.fails_on_calendar ? time() + life : life);
    section_.settle();
    if (!cell.fails_on_calendar) section_.take_back(*this);
    if (cell.fails_on_calendar) {
      co_await hold(life);
    } else {
      co_await passivate();
    }
  }
}

// People who go home at some time are never kept for good.
void Breakdown::report() const {
  if (!crew_ || !crew_->is_awaited() || crew_->team().crews.size() > 1) return;
  const Cell& cell = machine_->cell();
  const CrewCall* workers = machine_->workers();
  if (workers == nullptr || !workers->is_here() || (cell.shift() != nullptr && cell.shift()->share_on() < 1))
    return;
  const std::uint32_t crew = crew_->team().crews.front();
  if (!section_.layout.flow.teams().goes_by_shift(workers->crew()))
    record(CrewWait{cell.position, crew, workers->crew(), workers->team().count, crew_->called_at()});
}

}  // namespace simwarp::line
