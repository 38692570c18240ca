#include <simwarp/detail/lp/clockwork/clockwork.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/process/logical_process.hpp>
#include <simwarp/detail/lp/process/sequencing.hpp>

#include <fmt/format.h>

namespace simwarp::layer_detail {

Part::Part(std::shared_ptr<Clockwork> clockwork, std::string name)
    : clockwork_(std::move(clockwork)), name_(std::move(name)) {}

Part::Part(const Part& parent, std::string name)
    : clockwork_(parent.clockwork_), parent_(&parent), name_(std::move(name)) {
  clockwork_->require_unstarted(*this);
}

Part::~Part() {
  clockwork_->whole_ = false;
  clockwork_->lost_part_ = std::move(name_);
  clockwork_->blamed_ = nullptr;
}

std::string Part::path() const { return parent_ == nullptr ? name_ : parent_->path() + '/' + name_; }

void Clockwork::install(const std::string& head, const std::function<void()>& add_handler) {
  time();  // outside an LP this throws, with a better reason than the one below
  try {
    add_handler();
  } catch (const SchedulingError&) {
    throw Error(fmt::format("{} is a second head in this LP: make it a part of the first", head));
  }
  head_name_ = head;
  step_began_ = wake_at_ = time();
  schedule(*this, direct);
}

std::string Clockwork::name() const {
  if (blamed_ == nullptr) return head_name_;
  return blamed_element_ == nullptr ? blamed_->path() : blamed_->path() + " in element " + *blamed_element_;
}

void Clockwork::end_step_soon() {
  require_whole();
  cut_short_ = true;
  if (started_) reschedule(*this);
}

void Clockwork::catch_up() {
  // A step that is overdue means that the LP has ended, and the complex with it.
  if (busy_ || time() > wake_at_) return;
  if (time() > step_began_ && is_continuous()) cut_short_ = true;
  work();
  if (wake_at_ == forever) {
    unschedule(*this);
  } else if (idle() || evtime() != wake_at_) {
    reschedule(*this, at(wake_at_));
  }
}

Task Clockwork::body() {
  for (;;) {
    work();
    if (wake_at_ == forever) {
      co_await passivate();
    } else {
      co_await reactivate(*this, at(wake_at_));
    }
  }
}

void Clockwork::work() {
  require_whole();
  busy_ = true;
  if (!std::exchange(started_, true)) {
    exchange.expect_greetings();
    start();
  }
  advance();
  blame(nullptr);
  busy_ = false;
}

void Clockwork::require_unstarted(const Part& changed) const {
  if (!started_) return;
  throw Error(fmt::format("{} comes too late: the structure of {} is fixed from its first step",
                          changed.path(), head_name_));
}

void Clockwork::require_own(const Part& part) const {
  if (&clockwork_of(part) != this) throw Error(fmt::format("{} is no part of {}", part.path(), head_name_));
  require_unstarted(part);
}

void Clockwork::require_whole() const {
  if (whole_) return;
  throw Error(fmt::format("{} has been destroyed, but {} needs it for the whole run: make it a member",
                          lost_part_, head_name_));
}

void Clockwork::limit_pile_up(std::int64_t limit) {
  if (limit < 1) throw Error(fmt::format("the pile-up limit of {} must be 1 or more", head_name_));
  pile_up_limit_ = limit;
}

void Clockwork::refuse_pile_up() const {
  throw Error(fmt::format(
      "events pile up: {} has acted {} times at one instant (limit_pile_up allows more, if they do end)",
      name(), pile_up_limit_));
}

}  // namespace simwarp::layer_detail
