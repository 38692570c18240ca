// Loads the machines of a station that cannot just take the next part of one buffer. It fills them one after
// another: with a part that has come back, or with main parts and their feeder parts.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <memory>
#include <optional>

#include "models/line/floor/feeders.hpp"
#include "models/line/floor/free_machines.hpp"
#include "models/line/floor/gate.hpp"
#include "models/line/floor/picker.hpp"
#include "models/line/floor/provider.hpp"

namespace simwarp::line {

class PacedLine;

class Intake final : public Claimant {
 public:
  Intake(Cell& cell, const Station& station);
  void add_machine(Machine& machine) { free_.register_machine(machine); }
  void connect(SharedBays& bays);

  void set_free(Machine& machine);
  /// It has come up, or out of a service.
  void note_fit(Machine& machine);
  /// `holder` is the station whose machine it blocks, or `none`.
  void arrive(Part part, std::uint32_t holder);
  /// If it finds a place, no machine chooses before the next part of that holder has come too.
  void arrive_leading(Part part, std::uint32_t holder);
  /// It goes to the next free machine; what has been collected waits for the one after.
  void add_rework(Part part);
  // Only if it picks by sequence.
  void expect(Part part);
  void forget(Part part);

  /// Something has changed that may let a machine start.
  void wake();
  /// For the agenda: starts a machine if it can, and then wakes again.
  void serve();

  /// Null for a part that only passes through.
  const Recipe* recipe_for(Part part) const;

  // On a paced line, at a move: the first station takes a part if there is one, and all are given theirs.
  void take_at_move();
  void pass_in(const Waiting& waiting, bool is_rework);
  Machine& only_machine() const { return free_.machine(0); }
  bool is_collecting() const { return main_.has_value(); }

  /// Adds to the machines' standing, and returns how many parts wait here.
  std::uint64_t report(Standing& standing) const;

 private:
  struct Passed {
    Waiting waiting;
    bool is_rework;
  };

  void answer(const Note& note) override;

  /// A part is not left on a machine that is out of use if another could take it.
  bool may_load(const Machine& machine) const;
  Machine* first_available();
  Turn turn();
  /// Returns whether it would take more parts.
  bool serve_machine();
  void serve_paced();
  void put_on_line();
  bool load_rework(Machine& machine);
  bool load(Machine* machine);
  void start(Machine& machine, const Recipe* recipe, bool is_rework);
  void begin(const Waiting& main);
  bool collect_feeders();

  /// With `tops_up`, only a part whose feeder parts are there too. It may choose a machine that suits the
  /// part.
  std::optional<Waiting> take_main(Machine*& machine, bool tops_up);
  bool take_pallet(bool may_wait);
  void set_alarm(Micros moment);
  Task ring_alarm();
  std::uint32_t lacking_carrier() const;

  bool has_parts_to_take() const;
  void report_paced(Standing& standing) const;
  void report_free_machines(Standing& standing) const;
  void report_needs(bool collects) const;

  Cell& cell_;
  Section& section_;
  bool is_woken_ = false;
  bool expects_more_ = false;
  bool has_choice_;   // the order of an instant's events could decide what it gets, so it waits for their end
  bool has_rivals_;   // other stations take from its supplies
  bool takes_ahead_;  // any feeder parts will do, so it need not know the main part
  bool is_paced_;
  bool is_routed_;
  bool takes_at_move_ = false;
  bool awaits_pallet_ = false;
  bool has_pallet_ = false;
  FreeMachines free_;
  Picker picker_;
  std::unique_ptr<Gate> raw_;
  std::unique_ptr<Feeders> feeders_;
  Fifo<Waiting> reworks_;

  std::optional<Waiting> main_;  // while its feeder parts are collected
  boost::container::small_vector<Waiting, 1> batch_;
  const Recipe* recipe_ = nullptr;  // of the batch
  Machine* filling_ = nullptr;      // that it is for
  Micros start_by_ = never;         // with whatever it has

  Micros woken_for_ = 0;  // a machine that was free since then
  Micros alarm_at_ = 0;
  Address address_;                      // for pallets
  std::unique_ptr<ProductSet> passing_;  // products that skip it, and still come onto its machine
  Fifo<Passed> passed_in_;
  Match match_;
};

}  // namespace simwarp::line
