#include <simwarp/devices.hpp>

#include "tests/lp/clockwork/scene.hpp"
#include "tests/support/random_models.hpp"
#include "tests/support/soak.hpp"

#include <cmath>
#include <list>
#include <map>
#include <optional>

namespace simwarp::devices {
namespace {

using testing::played;
using testing::says;

struct Rig {
  HeadGroup head{"head"};
  Object object{head, "object"};
  Device a{object, "a"};
  Device b{object, "b"};
};

auto lasts(Time span) {
  return [span] { return Timer::lock(delay(span)); };
}

void once(Device& device, Element element) { element.then(device.waiting("over")); }

/// Ends a step of the complex at each multiple of `period`.
void tick(Device& device, Time period, Algorithm algorithm = {}) {
  const Element ticking = device.conditional("ticking", lasts(period), std::move(algorithm));
  ticking.then(ticking);
}

template <class T>
void listen(Device& device, Input<T>& input, Algorithm algorithm) {
  const Event arrival = device.event(input);
  const Element idle = device.waiting("idle").until(arrival);
  const Element taking = device.lumped("taking", std::move(algorithm));
  device.automaton([=](Element, Event highest) { return highest == arrival ? taking : idle; });
}

TEST(DeviceElements, ADistributedAlgorithmRunsOnEveryStepThatItSpans) {
  const auto script = []() -> Task {
    Rig rig;
    tick(rig.a, 2);
    once(rig.b, rig.b.distributed("d", lasts(5), [](Time length) { print(time(), '+', length); }));
    co_await passivate();
  };
  EXPECT_EQ(played(script), "2+2|4+2|5+1|");
}

TEST(DeviceElements, AConditionalAlgorithmRunsOnlyAtTheMomentsOfItsOwnTimer) {
  const auto script = []() -> Task {
    Rig rig;
    tick(rig.a, 2);
    const auto timer = [] { return time() < 3 ? Timer::interrupt(at(3)) : Timer::end(at(7)); };
    once(rig.b, rig.b.conditional("c", timer, [](Time length) { print(time(), '+', length); }));
    co_await passivate();
  };
  EXPECT_EQ(played(script), "3+3|7+4|");
}

TEST(DeviceElements, ALumpedElementMakesAStepOfNoLength) {
  const auto script = []() -> Task {
    Rig rig;
    once(rig.a, rig.a.lumped("l", [] { print("lumped at ", time()); }));
    once(rig.b, rig.b.distributed("d", lasts(5), [](Time length) { print(length); }));
    co_await passivate();
  };
  EXPECT_EQ(played(script), "lumped at 0|0|5|");
}

TEST(DeviceTimers, ATimerIsAskedAtEveryStepUntilItLocks) {
  const auto script = []() -> Task {
    Rig rig;
    tick(rig.a, 1);
    const auto timer = [] {
      print("asked ", time());
      return time() < 1 ? Timer::never() : time() < 2 ? Timer::end(at(9)) : Timer::lock(delay(3));
    };
    once(rig.b, rig.b.conditional("c", timer, [] { print("ended ", time()); }));
    co_await passivate();
  };
  EXPECT_EQ(played(script), "asked 0|asked 1|asked 2|ended 5|");
}

TEST(DeviceTimers, ATimeThatIsNoNumberNamesTheDeviceAndElement) {
  const auto script = []() -> Task {
    Rig rig;
    tick(rig.a, 1);
    tick(rig.b, std::nan(""));
    co_await passivate();
  };
  EXPECT_TRUE(says(played(script), "head/object/b in element ticking, at time 0: the timer names"));
}

TEST(DeviceSignals, ASignalIsSeenInTheNextStepOnlyWhateverTheOrderOfDevices) {
  const auto script = []() -> Task {
    Rig rig;
    Device c(rig.object, "c");
    Output<int> out(rig.b, "out");
    Input<int> early(rig.a, "in");
    Input<int> late(c, "in");
    rig.head.connect(out, early);
    rig.head.connect(out, late);
    tick(rig.b, 1, [&] {
      if (time() == 1) out.send_all({4, 5});
    });
    const auto timer = [&] {
      if (early) print("timer ", time());
      return Timer::end(at(3));
    };
    once(rig.a, rig.a.distributed("d", timer, [&] { print('a', early.message().size()); }));
    once(c, c.distributed("d", lasts(3), [&] { print('c', late.message().size()); }));
    co_await passivate();
  };
  EXPECT_EQ(played(script), "a0|c0|timer 1|a2|c2|a0|c0|");
}

TEST(DeviceSignals, TheAutomatonGetsTheFinishedElementAndTheHighestEventThatHolds) {
  const auto script = []() -> Task {
    Rig rig;
    Output<> send_x(rig.a, "x"), send_y(rig.a, "y");
    Input<> x(rig.b, "x"), y(rig.b, "y");
    rig.head.connect(send_x, x);
    rig.head.connect(send_y, y);
    tick(rig.a, 1, [&] {
      if (time() == 1 || time() == 3) send_x.send();
      if (time() == 2 || time() == 3) send_y.send();
    });
    const Event both = rig.b.event([&] { return x && y; });
    const Event only_y = rig.b.event(y);
    const Event only_x = rig.b.event(x);
    const Element working = rig.b.conditional("working", lasts(1));
    const Element over = rig.b.waiting("over");
    rig.b.automaton([=](Element finished, Event event) {
      print(finished.name(), event == both ? " both" : event == only_x ? " x" : event == only_y ? " y" : "");
      return event == Event() ? over : working;
    });
    co_await passivate();
  };
  EXPECT_EQ(played(script), "working x|working y|working both|working|");
}

TEST(DeviceSignals, UntilEndsEvenALockedElementAndItsOldEndIsForgotten) {
  const auto script = []() -> Task {
    Rig rig;
    Output<> out(rig.a, "out");
    Input<> in(rig.b, "in");
    rig.head.connect(out, in);
    once(rig.a, rig.a.conditional("c", lasts(2), [&] { out.send(); }));
    const Element first = rig.b.conditional("first", lasts(5), [] { print("first ended"); });
    const Element second = rig.b.conditional("second", lasts(9), [] { print(time()); });
    first.until(rig.b.event(in)).then(second);
    once(rig.b, second);
    co_await passivate();
  };
  EXPECT_EQ(played(script), "11|");
}

TEST(DeviceSignals, ProcessesAndDevicesWakeEachOther) {
  const auto script = []() -> Task {
    Rig rig;
    Output<int> order(rig.head, "order");
    Input<int> in(rig.a, "in");
    rig.head.connect(order, in);
    listen(rig.a, in, [&] { schedule(main_process(), delay(in.message()[0] + in.message()[1])); });
    once(rig.b, rig.b.distributed("d", lasts(10), [](Time length) { print("step ", length); }));
    co_await hold(1);
    order.send(2);
    order.send(3);
    co_await passivate();
    print("woken ", time());
  };
  EXPECT_EQ(played(script), "step 1|step 0|woken 6|");
}

TEST(DeviceWires, SignalsOfOneStepArriveTogetherAndEndTheStepThere) {
  const auto script = []() -> Task {
    Rig rig;
    const Wire<std::string> words{"words", 0, 1, 0.5};
    const Wire<> bell{"bell", 0, 1, 0.5};
    Output<std::string> say(rig.a, "say");
    Output<> ring(rig.a, "ring");
    Input<std::string> hear(rig.a, "hear");
    Input<> rung(rig.a, "rung");
    if (id() == 0) {
      rig.head.connect(say, words);
      rig.head.connect(ring, bell);
      once(rig.a, rig.a.conditional("c", lasts(1), [&] {
        say.send_all({"good", "day"});
        ring.send();
      }));
      rig.b.waiting("off");
    } else {
      rig.head.connect(words, hear);
      rig.head.connect(bell, rung);
      listen(rig.a, hear, [&] { print(hear.message()[0], hear.message()[1], rung ? '!' : '?'); });
      once(rig.b, rig.b.distributed("d", lasts(4), [](Time length) { print(length); }));
    }
    co_await passivate();
  };
  EXPECT_EQ(played(script, 2), "1.5|goodday!|0|2.5|");
}

template <int fault>
Task miswired() {
  HeadGroup head("head");
  Object object(head, "object");
  Device device(object, "device");
  device.waiting("off");
  Output<int> out(device, "out");
  Input<int> in(device, "in");
  Input<double> real(device, "real");
  if (id() == 0 && fault != 0) head.connect(out, Wire<int>{"w", 0, fault == 4 ? 2 : 1, 3});
  if (id() == 1 && fault == 0) head.connect(Wire<int>{"w", 0, 1, 3}, in);
  if (id() == 1 && fault == 2) head.connect(Wire<double>{"w", 0, 1, 3}, real);
  if (id() == 1 && fault == 3) head.connect(Wire<int>{"w", 0, 1, 2e3}, in);
  co_await passivate();
}

TEST(DeviceWires, AWireWhoseEndsDisagreeIsRefusedByName) {
  EXPECT_TRUE(
      says(played(miswired<0>, 2), "head/object/device/in is unbound: LP 0 connects nothing to wire 'w'"));
  EXPECT_TRUE(says(played(miswired<1>, 2), "wire 'w' from LP 0 is not connected"));
  EXPECT_TRUE(says(played(miswired<2>, 2), "another type there than at head/object/device/real"));
  EXPECT_TRUE(says(played(miswired<3>, 2), "another delay"));
  EXPECT_TRUE(says(played(miswired<4>, 2), "leaves the model"));
}

TEST(DevicePileUp, AnEndlessChainOfLumpedElementsStopsTheRun) {
  const auto script = []() -> Task {
    Rig rig;
    tick(rig.a, 1);
    const Element first = rig.b.conditional("first", lasts(2.5));
    const Element spinning = rig.b.lumped("spinning", {});
    first.then(spinning);
    spinning.then(spinning);
    co_await passivate();
  };
  EXPECT_TRUE(says(played(script), "at time 2.5: events pile up: head/object/b in element spinning"));
}

TEST(DevicePileUp, AnEndlessEchoBetweenLpsStopsTheRun) {
  const auto script = []() -> Task {
    Rig rig;
    rig.head.limit_pile_up(50);
    Output<> out(rig.a, "out");
    Input<> in(rig.a, "in");
    rig.head.connect(out, Wire<>{"w", id(), 1 - id()});
    rig.head.connect(Wire<>{"w", 1 - id(), id()}, in);
    once(rig.a, rig.a.distributed("echoing", lasts(10), [&] { out.send(); }));
    tick(rig.b, 1);
    co_await passivate();
  };
  EXPECT_TRUE(says(played(script, 2), "at time 1: events pile up: head/object/a in element echoing"));
}

template <int fault>
Task misbuilt() {
  Rig rig;
  Output<> out(rig.a, "out");
  tick(rig.b, 1);
  if (fault == 1) rig.a.lumped("l", {});
  if (fault >= 2)
    once(rig.a, rig.a.conditional("c", [&] {
      if (fault == 2) out.send();
      return Timer::never();
    }));
  if (fault == 3) Device(rig.object, "fleeting").waiting("off");
  if (fault == 4) rig.a.waiting("w").then(rig.b.waiting("v"));
  if (fault == 5) print(HeadGroup("other").name());
  co_await hold(1);
  const Object late(rig.head, "late");
}

TEST(DeviceStructure, MistakesAreRefusedByName) {
  EXPECT_TRUE(says(played(misbuilt<0>), "device head/object/a has no element"));
  EXPECT_TRUE(says(played(misbuilt<1>), "nothing follows element l of head/object/a"));
  EXPECT_TRUE(says(played(misbuilt<2>), "only an algorithm may send head/object/a/out"));
  EXPECT_TRUE(says(played(misbuilt<3>), "fleeting has been destroyed"));
  EXPECT_TRUE(says(played(misbuilt<4>), "element w of head/object/a needs a successor in that device"));
  EXPECT_TRUE(says(played(misbuilt<5>), "other is a second head"));
  EXPECT_TRUE(says(played(misbuilt<6>), "head/late comes too late"));
}

struct Rating {
  double rate;
  void show(Fields& fields) const { fields("rate", rate); }
};

struct Pump : Device {
  double pumped = 0;
  std::list<Rating> log;
  std::optional<Rating> spare;
  std::map<std::string, bool> notes{{"a\"b", true}};
  Input<int> in{*this, "in"};

