#include <simwarp/detail/lp/process/trace.hpp>

#include <simwarp/detail/lp/base/type_registry.hpp>
#include <simwarp/detail/lp/process/process_log.hpp>
#include <simwarp/detail/lp/process/trace_row.hpp>
#include <simwarp/detail/lp/process/wait.hpp>

#include <fmt/format.h>

namespace simwarp::detail {
namespace {

std::string traced_time(Time time) { return fmt::format("{}", time * context.run->time_scale); }

std::string id_of_message(std::uint32_t sender, Time sent_at, std::uint32_t count) {
  return fmt::format("{}@{}#{}", sender, traced_time(sent_at), count);
}

bool wants_row(const Key& step) {
  const TraceScope& scope = context.run->trace_scope;
  return scope.wants_all_rows || scope.is_for_file(step.target, step.time);
}

void add_row(const Key& step, TraceRow row, bool is_for_file) {
  const OutsideHeap outside;
  const std::string time = traced_time(step.time);
  const std::string lp = std::to_string(step.target);
  const std::string by = context.running != nullptr ? ProcessLog::label_of(*context.running) : "";
  row.time = time;
  row.lp = lp;
  row.by = by;
  context.run->outbox.effects.push_back({step.stamp(), step.target, Effect::Kind::trace,
                                         is_for_file ? TraceScope::file : TraceScope::inspector_only,
                                         row.line()});
}

void add_row(const Key& step, const TraceRow& row) {
  if (context.lp != nullptr) Lp::require_room_for_effect();
  add_row(step, row, context.run->trace_scope.is_for_file(step.target, step.time));
}

}  // namespace

void write_trace(std::string_view action, const Process& process, const Wait* wait) {
  Lp& lp = running_lp();
  if (lp.ended || !context.run->trace_scope.follows(lp.id(), lp.now())) return;
  auto& log = lp.local<ProcessLog>();
  // One that never had a notice has no end either, so its label would pass to the next at its address.
  if (process.idle() && &process != context.running && !log.entries.contains(&process)) return;

  ProcessLog::Entry& entry = log.of(process);
  if (Wait::of(process) == nullptr) entry.since = lp.now();  // a wait that is only stirred goes on
  if (wants_row(lp.last_step)) {
    const std::string due = process.idle() ? "" : traced_time(process.evtime());
    const std::string what = wait != nullptr ? wait->describe() : "";
    add_row(lp.last_step, {.action = action, .process = entry.label, .due = due, .what = what});
  }
  if (action == "end") log.entries.erase(&process);
}

void trace_send(std::uint32_t target, Time due, std::uint16_t type) {
  const Lp& lp = running_lp();
  if (lp.ended || !wants_row(lp.last_step)) return;
  add_row(lp.last_step, {.action = "send",
                         .due = traced_time(due + 0.0),
                         .what = message_name(type),
                         .peer = target == Key::all_lps ? "all" : std::to_string(target),
                         .id = id_of_message(lp.id(), lp.now(), lp.sends_now)});
}

void trace_receipt(const Lp& lp, const Event& message) {
  const Key& key = message.key;
  if (!wants_row(key)) return;
  add_row(key, {.action = lp.ended ? "drop" : "receive",
                .what = message_name(message.type),
                .peer = std::to_string(key.sender),
                .id = id_of_message(key.sender, key.sent_at, key.count)});
}

void trace_element(std::string_view path, std::string_view element) {
  const Lp& lp = running_lp();
  if (!lp.ended && wants_row(lp.last_step))
    add_row(lp.last_step, {.action = "enter", .process = path, .what = element});
}

void trace_failure(std::string_view text) {
  add_row(running_lp().last_step, {.action = "fail", .what = text}, context.run->trace_scope.has_file);
}

}  // namespace simwarp::detail
