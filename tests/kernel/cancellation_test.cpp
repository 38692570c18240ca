// What becomes of the messages that undone steps have sent.
#include "tests/support/engines.hpp"
#include "tests/support/scripted.hpp"

#include <gtest/gtest.h>

namespace simwarp::testing {
namespace {

/// LP 0 numbers its messages to LP 1. LP 2, on a slow rank, sends it stragglers, which `hasten` it if asked.
Model numbered_messages(bool hasten, int* const out_of_turn) {
  return scripted(
      3,
      [=] {
        if (id() == 0) {
          const auto gap = std::make_shared<Time>(1);
          on<Chatter>([=](Chatter) { *gap = hasten ? 1.3 - *gap : 1; });
          spawn([gap]() -> Task {
            for (int number = 0;; ++number) {
              send(1, delay(0.5), number);
              co_await hold(*gap);
            }
          });
        } else if (id() == 1) {
          on<int>([=, expected = 0](int number) mutable { *out_of_turn += number != expected++ ? 1 : 0; });
        } else {
          on<int>([](int count) {
            send(2, delay(0.7), count + 1);
            if (count % 10 == 0) send(0, Chatter{});
          });
          send(2, 0);
        }
      },
      3000);
}

Results run_with_stragglers(const Model& model) {
  const Observed got = observe_on({.ranks = 3, .slow_rank = 2}, model);
  expect_same(got, observe(model));
  EXPECT_GT(got.results.ranks[0].events_rolled_back, 100U);
  return got.results;
}

TEST(Cancellation, AStragglerThatChangesNoMessageCancelsNone) {
  int out_of_turn = 0;
  const Results results = run_with_stragglers(numbered_messages(false, &out_of_turn));
  EXPECT_EQ(results.anti_messages, 0U);
  EXPECT_EQ(results.ranks[1].rollbacks, 0U);
}

// The counter is outside the LPs, and so also counts what undone steps have seen.
TEST(Cancellation, NoStepSeesMessagesFromTwoVersionsOfOneSender) {
  int out_of_turn = 0;
  EXPECT_GT(run_with_stragglers(numbered_messages(true, &out_of_turn)).anti_messages, 100U);
  EXPECT_EQ(out_of_turn, 0);
}

}  // namespace
}  // namespace simwarp::testing
