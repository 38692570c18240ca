#include <simwarp/detail/kernel/frontend/experiment/dispatcher.hpp>

#include <simwarp/detail/kernel/frontend/experiment/summing.hpp>
#include <simwarp/detail/kernel/frontend/simulate/simulate.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>

#include <algorithm>
#include <iostream>
#include <span>
#include <utility>

namespace simwarp::detail {
namespace {

// While one slow job holds up the order, the others may pile up this much.
constexpr std::size_t most_early_bytes = std::size_t{128} << 20;

std::size_t rough_bytes_of(const JobResult& result) {
  // A file counts for so much that only a few are open at a time.
  return (result.earlier_output ? std::size_t{1} << 20 : 1024) + result.output.size() +
         (result.record_log ? std::min(result.record_log->size(), std::size_t{1} << 20) : 0) +
         (result.table.rows() > 0 ? std::size_t{4} << 20 : 0) +
         result.figures.values.size() * sizeof(double) + result.figures.names.size() * sizeof(FigureName);
}

std::string label_of(const Experiment::Run& run, const Fault& fault) {
  std::string label = run.scenario->name;
  if (run.replication > 0 && run.replication < Experiment::fresh_replications &&
      fault.kind != Fault::Kind::input) {
    label += (label.empty() ? "replication " : ", replication ") + std::to_string(run.replication + 1);
  }
  return label.empty() ? label : label + ": ";
}

}  // namespace

Dispatcher::Dispatcher(const JobBatch& batch, const Arrangement& arrangement, ExperimentState& shared,
                       JobRunner& runner, Mailbox& mailbox)
    : batch_(batch),
      arrangement_(arrangement),
      shared_(shared),
      runner_(runner),
      mailbox_(mailbox),
      ranks_(static_cast<int>(shared.ledger.ranks.size())),
      held_(arrangement.groups) {}

Fault Dispatcher::run() {
  shared_.progress.expect(batch_.size);
  guarded([&] { require_run_in_journal(); });
  for (Patience patience;; serve(0)) {
    if (const auto job = claim()) {
      run_here(*job);
      patience.reset();
    } else if (under_way_ > 0) {
      patience.wait();
    } else {
      break;
    }
  }
  if (!fault_ && taken_ < batch_.size && !shared_.ledger.stopped_at) shared_.ledger.stopped_at = 0;

  tell_others(BatchNote::Kind::end);
  stopping_ = true;  // a signal that comes now is for the next batch
  for (Patience patience; goodbyes_ < ranks_ - 1; patience.wait()) read_mail();
  mailbox_.flush();
  if (batch_.prints || fault_) shared_.progress.clear();
  return fault_;
}

void Dispatcher::require_run_in_journal() const {
  if (!shared_.journal || !shared_.journal->may_be_of_other_input()) return;
  for (std::uint64_t job = 0; job < batch_.size; ++job) {
    const Experiment::Run run = batch_.run(job);
    if (shared_.journal->holds(run.scenario->name, run.replication)) return;
  }
  shared_.journal->refuse_other_input();
}

void Dispatcher::run_here(std::uint64_t job) {
  order(0, job);
  serve(0);
  const bool shown_at_once = batch_.prints && job == taken_;
  if (shown_at_once) shown_job_ = job;
  std::function<void(std::string&&)> keep;
  if (!shown_at_once || shared_.journal)
    keep = [this, job](std::string&& piece) { append_to(output_so_far_[job], piece); };
  RecordRoute route{.is_direct = job == taken_, .is_watched = is_watched(job)};
  if (!route.is_direct || shared_.journal)
    route.sink = [this, job](std::string&& piece) { append_to(records_so_far_[job], piece); };
  is_in_run_ = true;
  BatchMail mail = runner_.run(job, shown_at_once ? &shared_.output : nullptr, keep, route,
                               [this](double share) { serve(share); });
  is_in_run_ = false;
  guarded([&] { arrive(0, std::move(mail)); });
}

void Dispatcher::serve(double share_of_own_job) {
  const double now = wall_clock();
  if (interrupted() || now > shared_.deadline) stop_all();
  read_mail();
  hand_out();
  shared_.progress.show(now, share_of_own_job);
}

void Dispatcher::read_mail() {
  while (const auto letter = mailbox_.receive()) {
    BatchMail mail = decode<BatchMail>(letter->bytes);
    switch (mail.note.kind) {
      case BatchNote::Kind::run:
        guarded([&] { arrive(letter->sender / arrangement_.ranks_per_run, std::move(mail)); });
        break;
      case BatchNote::Kind::output: append_to(output_so_far_[mail.note.job], mail.result.output); break;
      case BatchNote::Kind::records: append_to(records_so_far_[mail.note.job], mail.result.output); break;
      case BatchNote::Kind::table:
        guarded([&] { add_piece_to(tables_so_far_[mail.note.job], mail.result.output); });
        break;
      case BatchNote::Kind::stop: stop_all(); break;
      case BatchNote::Kind::end: ++goodbyes_; break;
    }
  }
}

void Dispatcher::hand_out() {
  for (int group = 1; group < arrangement_.groups; ++group) {
    while (held_[group] < jobs_to_hold()) {
      const auto job = claim();
      if (!job) return;
      order(group, *job);
    }
  }
}

void Dispatcher::order(int group, std::uint64_t job) {
  const int first = group * arrangement_.ranks_per_run;
  for (int rank = std::max(first, 1); rank < first + arrangement_.ranks_per_run; ++rank) {
    mailbox_.send(rank, encode(BatchNote{BatchNote::Kind::run, job}));
  }
  ++held_[group];
  ++under_way_;
}

// A group holds enough short jobs to last until it is next served, but no more than its share of the rest.
std::uint64_t Dispatcher::jobs_to_hold() const {
  constexpr double between_servings = 0.004;
  constexpr double long_job = 1;
  if (shared_.seconds_a_job > long_job) return 1;
  const auto to_last =
      2 + static_cast<std::uint64_t>(between_servings / std::max(shared_.seconds_a_job, 2e-5));
  return std::min(to_last, 1 + (batch_.size - next_) / (2 * static_cast<std::uint64_t>(arrangement_.groups)));
}

std::optional<std::uint64_t> Dispatcher::claim() {
  while (!closed_ && next_ < batch_.size &&
         early_bytes_ < std::min(most_early_bytes, shared_.memory_limit / 4)) {
    const Experiment::Run run = batch_.run(next_);
    if (shared_.journal && shared_.journal->awaits_check(run.scenario->name, run.replication)) break;
    const std::uint64_t job = next_++;
    if (!shared_.journal) return job;
    std::optional<JobResult> kept = shared_.journal->find(run, is_watched(job));
    if (!kept) return job;
    shared_.progress.count_run(true);
    guarded([&] { take_in_order(job, std::move(*kept)); });
  }
  return {};
}

void Dispatcher::arrive(int group, BatchMail&& mail) {
  --held_[group];
  --under_way_;
  shared_.progress.count_run(false);
  double& seconds = shared_.seconds_a_job;
  seconds = seconds == forever ? mail.seconds : 0.8 * seconds + 0.2 * mail.seconds;

  JobResult& result = mail.result;
  if (auto kept = output_so_far_.extract(mail.note.job)) result.earlier_output = std::move(kept.mapped());
  if (auto kept = records_so_far_.extract(mail.note.job)) result.record_log = std::move(kept.mapped());
  if (auto kept = tables_so_far_.extract(mail.note.job)) result.table = std::move(kept.mapped());
  result.first_rank = group * arrangement_.ranks_per_run;
  if (result.was_cut_short()) {
    stop_all();
  } else if (is_fatal(mail.note.job, result.fault)) {
    closed_ = true;
  } else if (shared_.journal && !fault_) {
    keep_in_journal(mail.note.job, result);
  }
  take_in_order(mail.note.job, std::move(result));
}

void Dispatcher::keep_in_journal(std::uint64_t job, const JobResult& result) {
  const Experiment::Run run = batch_.run(job);
  shared_.journal->keep(run, result);
  if (shared_.checkpoints && shared_.checkpoints->has_run(run.scenario->name, run.replication) &&
      shared_.journal->secure())
    shared_.checkpoints->remove_run(run.scenario->name, run.replication);
}

void Dispatcher::take_in_order(std::uint64_t job, JobResult&& result) {
  early_bytes_ += rough_bytes_of(result);
  early_.emplace(job, std::move(result));
  while (!fault_ && !shared_.ledger.stopped_at && early_.contains(taken_)) {
    // To prepare a trial may change the input of the run that is under way here.
    if (is_in_run_ && early_.at(taken_).awaits_replay) return;
    JobResult next = std::move(early_.extract(taken_).mapped());
    early_bytes_ -= rough_bytes_of(next);
    take(std::move(next));
  }
}

void Dispatcher::show(std::string_view output) {
  if (output.empty()) return;
  shared_.progress.clear();
  if (!(shared_.output << output << std::flush)) throw Error("the model's output could not be written");
}

void Dispatcher::replay(JobResult& result) {
  if (batch_.prints) shared_.progress.clear();
  const Fault fault = Fault::of([&] {
    replay_trial(*prepare_trial(batch_.run(taken_)), batch_.prints ? &shared_.output : nullptr,
                 taken_ == 0 && batch_.opens_report ? shared_.trace : nullptr, result);
  });
  if (fault) result.fault = fault;
}

void Dispatcher::take(JobResult&& result) {
  if (result.awaits_replay) {
    replay(result);
  } else if (shown_job_ != taken_) {
    if (result.earlier_output)
      result.earlier_output->for_each_piece([&](std::string_view piece) { show(piece); });
    show(result.output);
  }
  if (is_fatal(taken_, result.fault)) {
    Fault{result.fault.kind, label_of(batch_.run(taken_), result.fault) + result.fault.text}.throw_if_any();
  }
  if (!shared_.ledger.restarted_at) shared_.ledger.restarted_at = result.results.restarted_at;
  const bool opens_report = taken_ == 0 && batch_.opens_report;
  if (result.was_cut_short()) {
    shared_.ledger.stopped_at = result.results.end_time;
    if (!opens_report) return;
  }
  const std::size_t known_warnings = shared_.ledger.warnings.size();
  add_to_ledger(shared_.ledger, result, opens_report);
  for (const std::string& warning : std::span(shared_.ledger.warnings).subspan(known_warnings)) {
    shared_.progress.clear();
    if (shared_.shows_warnings) std::cerr << "warning: " + warning + '\n';
  }
  batch_.take(taken_++, std::move(result));
}

bool Dispatcher::is_watched(std::uint64_t job) const {
  return job == 0 && (batch_.run(job).scenario->watched || (batch_.opens_report && shared_.trace != nullptr));
}

bool Dispatcher::is_fatal(std::uint64_t job, const Fault& fault) const {
  return fault && (fault.kind != Fault::Kind::deadlock || !batch_.run(job).scenario->may_deadlock);
}

// Nothing may be thrown past a run, or past ranks that still wait to hear that the batch is over.
void Dispatcher::guarded(const std::function<void()>& work) {
  const Fault fault = Fault::of(work);
  if (!fault || fault_) return;
  fault_ = fault;
  stop_all();
}

void Dispatcher::stop_all() {
  closed_ = true;
  if (std::exchange(stopping_, true)) return;
  runner_.cut_short();
  tell_others(BatchNote::Kind::stop);
}

void Dispatcher::tell_others(BatchNote::Kind kind) {
  for (int rank = 1; rank < ranks_; ++rank) mailbox_.send(rank, encode(BatchNote{kind}));
}

}  // namespace simwarp::detail
