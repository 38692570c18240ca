#include <simwarp/detail/kernel/sequential/inspection/inspector.hpp>

#include <simwarp/detail/kernel/sequential/inspection/lp_dump.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <fstream>

namespace simwarp::detail {

bool is_being_debugged() {
  constexpr std::string_view key = "TracerPid:";
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(key)) return line.find_first_of("123456789") != std::string::npos;
  }
  return false;
}

Inspector::Inspector(const Options::Inspection& wanted, Population& population)
    : left_(wanted), population_(population) {
  std::ranges::stable_sort(left_.dumps, {}, &Options::Point::time);
  if (wanted.why) causes_.emplace(*wanted.why, population.model().lps);
  if (wanted.parallelism) path_.emplace(population.model().lps);
  if (causes_) causes_->begin_step(true);
  set_scope();
  population.report_steps_to(*this);
}

// Tracing is slow, so it ends with the last question that needs it.
void Inspector::set_scope() {
  TraceScope scope = population_.run().trace_scope;
  scope.wants_all_rows = causes_.has_value();
  scope.dumped.clear();
  for (const Options::Point& dump : left_.dumps) scope.dumped.push_back(dump.lp);
  population_.run().trace_within(std::move(scope));
}

void Inspector::after_constructor() {
  take_outbox();
  if (causes_) causes_->begin_step(true);
}

void Inspector::before_step(const Lp& lp, const Event* message) {
  now_ = message != nullptr ? message->key.time : lp.next_notice();
  if (causes_) causes_->begin_step(false);
  if (path_) path_->note_step(lp.id(), message);
  consider_break(lp, message);
}

void Inspector::after_step(const Lp& /*lp*/) { take_outbox(); }

void Inspector::take_outbox() {
  Outbox& outbox = population_.outbox();
  for (const Effect& effect : outbox.effects) {
    if (causes_ && effect.kind == Effect::Kind::trace) causes_->take(TraceRow::parse(effect.bytes));
  }
  for (const Event& event : outbox) {
    if (path_) path_->note_sent(event);
  }
}

void Inspector::note_census_broadcast(const Event& broadcast) {
  if (path_) path_->note_sent(broadcast);
}

void Inspector::consider_break(const Lp& lp, const Event* message) {
  const std::optional<Options::Point>& point = left_.break_at;
  if (!point || lp.id() != point->lp || now_ < earliest_shown_as(point->time, population_.model())) return;
  if (instant_of_break_.value_or(now_) != now_) return;
  instant_of_break_ = now_;
  if (!is_being_debugged()) return;  // it has let go, and the signal would end the program
  if (Outlet* const outlet = Outlet::in_use()) outlet->flush();
  fmt::print(stderr,
             "simwarp: LP {} is about to {} at time {}. Set a breakpoint in your code, and continue.\n",
             lp.id(), message != nullptr ? "take the " + show_message(*message) + "," : "run its processes",
             show_time(now_));
  std::raise(SIGTRAP);
}

Time Inspector::next_time() const {
  return std::min(left_.why ? time_of(*left_.why) : forever,
                  left_.dumps.empty() ? forever : time_of(left_.dumps.front()));
}

std::string Inspector::answer(Time time) { return answer(time, forever); }

std::string Inspector::answer_rest(Time now) {
  std::string text = answer(forever, now);
  if (left_.break_at && !instant_of_break_)
    text +=
        fmt::format("LP {} took no step from time {:.15g} on.\n", left_.break_at->lp, left_.break_at->time);
  return text;
}

std::string Inspector::answer(Time until, Time now) {
  std::string text;
  if (left_.why && causes_ && time_of(*left_.why) <= until) {
    text = causes_->text();
    causes_.reset();
    left_.why.reset();
  }
  for (std::vector<Options::Point>& dumps = left_.dumps; !dumps.empty() && time_of(dumps.front()) <= until;) {
    const Time asked = dumps.front().time / population_.model().time_scale;
    text += dump_of(population_, static_cast<std::uint32_t>(dumps.front().lp), std::min(asked, now));
    dumps.erase(dumps.begin());
  }
  set_scope();
  return text;
}

void Inspector::add_to(Results& results) {
  if (path_) results.parallelism = path_->result();
}

}  // namespace simwarp::detail
