#include "models/line/floor/crew_call.hpp"

#include "models/line/floor/section.hpp"

namespace simwarp::line {

CrewCall::CrewCall(Section& section, Process& caller, std::uint32_t rank)
    : section_(section), process_(caller), slot_(section.add_call(*this)), rank_(rank) {}

const Team& CrewCall::team() const { return section_.layout.flow.teams()[team_]; }

void CrewCall::tell(Note::Kind pool, Note::Kind roster) {
  const bool is_on_roster = section_.layout.flow.teams().roster_of(team().crews.front()) != none;
  section_.post(section_.layout.home_of_team(team_), is_on_roster ? roster : pool,
                demand_of(is_on_roster ? team_ : team().count, Note::Kind::crew_served, rank_,
                          section_.address_of(slot_)),
                calls_);
}

Task CrewCall::summon(std::uint32_t team) {
  if (team_ == none) {
    team_ = team;
    called_at_ = time();
    calls_ = (calls_ + 1) & Note::most_tag;
    tell(Note::Kind::acquire, Note::Kind::enlist);
  }
  section_.settle();
  caller_ = Caller::waits;
  while (!is_here()) co_await passivate();
  caller_ = Caller::elsewhere;
}

Task CrewCall::hold_until(Micros end) {
  caller_ = Caller::works;
  co_await hold(end - time());
  caller_ = Caller::elsewhere;
}

Task CrewCall::spend(Micros span) {
  for (;;) {
    const Micros end = time() + span;
    co_await hold_until(end);
    span = end - time();
    if (span == 0) co_return;
    co_await summon(team_);
  }
}

void CrewCall::dismiss() {
  if (team_ == none) return;
  tell(Note::Kind::release, Note::Kind::dismiss);
  team_ = crew_ = none;
}

void CrewCall::answer(const Note& note) {
  if (note.kind == Note::Kind::crew_served) {
    require_awaited(is_awaited());
    crew_ = team().crews.front();
  } else if (team_ != none && note.tag == calls_) {
    crew_ = note.kind == Note::Kind::granted ? note.carried<Demand>().count : none;
  }
  if (caller_ == Caller::waits && is_here()) schedule(process_);
  if (caller_ == Caller::is_down && !is_here()) dismiss();
  if (caller_ == Caller::works && !is_here()) reschedule(process_);
}

}  // namespace simwarp::line
