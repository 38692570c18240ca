// One machine: a process that works on one part after another, and the account of its states.
#pragma once

#include <cstdint>
#include <memory>
#include <simwarp/toolkit.hpp>
#include <string>

#include "models/line/floor/records.hpp"

namespace simwarp::line {

class Cell;
class Routine;

/// Where a plain operation's data lies beyond its own cell, so that all of it can be fetched at once. They
/// are distances from the machine, in bytes.
struct Surroundings {
  std::int32_t input = 0, output = 0, room_upstream = 0;
};

/// The same on the routes. Either may be null.
struct Ahead {
  const Recipe* recipe;
  const Cell* next;
};

/// The pieces of such a station lie together, and those that an operation needs take about this much.
inline constexpr std::size_t bytes_of_routed_station = 2500;

/// Its operations follow its Routine. There is one short cut: a cycle that nothing disturbs is started by
/// whoever brings the last thing that it needs, so the process takes one turn, at the end. A plain station
/// needs nothing but a part, and has no Routine.
class Machine : public MethodProcess {
 public:
  Machine(Cell& cell, const Station& station, std::uint32_t its_number);
  ~Machine() override;

  Cell& cell() const { return cell_; }
  /// Null if its operations are plain.
  Routine* routine() const { return routine_.get(); }
  std::string name() const override;

  /// Once all the pieces of the section are connected.
  void connect();

  /// It is free, and looks for parts.
  inline void collect();
  inline void load(Part part);

  // For its Routine.
  void start_routine() { start(Job::routine); }
  void await_workers() { job_ = Job::calling; }
  void expect(Ahead ahead) { ahead_ = ahead; }
  /// The short cut.
  void work_for(Micros span);
  /// Ends a span of the chart, before it waits for another thing in the same state.
  void chart_so_far();
  /// Its Routine has more finished parts.
  void hand_on_next();
  bool has_job() const { return job_ != Job::nothing; }

  inline void enter(State state);
  State state() const { return state_; }
  Micros entered_state() const { return entered_state_; }
  void set_in_service(bool in_service);

  // Failures.
  void go_down();
  void come_up(Micros next_life);
  bool is_down() const { return down_; }
  /// Passivates. It is activated when the machine comes up.
  Switch await_repair();
  void wake_when_repaired() { awaits_repair_ = true; }

  /// Closes the account, and adds the machine to `standing`. Returns how many parts of its own it holds.
  std::uint64_t report(Standing& standing);

  Machine* next_in_line = nullptr;
  Micros life = never;  // to the next failure: working time left, or on the calendar clock its date

 private:
  enum class Job : std::uint8_t {
    nothing,
    plain,    // under way
    drawn,    // would be plain, but for a failure; `work_` is left to do
    failing,  // such a one, under way until the failure
    calling,  // would be plain, but its workers have yet to come
    routine,  // not begun
    running,  // such a one, under way or handing on its parts
  };

  Switch turn() override;
  void prefetch() const noexcept override;
  void load_routine(Part part);
  Switch work_to_failure();
  Micros until_next_turn() const { return job_ == Job::plain ? work_ : 0; }
  void start(Job job) {
    job_ = job;
    if (idle()) schedule(this, delay(until_next_turn()));  // otherwise it is running, and holds by itself
  }
  inline void account();
  void close_wait_for_parts();
  void account_in_detail(State state);
  void chart(State state) const;
  void log_operation() const;

  Cell& cell_;
  std::unique_ptr<Routine> routine_;
  union {
    Part part_{};  // without a Routine
    Ahead ahead_;
  };
  Micros accounted_to_ = 0;
  Micros entered_state_ = 0;
  Micros work_ = 0;
  Surroundings surroundings_;
  State state_ = State::starved;  // but for failures and shifts
  Job job_ = Job::nothing;
  bool down_ = false;
  bool awaits_repair_ : 1 = false;
  bool in_service_ : 1 = false;

 public:
  const std::uint32_t number;  // among the machines of its station
};

/// Machines in the order that they began to wait. They form a ring, in which the first follows the last.
class MachineLine {
 public:
  bool empty() const { return last_ == nullptr; }

  void push(Machine& machine) {
    machine.next_in_line = empty() ? &machine : std::exchange(last_->next_in_line, &machine);
    last_ = &machine;
  }

  Machine& pop() {
    Machine& first = *last_->next_in_line;
    last_->next_in_line = first.next_in_line;
    if (&first == last_) last_ = nullptr;
    return first;
  }

 private:
  Machine* last_ = nullptr;
};

}  // namespace simwarp::line