  Pump(Object& object, const Class<Rating>& rating) : Device(object, "pump", rating) {
    once(*this, distributed("pumping", lasts(10), [this, &rating](Time length) {
      pumped += rating->rate * length;
      log.push_back({length});
    }));
  }

  void show(Fields& fields) const override {
    fields("pumped", pumped);
    fields("log", log);
    fields("spare", spare);
    fields("notes", notes);
  }
};

TEST(DeviceDump, ShowsTheTreeWithItsDataAtTheChosenTime) {
  const auto script = []() -> Task {
    const Class<Rating> big("big", {2});
    HeadGroup head("head");
    Group group(head, "group");
    Object object(group, "object");
    Pump pump(object, big);
    Output<int> out(head, "out");
    head.connect(out, pump.in);
    head.dump_at(1.5);
    co_await hold(4);
    out.send(7);
    print(head.dump(Format::json));
  };
  EXPECT_EQ(played(script),
            "LP 0 at time 1.5|group head|  group group|    object object|"
            "      device pump of class big: pumping since 0, locked end at 10|        constant rate = 2.0|"
            R"(        pumped = 3.0|        log = [{"rate":1.5}]|        spare = null|)"
            R"(        notes = [["a\"b",true]]|)"
            R"({"format":1,"lp":0,"time":4.0,"tree":{"name":"head","kind":"group","phase":{},"children":[)"
            R"({"name":"group","kind":"group","phase":{},"children":[)"
            R"({"name":"object","kind":"object","phase":{},"children":[)"
            R"({"name":"pump","kind":"device","class":"big","constants":{"rate":2.0},"phase":{"pumped":8.0,)"
            R"("log":[{"rate":1.5},{"rate":2.5}],"spare":null,"notes":[["a\"b",true]]},)"
            R"("element":{"name":"pumping","began":0.0,"next":"locked end","at":10.0},)"
            R"("signals":{"in":[7]}}]}]}]}}|)");
}

TEST(DeviceCost, AStepCallsNothingOfDevicesThatWaitOrAreLocked) {
  const auto script = []() -> Task {
    HeadGroup head("head");
    Object object(head, "object");
    std::list<Device> devices;
    int calls = 0;
    tick(devices.emplace_back(object, "busy"), 1);
    for (int i = 0; i < 100; ++i) {
      Device& device = devices.emplace_back(object, "slow");
      const auto timer = [&] { return ++calls, Timer::lock(at(500)); };
      once(device,
           device.conditional("c", timer, [&] { ++calls; }).until(device.event([&] { return ++calls < 0; })));
    }
    co_await hold(50);
    print(calls);
  };
  EXPECT_EQ(played(script), "100|");
}

TEST(DeviceRanks, SeededComplexesGiveTheSequentialResultDespiteRollbacks) {
  for (const std::uint64_t seed : testing::seeds(4)) {
    SCOPED_TRACE(seed);
    const testing::Observed seen =
        testing::expect_same_everywhere(testing::random_device_model(seed), {.seed = seed});
    EXPECT_EQ(seen.error, "");
    EXPECT_GT(seen.results.events_committed, 300U);
  }
}

}  // namespace
}  // namespace simwarp::devices
