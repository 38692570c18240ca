// What a section has still to do in this instant.
//
// Handing a part over frees a machine, which takes a part, which frees the machine before it, and so on. So
// that no piece is re-entered and the stack stays flat, such things go on the agenda.
//
// Some of them decide who gets a part, a pallet, stock or a worker. Those wait until the instant is otherwise
// over in the whole plant, and are then done in the order of the stations' rows. So no result depends on the
// cut.
#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <compare>
#include <cstdint>
#include <memory>
#include <simwarp/toolkit.hpp>
#include <vector>

#include "models/line/floor/machine.hpp"
#include "models/line/floor/provider.hpp"

namespace simwarp::line {

class Intake;
class Section;

/// Of the stations that want a part, the one whose machine has been free longest comes first.
struct Turn {
  Micros free_since;
  std::uint32_t row;
  Intake* intake;

  bool operator<(const Turn& other) const {
    return free_since != other.free_since ? free_since < other.free_since : row < other.row;
  }
};

/// Tells a section that an instant is over as far as one stage.
struct EndOfInstant {
  Stage stage;
};

class Agenda : public MethodProcess {
 public:
  /// The order of the notes of one stage, before that of the rows.
  enum class Group : std::uint8_t { returning, arriving, calling };

  Agenda(Section& section, bool is_secluded) : section_(section), is_secluded_(is_secluded) {}

  void set_free(Machine& machine) {
    freed_.push(machine);
    see_to_it();
  }
  void add(const Note& note) {
    notes_.push(note);
    see_to_it();
  }
  /// For an intake whose parts cannot depend on the order of events.
  void add(Intake& intake) {
    intakes_.push(&intake);
    see_to_it();
  }

  // For the end of the instant. `place` orders the notes of one row.
  void defer(Stage stage, Group group, std::uint32_t row, const Note& note, std::uint32_t place = 0);
  void defer(const Turn& turn);
  void defer_review(Reviewer& reviewer);

  /// Does `first` and then all that is not deferred, so that the agenda need not take a turn of its own.
  template <class Action>
  [[gnu::always_inline]] void settle_after(const Action& first) {
    is_settling_ = true;
    first();
    settle();
  }
  /// The last thing in the turn of a process that has settled, once it has held or passivated.
  void end_turn() {
    if (is_secluded_ && stages_asked_for_ != 0) [[unlikely]]
      decide_if_over();
  }
  /// The same for the constructor of the section, when the first instant is still to come.
  void begin() {
    if (is_secluded_ && stages_asked_for_ != 0) schedule(this);
  }
  void decide(Stage stage);

 private:
  struct Deferred {
    std::uint64_t order;
    Note note;
  };
  using DeferredNotes = boost::container::small_vector<Deferred, 2>;
  struct Business {
    DeferredNotes notes;
    std::vector<Reviewer*> reviews;
  };

  /// A section of a plain line never has any.
  struct Deferrals {
    boost::container::small_vector<Turn, 2> turns;  // a heap
    InstantRounds rounds;                           // of a secluded section
    std::array<Business, 3> by_stage;
  };

  Deferrals& deferrals();
  void see_to_it() {
    if (!is_settling_) [[unlikely]]
      schedule(this);
  }
  void ask_for(Stage stage) {
    const unsigned bit = 1U << static_cast<unsigned>(stage);
    if ((stages_asked_for_ & bit) != 0) return;
    stages_asked_for_ |= bit;
    if (!is_secluded_) return send_at_end_of_instant(EndOfInstant{stage}, static_cast<unsigned>(stage));
    deferrals_->rounds.ask_for(static_cast<unsigned>(stage));
    see_to_it();
  }
  void settle();
  void decide_if_over();
  void act_on_notes(DeferredNotes& notes);
  static void sort(DeferredNotes& notes);
  void hold_reviews(std::vector<Reviewer*>& reviews);
  Switch turn() override;
  std::string name() const override { return "agenda"; }

  Section& section_;
  MachineLine freed_;
  bool is_settling_ = false;
  const bool is_secluded_;
  unsigned stages_asked_for_ = 0;  // a bit for each
  Fifo<Note> notes_;
  Fifo<Intake*> intakes_;
  std::unique_ptr<Deferrals> deferrals_;
};

}  // namespace simwarp::line
