// One process's call for people: a machine's for its workers, or a repair's or a service's for its crew.
#pragma once

#include <cstdint>
#include <simwarp/simwarp.hpp>

#include "models/line/floor/note.hpp"

namespace simwarp::line {

class Section;

class CrewCall {
 public:
  /// `rank` is from rank_of_call().
  CrewCall(Section& section, Process& caller, std::uint32_t rank);
  CrewCall(const CrewCall&) = delete;
  CrewCall& operator=(const CrewCall&) = delete;

  /// Calls the team, unless it is called already, and waits until it is here.
  Task summon(std::uint32_t team);
  /// Holds until `end`, or until the people go home.
  Task hold_until(Micros end);
  /// Does `span` of work, with a pause whenever they go home and others must come.
  Task spend(Micros span);
  void dismiss();
  /// For a caller that serves several stations, between two calls.
  void set_rank(std::uint32_t rank) { rank_ = rank; }
  /// While the caller's machine is down, people who go home are not replaced.
  void set_down(bool down) { caller_ = down ? Caller::is_down : Caller::elsewhere; }

  bool is_here() const { return crew_ != none; }
  bool is_awaited() const { return team_ != none && crew_ == none; }
  std::uint32_t crew() const { return crew_; }
  const Team& team() const;
  Micros called_at() const { return called_at_; }

  void answer(const Note& note);

 private:
  enum class Caller : std::uint8_t { elsewhere, waits, works, is_down };

  void tell(Note::Kind pool, Note::Kind roster);

  Section& section_;
  Process& process_;
  Micros called_at_ = 0;
  std::uint32_t slot_;
  std::uint32_t rank_;
  std::uint32_t team_ = none;
  std::uint32_t crew_ = none;
  std::uint32_t calls_ = 0;  // a roster's note about an earlier call may still be on its way
  Caller caller_ = Caller::elsewhere;
};

}  // namespace simwarp::line
