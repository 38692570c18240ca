#include <simwarp/components.hpp>
#include <simwarp/devices.hpp>

#include "tests/support/random_models.hpp"

#include <list>
#include <tuple>

namespace simwarp::testing {
namespace layered {

/// Whole quarters, so that many moments coincide.
Time quarters(Random& random, int least) { return 0.25 * static_cast<double>(random.randint(least, 8)); }

/// Both ends work out the same wire: the `number`th goes one or two LPs onward.
template <class T>
Wire<T> wire_at(std::uint64_t seed, int number, bool incoming) {
  const LpId hop = 1 + number % 2;
  const LpId from = incoming ? (id() + 2 * lp_count() - hop) % lp_count() : id();
  Random shape(seed * 1000 + static_cast<std::uint64_t>(from * 10 + number));
  return {std::to_string(number), from, (from + hop) % lp_count(), shape.draw(0.5) ? 0 : quarters(shape, 1)};
}

struct Talker : devices::Device {
  devices::Input<std::string> words{*this, "words"};
  devices::Input<int> numbers{*this, "numbers"};
  devices::Output<std::string> say{*this, "say"};
  devices::Output<int> count{*this, "count"};
  Random random = stream(path());
  std::list<std::string> heard;
  double level = 0;
  Time next_look = 0;

  Talker(devices::Object& object, int number) : Device(object, std::to_string(number)) {
    using namespace devices;
    const Event spoken = event(words);
    const Event counted = event(numbers);
    const auto any_time = [this] { return Timer::lock(delay(quarters(random, 1))); };
    const Element filling = distributed("filling", any_time, [this](Time length) {
      level += length * static_cast<double>(1 + numbers.message().size());
      add_to_digest(level);
    });
    const Element speaking = conditional("speaking", any_time, [this] {
      for (std::int64_t i = random.randint(0, 3); i > 0; --i) say.send(path() + std::to_string(level));
      say.send();
      count.send(static_cast<int>(heard.size()));
    });
    const auto look = [this] {
      return next_look > element_began() + 1 ? Timer::end(at(next_look)) : Timer::interrupt(at(next_look));
    };
    const Element looking =
        conditional("looking", look, [this] { next_look = time() + quarters(random, 1); });
    const Element noting = lumped("noting", [this] {
      for (const std::string& word : words.message()) add_to_digest(heard.emplace_back(word));
      while (heard.size() > 5) heard.pop_front();
      if (random.draw(0.2)) say.send("echo");
    });
    filling.until(spoken);
    looking.until(counted);
    automaton([=, this](Element, Event highest) {
      if (highest == spoken) return noting;
      return highest == counted ? filling : random.draw(0.7) ? speaking : looking;
    });
  }

  void show(devices::Fields& fields) const override {
    fields("heard", heard);
    fields("level", level);
  }
};

struct Talkers : LogicalProcess {
  devices::HeadGroup head{"head"};
  devices::Object object{head, "object"};
  devices::Output<int> nudge{head, "nudge"};
  std::list<Talker> talkers;

  explicit Talkers(std::uint64_t seed) {
    for (int number = 0; number < 2 + static_cast<int>(seed % 3); ++number) {
      Talker& talker = talkers.emplace_back(object, number);
      head.connect(talker.say, wire_at<std::string>(seed, number, false));
      head.connect(wire_at<std::string>(seed, number, true), talker.words);
      head.connect(talkers.front().count, talker.numbers);
    }
    head.connect(nudge, talkers.back().numbers);
    head.connect(talkers.back().count, wire_at<int>(seed, 9, false));
    head.connect(wire_at<int>(seed, 9, true), talkers.front().numbers);
    head.dump_at(7.5, seed % 2 == 0 ? devices::Format::json : devices::Format::text);
  }

  Task main() override {
    Random random = stream("main");
    for (;;) {
      co_await hold(3 * quarters(random, 1));
      nudge.send(1);
    }
  }

  void finish() override { print(head.dump()); }
};

using Mixing = components::Remote<std::tuple<double, std::string>(double, const std::string&)>;

struct Tank : components::Component {
  components::Internal<double> level{*this, "level"}, rate{*this, "rate", 1}, target{*this, "target", 1};
  components::Internal<double> bias{*this, "bias"};
  components::Internal<std::string> label{*this, "label", "new"};
  components::External<double> other_rate{*this, "other rate"};
  components::External<std::string> other_label{*this, "other label"};
  components::Sequence flow{*this, "flow"}, naming{*this, "naming"};
  components::Internal<double> mixed{*this, "mixed"};
  Random random = stream(path());

  Tank(components::Complex& complex, int number) : Component(complex, std::to_string(number)) {
    using namespace components;
    const auto fill = [](Time length, double x, double a, double b) { return x + (a + b / 4) * length; };
    const auto until_full = [](double x, double goal, double a, double b) {
      return (goal - x) / (a + b / 4);
    };
    const auto refill = [this](double x, double extra, double mix) {
      add_to_digest(x + mix);
      return std::tuple(0.0, quarters(random, 1) + extra, quarters(random, 2));
    };
    const Element filling = flow.lasting("filling", fill, reads(level, rate, other_rate), writes(level));
    const Element full = flow.instant("full", refill, reads(level, bias, mixed), writes(level, target, rate));
    flow.transition(filling, full, until_full, reads(level, target, rate, other_rate));
    flow.transition(full, filling);

    const Mixing mixing{"mixing", random.randint(0, lp_count() - 1)};
    const Element asking = naming.instant("asking", mixing, reads(level, other_label), writes(mixed, label));
    naming.transition(asking, asking, quarters(random, 3));
  }
};

struct Tanks : LogicalProcess {
  components::HeadComplex head;
  components::Server server;
  std::list<Tank> tanks;
  int served = 0;

  explicit Tanks(std::uint64_t seed) : head("head", seed % 2 == 0 ? 0.5 : forever) {
    server.serve(Mixing{"mixing", id()}, [this](double x, const std::string& text) {
      ++served;
      return std::tuple(x + served, std::to_string(served) + text.substr(0, 30));
    });
    for (int number = 0; number < 1 + static_cast<int>(seed % 3); ++number) {
      Tank& tank = tanks.emplace_back(head, number);
      head.connect(tank.rate, wire_at<double>(seed, number, false));
      head.connect(wire_at<double>(seed, number, true), tank.other_rate, 1);
      head.connect(tank.label, wire_at<std::string>(seed, number + 5, false));
      head.connect(wire_at<std::string>(seed, number + 5, true), tank.other_label);
    }
  }

  Task main() override {
    Random random = stream("main");
    for (;;) {
      co_await hold(2 * quarters(random, 1));
      tanks.front().bias.set(quarters(random, 0));
    }
  }

  void finish() override {
    head.catch_up();
    print(tanks.back().level.value(), ' ', tanks.back().label.value());
  }
};

template <class Lp>
Model seeded(std::uint64_t seed) {
  Model model = model_of<Lp>(5 + static_cast<LpId>(seed % 4), seed);
  model.end = 20.1;  // within a step
  return model;
}

}  // namespace layered

Model random_device_model(std::uint64_t seed) { return layered::seeded<layered::Talkers>(seed); }
Model random_component_model(std::uint64_t seed) { return layered::seeded<layered::Tanks>(seed); }

}  // namespace simwarp::testing
