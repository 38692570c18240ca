#include "models/line/floor/crew_call.hpp"

#include "models/line/floor/routine.hpp"
#include "models/line/floor/section.hpp"

namespace simwarp::line {

CrewCall::CrewCall(Section& section, Process& caller)
    : section_(section), process_(caller), request_(0, 0, section.enrol(*this)) {}

const Team& CrewCall::team() const { return section_.layout.flow.teams()[team_]; }

void CrewCall::call_from(std::uint32_t station, bool is_for_repair) {
  request_.row = station & Note::most_tag;
  request_.is_for_repair = is_for_repair ? 1 : 0;
}

void CrewCall::call(std::uint32_t wanted, Caller caller) {
  if (!is_called()) {
    team_ = wanted;
    if (std::exchange(last_team_, wanted) != wanted) {
      provider_ = section_.layout.provider_of_team(wanted);
      request_.count =
          section_.layout.flow.teams().roster_of(team().crews.front()) != none ? wanted : team().count;
    }
    called_at_ = time();
    tag_ = tag_of_call(tag_ >> 4U, tag_ + 1);
    section_.post(provider_, Note::Kind::request, request_, tag_);
  }
  caller_ = caller;
}

Switch CrewCall::summon(std::uint32_t wanted) {
  call(wanted, Caller::waits);
  return passivate();
}

void CrewCall::dismiss(bool is_work_done) {
  if (!is_called()) return;
  request_.is_complete = is_work_done ? 1 : 0;
  section_.post(provider_, Note::Kind::release, request_, tag_);
  team_ = crew_ = none;
}

void CrewCall::rouse() {
  if (caller_ != Caller::works && caller_ != Caller::waits) return;
  caller_ = Caller::elsewhere;
  reschedule(process_);
}

void CrewCall::answer(const Note& note) {
  if (!is_called() || note.tag != tag_) return;
  if (note.kind == Note::Kind::revoked && !is_here()) return;  // they were still on their way
  crew_ = note.kind == Note::Kind::granted ? note.carried<Request>().count : none;
  if (caller_ == Caller::waits && is_here()) {
    caller_ = Caller::elsewhere;
    schedule(process_);
  }
  if (caller_ == Caller::cuts_short && is_here()) {
    caller_ = Caller::elsewhere;
    static_cast<Machine&>(process_).routine()->start_cycle();
  }
  if (caller_ == Caller::is_down && !is_here()) dismiss(false);
  if (caller_ == Caller::works && !is_here()) reschedule(process_);
}

}  // namespace simwarp::line
