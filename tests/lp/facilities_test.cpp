// Resources, bins, stores, and master and servant queues.
#include "tests/lp/story.hpp"

#include <memory>

namespace simwarp::testing {
namespace {

Task use_for(Resource::Acquire request, const char* who, Time duration) {
  const Claim claim = co_await std::move(request);  // NOLINT(performance-move-const-arg)
  say(who);
  const auto use = co_await timeout(duration).interruptible();
  if (use.interrupted()) say(who, "-lost", use.interrupt().preempted, claim.preempted(), claim.units());
}

TEST(Resource, ServesByPriorityThenArrivalAndNobodyPassesTheLine) {
  EXPECT_EQ(story([]() -> Task {
              Resource resource(3);
              spawn(use_for(resource.acquire(2), "a", 1));
              spawn(use_for(resource.acquire(3), "b", 1));
              spawn(use_for(resource.acquire(1), "c", 1));
              spawn(use_for(resource.acquire(3).priority(1), "d", 1));
              spawn(use_for(resource.acquire(3).priority(1), "e", 1));
              co_await hold(0.5);
              say(resource.in_use(), resource.available(), resource.waiting(),
                  resource.try_acquire().units());
              co_await hold(9);
            }),
            "0:a 0.5:2140 1:d 2:e 3:b 4:c");
}

TEST(Resource, PreemptsTheLowestAndLatestButNeverAnEqual) {
  EXPECT_EQ(story([]() -> Task {
              Resource resource(3);
              spawn(use_for(resource.acquire(), "a", 9));
              spawn(use_for(resource.acquire(), "b", 9));
              spawn(use_for(resource.acquire().priority(1), "c", 9));
              spawn(use_for(resource.acquire().preempt(), "equal", 1), at(1));
              spawn(use_for(resource.acquire().priority(2).preempt(), "d", 2), at(2));
              co_await hold(20);
            }),
            "0:a 0:b 0:c 2:d 2:b-lost110 4:equal");
}

TEST(Resource, PreemptsOnlyOnceThatIsEnough) {
  EXPECT_EQ(story([]() -> Task {
              Resource resource(2);
              spawn(use_for(resource.acquire().priority(9), "high", 3));
              spawn(use_for(resource.acquire(), "low", 9));
              spawn(use_for(resource.acquire(2).priority(5).preempt(), "both", 1), at(1));
              co_await hold(20);
            }),
            "0:high 0:low 3:low-lost110 3:both");
}

TEST(Resource, UnitsThatAreOnlySetAsideArePreemptedWithNoInterrupt) {
  EXPECT_EQ(story([]() -> Task {
              Resource resource;
              Claim claim = co_await resource.acquire();
              spawn(use_for(resource.acquire(), "low", 1));
              co_await hold(1);
              claim.release();
              co_await use_for(resource.acquire().priority(1).preempt(), "high", 1);
              co_await hold(5);
            }),
            "1:high 2:low");
}

TEST(Resource, APreemptionThatWasNotNoticedEndsWithItsClaim) {
  EXPECT_EQ(story([]() -> Task {
              Resource resource;
              spawn(use_for(resource.acquire().priority(1).preempt(), "high", 1), at(1));
              Claim claim = co_await resource.acquire();
              co_await hold(3);
              say(claim.preempted());
              claim.release();
              const auto sleep = co_await timeout(1).interruptible();
              say(sleep.interrupted(), resource.in_use());
            }),
            "1:high 3:1 4:00");
}

TEST(Resource, FirstOfPreemptsOnlyWhereItTakes) {
  EXPECT_EQ(story([]() -> Task {
              Resource left;
              Resource right;
              const Claim on_left = left.try_acquire();
              const Claim on_right = right.try_acquire();
              spawn(awaiting(
                  first_of(left.acquire().priority(1).preempt(), right.acquire().priority(1).preempt())));
              co_await hold(1);
              say(on_left.preempted(), on_right.preempted());
            }),
            "1:10");
}

TEST(Resource, AClaimCanBeReleasedInPartHandedOnAndOutliveItsResource) {
  EXPECT_EQ(story([]() -> Task {
              auto resource = std::make_unique<Resource>(3);
              Claim claim = co_await resource->acquire(3);
              claim.release(1);
              say(claim.units(), resource->available());
              say_error_of([&] { claim.release(3); });
              claim.hand_to(spawn([&]() -> Task {
                co_await hold(2);
                claim.release();
              }));
              const Claim all = co_await resource->acquire(3);
              resource.reset();
              say(all.units());
            }),
            "0:21 0:cannot release 3 units of a claim that has 2 2:0");
}

Task take_both(Resource& first, Resource& second) {
  const Claim one = co_await first.acquire();
  co_await hold(1);
  const Claim two = co_await second.acquire();
}

TEST(Resource, ARequestThatCanNeverBeMetIsAnError) {
  const std::string deadlock =
      "deadlock: this request can never be met, as the units are held by this process or by those that wait "
      "for "
      "it (if another will release its claim, say so with Claim::hand_to)";
  EXPECT_EQ(
      story([]() -> Task {
        Resource resource(2);
        say_error_of([&] { return resource.acquire(3); });
        say_error_of([] { const Resource none(0); });
        co_await say_error(awaiting(all_of(resource.acquire(2), resource.acquire())));
        say(resource.available());
      }),
      "0:a request for 3 can never be met: it must be from 1 to the capacity, 2 "
      "0:a capacity must be at least 1, not 0 0:a request for 3 can never be met, as the capacity is 2 0:2");
  EXPECT_EQ(story([]() -> Task {
              Resource resource;
              co_await say_error(take_both(resource, resource));
            }),
            "1:" + deadlock);
  EXPECT_EQ(story([]() -> Task {
              Resource forks[3];
              for (int seat = 0; seat < 3; ++seat)
                spawn(say_error(take_both(forks[seat], forks[(seat + 1) % 3])));
              co_await hold(5);
            }),
            "1:" + deadlock + " 1:no error 1:no error");
  EXPECT_EQ(story([]() -> Task {
              Resource resource(2);
              spawn(use_for(resource.acquire(2), "big", 1));
              co_await say_error(take_both(resource, resource));  // it would be behind one who waits for it
            }),
            "1:" + deadlock);
}

TEST(Resource, AWaitThatCanStillEndIsNoDeadlock) {
  EXPECT_EQ(story([]() -> Task {
              Resource resource(2);
              spawn(use_for(resource.acquire(), "other", 4));
              co_await take_both(resource, resource);
              const Claim all = co_await resource.acquire(2);
              co_await resource.acquire().within(1);
              say("end");
            }),
            "0:other 5:end");
}

TEST(RankedChain, KeepsTheOrderOfAPlainListWhetherShortOrIndexed) {
  struct Member : detail::Hook {
    int rank = 0;
  };
  Random random(1);
  std::vector<Member> members(200);
  detail::RankedChain<Member> chain;
  std::vector<Member*> list;
  for (int step = 0; step < 40'000; ++step) {
    Member& member = members[random.randint(0, 199)];
    if (member.is_linked()) {
      chain.remove(member);
      std::erase(list, &member);
    } else if (step / 2000 % 2 == 0) {
      member.rank = static_cast<int>(random.randint(-1, step / 1000));
      const bool ahead = random.draw(0.2);
      chain.insert(member, ahead);
      const auto is_passed = [&](const Member* other) { return other->rank < member.rank + (ahead ? 1 : 0); };
      list.insert(std::ranges::find_if(list, is_passed), &member);
    }
    std::vector<Member*> found;
    for (Member* each = chain.first(); each != nullptr; each = chain.after(*each)) found.push_back(each);
    ASSERT_EQ(found, list) << step;
  }
}

TEST(Resource, ReportsItsOwnStatistics) {
  const Results results = observe_story([]() -> Task {
                            Resource desk("desk");
                            spawn(use_for(desk.acquire(), "a", 4));
                            spawn(use_for(desk.acquire(), "b", 9));
                            spawn(awaiting(desk.acquire().within(2)));
                            spawn(use_for(desk.acquire().priority(1).preempt(), "c", 1), at(7));
                            co_await hold(10);
                          }).results;
  EXPECT_DOUBLE_EQ(results.statistic("desk.in_use").figure("mean"), 0.8);
  EXPECT_DOUBLE_EQ(results.statistic("desk.queue").figure("mean"), 0.6);
  EXPECT_DOUBLE_EQ(results.statistic("desk.wait").figure("mean"), 4.0 / 3);
  EXPECT_EQ(results.statistic("desk.withdrawn").figure("count"), 1);
  EXPECT_EQ(results.statistic("desk.preempted").figure("count"), 1);
}

TEST(Bin, TakersWaitForContentAndGiversForRoom) {
  EXPECT_EQ(story([]() -> Task {
              Bin tank(1, 5);
              spawn([&]() -> Task {
                for (int round = 0; round < 3; ++round) {
                  co_await hold(1);
                  co_await tank.give(3);
                  say("gave", tank.level());
                }
              });
              co_await tank.take(2.5);
              say("took", tank.level());
              co_await hold(4);
              say(tank.try_give(0.25), tank.try_take(5));
              say(tank.try_take(4));
              co_await hold(1);
            }),
            "1:gave4 1:took1.5 2:gave4.5 5:00 5:1 5:gave3.5");
}

TEST(Bin, RefusesAmountsThatMakeNoSense) {
  EXPECT_EQ(story([]() -> Task {
              Bin tank(0, 5);
              say_error_of([&] { return tank.take(6); });
              say_error_of([&] { return tank.give(-1); });
              say_error_of([] { const Bin overfull(6, 5); });
              co_return;
            }),
            "0:a request for 6 can never be met, as the capacity is 5 "
            "0:an amount must be finite and not negative, but is -1 0:a bin cannot start with 6 in a "
            "capacity of 5");
}

TEST(Store, ABoundedOneBlocksItsProducerAndKeepsOrder) {
  const Observed observed = observe_story([]() -> Task {
    Store<std::unique_ptr<int>> store("belt", 2);
    spawn([&]() -> Task {
      for (int item = 1; item <= 4; ++item) co_await store.put(std::make_unique<int>(item));
      say("done");
    });
    for (int round = 0; round < 4; ++round) {
      co_await hold(1);
      const std::unique_ptr<int> item = co_await store.get();
      say(*item);
    }
  });
  EXPECT_EQ(observed.output, "1:1\n2:2\n2:done\n3:3\n4:4\n");
  EXPECT_DOUBLE_EQ(observed.results.statistic("belt.size").figure("mean"), 7.0 / 4);
  EXPECT_DOUBLE_EQ(observed.results.statistic("belt.put.wait").figure("sum"), 2);
  EXPECT_EQ(observed.results.statistic("belt.get.wait").figure("count"), 4);
}

TEST(Store, AFailedPutLeavesItsItemWithTheCaller) {
  EXPECT_EQ(story([]() -> Task {
              Store<std::unique_ptr<int>> store(1);
              auto item = std::make_unique<int>(1);
              co_await store.put_from(item);
              say(item == nullptr, store.full(), *store[0]);
              item = std::make_unique<int>(2);
              co_await store.put_from(item).within(1);
              const bool is_put = store.try_put(std::make_unique<int>(3));
              say(*item, is_put);
            }),
            "0:111 1:20");
}

TEST(Store, NamedItemsAndPredicatesThatOwnMemoryAreDestroyedOnce) {
  struct Crate {
    std::shared_ptr<int> content;
  };
  EXPECT_EQ(story([]() -> Task {
              const auto content = std::make_shared<int>();
              {
                FilterStore<Crate> store;
                Crate crate{content};
                const auto is_ours = [content](const Crate& offered) { return offered.content == content; };
                co_await store.put(crate);
                co_await store.put_from(crate);
                co_await store.get(is_ours);
                say(content.use_count());
              }
              say(content.use_count());
            }),
            "0:3 0:1");
}

TEST(Store, KeepsOrderWhileItGrowsAndWraps) {
  EXPECT_EQ(story([]() -> Task {
              Store<std::string> store;
              int next = 0;
              for (int item = 0; item < 3000; ++item) {
                co_await store.put(std::string(20, '0') + std::to_string(item));
                if (item % 3 == 0 && std::stoi(*store.try_get()) != next++) say("out of order");
              }
              while (const auto item = store.try_get()) {
                if (std::stoi(*item) != next++) say("out of order");
              }
              say(next);
            }),
            "0:3000");
}

TEST(FilterStore, GivesTheFirstAcceptedItemByRankAndAChoosyGetterHoldsUpNobody) {
  EXPECT_EQ(story([]() -> Task {
              FilterStore<int> store(3);
              int least = 100;
              spawn([&]() -> Task {
                const int item = co_await store.get([&](int offered) { return offered >= least; });
                say("choosy", item);
              });
              co_await hold(1);
              co_await store.put(1);
              co_await store.put(8);
              co_await store.put(3).priority(1);
              const int ranked = co_await store.get();
              say(ranked, store.try_get([](int item) { return item == 7; }).has_value());
              least = 5;
              store.signal();
              co_await hold(1);
              say(*store.try_get());
              say(store.empty());
            }),
            "1:30 1:choosy8 2:1 2:1");
}

struct Passenger : Process {
  Passenger(WaitQueue<Passenger>& given, int own, Time limit) : quay(given), number(own), patience(limit) {
    schedule(this);
  }
  Task body() override {
    const auto crossing = co_await quay.wait().within(patience);
    say(number, crossing ? "across" : "left");
  }

