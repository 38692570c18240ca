// Does for a sequential run what Options::inspection asks.
#pragma once

#include <simwarp/detail/kernel/population/last_words.hpp>
#include <simwarp/detail/kernel/population/population.hpp>
#include <simwarp/detail/kernel/sequential/inspection/cause_chain.hpp>
#include <simwarp/detail/kernel/sequential/inspection/critical_path.hpp>

#include <optional>
#include <string>

namespace simwarp::detail {

/// Whether a debugger is attached to this process.
bool is_being_debugged();

class Inspector final : public StepObserver {
 public:
  /// Before the population has LPs.
  Inspector(const Options::Inspection& wanted, Population& population);

  void after_constructor();
  void before_step(const Lp& lp, const Event* message) override;
  void after_step(const Lp& lp) override;
  void note_census_broadcast(const Event& broadcast);

  /// When all steps up to this time have been taken, the engine must call answer(). `forever` for never.
  Time next_time() const;

  /// What was asked for up to `time`.
  std::string answer(Time time);

  /// The run has ended at `now`, so this answers what is left as of then.
  std::string answer_rest(Time now);

  void add_to(Results& results);

 private:
  Time time_of(Options::Point point) const { return latest_shown_as(point.time, population_.model()); }
  std::string answer(Time until, Time now);
  void take_outbox();
  void consider_break(const Lp& lp, const Event* message);
  void set_scope();

  Options::Inspection left_;  // what is still to be done, with the dumps in order of time
  Population& population_;
  std::optional<CauseChain> causes_;
  std::optional<CriticalPath> path_;
  std::optional<Time> instant_of_break_;
  Time now_ = 0;
  Epilogue after_crash_{[this] {
    take_outbox();
    return answer_rest(now_);
  }};
};

}  // namespace simwarp::detail
