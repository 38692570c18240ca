#include <simwarp/detail/kernel/frontend/experiment/batch.hpp>

#include <simwarp/detail/kernel/checkpoint/folder.hpp>
#include <simwarp/detail/kernel/frontend/simulate/simulate.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>

#include <deque>
#include <ostream>
#include <utility>

namespace simwarp::detail {
namespace {

/// Passes text on to a stream, which may be null, and gathers it into pieces for `keep`, if that is set.
class OutputFork : public std::streambuf {
 public:
  OutputFork(std::ostream* shown, std::function<void(std::string&&)> keep)
      : shown_(shown), keep_(std::move(keep)) {}

  std::string piece;

 private:
  std::streamsize xsputn(const char* text, std::streamsize size) override {
    if (keep_) piece.append(text, static_cast<std::size_t>(size));
    if (piece.size() >= LongText::piece_size) keep_(std::exchange(piece, {}));
    return shown_ == nullptr || shown_->write(text, size) ? size : 0;
  }
  int sync() override { return shown_ == nullptr || shown_->flush() ? 0 : -1; }

  std::ostream* shown_;
  std::function<void(std::string&&)> keep_;
};

}  // namespace

JobRunner::JobRunner(const JobBatch& batch, Options options, Cluster group, RunSetting setting,
                     std::unique_ptr<Trial> first_trial)
    : batch_(batch),
      options_(std::move(options)),
      deadline_(wall_clock() + options_.wall_limit),
      group_(std::move(group)),
      setting_(std::move(setting)),
      first_trial_(std::move(first_trial)) {}

JobRunner::~JobRunner() {
  if (interrupt_is_ours_) clear_interrupt();
}

BatchMail JobRunner::run(std::uint64_t job, std::ostream* shown,
                         const std::function<void(std::string&&)>& keep, const RecordRoute& route,
                         const std::function<void(double)>& look_around) {
  const double started = wall_clock();
  const Experiment::Run run = batch_.run(job);
  BatchMail mail{{BatchNote::Kind::run, job}};
  OutputFork fork(shown, batch_.prints ? keep : nullptr);
  std::ostream forked(&fork);
  Options options = options_;
  options.replication = run.replication;
  options.output = shown != nullptr && !keep ? shown : &forked;
  // The first rank watches the clock for all, but cannot while it is stuck in a step.
  options.wall_limit = deadline_ - started + 1;
  if (job > 0 || !batch_.opens_report) {
    options.trace = nullptr;
    options.inspection = {};
  }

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
    run_trial(*trial, options, group_,
              {.checkpoints = place_of_run(setting_.checkpoints, run.scenario->name, run.replication),
               .is_one_of_many = setting_.is_one_of_many,
               .is_shown_later = shown == nullptr},
              route, mail.result);
  });
  mail.result.output = std::move(fork.piece);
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
        case BatchNote::Kind::output:
        case BatchNote::Kind::table:
        case BatchNote::Kind::records: break;
        case BatchNote::Kind::end: ended = true; break;
      }
    }
  };

  for (Patience patience; !ended || !jobs.empty(); look_around(0)) {
    if (jobs.empty()) {
      patience.wait();
      continue;
    }
    const auto pass_on = [&](BatchNote::Kind kind) {
      return [&mailbox, note = BatchNote{kind, jobs.front()}](std::string&& piece) {
        mailbox.flush();  // one piece at a time is on its way
        mailbox.send(0, encode(BatchMail{note, 0, {.output = std::move(piece)}}));
      };
    };
    const BatchMail mail =
        runner.run(jobs.front(), nullptr, pass_on(BatchNote::Kind::output),
                   {.is_direct = false, .sink = pass_on(BatchNote::Kind::records)}, look_around);
    for_each_piece_of(mail.result.table, pass_on(BatchNote::Kind::table));
    jobs.pop_front();
    if (runner.leads_group()) mailbox.send(0, encode(mail));
    patience.reset();
  }
  mailbox.send(0, encode(BatchMail{{BatchNote::Kind::end}}));
  mailbox.flush();
}

}  // namespace simwarp::detail
