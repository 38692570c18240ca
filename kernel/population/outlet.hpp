// Where committed output leaves the kernel: for the run's streams, and the model's functions.
//
// These may change the program's variables, which costs an IsolationGuard a Pause. So under one, output waits
// here for flush(), or until there is plenty.
#pragma once

#include <simwarp/detail/kernel/population/census_book.hpp>
#include <simwarp/detail/kernel/substrate/model/record_takers.hpp>

#include <cstdint>
#include <iosfwd>
#include <string_view>
#include <vector>

namespace simwarp::detail {

class Outlet {
 public:
  /// The first three are also the types of an Effect that is a line: of print(), stdout and stderr.
  enum class Channel : std::uint8_t { printed, output, errors, trace, record };

  /// It `is_seen` if what it writes reaches a reader at once, and does not wait for another run or rank.
  explicit Outlet(const Options& options, bool is_seen = true);

  /// While one exists, all Collectors of this thread feed that outlet, so it outlasts a new start of the run.
  class Use {
   public:
    explicit Use(Outlet& outlet);
    ~Use();
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;

   private:
    Outlet* before_;
  };

  /// Null if there is no Use.
  static Outlet* in_use();

  void pass(Channel channel, std::string_view bytes, const RecordTakers::Taker* taker = nullptr);

  /// The same, but it surely waits for flush().
  void keep(Channel channel, std::string_view bytes, const RecordTakers::Taker* taker = nullptr);

  /// Writes the trace's heading, unless a row has done so. Not before that, as ranks that write nothing have
  /// an outlet too.
  void begin_trace();

  /// Throws Error if the run is void, or a stream cannot be written.
  void flush();

  /// Gives the figures to the functions of Model::every, after all that waits.
  void pass_census(const Model& model, const CensusFigures& figures);
  const CensusBook& censuses() const { return censuses_; }

  bool is_seen() const { return is_seen_; }

  /// The program is about to end, so this writes what waits and then `bytes`, whatever the guard would say.
  void pass_last(Channel channel, std::string_view bytes);
  void flush_last();

  /// The run starts again from time 0. What waits is dropped, and what has left will not be repeated.
  void start_again();

 private:
  struct Item {
    const RecordTakers::Taker* taker;
    std::size_t size;
    Channel channel;
  };

  void deliver(const Item& item, std::string_view bytes);
  void deliver_waiting();
  void flush_streams();

  std::ostream& output_;
  std::ostream* trace_;
  bool is_seen_;
  CensusBook censuses_;
  bool output_is_unflushed_ = false;
  bool trace_is_unflushed_ = false;
  bool trace_has_begun_ = false;
  std::vector<char> room_;
  std::size_t waiting_ = 0;  // bytes at its start: each item, and then its own
  std::uint64_t delivered_ = 0;
  std::uint64_t to_skip_ = 0;
};

}  // namespace simwarp::detail
