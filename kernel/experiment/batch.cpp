#include <simwarp/kernel/experiment/batch.hpp>

#include <simwarp/kernel/engine/machine.hpp>
#include <simwarp/kernel/simulate.hpp>

#include <deque>
#include <sstream>
#include <utility>

namespace simwarp::detail {

JobRunner::JobRunner(const JobBatch& batch, Options options, Cluster group, std::optional<Trial> first_trial)
    : batch_(batch),
      options_(std::move(options)),
      group_(std::move(group)),
      first_trial_(std::move(first_trial)) {
  options_.wall_limit = forever;  // the first rank watches the clock for all
}

JobRunner::~JobRunner() {
  if (interrupt_is_ours_) clear_interrupt();
}

BatchMail JobRunner::run(std::uint64_t job, std::ostream* output,
                         const std::function<void(double)>& look_around) {
  const double started = wall_clock();
  const Experiment::Run run = batch_.run(job);
  std::ostringstream kept;
  Options options = options_;
  options.replication = run.replication;
  options.output = output != nullptr ? output : &kept;
  if (job > 0 || !batch_.opens_report) options.trace = nullptr;

  BatchMail mail{{BatchNote::Kind::run, job}};
  mail.result.fault = Fault::of([&] {
    std::optional<Trial> trial = std::exchange(first_trial_, std::nullopt);
    if (job > 0 || !trial) {
      trial.reset();
      group_.together([&] { trial = run.scenario->prepare(run.replication); });
    }
    options.on_progress = [&, end = trial->model.end](Time time) {
      look_around(time > 0 && time <= end ? time / end : 0);
      if (options_.on_progress) options_.on_progress(time);
    };
    run_trial(*trial, options, group_, mail.result);
  });
  if (batch_.prints) mail.result.output = std::move(kept).str();
  mail.seconds = wall_clock() - started;
  return mail;
}

void JobRunner::cut_short() {
  if (!interrupted()) interrupt_is_ours_ = true;
  interrupt();
}

void work_for_dispatcher(JobRunner& runner, Mailbox& mailbox) {
  std::deque<std::uint64_t> jobs;
  bool stop_is_known = false;
  bool ended = false;
  const auto look_around = [&](double /*share*/) {
    if (interrupted() && !std::exchange(stop_is_known, true))
      mailbox.send(0, encode(BatchMail{{BatchNote::Kind::stop}}));
    while (!ended) {
      const auto letter = mailbox.receive();
      if (!letter) break;
      const auto note = decode<BatchNote>(letter->bytes);
      switch (note.kind) {
        case BatchNote::Kind::run: jobs.push_back(note.job); break;
        case BatchNote::Kind::stop:
          stop_is_known = true;
          runner.cut_short();
          break;
        case BatchNote::Kind::end: ended = true; break;
      }
    }
  };

  for (Patience patience; !ended || !jobs.empty(); look_around(0)) {
    if (jobs.empty()) {
      patience.wait();
      continue;
    }
    const BatchMail mail = runner.run(jobs.front(), nullptr, look_around);
    jobs.pop_front();
    if (runner.leads_group()) mailbox.send(0, encode(mail));
    patience.reset();
  }
  mailbox.send(0, encode(BatchMail{{BatchNote::Kind::end}}));
  mailbox.flush();
}

}  // namespace simwarp::detail
