// Tokens hop among 64 LPs, and visits make the mistake that --mistake names. For isolation_test.py.
#undef NDEBUG
#include <simwarp/simwarp.hpp>

#include <unistd.h>

#include <array>
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <random>

namespace {

using namespace simwarp;

constexpr LpId nodes = 64;

long next_id = 0;
std::vector<double> seen;
std::map<long, double> seen_by_id;
std::mt19937 engine(42);  // NOLINT(*-msc*)
std::array<long, 3'000'000> large_table;
thread_local long visits_here = 0;
long statics_built = 0;
long records_taken = 0;

struct Input {
  std::string mistake = "none";
  double from = 0;
  long* local = nullptr;
  std::vector<long>* small = nullptr;
  std::vector<long>* large = nullptr;
  std::ofstream* log = nullptr;
  std::ifstream* numbers = nullptr;
  std::FILE* file = nullptr;
  std::shared_ptr<const std::vector<double>> table = std::make_shared<const std::vector<double>>(100, 2.0);
};

struct Token {
  int left;
};
struct Relay {
  LpId to;
};
struct Order {};
struct Bill {};

struct Node : LogicalProcess {
  explicit Node(const Input& given) : input(given) {
    on<Token>([this](Token token) { spawn(visit(token)); });
    on<Relay>([](Relay relay) { send(relay.to, delay(0.5), Order{}); });
    on<Order>([this](Order) { ++open_orders; });
    on<Bill>([this](Bill) { pay(); });
    if (is("in-constructor")) value.add(static_cast<double>(++next_id * id()));
    if (is("kept-shared-pointer")) kept = input.table;
    send(id(), Token{300});
  }

  ~Node() override {
    if (is("in-destructor")) std::printf("OUT node %d ends\n", number);
  }
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  void finish() override {
    if (is("in-finish")) print("OUT ", ++next_id);
  }

  bool is(std::string_view mistake) const { return input.mistake == mistake; }

  // An order is open in every step that is committed.
  void pay() {
    if (is("assert")) assert(open_orders > 0);
    if (is("abort") && open_orders == 0) std::abort();
    if (is("exit") && open_orders == 0) std::exit(3);
    --open_orders;
  }

