// Turns the lines of a trace into the Trace Event format, which Perfetto opens.
//
// An LP becomes a process, with a track for its messages, one for each device, and one for each of its
// processes that live at the same time. A unit of model time becomes a second.
#pragma once

#include <simwarp/detail/lp/process/trace_row.hpp>

#include <cstdint>
#include <map>
#include <ostream>
#include <streambuf>
#include <string>
#include <utility>
#include <vector>

namespace simwarp::detail {

class TraceEvents : private std::streambuf {
 public:
  explicit TraceEvents(std::ostream& file);

  /// Closes the list after a run that has failed, so that the file is valid.
  ~TraceEvents() override;
  TraceEvents(const TraceEvents&) = delete;
  TraceEvents& operator=(const TraceEvents&) = delete;

  /// Takes the lines. A write that fails throws Error.
  std::ostream& stream() { return stream_; }

  /// Nothing more is written after this.
  void close();

 private:
  struct Track {
    std::uint64_t number = 0;
    bool has_open_span = false;
  };
  using Name = std::pair<std::string, std::string>;  // of the LP, and of something in it

  std::streamsize xsputn(const char* text, std::streamsize size) override;
  int sync() override;

  void take(const TraceRow& row);
  void take_message(const TraceRow& row);
  void take_change(const TraceRow& row);
  Track& track_of(const TraceRow& row, std::string_view label);
  void write(const TraceRow& row, const Track& track, char phase, std::string_view name,
             std::string_view more = {});

  std::ostream& file_;
  std::ostream stream_{this};
  std::string unfinished_line_;
  std::map<Name, Track> tracks_;
  std::map<Name, std::vector<Track>> free_tracks_;  // by the name of a process that has ended
  std::uint64_t tracks_made_ = 0;
  bool has_begun_ = false;
  bool is_closed_ = false;
};

}  // namespace simwarp::detail
