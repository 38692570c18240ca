#include <simwarp/detail/kernel/frontend/program/trace_events.hpp>

#include <simwarp/detail/kernel/frontend/program/formats.hpp>
#include <simwarp/detail/kernel/substrate/cluster/agreement.hpp>
#include <simwarp/detail/lp/base/hash.hpp>

#include <fmt/format.h>

namespace simwarp::detail {
namespace {

constexpr std::string_view track_of_messages = "messages";

// Perfetto takes the number 0 for the idle thread, and a thread with its process's number for that one's
// main.
constexpr std::uint64_t first_track_number = 1'000'000'001;

}  // namespace

TraceEvents::TraceEvents(std::ostream& file) : file_(file) { stream_.exceptions(std::ios::badbit); }

TraceEvents::~TraceEvents() {
  if (has_begun_) Fault::of([this] { close(); });
}

void TraceEvents::close() {
  if (!std::exchange(is_closed_, true)) file_ << (has_begun_ ? "]\n" : "[]\n") << std::flush;
}

std::streamsize TraceEvents::xsputn(const char* text, std::streamsize size) {
  std::string_view rest = unfinished_line_.append(text, static_cast<std::size_t>(size));
  for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos; rest.remove_prefix(end + 1)) {
    const std::string_view line = rest.substr(0, end);
    if (!is_closed_ && !line.starts_with('#') && !line.starts_with("time\t")) take(TraceRow::parse(line));
  }
  unfinished_line_.erase(0, unfinished_line_.size() - rest.size());
  return size;
}

int TraceEvents::sync() { return file_.flush() ? 0 : -1; }

// The comma comes first, so that a file which is cut off after any line lacks only the bracket.
void TraceEvents::write(const TraceRow& row, const Track& track, char phase, std::string_view name,
                        std::string_view more) {
  file_ << fmt::format(R"({}{{"ph":"{}","name":{},"pid":{},"tid":{},"ts":{:.3f}{}}})",
                       std::exchange(has_begun_, true) ? ',' : '[', phase, json_string(name),
                       static_cast<std::uint64_t>(cell_value(row.lp)) + 1, track.number,
                       cell_value(row.time) * 1e6, more)
        << '\n';
}

TraceEvents::Track& TraceEvents::track_of(const TraceRow& row, std::string_view label) {
  const auto [known, is_new] = tracks_.try_emplace(Name(row.lp, label));
  Track& track = known->second;
  if (!is_new) return track;
  const std::string_view name = ProcessLabel(label).name;
  if (std::vector<Track>& unused = free_tracks_[Name(row.lp, name)]; !unused.empty()) {
    track = unused.back();
    unused.pop_back();
    return track;
  }
  track.number = first_track_number + tracks_made_++;
  write(row, track, 'M', "process_name", fmt::format(R"(,"args":{{"name":"LP {}"}})", row.lp));
  write(row, track, 'M', "thread_name", fmt::format(R"(,"args":{{"name":{}}})", json_string(name)));
  return track;
}

void TraceEvents::take(const TraceRow& row) {
  if (!row.id.empty()) return take_message(row);
  if (row.action != "fail") return take_change(row);
  write(row, track_of(row, track_of_messages), 'X', "fail",
        fmt::format(R"(,"dur":0,"args":{{"error":{}}})", json_string(row.what)));
  close();  // the program may be about to crash
}

// The bind_id draws the arrow.
void TraceEvents::take_message(const TraceRow& row) {
  write(row, track_of(row, track_of_messages), 'X', fmt::format("{} {}", row.action, row.what),
        fmt::format(R"(,"dur":0,"bind_id":"0x{:x}","{}":true,"args":{{"peer":"{}","by":{},"id":"{}"}})",
                    fold_text(0, row.id), row.action == "send" ? "flow_out" : "flow_in", row.peer,
                    json_string(row.by), row.id));
}

void TraceEvents::take_change(const TraceRow& row) {
  Track& track = track_of(row, row.process);
  if (std::exchange(track.has_open_span, false)) write(row, track, 'E', "");
  if (row.action == "end") {
    free_tracks_[Name(row.lp, ProcessLabel(row.process).name)].push_back(track);
    tracks_.erase(Name(row.lp, row.process));
    return;
  }
  if (row.due == row.time) return;
  std::string name = row.due.empty() ? "passive" : row.action == "hold" ? "hold" : "scheduled";
  if (!row.what.empty()) name = (row.action == "enter" ? "" : "wait for ") + std::string(row.what);
  write(row, track, 'B', name, fmt::format(R"(,"args":{{"of":{}}})", json_string(row.process)));
  track.has_open_span = true;
}

}  // namespace simwarp::detail
