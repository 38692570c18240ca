#include "tests/support/random_models.hpp"

#include <string>
#include <vector>

namespace simwarp::testing {
namespace {

struct Reading {
  double value;
};

/// Its statistics are born and die with it.
struct Surveyor : Process {
  Time stay;
  explicit Surveyor(Time given) : stay(given) {}

  Task body() override {
    Level present{"surveyors", 1};
    Histogram stays{"stays", 0, 3, 6};
    co_await hold(stay);
    stays.add(stay);
    present.add(stay);
    co_await hold(stay);
  }
};

struct Observatory : LogicalProcess {
  Random random;
  Counter readings{"readings"};
  Quantiles values{"values"};
  Level latest{"latest " + std::to_string(id() % 2)};
  std::vector<Tally> recent;

  explicit Observatory(std::uint64_t seed) : random(stream(std::to_string(seed))) {
    if (id() % 2 == 1) random = random.antithetic();
    on<Reading>([this](Reading reading) { take(reading.value); });
    pass_on();
    pass_on();
  }

  Task main() override {
    const Time life = random.draw(0.2) ? random.uniform(10, 40) : forever;
    while (time() < life) {
      co_await activate(create<Surveyor>(random.erlang(1, 1.5)));
      co_await hold(2);
    }
  }

  void take(double value) {
    readings.add(random.poisson(random.empirical({0.5, 50})));
    values.add(value);
    latest.set(value);
    if (recent.size() > 5) recent.erase(recent.begin() + random.randint(0, 5));
    recent.emplace_back("recent").add(latest.integral());
    if (random.draw(0.01)) reset_statistics();
    if (random.draw(0.02)) values.reset();
    add_to_digest(values.count() > 0 ? values.quantile(0.5) : 0);
    pass_on();
  }

  void pass_on() {
    const double value = random.draw(0.5) ? random.gamma(0.3, 1e3) : random.linear({0, 0.5, 1}, {-9, 0, 1});
    const auto wait = static_cast<Time>(random.histd({1, 2, 1}) * random.discrete({0.1, 0.8}));
    send(random.randint(0, lp_count() - 1), delay(wait), Reading{value});
  }
};

}  // namespace

Model random_statistics_model(std::uint64_t seed) {
  Random shape(seed);
  Model model = model_of<Observatory>(shape.randint(4, 9), seed);
  model.warmup = shape.empirical({0, 5, 7.5});
  model.end = 50;
  return model;
}

}  // namespace simwarp::testing
