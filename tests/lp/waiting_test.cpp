// Time-outs, interrupts, combinations, conditions and joins.
#include "tests/lp/story.hpp"

#include <memory>

namespace simwarp::testing {
namespace {

Task put_later(Store<int>& store, Time when, int item) {
  co_await hold(when);
  co_await store.put(item);
}

Task say_item(Store<int>& store, const char* who) {
  const int item = co_await store.get();
  say(who, item);
}

Task last_for(Time duration) { co_await hold(duration); }

TEST(Waiting, ATimeOutIsAReturnValueAndLeavesTheQueue) {
  EXPECT_EQ(story([]() -> Task {
              Store<int> store;
              spawn(put_later(store, 7, 42));
              const auto first = co_await store.get().within(5);
              say(first.timed_out(), first.interrupted(), first.waited(), store.waiting_to_get());
              say_error_of([&] { return *first; });
              if (const auto second = co_await store.get().within(5)) say(*second, '/', second.waited());
              co_await hold(10);  // the second time-out must not end this
              say("end");
            }),
            "5:1050 5:this wait timed out or was interrupted, and has no value 7:42/2 17:end");
}

TEST(Waiting, ATimeOutOfZeroOrLessNeverSuspendsAndNanIsAnError) {
  EXPECT_EQ(story([]() -> Task {
              Store<int> store;
              spawn(put_later(store, 0, 1));
              const auto none = co_await store.get().within(0);
              co_await timeout(-3);
              say(none.timed_out(), store.size());
              co_await say_error(awaiting(store.get().within(std::nan(""))));
            }),
            "0:10 0:a time-out is not a number (NaN)");
}

TEST(Waiting, SuccessWinsOverATimeOutOfTheSameInstantIfItComesFirst) {
  EXPECT_EQ(story([]() -> Task {
              Store<int> store;
              spawn(put_later(store, 5, 1));
              co_await hold(0);
              const auto got = co_await store.get().within(5);
              say(got.timed_out());
            }),
            "5:0");
}

TEST(Waiting, AStrayActivationEndsNoWaitAndKeepsItsTimeOut) {
  EXPECT_EQ(story([]() -> Task {
              Store<int> store;
              const Ref<Process> plain = spawn(say_item(store, "plain"));
              const Ref<Process> timed = spawn([&]() -> Task {
                co_await store.get().within(9);
                say("timed");
              });
              co_await hold(1);
              co_await activate(plain);
              co_await reactivate(timed);
              say(plain->idle(), timed->evtime());
              co_await put_later(store, 10, 4);
              co_await hold(1);
            }),
            "1:19 9:timed 11:plain4");
}

TEST(Waiting, AnInterruptCutsAWaitShortAndTellsItsCauseAndSender) {
  EXPECT_EQ(story([]() -> Task {
              const Ref<Process> sleeper = spawn([]() -> Task {
                const auto sleep = co_await timeout(10).interruptible();
                say(sleep.interrupt().cause, sleep.interrupt().by->name(), sleep.waited(), sleep.timed_out());
              });
              co_await hold(3);
              sleeper->interrupt(7);
              say("goes on");
              co_await join(sleeper);
              sleeper->interrupt();
            }),
            "3:goes on 3:7main30");
}

TEST(Waiting, InterruptsAreKeptInOrderUntilAnInterruptibleWait) {
  EXPECT_EQ(story([]() -> Task {
              Store<int> store;
              store.try_put(1);
              current().interrupt(1);
              current().interrupt(2);
              co_await hold(1);
              co_await timeout(1).within(5);
              for (int round = 0; round < 3; ++round) {
                const auto got = co_await store.get().interruptible();
                say(got ? -*got : got.interrupt().cause);
              }
            }),
            "2:1 2:2 2:-1");
}

TEST(Waiting, FirstOfTakesExactlyOneAndPassesTheRestOn) {
  EXPECT_EQ(story([]() -> Task {
              Store<int> left;
              Store<int> right;
              spawn([&]() -> Task {
                co_await hold(2);
                right.try_put(2);
                left.try_put(1);
              });
              spawn(say_item(right, "other"));
              const auto got = co_await first_of(left.get(), right.get(), timeout(5));
              say(got.index(), std::get<0>(got));
              const auto late = co_await first_of(left.get(), timeout(5), timeout(4));
              say(late.index());
            }),
            "2:01 2:other2 6:2");
}

TEST(Waiting, AllOfTakesEverythingAtOnceOrNothing) {
  EXPECT_EQ(story([]() -> Task {
              Store<int> store;
              Bin bin(1);
              store.try_put(1);
              const auto failed = co_await all_of(store.get(), store.get(), bin.take()).within(2);
              say(failed.timed_out(), store.size(), bin.level());
              spawn(put_later(store, 1, 2));
              const auto [a, b, c, d] = co_await all_of(store.get(), store.get(), bin.take(), timeout(4));
              say(a, b, bin.level());
            }),
            "2:111 6:120");
}

TEST(Waiting, CombinationsNestAndTakeVectors) {
  EXPECT_EQ(story([]() -> Task {
              const auto nested = co_await first_of(all_of(timeout(2), timeout(3)), timeout(4));
              say(nested.index());
              std::vector<Join> joins;
              for (const Time length : {5, 2, 9}) joins.push_back(join(spawn(last_for(length))));
              const auto first = co_await first_of(joins);
              say(first.index);
              co_await all_of(joins);
              co_await all_of(std::vector<Join>());
              const std::vector timeouts{timeout(2), timeout(3), timeout(1)};
              co_await all_of(timeouts);
              say_error_of([] { return first_of(std::vector<Join>()); });
            }),
            "3:0 5:1 15:first_of nothing can never be met");
}

TEST(Waiting, AllOfIsNotConfusedWithTheStandardAlgorithm) {
  EXPECT_EQ(story([]() -> Task {
              Store<std::string> store;
              for (const char* word : {"a", "b", "c"}) store.try_put(word);
              const auto [a, b, c] = co_await all_of(store.get(), store.get(), store.get());
              say(a, b, c);
            }),
            "0:abc");
}

TEST(Waiting, WhatWasSetAsideForADestroyedProcessGoesToTheNext) {
  EXPECT_EQ(story([]() -> Task {
              Store<int> store;
              auto doomed = std::make_unique<Mortal>(say_item(store, "doomed"));
              spawn(say_item(store, "next"));
              co_await put_later(store, 1, 5);
              doomed.reset();
              co_await hold(1);
            }),
            "1:next5");
}

TEST(Waiting, WaitingForADestroyedFacilityIsAnError) {
  const std::string error = "1:what this process waits for has been destroyed ";
  std::string wanted;
  for (int count = 0; count < 9; ++count) wanted += error;
  EXPECT_EQ(story([]() -> Task {
              {
                Store<int> store;
                FilterStore<int> filter;
                Bin bin;
                Resource resource;
                Condition condition;
                WaitQueue<> masters;
                WaitQueue<> servants;
                Inbox<int> inbox;
                const Claim claim = resource.try_acquire();
                spawn(say_error(awaiting(store.get())));
                spawn(say_error(awaiting(filter.get())));
                spawn(say_error(awaiting(bin.take().within(5))));
                spawn(say_error(awaiting(resource.acquire())));  // granted at the last moment
                spawn(say_error(awaiting(all_of(condition.wait(), timeout(3)))));
                spawn(say_error(awaiting(condition.wait_until([] { return false; }))));
                spawn(say_error(awaiting(masters.coopt())));
                spawn(say_error(awaiting(servants.wait())));
                spawn(say_error(awaiting(inbox.receive())));
                co_await hold(1);
              }
              co_await hold(9);
              say("end");
            }),
            wanted + "10:end");
}

TEST(Waiting, AProcessMayBeDestroyedWhileItWaitsOnItsOwnMembers) {
  struct Hermit : Process {
    Task body() override {
      const Claim claim = co_await resource.acquire();
      co_await all_of(store.get(), store.get(), resource.acquire()).within(5);
    }
    Store<int> store{"store"};
    Resource resource{"resource", 2};
  };
  EXPECT_EQ(story([]() -> Task {
              auto hermit = std::make_unique<Hermit>();
              co_await activate(*hermit);
              hermit->store.try_put(1);
              hermit.reset();
              const Ref<Hermit> left_to_the_teardown = create<Hermit>();
              co_await activate(left_to_the_teardown, delay(8));
              co_await hold(10);
              say("end");
            }),
            "10:end");
}

TEST(Condition, ASignalWakesThoseWhoWaitNowByPriorityAndMayBeItsLastAct) {
  EXPECT_EQ(story([]() -> Task {
              auto condition = std::make_unique<Condition>();
              condition->signal();
              for (const int rank : {0, 2, 1}) {
                spawn([&condition, rank]() -> Task {
                  co_await condition->wait().priority(rank);
                  say(rank);
                });
              }
              co_await hold(1);
              condition->signal();
              condition.reset();
              co_await hold(1);
            }),
            "1:2 1:1 1:0");
}

TEST(Condition, ThePredicateHoldsWhenTheProcessGoesOn) {
  EXPECT_EQ(story([]() -> Task {
              Condition condition;
              int tugs = 0;
              for (const int ship : {1, 2}) {
                spawn([&, ship]() -> Task {
                  co_await condition.wait_until([&] { return tugs > 0; });
                  say(ship, --tugs);
                });
              }
              for (int round = 0; round < 3; ++round) {
                co_await hold(1);
                ++tugs;
                condition.signal();
              }
            }),
            "1:10 2:20");
}

TEST(Condition, APlainWaitUntilNeedsNoSignalAndSeesHandlers) {
  EXPECT_EQ(story([]() -> Task {
              int level = 0;
              on<int>([&](int value) { level = value; });
              send(id(), delay(2), 1);
              send(id(), delay(4), 5);
              spawn([&]() -> Task {
                co_await all_of(wait_until([&] { return level > 0; }), timeout(6));
                level = 9;
              });
              co_await wait_until([&] { return level > 3; });
              say(level);
              co_await wait_until([&] { return level > 5; });
              say(level);
            }),
            "4:5 6:9");
}

TEST(Condition, AnExceptionFromAPredicateGoesToTheProcessThatWaits) {
  EXPECT_EQ(story([]() -> Task {
              Condition condition;
              FilterStore<int> store;
              spawn(say_error(
                  awaiting(condition.wait_until([] { return time() > 0 ? throw Error("a") : false; }))));
              spawn(say_error(awaiting(store.get([](int) -> bool { throw Error("b"); }))));
              co_await hold(1);
              condition.signal();
              co_await store.put(1);
              co_await hold(1);
              say(store.size());
            }),
            "1:a 1:b 2:1");
}

TEST(Join, EndsWhenTheProcessTerminatesOrIsDestroyed) {
  EXPECT_EQ(story([]() -> Task {
              const Ref<Process> brief = spawn(last_for(2));
              const auto early = co_await join(brief).within(1);
              co_await join(brief);
              co_await join(brief);
              say(early.timed_out());
              auto mortal = std::make_unique<Mortal>(last_for(100));
              spawn([&]() -> Task {
                co_await hold(3);
                mortal.reset();
              });
              co_await join(*mortal);
              say("gone");
            }),
            "2:1 5:gone");
}

TEST(Join, OneThatCanNeverBeMetIsAnError) {
  EXPECT_EQ(story([]() -> Task {
              say_error_of([] { return join(nullptr); });
              Ref<Process> first;
              const Ref<Process> second = spawn([&]() -> Task { co_await join(first); });
              first = spawn(say_error(awaiting(join(second))));
              spawn(say_error(awaiting(join(main_process()))));
              co_await join(second);
            }),
            "0:join of none 0:deadlock: this process would wait for its own end "
            "0:a join of main can never be met, as the LP ends with it");
}

}  // namespace
}  // namespace simwarp::testing
