#include <simwarp/detail/lp/waiting/wait_line.hpp>

#include <simwarp/detail/lp/statistics/statistics.hpp>

#include <fmt/format.h>

namespace simwarp::detail {

struct WaitLine::Statistics {
  explicit Statistics(std::string_view name)
      : queue(statistic_name(name, "queue")),
        wait(statistic_name(name, "wait")),
        withdrawn(statistic_name(name, "withdrawn")) {}

  Level queue;
  Tally wait;
  Counter withdrawn;
};

std::string statistic_name(std::string_view name, std::string_view part) {
  return name.empty() ? std::string() : std::string(name).append(".").append(part);
}

std::string facility_of(const WaitLine* line, std::string_view kind, bool is_part) {
  const std::string_view name = line != nullptr ? line->name() : "";
  if (name.empty()) return fmt::format("{} {}", kind.starts_with('I') ? "an" : "a", kind);
  return fmt::format("{} {}", kind, is_part ? name.substr(0, name.rfind('.')) : name);
}

std::string amount_of(const Request& request, std::string_view relation, std::string_view kind,
                      bool is_part) {
  return fmt::format("{} {} {}", request.amount, relation, facility_of(request.line, kind, is_part));
}

std::string_view WaitLine::name() const {
  const std::string_view of_queue = statistics_ ? statistics_->queue.name() : "";
  return of_queue.substr(0, of_queue.rfind('.'));
}

WaitLine::WaitLine(std::string_view name)
    : statistics_(name.empty() ? nullptr : std::make_unique<Statistics>(name)) {}

WaitLine::~WaitLine() {
  while (Request* request = granted.empty() ? queue.first() : granted.first()) {
    leave(*request, false);
    request->wait->fail("what this process waits for has been destroyed");
  }
}

void WaitLine::enqueue(Request& request, Wait& wait) {
  request.wait = &wait;
  request.line = this;
  request.since = context.lp->now();
  request.is_met = false;
  queue.insert(request);
  set_waiting(waiting_ + 1);
}

void WaitLine::grant(Request& request) noexcept {
  queue.remove(request);
  granted.push_back(request);
  request.is_met = true;
  set_waiting(waiting_ - 1);
  request.wait->stir();
}

void WaitLine::revoke(Request& request) noexcept {
  request.unlink();
  queue.insert(request, true);
  request.is_met = false;
  set_waiting(waiting_ + 1);
}

void WaitLine::leave(Request& request, bool was_served) noexcept {
  if (statistics_ && was_served) {
    statistics_->wait.add(request.line != nullptr ? context.lp->now() - request.since : 0);
  } else if (statistics_) {
    statistics_->withdrawn.add();
  }
  if (request.line == nullptr) return;
  if (request.is_met) {
    request.unlink();
  } else {
    queue.remove(request);
    set_waiting(waiting_ - 1);
  }
  request.line = nullptr;
  request.is_met = false;
}

void WaitLine::set_waiting(std::size_t waiting) noexcept {
  waiting_ = waiting;
  if (statistics_) statistics_->queue.set(static_cast<double>(waiting));
}

}  // namespace simwarp::detail
