#include <simwarp/detail/kernel/frontend/experiment/batch.hpp>

#include <simwarp/detail/kernel/checkpoint/folder.hpp>
#include <simwarp/detail/kernel/frontend/simulate/simulate.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>

#include <deque>
#include <ostream>
#include <utility>

namespace simwarp::detail {
namespace {

/// Passes text on to a stream and a string. Either may be null.
class OutputFork : public std::streambuf {
 public:
  OutputFork(std::ostream* shown, std::string* kept) : shown_(shown), kept_(kept) {}

 private:
  std::streamsize xsputn(const char* text, std::streamsize size) override {
    if (kept_ != nullptr) kept_->append(text, static_cast<std::size_t>(size));
    return shown_ == nullptr || shown_->write(text, size) ? size : 0;
  }
  int sync() override { return shown_ == nullptr || shown_->flush() ? 0 : -1; }

  std::ostream* shown_;
  std::string* kept_;
};

}  // namespace

JobRunner::JobRunner(const JobBatch& batch, Options options, Cluster group, CheckpointPlace checkpoints,
                     std::unique_ptr<Trial> first_trial)
    : batch_(batch),
      options_(std::move(options)),
      group_(std::move(group)),
      checkpoints_(std::move(checkpoints)),
      first_trial_(std::move(first_trial)) {
  options_.wall_limit = forever;  // the first rank watches the clock for all
}

JobRunner::~JobRunner() {
  if (interrupt_is_ours_) clear_interrupt();
}

BatchMail JobRunner::run(std::uint64_t job, std::ostream* shown, bool keeps_output,
                         const std::function<void(double)>& look_around) {
  const double started = wall_clock();
  const Experiment::Run run = batch_.run(job);
  BatchMail mail{{BatchNote::Kind::run, job}};
  OutputFork fork(shown, keeps_output && batch_.prints ? &mail.result.output : nullptr);
  std::ostream forked(&fork);
  Options options = options_;
  options.replication = run.replication;
  options.output = shown != nullptr && !keeps_output ? shown : &forked;
  if (job > 0 || !batch_.opens_report) options.trace = nullptr;

  mail.result.fault = Fault::of([&] {
    std::unique_ptr<Trial> trial = std::move(first_trial_);
    if (job > 0 || !trial) {
      trial.reset();
      group_.together([&] { trial = prepare_trial(run); });
    }
    options.on_progress = [&, end = trial->model.end](Time time) {
      look_around(time > 0 && time <= end ? time / end : 0);
      if (options_.on_progress) options_.on_progress(time);
    };
    run_trial(*trial, options, group_, place_of_run(checkpoints_, run.scenario->name, run.replication),
              mail.result);
  });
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
    const BatchMail mail = runner.run(jobs.front(), nullptr, true, look_around);
    jobs.pop_front();
    if (runner.leads_group()) mailbox.send(0, encode(mail));
    patience.reset();
  }
  mailbox.send(0, encode(BatchMail{{BatchNote::Kind::end}}));
  mailbox.flush();
}

}  // namespace simwarp::detail
