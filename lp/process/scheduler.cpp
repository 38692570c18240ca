#include <simwarp/detail/lp/process/scheduler.hpp>

#include <simwarp/detail/lp/process/annex.hpp>
#include <simwarp/detail/lp/process/lp.hpp>
#include <simwarp/detail/lp/process/method_process.hpp>
#include <simwarp/detail/lp/process/trace.hpp>
#include <simwarp/detail/lp/process/wait.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace simwarp::detail {

bool Scheduler::make_runnable(Process& process) {
  if (process.phase_ == Process::Phase::waiting) return Wait::of(process)->resume_if_over();
  if (process.phase_ == Process::Phase::resting) {
    static_cast<void>(static_cast<MethodProcess&>(process).turn());
    return false;
  }
  process.task_ = process.body();
  process.resume_point_ = process.task_.frame_->self.address();
  process.phase_ = Process::Phase::runnable;
  return true;
}

void Scheduler::end_body(Process& process) {
  process.task_.await_resume();
  if (process.takes_turns_) return static_cast<MethodProcess&>(process).rest();
  if (&process != &main_) return retire(process);
  if (!main_.idle()) notices.remove(main_);
  context.running = nullptr;
  trace("end", main_);
  context.lp->ended = true;
  ended_at = context.lp->now();
  if (!seems_to_mean_its_end()) {
    const std::size_t others = roster_.size() - 1;
    context.lp->warn(Trap::processes_cut_off,
                     std::to_string(others) + (others == 1 ? " process" : " processes"));
  }
}

// In Simula main sets the processes up, holds for the length of the run, and ends it by returning.
bool Scheduler::seems_to_mean_its_end() const {
  const std::vector<Effect>& effects = context.run->outbox.effects;
  const auto is_under_way = [this](const Ref<Process>& process) {
    return &*process != &main_ && (!process->idle() || process->phase_ == Process::Phase::waiting);
  };
  return std::ranges::none_of(roster_, is_under_way) || ended_at >= context.run->end ||
         std::ranges::count(effects, Effect::Kind::stop, &Effect::kind) > 0 ||
         (context.run->end == forever && ended_at > 0 && !main_.has_started_others_late);
}

void Scheduler::start_main(Task body) {
  main_.task_ = std::move(body);
  main_.resume_point_ = main_.task_.frame_->self.address();
  main_.phase_ = Process::Phase::runnable;
  enrol(main_);
  notices.insert(main_, 0, true);
  trace("activate", main_);
}

void Scheduler::add_to_roster(Process& process) {
  if (context.running == &main_ && context.lp->now() > 0) main_.has_started_others_late = true;
  roster_.emplace_back(&process);
  process.roster_place_ = (roster_.size() - 1) & Process::not_enrolled;
}

void Scheduler::retire(Process& process) {
  const Ref<Process> alive = &process;
  context.running = nullptr;
  process.phase_ = Process::Phase::terminated;
  forget(process);
  if (process.annex_ != 0) Annex::close(process);
  process.task_ = Task();
}

void Scheduler::forget(Process& process) noexcept {
  if (&process == context.running) {
    std::fprintf(stderr, "simwarp: LP %u destroyed the running process\n", context.lp->id());
    std::abort();
  }
  if (!process.idle()) notices.remove(process);
  trace("end", process);
  const std::uint32_t place = process.roster_place_;
  process.roster_place_ = Process::not_enrolled;
  const Ref<Process> leaving = std::move(roster_[place]);
  if (place + 1 < roster_.size()) {
    roster_[place] = std::move(roster_.back());
    roster_[place]->roster_place_ = place & Process::not_enrolled;
  }
  roster_.pop_back();
}

// From the back, as younger processes tend to refer to the locals of older ones.
void Scheduler::end_all_processes() noexcept {
  while (!roster_.empty()) retire(*roster_.back());
}

}  // namespace simwarp::detail
