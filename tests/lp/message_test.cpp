// Inboxes and handlers.
#include "tests/lp/story.hpp"

#include <array>
#include <map>

namespace simwarp::testing {
namespace {

Task say_message(Inbox<int>& inbox, const char* who) {
  const int message = co_await inbox.receive();
  say(who, message, '<', inbox.sender());
}

TEST(Inbox, ServesMessagesAndReceiversInOrderOfArrival) {
  EXPECT_EQ(story(
                []() -> Task {
                  if (id() > 0) {
                    send(0, at(1), static_cast<int>(10 * id()));
                    send(0, at(1), static_cast<int>(10 * id() + 1));
                    co_return;
                  }
                  Inbox<int> inbox;
                  spawn(say_message(inbox, "a"));
                  spawn(say_message(inbox, "b"));
                  co_await hold(2);
                  say(inbox.size());
                  say(*inbox.try_receive());
                  co_await say_message(inbox, "c");
                  say(inbox.try_receive().has_value());
                },
                3),
            "1:a10<1 1:b11<1 2:2 2:20 2:c21<2 2:0");
}

TEST(Inbox, ReceiveTakesTimeOutsInterruptsAndCombinations) {
  EXPECT_EQ(story([]() -> Task {
              Inbox<int> numbers;
              Inbox<std::string> words;
              on<char>([](char) { main_process().interrupt(3); });
              send(id(), at(2), 1);
              send(id(), at(4), 'x');
              send(id(), at(6), std::string("word"));
              const auto tie = co_await numbers.receive().within(2);  // notices run before messages
              const auto cut = co_await all_of(numbers.receive(), words.receive()).interruptible();
              say(tie.timed_out(), cut.interrupt().cause, !cut.interrupt().by);
              const auto [number, word] = co_await all_of(numbers.receive(), words.receive());
              say(number, word);
            }),
            "4:131 6:1word");
}

TEST(Inbox, ReportsItsOwnStatistics) {
  const Results results = observe_story([]() -> Task {
                            Inbox<int> inbox("post");
                            send(id(), at(1), 1);
                            send(id(), at(1), 2);
                            co_await inbox.receive();
                            co_await hold(3);
                          }).results;
  EXPECT_DOUBLE_EQ(results.statistic("post.size").figure("mean"), 0.75);
  EXPECT_DOUBLE_EQ(results.statistic("post.wait").figure("mean"), 1);
}

TEST(Handler, WhatItSchedulesRunsWhenItReturnsAndBeforeTheNextMessage) {
  EXPECT_EQ(story([]() -> Task {
              on<int>([](int number, LpId sender) {
                schedule(main_process(), direct);
                say("handler", number, sender);
              });
              send(id(), delay(1), 1);
              send(id(), delay(1), 2);
              for (int round = 0; round < 2; ++round) {
                co_await passivate();
                say("main");
              }
            }),
            "1:handler10 1:main 1:handler20 1:main");
}

TEST(Handler, MessagesOfEverySizeArriveWhole) {
  using Middling = std::array<int, 20>;
  using Large = std::array<int, 2000>;
  using Nested = std::map<std::string, std::vector<int>>;
  EXPECT_EQ(story([]() -> Task {
              on<Middling>([](const Middling& values) { say(values.back()); });
              on<Large>([](const Large& values) { say(values.back()); });
              on<Nested>([](const Nested& values) { say(values.at("key").back()); });
              Middling middling{};
              Large large{};
              Nested nested;
              middling.back() = 1;
              large.back() = 2;
              nested["key"].assign(100, 3);
              send(id(), middling);
              send(id(), large);
              send(id(), nested);
              co_await hold(1);
            }),
            "0:1 0:2 0:3");
}

TEST(Handler, ATypeHasExactlyOneTaker) {
  EXPECT_EQ(story([]() -> Task {
              {
                const Inbox<int> inbox;
                say_error_of([] { on<int>([](int) {}); });
              }
              send(id(), delay(1), 1);
              co_await hold(2);
            }),
            "0:this LP already has an inbox or a handler for int "
            "LP 0, at time 1: no inbox or handler takes the int that LP 0 sent");
}

}  // namespace
}  // namespace simwarp::testing
