// The sequencing set, procedures, exceptions and the lifetimes of processes.
#include "tests/lp/story.hpp"
#include "tests/support/soak.hpp"

#include <memory>
#include <sstream>

namespace simwarp::testing {
namespace {

static_assert(sizeof(Process) <= 64, "a process is one cache line");

struct Bystander : Process {
  Task body() override { co_return; }
};

/// Runs random statements on thousands of notices, and on a plain vector beside them.
struct NoticeComparison : LogicalProcess {
  struct Sleeper : Process {
    Task body() override {
      for (;;) {
        owner->act(*this);
        co_await hold(owner->note_hold(*this));
      }
    }
    NoticeComparison* owner = nullptr;
  };
  using Entry = std::pair<Time, Process*>;

  explicit NoticeComparison(std::int64_t given) : spread(given), sleepers(4000) {
    for (Sleeper& sleeper : sleepers) sleeper.owner = this;
    for (Sleeper& sleeper : sleepers) move_at_random(sleeper);
  }

  auto place_of(const Process& process) { return std::ranges::find(list, &process, &Entry::second); }
  Process& anyone() { return sleepers[random.randint(0, std::ssize(sleepers) - 1)]; }

  void erase(Process& process) {
    if (const auto place = place_of(process); place != list.end()) list.erase(place);
  }
  void insert(Process& process, Time when, bool prior) {
    const auto place = prior ? std::ranges::lower_bound(list, when, {}, &Entry::first)
                             : std::ranges::upper_bound(list, when, {}, &Entry::first);
    list.insert(place, {when, &process});
  }

  void move_at_random(Process& process) {
    const Time when = time() + static_cast<Time>(random.randint(1, spread));
    const std::int64_t kind = random.randint(0, is_draining ? 9 : 4);
    Process& other = anyone();
    if (&other == &process || &other == running) return;
    erase(process);
    if (kind < 2) {
      reschedule(process, kind == 0 ? at(when).prior() : When(at(when)));
      insert(process, when, kind == 0);
    } else if (kind < 4) {
      reschedule(process, kind == 2 ? before(other) : after(other));
      const auto place = place_of(other);
      if (place != list.end()) list.insert(place + (kind - 2), {place->first, &process});
    } else {
      unschedule(process);
    }
  }

  void act(Process& self) {
    running = &self;
    if (list.front() != Entry(time(), &self)) throw Error("the wrong process runs");
    is_draining = ++steps / 2000 % 2 == 1;
    for (int count = 0; count < 4; ++count) {
      if (Process& other = anyone(); &other != &self) move_at_random(other);
    }
    if (steps % 100 == 0) compare_all();
    if (steps == 6000) print("largest ", largest > 2000 ? "large" : "small");
    if (steps == 6000) throw Error("done");
  }

  Time note_hold(Process& self) {
    const auto duration = static_cast<Time>(random.randint(0, spread));
    erase(self);
    insert(self, time() + duration, false);
    return duration;
  }

  void compare_all() {
    largest = std::max(largest, list.size());
    Process* process = &current();
    for (const Entry& entry : list) {
      if (process == nullptr || entry != Entry(process->evtime(), process)) throw Error("the orders differ");
      process = process->nextev();
    }
    if (process != nullptr) throw Error("a notice too many");
  }

