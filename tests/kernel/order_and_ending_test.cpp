// The one order of a run, the ways it ends, and its errors.
#include "tests/support/engines.hpp"
#include "tests/support/scripted.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace simwarp::testing {
namespace {

struct Waker : LogicalProcess {
  Waker() {
    on<int>([](int value) { print("message ", value); });
    send(id(), delay(5), 1);
  }
  Task main() override {
    co_await hold(5);
    send(id(), 2);
    co_await hold(0);
    print("notice");
    co_await hold(1);
  }
};

TEST(Order, NoticesRunBeforeTheMessagesOfTheirInstant) {
  EXPECT_EQ(expect_same_everywhere(model_of<Waker>(1)).output, "notice\nmessage 1\nmessage 2\n");
}

TEST(Order, MessagesOfAnInstantGoByDepthSenderSendTimeAndCount) {
  const Model model = scripted(3, [] {
    on<char>([](char name) { print(name); });
    on<int>([](int) {
      if (id() == 1) send(0, at(2), time() == 1 ? 'c' : 'f');
    });
    if (id() == 1) {
      for (const Time when : {1, 2}) send(1, at(when), 0);
      for (const char name : {'a', 'b'}) send(0, at(2), name);
    }
    if (id() == 2) {
      for (const char name : {'d', 'e'}) send(0, at(2), name);
    }
  });
  EXPECT_EQ(expect_same_without_rollbacks(model).output, "a\nb\nc\nd\ne\nf\n");
}

TEST(Order, OutputCommitsByTimeDepthAndLp) {
  const Model model = scripted(3, [] {
    on<int>([](int depth) {
      print(time(), ' ', depth, ' ', id());
      if (id() == 1) send(0, depth + 1);
    });
    send(id(), delay(1), 0);
    print("made ", id());
  });
  EXPECT_EQ(expect_same_without_rollbacks(model).output,
            "made 0\nmade 1\nmade 2\n1 0 0\n1 0 1\n1 0 2\n1 1 0\n");
}

TEST(Order, RecordsReachTheirTakerInTheOrderOfTheRunAndNeverSpeculatively) {
  std::vector<Time> times;
  Model model = scripted(
      8, [] { chatter([] { record(time()); }); }, 50);
  model.on_record<Time>([&](Time when) { times.push_back(when); });
  const Results results = simulate_on({}, model);
  EXPECT_GT(results.events_rolled_back, 0U);
  EXPECT_EQ(times.size(), results.events_committed);
  EXPECT_TRUE(std::is_sorted(times.begin(), times.end()));
}

TEST(Order, AZeroDelayChainAcrossRanksHasNoLimitAndHoldsLittleMemory) {
  const Observed run =
      observe_on({.ranks = 2, .jitter = 1e-7, .stall_chance = 0}, zero_delay_chain(2, 100'000));
  EXPECT_EQ(run.output, "100000 hops by time 1\n");
  EXPECT_LT(run.results.ranks[0].peak_optimism_bytes, 1'000'000U);
}

Model ticking(const std::function<void()>& on_tick, Time end = forever) {
  return scripted(
      6,
      [on_tick] {
        chatter();
        on<int>([&on_tick](int) {
          send(id(), delay(1), 0);
          on_tick();
        });
        send(id(), delay(1), 0);
      },
      end);
}

TEST(Ending, EventsAtExactlyTheEndTimeRun) {
  const Observed run =
      expect_same_everywhere(ticking([] { id() == 5 && time() >= 19 ? print(time()) : void(); }, 20));
  EXPECT_EQ(run.output, "19\n20\n");
  EXPECT_EQ(run.results.ending, Ending::end_time);
}

TEST(Ending, TheEarliestStopWinsAndItsWholeInstantRunsEverywhere) {
  const Observed run = expect_same_everywhere(ticking([] {
    if ((id() == 2 && time() == 30) || (id() == 0 && time() == 31)) stop();
    if (time() >= 30) print(id());
  }));
  EXPECT_EQ(run.output, "0\n1\n2\n3\n4\n5\n");
  EXPECT_EQ(run.results.ending, Ending::stopped);
  EXPECT_EQ(run.results.end_time, 30);
}

struct Patient : LogicalProcess {
  Inbox<int> inbox;
  Task main() override {
    if (id() == 0) co_return;
    for (const LpId target : {0, 1}) send(target, delay(static_cast<Time>(id())), 0);
    for (int wanted = 0; wanted < 3; ++wanted) co_await inbox.receive();
  }
};

TEST(Ending, WithNothingLeftItNamesTheWaitingMainsAndCountsDroppedMessages) {
  const Results results = expect_same_without_rollbacks(model_of<Patient>(4)).results;
  EXPECT_EQ(results.ending, Ending::nothing_left);
  EXPECT_EQ(results.end_time, 3);
  EXPECT_EQ(results.waiting_mains, (std::vector<LpId>{2, 3}));
  EXPECT_EQ(results.dropped_messages, 3U);
}

TEST(Ending, AModelWithNoLpsEndsAtOnce) {
  EXPECT_EQ(expect_same_without_rollbacks(scripted(0, [] {})).results.ending, Ending::nothing_left);
}

TEST(Ending, TheWallLimitGivesTheResultsOfARunToThatTime) {
  Model model = scripted(4, [] { chatter(); });
  const Results partial = simulate(model, {.wall_limit = 0.01});
  EXPECT_EQ(partial.ending, Ending::interrupted);
  model.end = partial.end_time;
  EXPECT_EQ(simulate(model).digest, partial.digest);
}

Model promising(Time shortest, Time stop_at) {
  Model model = scripted(16, [=] {
    on<int>([=, random = stream("hop")](int) mutable {
      send(random.randint(0, 15), delay(shortest + random.negexp(1)), 0);
      if (time() == stop_at) stop();
    });
    for (int message = 0; message < 50; ++message) send(id(), at(message == 0 ? stop_at : 0), 0);
  });
  model.lookahead = 2;
  return model;
}

TEST(Lookahead, DelaysAStopAndSparesMostStepsTheirSaving) {
  const Model model = promising(2, 200);
  const Observed run = observe_on({.ranks = 2, .jitter = 1e-7, .stall_chance = 0}, model);
  expect_same(run, observe(model));
  EXPECT_EQ(run.results.end_time, 202);
  EXPECT_LT(run.results.ranks[0].states_saved, run.results.ranks[0].events_committed / 2);
}

TEST(Lookahead, HoweverLongDoesNotPutOffAnInterrupt) {
  Model model = scripted(
      4,
      [] {
        on<int>([](int) { send(id(), delay(1), 0); });
        send(id(), 0);
      },
      1e9);
  model.lookahead = 1e9;
  const Results partial = simulate_on({.interrupt_at = 1e-3}, model);
  EXPECT_EQ(partial.ending, Ending::interrupted);
  model.end = partial.end_time;
  EXPECT_EQ(simulate(model).digest, partial.digest);
}

TEST(Lookahead, BreakingItIsAnError) {
  EXPECT_NE(expect_same_everywhere(promising(1.5, 200)).error.find("inside the declared lookahead of 2"),
            std::string::npos);
}

TEST(Errors, ABadSendNamesTheSenderAndTheTime) {
  const auto error_of = [](LpId target, Time when) {
    return expect_same_everywhere(
               ticking([=] { id() == 4 && time() == 7 ? send(target, at(when), 0) : void(); }))
        .error;
  };
  const auto sent = [](const std::string& fault) {
    return "LP 4, at time 7: a message cannot go to LP " + fault +
           " (the step took the int that LP 4 sent at time 6)";
  };
  EXPECT_EQ(error_of(6, 8), sent("6, which does not exist (the LPs are 0 to 5)"));
  EXPECT_EQ(error_of(-1, 8), sent("-1, which does not exist (the LPs are 0 to 5)"));
  EXPECT_EQ(error_of(LpId{1} << 32, 8), sent("4294967296, which does not exist (the LPs are 0 to 5)"));
  EXPECT_EQ(error_of(1, 6.5), sent("1 for time 6.5, which is in the past"));
  EXPECT_EQ(error_of(1, std::nan("")), sent("1 for a time that is not a number (NaN)"));
  EXPECT_EQ(error_of(1, forever), sent("1 for an infinite time"));
}

TEST(Errors, AMessageThatNobodyTakesNamesItsTypeAndSender) {
  EXPECT_EQ(expect_same_everywhere(scripted(2, [] { send(1, delay(2), 1.5); })).error,
            "LP 1, at time 2: no inbox or handler takes the double that LP 0 sent");
}

struct Fragile : LogicalProcess {
  explicit Fragile(Time breaks) : breaks_at(breaks) {
    if (breaks_at < 0 && id() > 0) throw std::runtime_error("broken");
  }
  Task main() override {
    co_await hold(breaks_at);
    print("LP ", id());
    if (id() > 0) throw std::runtime_error("broken");
  }
  void finish() override {
    if (id() > 0) throw 7;
  }
  Time breaks_at;
};

TEST(Errors, TheFirstInTheOrderOfTheRunIsReportedAfterTheOutputBeforeIt) {
  const Observed run = expect_same_everywhere(model_of<Fragile>(4, 3.0));
  EXPECT_EQ(run.output, "LP 0\nLP 1\n");
  EXPECT_EQ(run.error, "LP 1, process main, at time 3: broken");
  EXPECT_EQ(expect_same_everywhere(model_of<Fragile>(4, -1.0)).error, "LP 1, at time 0: broken");
  Model unbroken = model_of<Fragile>(4, 3.0);
  unbroken.end = 2;
  EXPECT_EQ(expect_same_everywhere(unbroken).error,
            "LP 1, at time 2: an exception that is no std::exception");
}

TEST(Errors, AnExceptionStopOrLineOfAnUndoneStepNeverHappened) {
  int thrown = 0;  // outside the LPs on purpose, to see the steps that were undone
  const Model model = scripted(
      2,
      [&] {
        on<int>([&, fed = 0](int round) mutable {
          if (round < 0) {
            ++fed;
          } else if (id() == 1 && fed <= round) {
            ++thrown;
            print("starved");
            stop();
            throw std::runtime_error("starved");
          } else {
            if (id() == 0) send(1, -1);
            send(id(), delay(1), round + 1);
          }
        });
        send(id(), delay(1 + 0.5 * static_cast<Time>(id())), 0);
      },
      500);
  const Observed run = observe_on({.ranks = 2, .slow_rank = 0}, model);
  EXPECT_GT(thrown, 0);
  EXPECT_EQ(run.error + run.output, "");
  EXPECT_EQ(run.results.ending, Ending::end_time);
}

TEST(Errors, AFailureOutsideTheModelEndsAllRanksAtAnyMoment) {
  for (int allowed = 0; allowed < 200; ++allowed) {
    int taken = 0;
    Model model = scripted(
        6, [] { chatter([] { record(0); }); }, 12);
    model.on_record<int>([&](int) {
      if (taken++ == allowed) throw Error("disk full");
    });
    ASSERT_EQ(observe_on({.ranks = 4, .seed = static_cast<std::uint64_t>(allowed)}, model).error,
              "disk full");
  }
}

TEST(Errors, AStallIsLeftToTheCallerWhoAsksForThat) {
  std::atomic<bool> has_stalled = false;
  std::string message;
  const Model model = scripted(1, [&] {
    on<int>([&](int) { has_stalled.wait(false); });
    send(0, at(3), 0);
  });
  const auto on_stall = [&](std::string_view text) {
    message = text;
    has_stalled = true;
    has_stalled.notify_one();
  };
  EXPECT_EQ(simulate(model, {.stall_limit = 0.1, .on_stall = on_stall}).events_committed, 1U);
  EXPECT_NE(message.find("LP 0 is still at time 3"), std::string::npos) << message;
}

TEST(Errors, SettingsThatMakeNoSenseAreRefused) {
  for (const auto setting : {&Model::end, &Model::warmup, &Model::lookahead}) {
    for (const Time value : {-1.0, std::nan("")}) {
      Model model = scripted(1, [] {});
      model.*setting = value;
      EXPECT_THROW(simulate(model), InputError);
    }
  }
  EXPECT_THROW(simulate(Model{}), InputError);
  EXPECT_THROW(simulate(scripted(-1, [] {})), InputError);
  EXPECT_THROW(simulate(scripted(1, [] {}), {.check_rollback = true, .system_allocator = true}), InputError);
  EXPECT_THROW(send(0, 1), SchedulingError);
}

}  // namespace
}  // namespace simwarp::testing