  double change_state() {
    if (is("global") || (is("once") && id() == nodes - 1 && next_id == 0))
      return static_cast<double>(++next_id);
    if (is("once")) return static_cast<double>(next_id);
    if (is("global-engine")) return static_cast<double>(engine());
    if (is("large-global")) return static_cast<double>(++large_table[2'500'000]);
    if (is("thread-local")) return static_cast<double>(++visits_here);
    if (is("captured-local")) return static_cast<double>(++*input.local);
    if (is("small-input")) return static_cast<double>(++input.small->back());
    if (is("large-input")) return static_cast<double>(++input.large->at(500'000));
    if (is("rand")) return std::rand() + drand48();  // NOLINT(*-msc*)
    if (is("global-vector")) seen.push_back(time());
    if (is("global-map")) seen_by_id[random.randint(0, 999)] += time();
    if (is("global-map")) seen_by_id.erase(random.randint(0, 999));
    return 1;
  }

  double use_static() {
    if (is("static")) {
      static long count = 0;
      return static_cast<double>(++count);
    }
    if (is("static-contents")) {
      static std::vector<long> counts(10, id());
      return static_cast<double>(++counts[3]);
    }
    if (is("static-stream")) {
      static Random shared = stream("shared");
      return shared.uniform01();
    }
    if (is("thread-local-table")) {
      static thread_local const std::vector<int> table(100, 7);
      return std::accumulate(table.begin(), table.end(), 0);
    }
    if (!is("constant-static")) return 1;
    static const std::vector<double> table = (++statics_built, std::vector<double>(100'000, 3));
    return table.back();
  }

  double use_files() {
    if (is("ofstream")) *input.log << id() << ' ' << time() << std::endl;  // NOLINT(*-avoid-endl)
    if (is("fprintf")) std::fprintf(input.file, "%d %.6f\n", number, time());
    if (is("own-file")) std::ofstream("log.txt", std::ios::app) << id() << ' ' << time() << '\n';
    if (is("format")) std::cout << "OUT " << time() << std::setprecision(static_cast<int>(id() % 9)) << '\n';
    double read = 1;
    if (is("ifstream")) *input.numbers >> read;
    if (is("reads-own-file") && random.draw(0.01)) std::ifstream("numbers.txt") >> read;
    return read;
  }

  void write_text() const {
    std::printf("OUT %.6f %s", time(), std::string(id() == 0 ? 300 : 1, 'x').c_str());
    std::cout << ' ' << id() << std::endl;  // NOLINT(*-avoid-endl)
    std::puts("OUT puts");
    print("OUT print");
    static_cast<void>(write(STDOUT_FILENO, "OUT write\n", 10));
    if (id() % 16 == 0) std::cerr << "ERR " << time() << '\n';
    if (id() % 16 == 1) std::fprintf(stderr, "ERR %d\n", number);
  }

  Task visit(Token token) {
    const auto table = is("shared-pointer") ? input.table : nullptr;
    co_await hold(random.negexp(1));
    if (input.from > 0 && token.left % 20 == 0) print("OUT ", value.name(), ' ', last, " at ", time());
    if (time() >= input.from) last = change_state() + use_static() + use_files();
    value.add(last);
    if (is("standard-distribution")) value.add(std::normal_distribution(0.0, 1.0)(random));
    if (is("stream-in-process")) value.add(stream("x").uniform01());
    if (is("text") || is("unsynced-text")) write_text();
    if (is("record") || is("lost-record")) record(time());
    if (is("failed-assert") && id() == 40 && time() > 50) std::cerr << "ERR last words\n", assert(false);
    if (is("assert") || is("abort") || is("exit")) {
      send((id() + nodes / 2) % nodes, delay(0.5), Relay{(id() + 1) % nodes});
      send((id() + 1) % nodes, delay(2), Bill{});
    }
    if (is("waiting") && token.left == 1 && id() % 2 == 0) co_await passivate();
    const LpId next = (id() + 1 + 17 * random.randint(0, 3)) % nodes;
    if (token.left > 1) send(next, delay(random.negexp(10)), Token{token.left - 1});
  }

  const Input& input;
  int number = static_cast<int>(id());
  Random random = is("no-seed") ? Random(static_cast<std::uint64_t>(id())) : stream("walk");
  Tally value{"value"};
  double last = 0;
  int open_orders = 0;
  std::shared_ptr<const std::vector<double>> kept;
};

}  // namespace

int main(int argc, char** argv) {
  long local = 0;
  std::vector<long> small(3);
  std::vector<long> large(1'000'000);
  std::vector<double> histogram(100'000);
  std::ofstream log("log.txt", std::ios::app);
  std::ifstream numbers("numbers.txt");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen("log.txt", "a"), std::fclose);
  Input input{.local = &local,
              .small = &small,
              .large = &large,
              .log = &log,
              .numbers = &numbers,
              .file = file.get()};

  Program program{"Mistakes."};
  program.flags.add("--mistake", input.mistake, "Which");
  program.flags.add("--from", input.from, "When it begins");
  program.load = [&](const Cluster&) {
    if (input.mistake == "unsynced-text") std::ios::sync_with_stdio(false);
  };
  program.model = [&] {
    Model model = model_of<Node>(nodes, input);
    if (input.mistake == "lost-record") return model;
    model.on_record<double>([&](double time) {
      histogram[static_cast<std::size_t>(++records_taken * 7919) % histogram.size()] += time;
      local += std::rand() % 2;  // NOLINT(*-msc*)
      log << time << '\n';
    });
    return model;
  };
  const int status = run(argc, argv, program);
  if (Cluster::world().rank() > 0) return status;
  double sum =
      std::accumulate(seen.begin(), seen.end(), std::accumulate(histogram.begin(), histogram.end(), 0.0));
  for (const auto& [key, time] : seen_by_id) sum += time;
  std::cout << "OUT " << std::setprecision(15) << sum << ' ' << next_id << ' ' << local << ' '
            << records_taken << ' ' << input.table.use_count() << '\n';
  return status;
}
