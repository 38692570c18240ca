// Crews whose size goes by shift, or that stand in for each other. Calls are served in the order that they
// came, as far as they want the same crew.
#pragma once

#include <cstdint>
#include <map>
#include <simwarp/simwarp.hpp>
#include <utility>

#include "models/line/floor/level_account.hpp"
#include "models/line/floor/section.hpp"

namespace simwarp::line {

class Roster : public Process {
 public:
  Roster(Section& section, std::uint32_t index);

  // These two count at the next review, which comes at the end of the instant.
  void enlist(const Demand& demand, std::uint32_t call);
  void dismiss(const Demand& demand);

  void ask_for_review();
  void review();
  void report();

 private:
  struct Claim {
    Address claimant;
    std::uint32_t call;
    std::uint32_t team;
    std::uint64_t came;         // in the order of the calls
    std::uint32_t crew = none;  // while it has people
    std::uint64_t begun = 0;    // in the order of the first grants, from 1
  };

  struct People {
    LevelAccount present, held, waiting;
    std::map<std::uint64_t, Claim*> served{};  // by when they began
    bool is_reserved = false;                  // in serve(), for an earlier claim
  };

  Task body() override;
  void resize();
  void serve();
  void set_crew(Claim& claim, std::uint32_t crew);
  bool try_to_serve(Claim& claim);
  void count(Claim& claim, double sign);
  const Team& team_of(const Claim& claim) const { return section_.layout.flow.teams()[claim.team]; }

  Section& section_;
  std::map<std::uint32_t, People> crews_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Claim> claims_;  // by claimant
  /// By team, and then by when they came: work that is paused keeps its place.
  std::map<std::uint32_t, std::map<std::uint64_t, Claim*>> waiting_;
  std::uint64_t calls_ = 0;
  std::uint64_t grants_ = 0;
  std::uint32_t slot_;
  bool awaits_review_ = false;
  bool has_changed_size_ = false;
};

}  // namespace simwarp::line
