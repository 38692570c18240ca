#include <simwarp/lp/process/scheduler.hpp>

#include <simwarp/lp/lp.hpp>

#include <cstdio>
#include <cstdlib>

namespace simwarp::detail {

void Scheduler::run_due() {
  Lp& lp = *context.lp;
  const Time now = lp.now();
  while (notices.first().time == now) {
    Process& process = *notices.first().process;
    context.running = &process;
    if (!process.resume_point_) [[unlikely]] {
      process.task_ = process.body();
      process.resume_point_ = process.task_.frame_->self;
    }
    process.resume_point_.resume();
    if (!process.resume_point_) [[unlikely]] {
      process.task_.await_resume();
      if (&process == &main_) {
        lp.ended = true;
        ended_at = now;
        break;
      }
      retire(process);
    }
  }
  context.running = nullptr;
}

void Scheduler::start_main(Task body) {
  main_.task_ = std::move(body);
  main_.resume_point_ = main_.task_.frame_->self;
  main_.terminated_ = false;
  enrol(main_);
  notices.insert(main_, 0, true);
}

void Scheduler::add_to_roster(Process& process) {
  roster_.emplace_back(&process);
  process.roster_place_ = static_cast<std::uint32_t>(roster_.size() - 1);
}

void Scheduler::retire(Process& process) {
  const Ref<Process> alive = &process;
  context.running = nullptr;
  process.terminated_ = true;
  forget(process);
  process.task_ = Task();
}

void Scheduler::forget(Process& process) noexcept {
  if (&process == context.running) {
    std::fprintf(stderr, "simwarp: LP %u destroyed the running process\n", context.lp->id());
    std::abort();
  }
  if (!process.idle()) notices.remove(process);
  const std::uint32_t place = std::exchange(process.roster_place_, Process::not_enrolled);
  const Ref<Process> leaving = std::move(roster_[place]);
  if (place + 1 < roster_.size()) {
    roster_[place] = std::move(roster_.back());
    roster_[place]->roster_place_ = place;
  }
  roster_.pop_back();
}

// From the back, as younger processes tend to refer to the locals of older ones.
void Scheduler::end_all_processes() noexcept {
  while (!roster_.empty()) retire(*roster_.back());
}

}  // namespace simwarp::detail