  std::int64_t spread;
  Random random = stream("notices");
  std::vector<Sleeper> sleepers;
  std::vector<Entry> list;
  Process* running = nullptr;
  std::size_t largest = 0;
  int steps = 0;
  bool is_draining = false;
};

TEST(SequencingSet, ThousandsOfNoticesKeepTheOrderOfAPlainList) {
  for (const std::uint64_t seed : seeds(2)) {
    for (const std::int64_t spread : {1, 10, 100'000}) {
      const Observed observed = observe(model_of<NoticeComparison>(1, spread), {.seed = seed});
      EXPECT_TRUE(observed.error.ends_with(": done")) << observed.error << ", seed " << seed;
      EXPECT_EQ(observed.output, "largest large\n");
    }
  }
}

Procedure<int> descend(int depth, Time pause) {
  if (depth > 0) co_return 1 + co_await descend(depth - 1, pause);
  co_await hold(pause);
  if (pause == 2) throw Error("from the bottom");
  co_return 0;
}

TEST(Procedure, NestsDeeplyAndCanBeUnwoundAtAnyDepth) {
  EXPECT_EQ(story([]() -> Task {
              const int depth = co_await descend(100'000, 1);
              say(depth);
              co_await say_error(awaiting(descend(2000, 2)));
              const Mortal unfinished(awaiting(descend(100'000, 9)));
              co_await hold(1);
            }),
            "1:100000 3:from the bottom");
}

TEST(Procedure, AMillionThatNeverHoldUseNoStack) {
  EXPECT_EQ(story([]() -> Task {
              const auto boxed = [](int value) -> Procedure<std::unique_ptr<int>> {
                co_return std::make_unique<int>(value);
              };
              std::int64_t sum = 0;
              for (int count = 0; count < 1'000'000; ++count) sum += *co_await boxed(1);
              say(sum);
            }),
            "0:1000000");
}

Task await_in_a_condition() {
  if (co_await timeout(1).interruptible()) say("ran");
}

TEST(Procedure, OneThatTheCompilerHasBrokenIsAnErrorAndNoCrash) {
  const std::string told = story(await_in_a_condition);
  EXPECT_TRUE(told == "1:ran" ||
              (detail::is_early_gcc_12 && told.find("has miscompiled") != std::string::npos))
      << told;
}

TEST(Process, AnUncaughtExceptionNamesTheProcessAndAKeptOneSurvivesSuspension) {
  EXPECT_EQ(story([]() -> Task {
              spawn("diver", []() -> Task {
                std::exception_ptr kept;
                try {
                  co_await descend(1, 2);
                } catch (...) {
                  kept = std::current_exception();
                }
                co_await hold(1);
                std::rethrow_exception(kept);
              });
              co_await passivate();
            }),
            "LP 0, process diver, at time 3: from the bottom");
}

TEST(Process, BrokenRulesAreErrorsThatChangeNothing) {
  EXPECT_EQ(story([]() -> Task {
              Bystander bystander;
              say_error_of([&] { return bystander.evtime(); });
              schedule(bystander, at(5));
              say_error_of([&] { reschedule(bystander, at(std::nan(""))); });
              say_error_of([] { unschedule(current()); });
              on<int>([](int) { say_error_of([] { return hold(1); }); });
              send(id(), 1);
              co_await hold(1);
              say(bystander.evtime());
            }),
            "0:evtime of simwarp::testing::Bystander, which is idle "
            "0:a process cannot be scheduled for a time that is not a number (NaN) "
            "0:the running process cannot move without suspending: use co_await reactivate or cancel "
            "0:no process is running: a handler, a constructor or finish() cannot hold or wait 1:5");
}

TEST(Process, ScheduleNeverSuspendsAndPutsWhatWouldGoFirstRightBehind) {
  EXPECT_EQ(story([]() -> Task {
              const auto speaker = [](const char* word) -> Task {
                say(word);
                co_return;
              };
              spawn(speaker("plain"));
              spawn(speaker("direct"), direct);
              say("main");
              co_await hold(0);
            }),
            "0:main 0:direct 0:plain");
}

struct Mayfly : Process {
  Task body() override {
    const Farewell local("local");
    co_await hold(2);
  }
  Farewell member{"member"};
};

TEST(Process, ACreatedOneLivesUntilItHasEndedAndIsUnreferenced) {
  EXPECT_EQ(story([]() -> Task {
              schedule(create<Mayfly>());
              co_await hold(3);
              Ref<Mayfly> kept = create<Mayfly>();
              co_await activate(kept);
              co_await hold(3);
              say(kept->terminated());
              kept = nullptr;
              static_cast<void>(create<Mayfly>());
            }),
            "2:local 2:member 5:local 6:1 6:member 6:member");
}

TEST(Process, DestroyingOneRemovesItsNoticeAndUnwindsItsBody) {
  EXPECT_EQ(story([]() -> Task {
              Head<Process> set;
              auto mayfly = std::make_unique<Mayfly>();
              mayfly->into(set);
              co_await activate(*mayfly);
              mayfly.reset();
              say(set.empty(), current().nextev() == nullptr);
            }),
            "0:member 0:local 0:11");
}

TEST(Process, AWaitIsTracedAsTheStatementsThatItIsMadeOf) {
  struct Traced : LogicalProcess {
    Task main() override {
      co_await store.get().within(2);
      co_await store.get();
    }
    Store<int> store;
  };
  std::ostringstream trace;
  observe(model_of<Traced>(1), {.trace = &trace});
  EXPECT_TRUE(
      trace.str().ends_with("0\t0\t\tactivate\t#1 main\t0\t\t\t\n"
                            "0\t0\t#1 main\thold\t#1 main\t2\tan item of a Store, or time 2\t\t\n"
                            "2\t0\t#1 main\tpassivate\t#1 main\t\tan item of a Store\t\t\n"))
      << trace.str();
}

}  // namespace
}  // namespace simwarp::testing
