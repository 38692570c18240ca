// other-workloads --workload NAME: models unlike PHOLD and the line, to see whether speed is general.
#include <simwarp/simwarp.hpp>

namespace {

using namespace simwarp;

struct Job {
  Time born;
};

/// A server with an inbox, on a torus: one small process an LP, and messages with no delay.
struct Server : LogicalProcess {
  static constexpr LpId side = 32;
  Inbox<Job> jobs;
  Random random = stream("service");
  Tally age{"age"};

  Task main() override {
    for (int job = 0; job < 2; ++job) send(id(), Job{0});
    constexpr std::array<LpId, 4> moves{1, side * side - 1, side, side * side - side};
    for (;;) {
      const Job job = co_await jobs.receive();
      co_await hold(random.negexp(1));
      age.add(time() - job.born);
      send((id() + moves[random.randint(0, 3)]) % lp_count(), Job{time()});
    }
  }
};

/// The first quarter of the LPs gets 62% of the events, so the first of two ranks gets three quarters.
struct Skewed : LogicalProcess {
  Random random = stream("route");

  Skewed() {
    on<Job>([this](Job job) {
      send(random.randint(0, lp_count() / (random.draw(0.5) ? 4 : 1) - 1), delay(0.1 + random.negexp(1)),
           job);
    });
    for (int job = 0; job < 8; ++job) send(id(), delay(random.negexp(1)), Job{0});
  }
};

/// A megabyte of state, of which a step touches 32 words.
struct Bulky : LogicalProcess {
  std::vector<std::uint64_t> table = std::vector<std::uint64_t>(1 << 17);
  Random random = stream("cell");

  Bulky() {
    on<Job>([this](Job job) {
      const auto first = static_cast<std::size_t>(random.randint(0, std::ssize(table) - 32));
      for (std::size_t cell = first; cell < first + 32; ++cell) add_to_digest(++table[cell]);
      send(random.draw(0.1) ? random.randint(0, lp_count() - 1) : id(), delay(0.1 + random.negexp(1)), job);
    });
    for (int job = 0; job < 256; ++job) send(id(), delay(random.negexp(1)), Job{0});
  }
};

/// Sixteen megabytes of state, of which a step touches 16 words, and messages with no least delay.
struct Vault : LogicalProcess {
  std::vector<std::uint64_t> table = std::vector<std::uint64_t>(1 << 21);
  Random random = stream("cell");

  Vault() {
    on<Job>([this](Job job) {
      for (int turn = 0; turn < 200; ++turn) table[random.randint(0, 15) << 17] += random.draw(0.5) ? 1 : 0;
      send(random.draw(0.01) ? random.randint(0, lp_count() - 1) : id(), delay(random.negexp(1)), job);
    });
    for (int job = 0; job < 256; ++job) send(id(), delay(random.negexp(1)), Job{0});
  }
};

}  // namespace

int main(int argc, char** argv) {
  std::string workload = "queues";
  Time lookahead = 0;
  Program program{"Benchmarks of 20 million events or so."};
  program.flags.add("--workload", workload, "queues, skewed, bulky or vaults");
  program.flags.add("--lookahead", lookahead, "To declare; skewed and bulky keep to 0.1");
  program.model = [&] {
    const auto until = [&](Time end, Model model) {
      model.lookahead = lookahead;
      model.end = end;
      return model;
    };
    if (workload == "queues") return until(15'000, model_of<Server>(Server::side * Server::side));
    if (workload == "skewed") return until(2700, model_of<Skewed>(1024));
    if (workload == "bulky") return until(1350, model_of<Bulky>(64));
    if (workload == "vaults") return until(1000, model_of<Vault>(8));
    throw InputError("--workload is queues, skewed, bulky or vaults, not " + workload);
  };
  return run(argc, argv, program);
}
