// What to simulate (Model) and how (Options).
#pragma once

#include <simwarp/detail/kernel/substrate/model/census.hpp>
#include <simwarp/detail/kernel/substrate/model/graph.hpp>
#include <simwarp/detail/lp/base/time.hpp>
#include <simwarp/detail/lp/message/codec.hpp>
#include <simwarp/detail/lp/message/holds_pointer.hpp>
#include <simwarp/detail/lp/process/logical_process.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace simwarp {
namespace detail {
struct CensusFunctions;
struct RecordTakers;
}  // namespace detail

class Model {
 public:
  LpId lps = 1;

  /// Builds one LP, inside that LP. Each rank calls it for its own LPs only. What it captures is shared
  /// input, and must not change.
  std::function<std::unique_ptr<LogicalProcess>(LpId)> make;

  /// Events at exactly this time still run.
  Time end = forever;

  /// Statistics cover the time after this.
  Time warmup = 0;

  /// A promise that no message to another LP has a shorter delay. It is optional, and spares steps their
  /// saving. It also delays a stop().
  Time lookahead = 0;

  /// Messages and reports show model times multiplied by this, say 1e-6 if the model counts microseconds.
  double time_scale = 1;

  /// With a node for each LP, it guides their placement on ranks. Otherwise they are placed in blocks.
  Graph graph;

  /// In place of `graph`, for a model too large for one. A rank asks about its own LPs, and a bounded sample.
  /// LPs are then placed in runs of ids, so neighbours should be numbered alike.
  std::function<Graph::Neighbourhood(LpId)> neighbourhood;

  /// Above 0: the statistics are also kept for each stretch of this much time, in Results::series.
  Time series_interval = 0;

  /// Each LP's statistics are also kept apart, in Results::by_lp.
  bool statistics_by_lp = false;

  /// Otherwise a record of a type that no on_record function takes is an error.
  bool may_drop_records = false;

  /// A main may return, and so end its LP, while other processes are under way. Otherwise that gets a
  /// warning, and is an error if one of them is from spawn().
  bool may_cut_off_processes = false;

  /// `take` gets every committed record(Record), in the order of the run, on the first rank.
  template <class Record>
  void on_record(std::function<void(Record)> take) {
    takes_pointers_ = takes_pointers_ || detail::HoldsPointer<Record>;
    record_takers_[detail::type_id<Record>] = [take = std::move(take)](std::string_view bytes) {
      take(detail::decode<Record>(bytes));
    };
  }

  using Census = detail::Census;

  /// Calls `function` at each multiple of `period`, when all LPs have taken their steps of that instant. It
  /// runs outside the LPs, on the first rank, and once for each instant.
  void every(Time period, std::function<void(Census&)> function) {
    census_functions_.push_back({period, std::move(function)});
  }

 private:
  friend struct detail::CensusFunctions;
  friend struct detail::RecordTakers;
  std::vector<detail::CensusFunction> census_functions_;
  std::map<std::uint16_t, std::function<void(std::string_view)>> record_takers_;
  bool takes_pointers_ = false;
};

struct detail::CensusFunctions {
  static const std::vector<CensusFunction>& of(const Model& model) { return model.census_functions_; }
};

/// A model of `lps` LPs of one class. Each is built from the model's own copy of the arguments, by const
/// reference, so an LP may keep a reference to large input.
template <std::derived_from<LogicalProcess> Lp, class... Arguments>
Model model_of(LpId lps, Arguments... arguments) {
  Model model;
  model.lps = lps;
  model.make = [... arguments = std::move(arguments)](LpId) { return std::make_unique<Lp>(arguments...); };
  return model;
}

enum class Mode : std::uint8_t { automatic, sequential, optimistic };

struct Options {
  Mode mode = Mode::automatic;

  /// Together they are the root of all random streams.
  std::uint64_t seed = 1;
  std::uint64_t replication = 0;

  /// Undoes and repeats every step, to find state that a model keeps outside its LPs.
  bool check_rollback = false;

  /// Leaves LPs' memory to malloc, where sanitizers and Valgrind can see it. Sequential runs only.
  bool system_allocator = false;

  /// Bytes that a rank may hold for LPs, pending messages and optimism. 0 stands for its share of the
  /// machine.
  std::size_t memory_limit = 0;

  /// Wall seconds after which the run stops at a committed time, as after interrupt().
  double wall_limit = forever;

  /// Wall seconds for which model time may stand still before the program is ended, naming the LP at fault.
  double stall_limit = 60;

  /// Samples where each rank's time goes, into Results::ranks.
  bool profile = false;

  /// Where print() goes, on the first rank. Null stands for standard output.
  std::ostream* output = nullptr;

  /// Where the committed trace goes. Set it on every rank or on none; only the first writes.
  std::ostream* trace = nullptr;

  /// Called on every rank with the committed time, about once a millisecond.
  std::function<void(Time)> on_progress;

  /// Lets Time Warp move LPs from busy ranks to idle ones.
  bool balance = true;

  /// Takes the place of ending the program at the stall limit. It is called on another thread, once for each
  /// stall, with the message. It may call interrupt().
  std::function<void(std::string_view)> on_stall;

  /// Whether the first rank writes the run's warnings to standard error. They are in the results anyway.
  bool shows_warnings = true;

  /// The times here and in an Inspection are as reports show them: multiplied by Model::time_scale.
  struct TraceFilter {
    std::vector<LpId> lps;  // empty for all
    Time from = 0;
    Time until = forever;
  };
  TraceFilter trace_filter;

  struct Point {
    LpId lp = 0;
    Time time = 0;
  };

  /// Any of these makes the run sequential. What they find goes to `output`, or to Results::parallelism.
  struct Inspection {
    bool is_wanted() const { return why || !dumps.empty() || break_at || parallelism; }

    std::optional<Point> why;       // the steps that led to the LP's last step up to then
    std::vector<Point> dumps;       // the LP's processes when that instant is over
    std::optional<Point> break_at;  // stops a debugger before the LP's first steps from then on
    bool parallelism = false;
  };
  Inspection inspection;
};

}  // namespace simwarp
