// One machine: a process that works on one part after another, and the account of its states.
#pragma once

#include <cstdint>
#include <memory>
#include <simwarp/toolkit.hpp>
#include <span>
#include <string>

#include "models/line/floor/crew_call.hpp"
#include "models/line/floor/note.hpp"
#include "models/line/floor/records.hpp"

namespace simwarp::line {

class Cell;

/// Where an operation's data lies beyond its own cell, so that all of it can be fetched at once. They are
/// distances from the machine, in bytes.
struct Surroundings {
  std::int32_t input = 0, output = 0, room_upstream = 0;
};

/// A plain operation needs nothing but its time. Whoever loads the machine starts it, so the process takes
/// one turn, at the end, and more only for a failure. Any other operation is the procedure operate().
class Machine : public MethodProcess {
 public:
  Machine(Cell& cell, std::uint32_t slot);

  Cell& cell() const { return cell_; }
  std::string name() const override;

  /// Once all the pieces of the section are connected.
  void connect();

  inline void collect();
  inline void load(Part part);
  void load_rework(Part part);
  inline void enter(State state);

  /// One of the machine's claims on an inventory or on carriers is granted.
  void served();

  // For its Breakdown.
  void go_down();
  virtual void come_up(Micros life);
  bool is_down() const { return down_; }
  /// Whether it is free, but down. A kit that heeds that is told of each change.
  void tell_kit(bool is_unfit);
  const CrewCall* workers() const { return workers_.get(); }

  /// Closes the account, and adds the machine to `standing`. Returns how many parts of its own it holds.
  virtual std::uint64_t report(Standing& standing);

  bool comes_before(const Machine& other) const {
    return entered_state_ == other.entered_state_ && slot_ < other.slot_;
  }

  Machine* next_in_line = nullptr;

 protected:
  Task draw_stock(std::span<const Flow::StockNeed> needs, std::uint32_t parts);
  void claim(Address from, Note::Kind kind, std::uint32_t count);
  Task await_claims();

  /// From now until release_workers(), work() goes on only while this team is there.
  Task get_workers(std::uint32_t team);
  void release_workers();
  Task work(State state, Micros span);

  Micros entered_state() const { return entered_state_; }
  void set_in_service(bool in_service);
  inline void account();

 private:
  enum class Job : std::uint8_t {
    nothing,
    plain,    // under way
    drawn,    // would be plain, but for a failure; `work_` is left to do
    failing,  // such a one, under way until the failure
    fresh,    // not begun
    rework,   // not begun, and needs no stock
  };

  Switch turn() override;
  void prefetch() const noexcept override;
  Switch work_to_failure();
  Task operate();
  Task await_repair();
  bool is_attended() const;
  bool take_setup();
  void dispose(bool to_rework);

  inline void start(Job job);
  Micros until_next_turn() const { return job_ == Job::plain ? work_ : 0; }
  void account_in_detail(State state);

  Cell& cell_;
  Part part_{};
  Micros accounted_to_ = 0;
  Micros entered_state_ = 0;
  Micros life_ = never;  // to the next failure: working time left, or on the calendar clock its date
  Micros work_ = 0;
  Surroundings surroundings_;
  State state_ = State::starved;  // but for failures and shifts
  Job job_ = Job::nothing;
  bool down_ = false;
  bool awaits_repair_ : 1 = false;
  bool in_service_ : 1 = false;
  bool is_unfit_ : 1 = false;
  std::int16_t last_product_ = -1;
  std::uint16_t open_claims_ = 0;
  std::uint32_t slot_;
  std::uint32_t team_ = none;
  std::unique_ptr<CrewCall> workers_;  // made when first needed
};

/// Machines in the order that they began to wait. They form a ring, in which the first follows the last.
class MachineLine {
 public:
  bool empty() const { return last_ == nullptr; }

  void push(Machine& machine) {
    machine.next_in_line = empty() ? &machine : std::exchange(last_->next_in_line, &machine);
    last_ = &machine;
  }

  /// Those that have begun to wait in this instant stand in the order of their slots.
  void push_in_turn(Machine& machine) {
    if (empty() || !machine.comes_before(*last_)) return push(machine);
    Machine* before = last_;
    while (!machine.comes_before(*before->next_in_line)) before = before->next_in_line;
    machine.next_in_line = std::exchange(before->next_in_line, &machine);
  }

  Machine& pop() {
    Machine& first = *last_->next_in_line;
    last_->next_in_line = first.next_in_line;
    if (&first == last_) last_ = nullptr;
    return first;
  }

  /// The first that is up, or else the first.
  Machine& pop_first_up() {
    Machine* before = last_;
    while (before->next_in_line->is_down() && before->next_in_line != last_) before = before->next_in_line;
    Machine& found = *before->next_in_line;
    if (before == last_ || found.is_down()) return pop();
    before->next_in_line = found.next_in_line;
    if (&found == last_) last_ = before;
    return found;
  }

 private:
  Machine* last_ = nullptr;
};

}  // namespace simwarp::line
