#include <simwarp/detail/kernel/frontend/program/session.hpp>

#include <simwarp/detail/kernel/frontend/program/command_line.hpp>
#include <simwarp/detail/kernel/frontend/program/common_flags.hpp>
#include <simwarp/detail/kernel/frontend/program/model_work.hpp>
#include <simwarp/detail/kernel/frontend/program/result_file.hpp>
#include <simwarp/detail/kernel/frontend/program/run_report.hpp>
#include <simwarp/detail/kernel/frontend/program/trace_events.hpp>
#include <simwarp/detail/kernel/substrate/cluster/agreement.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>
#include <simwarp/detail/lp/base/hash.hpp>
#include <simwarp/detail/lp/memory/input_arena.hpp>

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>
#include <list>
#include <sstream>
#include <utility>

namespace simwarp {
namespace {

using Arena = detail::InputArena;

void show_on_standard_output(std::string_view text) {
  errno = 0;
  if (std::cout << text << std::flush) return;
  throw Error(std::string("cannot write to standard output: ") + std::strerror(errno == 0 ? EIO : errno));
}

std::uint64_t hash_of_file(const std::string& path) {
  if (struct stat status{}; stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
    return 0;  // a pipe reads once
  std::ifstream file(path, std::ios::binary);
  std::string block(std::size_t{64} << 10, '\0');
  std::uint64_t hash = 0;  // as fold_text() would give it, which stored journals hold
  std::uint64_t size = 0;
  while (const std::streamsize got = file.read(block.data(), std::ssize(block)).gcount()) {
    for (const char letter : std::string_view(block).substr(0, got))
      hash = detail::fold(hash, static_cast<unsigned char>(letter));
    size += got;
  }
  return detail::scramble(hash + size);
}

/// Where a file lies decides nothing; what it holds is for depends_on().
std::string deciding_flags(const detail::CommandLine& line, const std::vector<detail::Flag>& flags) {
  std::string text;
  for (const detail::Flag& flag : flags) {
    const auto values = line.given.find(flag.name);
    if (values == line.given.end() || !flag.decides_results) continue;
    if (flag.name == "FILE" || flag.placeholder == "FILE") continue;
    for (const std::string& value : values->second) text += fmt::format("{} {}\n", flag.name, value);
  }
  return text;
}

}  // namespace

struct Session::State {
  const Program& program;
  Cluster cluster;
  detail::CommonSettings settings;
  detail::CommandLine command_line;
  std::vector<std::string> inputs;
  std::list<detail::ResultFile> files;
  std::optional<detail::TraceEvents> trace_events;
  bool output_is_taken = false;  // by a result
  std::ostringstream text;
  std::optional<JsonWriter> json;
  std::ostream* csv = nullptr;
  std::optional<Experiment> experiment;
  double started = detail::wall_clock();

  bool keeps_runs() const { return !settings.plan.journal.empty() || !settings.plan.checkpoint.empty(); }

  /// What the work adds to the input must not take the arena, as the first rank's is longer.
  void make_room_in_input() { settings.plan.input.reserve(settings.plan.input.size() + 1024); }

  void refuse_to_replace(const std::string& path, std::string_view role) const {
    for (const detail::ResultFile& file : files) {
      if (file.replaces(path))
        throw InputError(fmt::format("a result cannot go to '{}', which is {}", path, role));
    }
  }

  /// Collective. Null on all ranks but the first.
  std::ostream* open(const std::string& path, detail::ResultFile::Kind kind) {
    const Arena::Scope in_kernel(Arena::Phase::kernel);
    std::ostream* stream = nullptr;
    cluster.together([&] {
      if (cluster.rank() != 0) return;
      refuse_to_replace(path, "taken by another result");
      detail::ResultFile& file = files.emplace_back(path, kind);
      if (file.is_standard_output() && path != "/dev/null" && std::exchange(output_is_taken, true)) {
        throw InputError(fmt::format("a result cannot go to '{}', which is taken by another result", path));
      }
      stream = &file.stream();
      for (const std::string& input : inputs) refuse_to_replace(input, "an input");
      if (!settings.plan.journal.empty()) refuse_to_replace(settings.plan.journal, "the journal");
    });
    return stream;
  }

  /// Collective.
  void open_trace() {
    const Options::TraceFilter& filter = settings.plan.options.trace_filter;
    if (settings.trace.empty()) {
      if (!filter.lps.empty() || filter.from > 0 || filter.until < forever)
        throw InputError("--trace-lp, --trace-from and --trace-until need --trace FILE");
      return;
    }
    std::ostream* file = open(settings.trace, detail::ResultFile::Kind::growing);
    if (file != nullptr && settings.trace.ends_with(".json")) file = &trace_events.emplace(*file).stream();
    settings.plan.options.trace = file != nullptr ? file : &text;  // the other ranks never write to it
  }

