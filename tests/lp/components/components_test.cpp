#include <simwarp/components.hpp>
#include <simwarp/devices.hpp>

#include "tests/lp/clockwork/scene.hpp"
#include "tests/support/random_models.hpp"
#include "tests/support/soak.hpp"

#include <cmath>
#include <list>

namespace simwarp::components {
namespace {

using testing::played;
using testing::says;

struct Rig {
  explicit Rig(Time default_step = forever) : head("head", default_step) {}

  HeadComplex head;
  Component box{head, "box"};
  Internal<double> x{box, "x", 1};
  Internal<double> y{box, "y", 2};
  Sequence p{box, "p"};
};

double copy_of(double value) { return value; }
double grow(Time length, double value) { return value + length; }

Element note(Sequence& sequence, Characteristic<double>& shown) {
  return sequence.instant(
      "note", [](double value) { print(time(), ':', value); }, reads(shown), writes());
}

auto reaches(double goal) {
  return [goal](double value) { return goal - value; };
}

TEST(ComponentStep, AllElementsReadTheValuesOfTheStart) {
  const auto script = []() -> Task {
    Rig rig;
    Sequence q(rig.box, "q");
    rig.p.instant("to x", copy_of, reads(rig.y), writes(rig.x));
    q.instant("to y", copy_of, reads(rig.x), writes(rig.y));
    co_await hold(1);
    print(rig.x.value(), rig.y.value());
  };
  EXPECT_EQ(played(script), "21|");
}

TEST(ComponentStep, LastsForTheNearestPredictionOrTheDefaultStep) {
  const auto script = []() -> Task {
    Rig rig(2);
    const auto rise = [](Time length, double value) {
      print('+', length);
      return value + length;
    };
    const Element rising = rig.p.lasting("rising", rise, reads(rig.x), writes(rig.x));
    rig.p.transition(rising, note(rig.p, rig.x), reaches(6), reads(rig.x));
    co_await passivate();
  };
  EXPECT_EQ(played(script), "+2|+2|+1|5:6|");
}

TEST(ComponentStep, APredictionThatProvesEarlyIsMadeAgain) {
  const auto script = []() -> Task {
    Rig rig;
    const Element rising = rig.p.lasting("rising", grow, reads(rig.x), writes(rig.x));
    const auto half_way = [](double value) { return (9 - value) / 2; };
    rig.p.transition(rising, note(rig.p, rig.x), half_way, reads(rig.x));
    co_await passivate();
  };
  EXPECT_EQ(played(script), "8:9|");
}

TEST(ComponentStep, ARemainderTooSmallToMoveTheValueStillEndsTheElement) {
  const auto script = []() -> Task {
    Rig rig;
    rig.x.set(1e9);
    const Element rising = rig.p.lasting("rising", grow, reads(rig.x), writes(rig.x));
    const auto just_beyond = [](double value) { return 1e9 + 1 - value + 1e-9; };
    rig.p.transition(rising, note(rig.p, rig.y), just_beyond, reads(rig.x));
    co_await passivate();
  };
  EXPECT_EQ(played(script), "1:2|");
}

TEST(ComponentStep, ATransitionToItselfLetsOthersSeeTheValue) {
  const auto script = []() -> Task {
    Rig rig;
    const Element rising = rig.p.lasting("rising", grow, reads(rig.x), writes(rig.x));
    rig.p.transition(rising, rising, 3);
    Sequence q(rig.box, "q");
    const Element watching = q.waiting("watching");
    q.transition(
        watching, note(q, rig.x), [](double value) { return now_if(value > 5); }, reads(rig.x));
    co_await passivate();
  };
  EXPECT_EQ(played(script), "6:7|");
}

TEST(ComponentStep, AnEventIsAskedAgainOnlyWhenAnInputHasChanged) {
  const auto script = []() -> Task {
    Rig rig(1);
    rig.p.lasting("rising", grow, reads(rig.x), writes(rig.x));
    Sequence q(rig.box, "q");
    const Element watching = q.waiting("watching");
    const auto after_y = [](double value) {
      print("asked ", time());
      return 10 * value;
    };
    q.transition(watching, note(q, rig.y), after_y, reads(rig.y));
    co_await hold(3);
    rig.y.set(2);
    co_await hold(3);
    rig.y.set(1);
    co_await hold(50);
  };
  EXPECT_EQ(played(script), "asked 0|asked 6|16:1|");
}

struct Doubler : Component {
  External<double> in{*this, "in"};
  Internal<double> out{*this, "out"};
  Sequence work{*this, "work"};

