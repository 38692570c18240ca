// One machine: a process that works on one part after another, and the account of its states.
#pragma once

#include <cstdint>
#include <memory>
#include <simwarp/simwarp.hpp>
#include <span>
#include <string>

#include "models/line/floor/crew_call.hpp"
#include "models/line/floor/note.hpp"
#include "models/line/floor/records.hpp"

namespace simwarp::line {

class Buffer;
class Cell;

/// Where an operation's data lies beyond its own cell, so that all of it can be fetched at once.
struct Surroundings {
  const Buffer* input = nullptr;
  const Buffer* output = nullptr;
  const void* room_upstream = nullptr;
  const void* intake_downstream = nullptr;
};

/// A plain operation needs nothing but its time. Whoever loads the machine starts it, so the process is
/// resumed just once, at the end. Any other operation is the procedure operate().
class Machine : public Process {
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
  const CrewCall* workers() const { return workers_.get(); }

  /// Closes the account, and adds the machine to `standing`. Returns how many parts of its own it holds.
  virtual std::uint64_t report(Standing& standing);

  Machine* next_in_line = nullptr;

 protected:
  Task draw_stock(std::span<const Flow::StockNeed> needs, std::uint32_t parts);
  void claim(Address from, Note::Kind kind, std::uint32_t count);
  Task await_claims();

  /// From now until release_workers(), work() goes on only while this team is there.
  Task get_workers(std::uint32_t team);
  void release_workers();
  Task work(State state, Micros span);

  bool is_down() const { return down_; }
  Micros entered_state() const { return entered_state_; }
  void set_in_service(bool in_service);
  inline void account();

 private:
  enum class Job : std::uint8_t {
    nothing,
    plain,   // under way
    drawn,   // would be plain, but a failure comes first; `work_` is its time
    fresh,   // not begun
    rework,  // not begun, and needs no stock
  };

  Task body() override;
  void prefetch() const noexcept override;
  Task operate();
  Task await_repair();
  bool is_attended() const;
  bool take_setup();
  void dispose(bool to_rework);

  inline void start(Job job, Micros resume_at);
  void account_in_detail(State state);

  Cell& cell_;
  Surroundings surroundings_;
  Part part_{};
  Micros accounted_to_ = 0;
  Micros entered_state_ = 0;
  Micros life_ = never;  // to the next failure: working time left, or on the calendar clock its date
  Micros work_ = 0;
  Micros resume_at_ = never;
  State state_ = State::starved;  // but for failures and shifts
  Job job_ = Job::nothing;
  bool down_ = false;
  bool awaits_repair_ = false;
  bool in_service_ = false;
  std::int16_t last_product_ = -1;
  std::uint32_t open_claims_ = 0;
  std::uint32_t slot_;
  std::uint32_t team_ = none;
  std::unique_ptr<CrewCall> workers_;  // made when first needed
};

/// Machines in the order that they began to wait.
class MachineLine {
 public:
  bool empty() const { return first_ == nullptr; }

  void push(Machine& machine) {
    machine.next_in_line = nullptr;
    (empty() ? first_ : last_->next_in_line) = &machine;
    last_ = &machine;
  }

  Machine& pop() { return *std::exchange(first_, first_->next_in_line); }

 private:
  Machine* first_ = nullptr;
  Machine* last_ = nullptr;
};

}  // namespace simwarp::line