  WaitQueue<Passenger>& quay;
  int number;
  Time patience;
};

TEST(WaitQueue, AServantSleepsUntilReleasedAndCanLeaveOnlyUntilCoopted) {
  EXPECT_EQ(story([]() -> Task {
              WaitQueue<Passenger> quay;
              Passenger first(quay, 1, 2);
              const Passenger second(quay, 2, 2);
              Coopted<Passenger> aboard = co_await quay.coopt();
              say(aboard->number, quay.servants_waiting());
              co_await activate(first);
              co_await hold(5);
              aboard.release();
              say_error_of([&] { return aboard->number; });
              say_error_of([&] { return quay.wait(); });
              co_await hold(1);
            }),
            "0:11 2:2left 5:this servant has been released or destroyed "
            "5:only a simwarp::testing::Passenger can wait as a servant in this queue 5:1across");
}

TEST(WaitQueue, AMasterFindsByPredicateAndReplacesAServantWhoLeft) {
  EXPECT_EQ(story([]() -> Task {
              WaitQueue<Passenger> quay;
              const Passenger impatient(quay, 1, 1);
              co_await all_of(quay.coopt(), quay.coopt()).within(2);
              const Passenger two(quay, 2, 9);
              const Passenger three(quay, 3, 9);
              const auto [odd, any] = co_await all_of(
                  quay.coopt([](Passenger& one) { return one.number % 2 == 1; }), quay.coopt());
              say(odd->number, any->number);
            }),
            "1:1left 2:32");
}

TEST(WaitQueue, AServantInTwoQueuesServesOneMaster) {
  EXPECT_EQ(story([]() -> Task {
              WaitQueue<> left;
              WaitQueue<> right;
              const auto master = [](WaitQueue<>& queue, const char* name) -> Task {
                const auto servant = co_await queue.coopt().within(1);
                say(name, servant.timed_out());
                co_await hold(3);
              };
              spawn(master(right, "right"));
              spawn(master(left, "left"));
              const auto served = co_await first_of(timeout(2), left.wait(), right.wait());
              say(served.index());
            }),
            "0:right0 1:left1 3:2");
}

TEST(WaitQueue, EitherSideMayBeDestroyed) {
  EXPECT_EQ(story([]() -> Task {
              WaitQueue<Passenger> quay;
              auto passenger = std::make_unique<Passenger>(quay, 1, 9);
              const Coopted<Passenger> aboard = co_await quay.coopt();
              passenger.reset();
              say(static_cast<bool>(aboard));
              const Passenger second(quay, 2, 9);
              auto master = std::make_unique<Mortal>([](WaitQueue<Passenger>& queue) -> Task {
                const auto servant = co_await queue.coopt();
                co_await passivate();
              }(quay));
              co_await hold(1);
              master.reset();
              co_await hold(1);
            }),
            "0:0 1:2across");
}

}  // namespace
}  // namespace simwarp::testing
