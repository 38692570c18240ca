// Crews that walk, whose size goes by shift, or that stand in for each other. Calls are served in the order
// that they came, as far as they want the same crew.
#pragma once

#include <boost/intrusive/set.hpp>
#include <cstdint>
#include <map>
#include <simwarp/simwarp.hpp>
#include <unordered_map>
#include <vector>

#include "models/line/floor/level_account.hpp"
#include "models/line/floor/section.hpp"
#include "models/line/floor/walkers.hpp"

namespace simwarp::line {

class Roster final : public Provider, public Process {
 public:
  Roster(Section& section, std::uint32_t index);

  // The count of a request is a team. Both take effect at the review that follows.
  void request(const Request& request, std::uint32_t call) override;
  void release(const Request& request) override;
  void review() override;
  void report() override;

 private:
  struct Line;
  struct People;

  /// One for each claimant that has ever called.
  struct Call : boost::intrusive::set_base_hook<PlainLinks>, Errand {
    bool operator<(const Call& other) const { return crew != none ? begun < other.begun : came < other.came; }

    Request request;
    std::uint32_t call = 0;
    std::uint32_t crew = none;  // while it has people
    std::uint64_t came = 0;     // in the order of the calls, from 1; 0 between two
    std::uint64_t begun = 0;    // in the order of the first grants, from 1
    Line* line = nullptr;
    People* people = nullptr;  // of that crew
    bool awaits_walkers = false;
  };
  using Calls = boost::intrusive::set<Call, boost::intrusive::constant_time_size<false>>;

  /// Of claims that would get the same answer. Work that is paused keeps its place.
  struct Line {
    const Team* team = nullptr;
    boost::container::small_vector<People*, 1> crews;  // of the team
    Calls waiting;
    bool is_listed = false;
  };

  struct People {
    explicit People(const Plant& plant) : present(plant), held(plant), waiting(plant.warmup) {}

    AccountByShift present, held;  // but for those who are walking
    std::unique_ptr<Walkers> walkers;
    LevelAccount waiting;
    bool may_shrink = false;
    Calls served;                   // only if it may
    std::uint64_t reserved_in = 0;  // the review in which it is kept for an earlier claim
  };

  Task body() override;
  Call& claim_of(const Request& request);
  Line& line_for(const Request& request);
  void resize();
  void resize_walkers(People& people);
  void revoke_latest(People& people);
  void tell_of_losses();
  void tell_of_arrivals();
  static bool has_free(const People& people, const Call& claim);
  bool try_to_serve(Call& claim);
  void set_crew(Call& claim, std::uint32_t crew, People* people);
  void enter(Call& claim);
  void withdraw(Call& claim, bool is_done = false);

  Section& section_;
  std::map<std::uint32_t, People> crews_;
  std::unordered_map<std::uint64_t, Call> claims_;  // by claimant
  std::map<std::uint64_t, Line> lines_;             // by team, and on a round by station
  std::vector<Line*> listed_;                       // all in which somebody waits
  std::vector<Line*> open_;                         // in a review, a heap of those that may still be served
  std::uint64_t calls_ = 0, grants_ = 0, reviews_ = 0;
  std::vector<Call*> revoked_;  // in a review
  std::vector<Walkers*> walkers_;
  bool has_rounds_ = false;
  bool has_changed_size_ = false;
};

}  // namespace simwarp::line
