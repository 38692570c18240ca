// One process's call for people: a machine's for its workers, or a repair's or a service's for its crew.
#pragma once

#include <cstdint>
#include <simwarp/simwarp.hpp>

#include "models/line/floor/provider.hpp"

namespace simwarp::line {

class Section;

class CrewCall final : public Claimant {
 public:
  /// What the process does meanwhile. While its machine is down, people who go home are not replaced.
  enum class Caller : std::uint8_t { elsewhere, waits, cuts_short, works, is_down };

  CrewCall(Section& section, Process& caller);
  CrewCall(const CrewCall&) = delete;
  CrewCall& operator=(const CrewCall&) = delete;

  /// Between two calls.
  void call_from(std::uint32_t station, bool is_for_repair);
  void call_for_job(std::uint32_t job) { tag_ = tag_of_call(job, tag_); }

  void call(std::uint32_t team, Caller caller);
  /// Calls the team, unless it is called already, and passivates until it comes. It may go again at once.
  Switch summon(std::uint32_t team);
  void dismiss(bool is_work_done);
  /// One that `works` is activated when the people go home.
  void set_caller(Caller caller) { caller_ = caller; }
  /// Activates one that `works` or `waits`.
  void rouse();

  /// Has the team, if it is not `none`, do `draw()` of work. That pauses whenever they go home and others
  /// must come.
  template <class Draw>
  Task employ(std::uint32_t team, Draw draw) {
    while (team != none && !is_here()) co_await summon(team);
    for (Micros left = draw();;) {
      const Micros end = time() + left;
      caller_ = Caller::works;
      co_await hold(left);
      caller_ = Caller::elsewhere;
      left = end - time();
      if (left == 0) break;
      while (!is_here()) co_await summon(team);
    }
    dismiss(true);
  }

  bool is_called() const { return team_ != none; }
  bool is_here() const { return crew_ != none; }
  bool is_awaited() const { return is_called() && !is_here(); }
  std::uint32_t crew() const { return crew_; }
  const Team& team() const;
  Micros called_at() const { return called_at_; }

 private:
  void answer(const Note& note) override;

  Section& section_;
  Process& process_;
  Micros called_at_ = 0;
  Request request_;
  Address provider_;
  std::uint32_t team_ = none;
  std::uint32_t last_team_ = none;  // whose provider that is
  std::uint32_t crew_ = none;
  std::uint32_t tag_ = 0;  // a roster's note about an earlier call may still be on its way
  Caller caller_ = Caller::elsewhere;
};

}  // namespace simwarp::line
