// What it costs to watch a run for steps that reach outside their LPs. Runs with and without take turns.
// Usage: [mpirun -np N] isolation-cost [--replications PAIRS]
#include <simwarp/detail/kernel/frontend/simulate/conduct.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>
#include <simwarp/simwarp.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace {

using namespace simwarp;

struct Workload {
  const char* name;
  LpId lps;
  Time end;
  bool records;
  std::size_t input_size;
};

struct Hop {};

struct Hopper : LogicalProcess {
  Hopper(const std::vector<float>* input, bool records) {
    on<Hop>([this, input, records](Hop) {
      if (records) record(time());
      const float rate = (*input)[random.randint(0, std::ssize(*input) - 1)];
      send(random.draw(0.25) ? random.randint(0, lp_count() - 1) : id(), delay(random.negexp(rate)), Hop{});
    });
    for (int hop = 0; hop < 4; ++hop) send(id(), Hop{});
  }

  Random random = stream("hops");
};

double sum_of_records = 0;

void compare(const Workload& workload, int pairs, const Cluster& cluster) {
  const std::vector<float> input(workload.input_size, 1);
  Model model = model_of<Hopper>(workload.lps, &input, workload.records);
  model.end = workload.end;
  model.on_record<double>([](double time) { sum_of_records += time; });
  const auto seconds = [&](bool is_watched) {
    const double began = detail::wall_clock();
    detail::conduct(model, {.mode = Mode::optimistic, .on_progress = [](Time) {}}, cluster,
                    {.is_one_of_many = true, .is_unwatched = !is_watched});
    return detail::wall_clock() - began;
  };
  std::vector<double> ratios;
  double total = 0;
  for (int pair = 0; pair < pairs; ++pair) {
    const bool is_watched_first = pair % 2 == 0;
    const double first = seconds(is_watched_first);
    const double second = seconds(!is_watched_first);
    ratios.push_back(is_watched_first ? first / second : second / first);
    total += first + second;
  }
  std::ranges::sort(ratios);
  const auto percent = [&](std::size_t quarter) { return 100 * (ratios[ratios.size() * quarter / 4] - 1); };
  if (cluster.rank() > 0) return;
  std::printf("%-22s %7.2f ms a run, %+5.1f%% when watched (quartiles %+.1f%% to %+.1f%%)\n", workload.name,
              500 * total / pairs, percent(2), percent(1), percent(3));
}

}  // namespace

int main(int argc, char** argv) {
  // With this flag, even a single rank has its input where it can be watched.
  const int pairs = argc > 2 ? std::max(static_cast<int>(std::strtol(argv[2], nullptr, 10)), 1) : 20;
  for (const Workload& workload :
       {Workload{"many LPs", 4096, 20, false, 16}, Workload{"few LPs", 16, 2000, false, 16},
        Workload{"a record in each step", 4096, 10, true, 16},
        Workload{"100 MB of input", 4096, 100, false, 25'000'000},
        Workload{"a very short run", 16, 100, false, 16}})
    compare(workload, pairs, Cluster::world());
}
