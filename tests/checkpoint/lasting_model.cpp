// A model for the tests of checkpoints. It prints, records and reports, and its LPs point to one kind of
// input.
#include <simwarp/simwarp.hpp>

#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <vector>

namespace {

using namespace simwarp;

struct Visit {
  std::vector<LpId> way;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& way;
  }
};

const std::vector<double> global_table{1, 2, 3, 4};

const std::vector<double>& lazy_table() {
  static const std::vector<double> table{4, 3, 2, 1};
  return table;
}

/// Leaves pointers where later frames will lie, as MPI does.
[[gnu::noinline]] void litter_stack(const double* pointer) {
  std::array<const double* volatile, 4096> litter;
  for (const double* volatile& place : litter) place = pointer;
}

using Unused = std::array<const void*, 64>;

[[gnu::noinline]] void copy_from_stack(Unused& copy) {
  Unused unused;
  asm volatile("" : "=m"(unused));
  copy = unused;
}

struct Settings {
  std::string points_to = "argument";
  double rate = 1;
  const double* table = nullptr;
};

struct Inn : LogicalProcess {
  const Settings& settings;
  const double* table = settings.table;
  Inbox<Visit> visits;
  Random random = stream("stay");
  Tally stay{"stay"};
  int guests = 0;
  Unused unused{};

  explicit Inn(const Settings& given) : settings(given) {
    if (settings.points_to == "static" && id() % 5 == 4) table = lazy_table().data();
    copy_from_stack(unused);
    print("inn ", id(), " opens");
  }

  Task main() override {
    for (int guest = 0; guest < 3; ++guest) send(id(), Visit{std::vector<LpId>(5, id())});
    for (;;) {
      Visit visit = co_await visits.receive();
      if (++guests == 10 && settings.points_to == "late-static") table = lazy_table().data();
      const Time length = random.negexp(settings.rate) * table[guests % 4];
      co_await hold(length);
      stay.add(length);
      copy_from_stack(unused);
      if (guests % 50 == 0) record(visit.way.front());
      if (guests % 200 == 0) print("inn ", id(), " has had ", guests, " guests at ", time());
      visit.way.at(static_cast<std::size_t>(guests % 5)) = id();
      send(random.randint(0, lp_count() - 1), visit);
    }
  }

  void finish() override { report("guests", guests); }
};

}  // namespace

int main(int argc, char** argv) {
  Settings settings;
  std::string file;
  std::vector<double> from_file;
  const std::array<double, 4> on_stack{2, 2, 1, 3};
  const std::unique_ptr<double, void (*)(void*)> from_malloc(
      static_cast<double*>(std::malloc(sizeof on_stack)), std::free);
  std::ranges::copy(on_stack, from_malloc.get());

  Program program{"Guests who travel from inn to inn."};
  program.flags.add("FILE", file, "Four factors of a stay");
  program.flags.add("--points-to", settings.points_to,
                    "argument, stack, global, static, late-static or malloc");
  program.flags.add("--rate", settings.rate, "Of leaving");
  program.model = [&] {
    from_file.assign(4, 0);
    std::ifstream(file) >> from_file[0] >> from_file[1] >> from_file[2] >> from_file[3];
    settings.table = settings.points_to == "stack"    ? on_stack.data()
                     : settings.points_to == "global" ? global_table.data()
                     : settings.points_to == "malloc" ? from_malloc.get()
                                                      : from_file.data();
    Trial trial = model_of<Inn>(64, settings);
    trial.model.end = 6000;
    // Not in the flags, which must be the same in every job.
    const char* const stop_after = std::getenv("STOP_AFTER_RECORDS");
    const long last = stop_after != nullptr ? std::strtol(stop_after, nullptr, 10) : -1;
    const auto gathered = std::make_shared<std::pair<long, double>>();
    trial.model.on_record<LpId>([gathered, last](LpId inn) {
      if (++gathered->first == last) std::raise(SIGUSR1);
      gathered->second = gathered->second / 2 + static_cast<double>(inn * gathered->first);
    });
    trial.measure = [gathered](const Results&, Measurements& figures) {
      figures.add("gathered", gathered->second);
    };
    litter_stack(from_malloc.get());
    return trial;
  };
  return run(argc, argv, program);
}
