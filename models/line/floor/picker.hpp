// Loads the machines of a picked station: it chooses their parts by the station's rule, and fills their
// batches, one machine after another.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "models/line/floor/feeders.hpp"
#include "models/line/floor/gate.hpp"
#include "models/line/floor/queue.hpp"
#include "models/line/floor/shop_machine.hpp"

namespace simwarp::line {

class PacedLine;

class Picker {
 public:
  explicit Picker(Cell& home);
  std::unique_ptr<Machine> make_machine(std::uint32_t slot);
  void connect();

  /// The machine's part has left it.
  void set_free(Machine& machine);
  void arrive(Part part, std::uint32_t holder);
  void add_rework(Part part);
  void pallet_granted();

  /// On the routes: the machine waits for room ahead, and its part has found some.
  void block(ShopMachine& machine) {
    blocked_.emplace(std::uint64_t{machine.leaving_part().number}, &machine);
  }
  void moved_on(Part part);

  /// It has come up, or out of a service.
  void note_fit(ShopMachine& machine);
  /// Something has changed that may let a machine start.
  void wake();
  /// For the Shop: starts a machine if it can, and then wakes again.
  void serve();

  // On a paced line, at a move: the first station takes a part if there is one, and the others are given
  // theirs.
  void take_at_move();
  void pass_in(Part part);
  ShopMachine& only_machine() const { return *machines_.front(); }
  bool is_collecting() const { return main_.has_value(); }

  /// Adds to the machines' standing, and returns how many parts wait here.
  std::uint64_t report(Standing& standing);

  Cell& cell;
  Tooling tooling;
  PacedLine* line = nullptr;

 private:
  using Rank = std::array<double, 6>;

  struct LongerFree {
    bool operator()(const ShopMachine* a, const ShopMachine* b) const {
      return std::pair(a->free_since, a->number) < std::pair(b->free_since, b->number);
    }
  };

  void open_queue();

  /// Null for a part that only passes through.
  const Recipe* recipe_for(Part part) const;
  /// A part is not left on a machine that is out of use if another could take it.
  bool may_load(const ShopMachine& machine) const {
    return machine.can_run() || (machines_.size() == 1 && !has_rivals_);
  }
  ShopMachine* first_available();
  bool load(ShopMachine* machine);
  void load_paced();
  bool load_rework(ShopMachine& machine);
  void start(ShopMachine& machine, bool is_rework);
  void begin(const Waiting& main);

  /// With `tops_up`, only a part whose feeder parts are there too. It may choose a machine that suits the
  /// part.
  bool take_main(ShopMachine*& machine, bool tops_up);
  bool take_raw(bool tops_up);
  bool take_pallet(bool may_wait);
  bool can_begin_batch(const Tap& tap, Bay::Place first, const ShopMachine& machine);
  Rank rank_of(const Tap& tap, Bay::Place first, const ShopMachine& machine) const;
  ShopMachine* machine_set_up_for(Part part, ShopMachine* usual) const;
  void set_alarm(Micros moment);
  bool lacks_carrier(std::uint32_t carrier) const;

  bool has_parts_to_take() const;
  void report_free_machines(Standing& standing) const;
  void report_needs(bool collects) const;

  Section& section_;
  std::vector<Pick> rule_;
  const Recipe* own_recipe_ = nullptr;   // off the routes
  std::unique_ptr<ProductSet> passing_;  // products that skip it, and still come onto its machine
  std::vector<ShopMachine*> machines_;
  // The free machines. One is found to be out of use only when its turn comes.
  std::set<ShopMachine*, LongerFree> free_, out_of_use_;
  std::multimap<std::uint64_t, ShopMachine*> blocked_;  // by the number of the part

  std::vector<Tap> taps_;  // for the main part
  std::unique_ptr<Queue> queue_;
  std::unique_ptr<Gate> raw_;
  Fifo<Waiting> reworks_;
  std::optional<Feeders> feeders_;

  std::optional<Waiting> main_;     // while its feeder parts are collected
  ShopMachine* filling_ = nullptr;  // it has some of its batch
  Micros start_by_ = never;         // with whatever it has
  Micros alarm_at_ = 0;
  bool has_rivals_ = false;  // other stations take from its supplies
  bool has_batch_steps_ = false;
  bool is_woken_ = false;
  bool takes_at_move_ = false;
  bool awaits_pallet_ = false;
  bool has_pallet_ = false;
};

}  // namespace simwarp::line