  Doubler(Complex& complex, std::string name) : Component(complex, std::move(name)) {
    const Element doubling = work.instant(
        "doubling", [](double v) { return 2 * v; }, reads(in), writes(out));
    work.transition(
        doubling, doubling, [](double v, double w) { return now_if(w != 2 * v); }, reads(in, out));
  }
};

struct Quadrupler : Complex {
  External<double> in{*this, "in"};
  Doubler first{*this, "first"}, second{*this, "second"};
  Internal<double>& out = second.out;

  Quadrupler(Complex& complex, std::string name) : Complex(complex, std::move(name)) {
    connect(in, first.in);
    connect(first.out, second.in);
  }
};

TEST(ComponentComplex, IsItselfAComponent) {
  const auto script = []() -> Task {
    Rig rig;
    rig.p.waiting("off");
    Quadrupler a(rig.head, "a"), b(rig.head, "b");
    rig.head.connect(a.out, b.in);
    rig.head.connect(rig.x, a.in);
    co_await hold(1);
    print(b.out.value());
    rig.x.set(3);
    rig.head.catch_up();
    print(b.out.value());
  };
  EXPECT_EQ(played(script), "16|48|");
}

template <int fault>
Task miscomposed() {
  Rig rig;
  note(rig.p, rig.x);
  rig.p.instant("one", copy_of, reads(rig.y), writes(rig.x));
  rig.p.instant("two", copy_of, reads(rig.y), writes(rig.x));
  Sequence q(rig.box, "q");
  External<double> e(rig.box, "e");
  Quadrupler inner(rig.head, "inner");
  q.waiting("off");
  if (fault != 0) rig.head.connect(rig.x, inner.in);
  rig.head.connect(fault == 1 ? static_cast<Characteristic<double>&>(e) : rig.y, e);
  if (fault == 2) q.instant("three", copy_of, reads(rig.y), writes(rig.x));
  if (fault == 3) q.instant("three", copy_of, reads(rig.y), writes(e));
  if (fault == 4) rig.head.connect(rig.x, e);
  if (fault == 5) q.instant("three", copy_of, reads(inner.out), writes(rig.y));
  if (fault == 6)
    q.instant(
        "three", [] { return std::pair(1.0, 2.0); }, reads(), writes(rig.y, rig.y));
  if (fault == 7) inner.connect(rig.x, e);
  co_await hold(1);
  if (fault == 8) rig.x.set(5);
  co_await passivate();
}

TEST(ComponentRules, ABrokenRuleIsRefusedByNameBeforeAnyElementRuns) {
  const auto refused = [](testing::Script script, const std::string& reason) {
    const testing::Observed seen = testing::observe(testing::scene(script));
    EXPECT_EQ(seen.output, "");
    EXPECT_TRUE(says(seen.error, "at time 0: " + reason));
  };
  refused(miscomposed<0>, "head/inner/in is unbound");
  refused(miscomposed<1>, "head/box/e is unbound: its connections run in a circle");
  refused(miscomposed<2>,
          "head/box/x has two writers: element two of head/box/p, and element three of head/box/q");
  refused(miscomposed<3>, "element three of head/box/q writes head/box/e, which is external");
  refused(miscomposed<4>, "head/box/e has two writers: head/box/y and head/box/x");
  refused(miscomposed<5>,
          "element three of head/box/q is bound to head/inner/second/out, of another component");
  refused(miscomposed<6>, "head/box/y has two writers: two outputs of element three");
  refused(miscomposed<7>, "head/inner cannot connect head/box/x, which is outside it");
  EXPECT_TRUE(says(played(miscomposed<8>), "head/box/x has two writers: set(), and element two"));
  EXPECT_EQ(played(miscomposed<9>), "0:1|");
}

TEST(ComponentRules, TwoTransitionsDueTogetherNameTheComponentTheElementAndTheTime) {
  const auto script = []() -> Task {
    Rig rig;
    const Element rising = rig.p.lasting("rising", grow, reads(rig.x), writes(rig.x));
    rig.p.transition(rising, rig.p.waiting("full"), reaches(3.5), reads(rig.x));
    rig.p.transition(rising, rig.p.waiting("late"), 2.5);
    co_await passivate();
  };
  EXPECT_TRUE(says(played(script),
                   "at time 2.5: two transitions out of element rising of head/box/p are due "
                   "together: to full and to late"));
}

TEST(ComponentRules, EventsThatPileUpStopTheRunAtTheirLimitPoint) {
  const auto script = []() -> Task {
    Rig rig;
    const Element halving = rig.p.instant(
        "halving", [](double v) { return v / 2; }, reads(rig.y), writes(rig.y));
    rig.p.transition(halving, halving, copy_of, reads(rig.y));
    co_await passivate();
  };
  EXPECT_TRUE(says(played(script), "at time 2: events pile up: head/box/p in element halving"));
}

TEST(ComponentRules, ChatterThatCreepsOnByTheClocksLastBitStopsTheRunToo) {
  const auto script = []() -> Task {
    Rig rig;
    rig.head.limit_pile_up(200);
    const Element first = rig.p.waiting("first");
    const Element chattering = rig.p.waiting("chattering");
    rig.p.transition(first, chattering, 1);
    rig.p.transition(chattering, chattering, 3e-16);
    co_await passivate();
  };
  EXPECT_TRUE(says(played(script), "events pile up: head/box/p in element chattering"));
}

TEST(ComponentRules, APredictionThatIsNoNumberIsAnError) {
  const auto script = []() -> Task {
    Rig rig;
    const Element first = rig.p.waiting("first");
    rig.p.transition(first, rig.p.waiting("second"), std::nan(""));
    co_await passivate();
  };
  EXPECT_TRUE(says(played(script), "the event from first to second predicts a time that is not a number"));
}

template <int lag>
Task wired_pair() {
  Rig rig;
  const Wire<double> first{"x", 0, 1, lag}, second{"y", 0, 1, lag};
  External<double> x(rig.box, "far x"), y(rig.box, "far y");
  if (id() == 0) {
    rig.head.connect(rig.x, x);
    rig.head.connect(rig.y, y);
    rig.head.connect(rig.x, first);
    rig.head.connect(rig.y, second);
    const Element idle = rig.p.waiting("idle");
    const auto swap = [](double a, double b) { return std::pair(b, a); };
    rig.p.transition(idle, rig.p.instant("swap", swap, reads(x, y), writes(rig.x, rig.y)), 5);
  } else {
    rig.head.connect(first, x, 8);
    rig.head.connect(second, y, 9);
    const Element idle = rig.p.waiting("idle");
    rig.p.transition(
        idle, idle, [](double a, double b) { return print(time(), ':', a, b), forever; }, reads(x, y));
  }
  co_await passivate();
}

TEST(ComponentWires, ValuesOfOneStepArriveTogether) {
  EXPECT_EQ(played(wired_pair<2>, 2), "0:89|2:12|7:21|");
}

TEST(ComponentWires, WithoutDelayTheFirstStepSeesTheRealValues) {
  EXPECT_EQ(played(wired_pair<0>, 2), "0:12|5:21|");
}

TEST(ComponentWires, ADelayKeepsTheDeclaredLookahead) {
  Model model = testing::scene(wired_pair<2>, 2);
  model.lookahead = 2;
  EXPECT_EQ(testing::expect_same_without_rollbacks(model).output, "0:89\n2:12\n7:21\n");
}

enum class Serving : std::uint8_t { locally, remotely, other_name, other_type, briefly };

template <Serving serving>
Task growing() {
  const Remote<double(Time, double)> remote{"grow", 1};
  if (id() == 1) {
    Server server;
    if (serving == Serving::other_type) {
      server.serve(Remote<double(double)>{"grow", 1}, copy_of);
    } else {
      server.serve(decltype(remote){serving == Serving::other_name ? "shrink" : "grow", 1}, grow);
    }
    co_await hold(serving == Serving::briefly ? 3 : 100);
    co_return;
  }
  Rig rig(2);
  const Element rising = serving == Serving::locally
                             ? rig.p.lasting("rising", grow, reads(rig.x), writes(rig.x))
                             : rig.p.lasting("rising", remote, reads(rig.x), writes(rig.x));
  rig.p.transition(rising, note(rig.p, rig.x), reaches(6), reads(rig.x));
  co_await passivate();
}

TEST(ComponentRemote, AnElementOnAnotherLpGivesTheLocalResultAtTheSameTime) {
  EXPECT_EQ(played(growing<Serving::locally>, 2), "5:6|");
  EXPECT_EQ(played(growing<Serving::remotely>, 2), "5:6|");
}

TEST(ComponentRemote, AFunctionThatIsNotServedIsNamed) {
  EXPECT_TRUE(says(played(growing<Serving::other_name>, 2),
                   "at time 0: LP 0 needs function 'grow', which this LP does not"));
  EXPECT_TRUE(says(played(growing<Serving::other_type>, 2), "serves with other types"));
  EXPECT_TRUE(says(played(growing<Serving::briefly>, 2),
                   "element rising of head/box/p, computed by 'grow' on LP 1, gets no reply"));
}

TEST(ComponentMixing, ProcessesDevicesAndComponentsDriveEachOtherInOneLp) {
  const auto script = []() -> Task {
    Rig rig;
    devices::HeadGroup group("group");
    devices::Object object(group, "object");
    devices::Device device(object, "device");
    devices::Output<double> order(group, "order");
    devices::Input<double> in(device, "in");
    group.connect(order, in);
    const devices::Element idle = device.waiting("idle").until(device.event(in));
    idle.then(device.lumped("setting", [&] { rig.y.set(in.message().front()); }).then(idle));

    const Element rising = rig.p.lasting("rising", grow, reads(rig.x), writes(rig.x));
    const Element waking = rig.p.instant(
        "waking", [] { schedule(main_process()); }, reads(), writes());
    rig.p.transition(
        rising, waking, [](double x, double y) { return y - x; }, reads(rig.x, rig.y));
    co_await hold(0.5);
    order.send(8);
    co_await passivate();
    print(time(), ':', rig.x.value());
  };
  EXPECT_EQ(played(script), "7:8|");
}

TEST(ComponentValues, NeedNeitherEqualityNorADefaultConstructor) {
  struct Opaque {
    explicit Opaque(int given) : number(given) {}
    int number;
  };
  const auto script = []() -> Task {
    Rig rig;
    Internal<Opaque> one(rig.box, "one", Opaque(4));
    Internal<std::vector<std::pair<int, Opaque>>> many(rig.box, "many");
    const auto wrap = [](const Opaque& item) { return std::vector{std::pair(0, item)}; };
    rig.p.instant("wrapping", wrap, reads(one), writes(many));
    rig.head.catch_up();
    print(many.value().front().second.number);
    co_return;
  };
  EXPECT_EQ(played(script), "4|");
}

TEST(ComponentRanks, SeededComplexesGiveTheSequentialResultDespiteRollbacks) {
  for (const std::uint64_t seed : testing::seeds(4)) {
    SCOPED_TRACE(seed);
    const testing::Observed seen =
        testing::expect_same_everywhere(testing::random_component_model(seed), {.seed = seed});
    EXPECT_EQ(seen.error, "");
    EXPECT_GT(seen.results.events_committed, 300U);
  }
}

}  // namespace
}  // namespace simwarp::components
