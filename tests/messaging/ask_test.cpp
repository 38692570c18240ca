#include <simwarp/messaging.hpp>

#include "tests/support/engines.hpp"

#include <gtest/gtest.h>

namespace simwarp::testing {
namespace {

struct Square {
  int number;
  Time takes;
};
using SquareQuestion = Question<Square, int>;

/// All LPs answer, and the first also runs the script.
struct Asker : LogicalProcess {
  explicit Asker(const std::function<Task()>& given) : script(given) {
    on<SquareQuestion>([](const SquareQuestion& question) {
      question.reply(delay(question.request.takes), question.request.number * question.request.number);
    });
  }
  Task main() override {
    if (id() == 0) co_await script();
    co_await passivate();
  }

  const std::function<Task()>& script;
};

Observed asked(const std::function<Task()>& script) {
  return expect_same_without_rollbacks(model_of<Asker>(3, script));
}

Task print_square(int number, Time takes) {
  const int square = co_await ask<int>(1, Square{number, takes});
  print(number, " gives ", square, " at ", time());
}

TEST(Ask, EachReplyReachesTheProcessThatAsked) {
  EXPECT_EQ(asked([]() -> Task {
              spawn(print_square(2, 5));
              spawn(print_square(3, 1));
              co_await print_square(4, 0);
            }).output,
            "4 gives 16 at 0\n3 gives 9 at 1\n2 gives 4 at 5\n");
}

TEST(Ask, AReplyThatComesTooLateIsNotTakenForTheNext) {
  EXPECT_EQ(asked([]() -> Task {
              const auto late = co_await ask<int>(1, Square{2, 3}).within(1);
              print(late.timed_out(), " at ", time());
              const auto timely = co_await ask<int>(2, delay(1), Square{5, 4}).within(10);
              print(*timely, " after ", timely.waited());
            }).output,
            "1 at 1\n25 after 5\n");
}

TEST(Ask, CombinesWithOtherWaits) {
  EXPECT_EQ(asked([]() -> Task {
              std::vector<Ask<Square, int>> questions;
              questions.reserve(3);
              for (int lp = 0; lp < 3; ++lp) questions.push_back(ask<int>(lp, Square{lp + 1, 3.0 - lp}));
              const std::vector<int> all = co_await all_of(std::move(questions));
              print(all[0], all[1], all[2], " at ", time());
              const auto first = co_await first_of(ask<int>(1, Square{2, 2}), ask<int>(2, Square{3, 1}));
              print(first.index(), ": ", std::get<1>(first), " at ", time());
            }).output,
            "149 at 3\n1: 9 at 4\n");
}

TEST(Ask, OutlastsAStrayActivationAndEndsWithAnInterruptOrItsProcess) {
  struct Doomed : Process {
    Task body() override { co_await print_square(7, 5); }
  };
  EXPECT_EQ(asked([]() -> Task {
              const Ref<Process> plain = spawn(print_square(2, 5));
              const Ref<Process> touchy = spawn([]() -> Task {
                const auto result = co_await ask<int>(1, Square{3, 5}).interruptible();
                print(result.interrupted(), " at ", time());
              });
              Doomed doomed;
              schedule(doomed);
              co_await hold(1);
              schedule(plain);
              touchy->interrupt();
            }).output,
            "1 at 1\n2 gives 4 at 5\n");
}

TEST(Ask, FailsAsASendDoes) {
  const Observed run = asked([]() -> Task {
    try {
      co_await print_square(2, 1);
      co_await ask<int>(9, Square{});
    } catch (const SchedulingError& error) {
      print(error.what());
    }
    co_await ask<double>(1, Square{});
  });
  EXPECT_EQ(run.output,
            "2 gives 4 at 1\na message cannot go to LP 9, which does not exist (the LPs are 0 to 2)\n");
  EXPECT_EQ(
      run.error,
      "LP 1, at time 1: no inbox or handler takes the Question<testing::Square, double> that LP 0 sent");
}

using WordQuestion = Question<std::string, std::string>;

/// Questions are passed on, answered twice and given up, while the LPs run ahead of each other.
struct Gossip : LogicalProcess {
  Task main() override {
    for (int count = 0; count < 3; ++count) spawn(wonder(count));
    for (;;) {
      const WordQuestion question = co_await questions.receive();
      if (random.draw(0.3)) {
        send(random.randint(0, lp_count() - 1), question);
        continue;
      }
      question.reply(delay(random.negexp(1)), question.request + " indeed");
      question.reply(delay(20), "a second reply");
    }
  }

  Task wonder(int who) {
    for (int round = 0;; ++round) {
      const std::string word =
          "a word too long for one event " + std::to_string(id() * 1000 + who * 100 + round);
      const LpId target = random.randint(0, lp_count() - 1);
      const auto reply = co_await ask<std::string>(target, word).within(2);
      if (reply && *reply != word + " indeed") throw Error("the reply is another's: " + *reply);
      (reply ? answered : given_up).add();
    }
  }

  Random random = stream("gossip");
  Inbox<WordQuestion> questions;
  Counter answered{"answered"}, given_up{"given up"};
};

TEST(Ask, GivesTheSameOnAnyRanks) {
  Model model = model_of<Gossip>(10);
  model.end = 40;
  const Observed run = expect_same_everywhere(model);
  ASSERT_EQ(run.error, "");
  EXPECT_GT(run.results.statistic("answered").figure("count"), 500);
  EXPECT_GT(run.results.statistic("given up").figure("count"), 50);
}

}  // namespace
}  // namespace simwarp::testing
