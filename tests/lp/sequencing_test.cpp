// detach, call and resume; inner; and statements on processes of other LPs.
#include "tests/lp/story.hpp"

#include <functional>
#include <memory>

namespace simwarp::testing {
namespace {

struct Script : Coroutine {
  Script() = default;
  explicit Script(std::function<Task()> given) : text(std::move(given)) {}
  Task body() override { return text(); }
  std::function<Task()> text;
};

Task transferring(Transfer transfer) { co_await transfer; }

TEST(Coroutine, DetachReturnsToTheLatestCallerAndACalledOneMayHold) {
  EXPECT_EQ(story([]() -> Task {
              Script script([]() -> Task {
                say("a");
                co_await transferring(detach());
                co_await hold(2);
                say("b");
              });
              co_await call(script);
              say(script.state() == Coroutine::State::detached);
              co_await join(spawn(transferring(call(script))));
              say(script.terminated());
            }),
            "0:a 0:1 2:b 2:1");
}

TEST(Coroutine, DetachInAResumedOneContinuesTheMainComponentNotTheResumer) {
  EXPECT_EQ(story([]() -> Task {
              Script second;
              second.text = [&]() -> Task {
                co_await resume(second);  // does nothing
                say("second");
                co_await detach();
              };
              Script first([&]() -> Task {
                co_await resume(second);
                say("first");
              });
              co_await resume(first);
              say("main");
              co_await call(first);
              say("main");
            }),
            "0:second 0:main 0:first 0:main");
}

TEST(Coroutine, DetachAndResumeSuspendTheWholeCallChain) {
  EXPECT_EQ(story([]() -> Task {
              Script outer;
              Script other([]() -> Task {
                say("other");
                co_return;
              });
              Script nested([&]() -> Task {
                co_await outer.detach();
                say("nested");
                co_await resume(other);
                say("nested");
              });
              outer.text = [&]() -> Task {
                co_await call(nested);
                say("outer");
              };
              co_await call(outer);
              say(nested.state() == Coroutine::State::attached);
              co_await call(outer);
              say("main");
            }),
            "0:1 0:nested 0:other 0:nested 0:outer 0:main");
}

TEST(Coroutine, HasTheStandardsErrors) {
  const auto errors = [](std::initializer_list<std::pair<const char*, const char*>> cases) {
    std::string text;
    for (const auto& [verb, state] : cases) {
      text += std::string(" 0:") + verb + " of simwarp::testing::Script, which is " + state;
    }
    return text;
  };
  EXPECT_EQ(story([]() -> Task {
              co_await say_error(transferring(call(nullptr)));
              co_await say_error(transferring(resume(nullptr)));
              say_error_of([] { return detach(); });
              Script attached;
              Script resumed([&]() -> Task {
                co_await say_error(transferring(call(resumed)));
                co_await say_error(transferring(attached.detach()));
                co_await join(spawn(say_error(transferring(resume(resumed)))));
              });
              attached.text = [&]() -> Task {
                co_await say_error(transferring(call(attached)));
                co_await say_error(transferring(resume(attached)));
                co_await say_error(transferring(resumed.detach()));
                co_await resume(resumed);
              };
              co_await call(attached);
              co_await say_error(transferring(call(attached)));
              co_await say_error(transferring(resume(attached)));
              co_await say_error(transferring(attached.detach()));
            }),
            "0:call of none 0:resume of none 0:detach outside any coroutine: a process passivates instead" +
                errors({{"call", "attached"},
                        {"resume", "attached"},
                        {"detach", "detached"},
                        {"call", "resumed"},
                        {"detach", "not operating"},
                        {"resume", "resumed in another process"},
                        {"call", "terminated"},
                        {"resume", "terminated"},
                        {"detach", "terminated"}}));
}

TEST(Coroutine, AnExceptionGoesWhereControlGoes) {
  EXPECT_EQ(story([]() -> Task {
              const auto thrower = []() -> Task {
                co_await hold(1);
                throw Error("oops");
              };
              co_await say_error(transferring(call(create<Script>(thrower))));
              co_await say_error(transferring(resume(create<Script>(thrower))));
            }),
            "1:oops 2:oops");
}

TEST(Coroutine, ItAndItsProcessMayEachBeDestroyedFirst) {
  EXPECT_EQ(story([]() -> Task {
              Store<int> store;
              const auto waiter = [&]() -> Task {
                const Farewell farewell("unwound");
                co_await store.get();
              };
              auto script = std::make_unique<Script>(waiter);
              spawn(say_error(transferring(call(*script))));
              co_await hold(1);
              script.reset();
              Script survivor(waiter);
              auto host = std::make_unique<Mortal>(transferring(resume(survivor)));
              co_await hold(1);
              host.reset();
              say(survivor.terminated(), store.waiting_to_get());
            }),
            "1:unwound 1:the coroutine that was called or resumed has been destroyed 2:unwound 2:10");
}

struct Burrow : Coroutine {
  explicit Burrow(int given) : depth(given) {}
  Task body() override {
    if (depth == 0) co_await passivate();
    Burrow deeper(depth - 1);
    co_await call(deeper);
  }
  int depth;
};

TEST(Coroutine, ADeepChainUnwindsWithoutRecursion) {
  EXPECT_EQ(story([]() -> Task {
              Burrow top(30'000);
              auto host = std::make_unique<Mortal>(transferring(call(top)));
              co_await hold(1);
              host.reset();
              say(top.terminated());
            }),
            "1:1");
}

struct Vehicle : Process {
  explicit Vehicle(Time given) : trip(given) {}
  Task body() override {
    say("(vehicle");
    co_await inner(this);
    say("vehicle)");
  }
  Time trip;
};

struct Lorry : Extends<Lorry, Vehicle> {
  using Extends::Extends;
  Task extension() {
    say("(lorry");
    co_await inner(this);
    say("lorry)");
  }
};

struct Tanker : Extends<Tanker, Lorry> {
  using Extends::Extends;
  Task extension() {
    co_await hold(trip);
    say("tanker");
  }
};

struct Silent : Extends<Silent, Tanker> {
  using Extends::Extends;
};

struct MilkTanker : Extends<MilkTanker, Silent> {
  MilkTanker() : Extends(2) {}
  Task extension() {
    say("milk");
    co_return;
  }
};

TEST(Inner, EachBodyWrapsItsSubclassesAndOneWithoutInnerHasItAtItsEnd) {
  EXPECT_EQ(story([]() -> Task {
              Vehicle vehicle(1);
              Lorry lorry(1);
              MilkTanker milk;
              co_await activate(vehicle);
              co_await activate(lorry);
              co_await activate(milk);
              co_await join(milk);
            }),
            "0:(vehicle 0:vehicle) 0:(vehicle 0:(lorry 0:lorry) 0:vehicle) "
            "0:(vehicle 0:(lorry 2:tanker 2:milk 2:lorry) 2:vehicle)");
}

TEST(Inner, WorksForCoroutinesAndForABodyWithoutIt) {
  struct Sequel : Extends<Sequel, Script> {
    using Extends::Extends;
    Task extension() {
      say("sequel");
      co_return;
    }
  };
  EXPECT_EQ(story([]() -> Task {
              Sequel sequel([]() -> Task { co_await hold(1); });
              co_await call(sequel);
            }),
            "1:sequel");
}

TEST(RemoteProcess, StatementsTakeEffectOnArrival) {
  EXPECT_EQ(story(
                []() -> Task {
                  if (id() == 0) {
                    const RemoteProcess sleeper(1, "sleeper");
                    co_await activate(sleeper, at(2));
                    schedule(sleeper, delay(3));  // it has a notice by then
                    co_await reactivate(sleeper, delay(4));
                    sleeper.interrupt(at(5), 8);
                    schedule(RemoteProcess());
                    co_return;
                  }
                  publish(current(), "sleeper");
                  co_await passivate();
                  say("activated");
                  co_await hold(100);
                  say("reactivated");
                  const auto sleep = co_await timeout(100).interruptible();
                  say(sleep.interrupt().cause);
                },
                2),
            "2:activated 4:reactivated 5:8");
}

TEST(RemoteProcess, AnAddressTravelsInAMessageAndOutlivesItsProcess) {
  EXPECT_EQ(story(
                []() -> Task {
                  if (id() == 0) {
                    Inbox<RemoteProcess> addresses;
                    const RemoteProcess address = co_await addresses.receive();
                    schedule(address, delay(1));
                    schedule(address, delay(2));
                    co_return;
                  }
                  spawn([]() -> Task {
                    send(0, delay(1), RemoteProcess(current()));
                    co_await passivate();
                    say("woken");
                  });
                  co_await hold(9);
                  say("end");
                },
                2),
            "2:woken 9:end");
}

TEST(RemoteProcess, AnUnknownOrTakenNameIsAnError) {
  EXPECT_EQ(story([]() -> Task {
              publish(current(), "crane");
              say_error_of([] { publish(*spawn(awaiting(timeout(1))), "crane"); });
              co_await activate(RemoteProcess(0, "crain"), at(2));
              co_await passivate();
            }),
            "0:another process is already published as 'crane' "
            "LP 0, at time 2: LP 0 named a process that this LP has not published; it has 'crane' (the step "
            "took the RemoteProcess::Statement that LP 0 sent at time 0)");
}

}  // namespace
}  // namespace simwarp::testing