  /// The files come first: a reader of the text that goes away, like `head`, ends the program.
  void publish() {
    const detail::Fault unsaved = detail::Fault::of([&] {
      if (trace_events) trace_events->close();
      for (detail::ResultFile& file : files) file.finish();
      for (detail::ResultFile& file : files) file.publish();
    });
    if (std::none_of(files.begin(), files.end(), std::mem_fn(&detail::ResultFile::is_standard_output))) {
      show_on_standard_output(text.view());
    }
    unsaved.throw_if_any();
  }
};

Session::Session(const Program& program, const Cluster& cluster) : state_(new State{program, cluster}) {}

Session::~Session() = default;

const Cluster& Session::cluster() const { return state_->cluster; }

bool Session::given(std::string_view flag) const { return state_->command_line.given.contains(flag); }

Plan& Session::plan() { return state_->settings.plan; }

Experiment& Session::experiment() {
  const Arena::Scope in_kernel(Arena::Phase::kernel);
  if (!state_->experiment) {
    plan().options.wall_limit -= detail::wall_clock() - state_->started;  // loading counts too
    state_->experiment.emplace(plan(), cluster());
  }
  return *state_->experiment;
}

void Session::depends_on(const std::string& path) {
  if (cluster().rank() != 0) return;
  const Arena::Scope in_kernel(Arena::Phase::kernel);
  state_->refuse_to_replace(path, "an input");
  state_->inputs.push_back(path);
  if (!state_->keeps_runs()) return;
  plan().input += fmt::format("file {:016x}\n", hash_of_file(path));
  plan().input_files.push_back(path);
  state_->make_room_in_input();
}

std::ostream* Session::result_file(const std::string& path) {
  return state_->open(path, detail::ResultFile::Kind::whole);
}

std::ostream& Session::text() { return state_->text; }

JsonWriter* Session::json() { return state_->json ? &*state_->json : nullptr; }

std::ostream* Session::csv() { return state_->csv; }

int Session::carry_out(int argc, const char* const* argv) {
  State& state = *state_;
  const Program& program = state.program;
  if (!program.model == !program.work) throw Error("a Program needs either a model or work");

  const std::vector<detail::Flag>& own_flags = program.flags.flags_;
  detail::ModelWork model_work(program, own_flags);
  Flags common = detail::common_flags(state.settings);
  Flags model_flags;
  if (program.model) model_work.add_flags(model_flags);
  common.flags_.insert(common.flags_.begin(), model_flags.flags_.begin(), model_flags.flags_.end());
  const std::string path = argc > 0 ? argv[0] : "";
  const std::string name = path.substr(path.rfind('/') + 1);
  state.command_line = detail::read_command_line(
      name, program.summary, {argv + std::min(argc, 1), argv + argc}, own_flags, common.flags_);
  if (!state.command_line.answer.empty()) {
    if (cluster().rank() == 0) show_on_standard_output(state.command_line.answer);
    return 0;
  }

  plan().options.balance = !state.settings.keeps_lps_in_place;
  if (given("--checkpoint-every") && !given("--checkpoint"))
    throw InputError("--checkpoint-every needs --checkpoint DIR");
  if (state.keeps_runs() && cluster().rank() == 0) {
    plan().input = fmt::format("{}\nprogram {:016x}\n", name.substr(std::min(name.find(' '), name.size())),
                               hash_of_file("/proc/self/exe"));
    plan().input += deciding_flags(state.command_line, own_flags) +
                    deciding_flags(state.command_line, model_flags.flags_);
    for (const detail::Flag& flag : own_flags) {
      if (flag.placeholder == "FILE" && flag.decides_results && given(flag.name))
        plan().checkpoint_input += flag.name + '\n';
      if (!flag.decides_results && given(flag.name)) plan().report_input += flag.name + '\n';
    }
  }
  state.make_room_in_input();
  if (program.model && given("FILE")) {
    for (const std::string& file : state.command_line.given["FILE"]) depends_on(file);
  }
  if (!state.settings.json.empty()) {
    if (std::ostream* file = result_file(state.settings.json)) {
      state.json.emplace(*file).begin_object().member("format", 1);
    }
  }
  if (!state.settings.csv.empty()) state.csv = result_file(state.settings.csv);

  state.open_trace();

  if (program.load) {
    const Arena::Scope working(Arena::Phase::work);
    program.load(cluster());
  }
  if (program.work) {
    const Arena::Scope working(Arena::Phase::work);
    program.work(*this);
  } else {
    model_work.carry_out(*this, name);
  }

  cluster().together([] {});  // nothing is published if the work failed on any rank
  if (cluster().rank() == 0) {
    const double wall_seconds = detail::wall_clock() - state.started;
    detail::write_run(state.text, experiment(), wall_seconds);
    if (state.json) {
      detail::write_run(state.json->key("run"), experiment(), wall_seconds);
      state.json->end_object();
    }
    state.publish();
  }
  return experiment().ledger().stopped_at ? 4 : 0;
}

}  // namespace simwarp
