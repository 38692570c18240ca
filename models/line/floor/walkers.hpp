// The people of a crew that walks, each with a place.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <memory>
#include <simwarp/toolkit.hpp>
#include <vector>

#include "models/line/floor/level_account.hpp"
#include "models/line/floor/parking.hpp"
#include "models/line/floor/section.hpp"
#include "models/line/floor/variates.hpp"

namespace simwarp::line {

class Walker;

/// The people who have been sent to one call.
struct Errand {
  boost::container::small_vector<Walker*, 1> walkers;
  std::uint32_t on_the_way = 0;
  bool is_on_round = false;
};

class Walkers {
 public:
  /// It keeps `busy` up to date, and has `roster` reviewed whenever somebody arrives.
  Walkers(Section& section, std::uint32_t crew, Reviewer& roster, AccountByShift& busy);
  ~Walkers();

  bool go_round() const { return !plan_.round.empty(); }
  std::uint32_t size() const { return size_; }
  void hire(std::uint32_t count);
  /// At least one, unless all are on errands. Returns whether it has.
  bool send_home(std::uint32_t most);

  /// A repair takes people off their round, and they go back afterwards.
  bool can_serve(std::uint32_t count, const Request& request) const;
  void send(Errand& errand, std::uint32_t count, const Request& request);
  /// On a round, they walk on if the work is done, and otherwise wait to be called again.
  void release(Errand& errand, bool is_done);
  /// Those whose last people have arrived since it was last cleared.
  std::vector<Errand*> arrived;

  /// Returns the area of those who walk.
  double report();

 private:
  friend class Walker;

  Walker& call_in_newcomer(std::uint32_t place);
  void walk(Walker& walker, std::uint32_t to);
  void arrive(Walker& walker);
  void note_there(Walker& walker);

  Section& section_;
  const Walks& plan_;
  std::uint32_t crew_;
  Reviewer& roster_;
  AccountByShift& busy_;
  LevelAccount walking_;
  Variates times_;
  std::uint32_t size_ = 0;
  std::uint32_t newcomers_ = 0;  // who have no place yet
  Parking free_;
  boost::intrusive::list<Mover> roaming_;  // on their way with no errand
  std::vector<std::unique_ptr<Walker>> all_;
  std::vector<Walker*> at_home_;
};

}  // namespace simwarp::line
