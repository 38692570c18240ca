// Lazy cancellation and the batches of mail, each without an engine.
#include <simwarp/detail/kernel/time_warp/cancellation/lazy_cancellation.hpp>
#include <simwarp/detail/kernel/time_warp/mail/aggregator.hpp>

#include <gtest/gtest.h>

namespace simwarp::detail {
namespace {

Event message_at(Time time, std::uint16_t type, std::uint32_t edition) {
  Event event{{time, 0, 1, 0, 0, 1}, edition, type, 0, {}};
  event.set_payload("same");
  return event;
}

/// An LP has sent messages of type 1 for the times 5 and 6, in steps that are undone.
class UndoneSends : public ::testing::Test {
 protected:
  UndoneSends() {
    std::vector<Sent> sent{{message_at(6, 1, 3), 0}, {message_at(5, 1, 3), 0}};
    lazy.await_repeats(0, sent);
  }

  std::size_t send_again(Time time, std::uint16_t type) {
    outbox.discard();
    outbox.add() = message_at(time, type, 7);
    return lazy.confirm(0, outbox);
  }

  LazyCancellation lazy{1};
  Outbox outbox;
};

TEST_F(UndoneSends, StandIfTheyAreRepeated) {
  EXPECT_EQ(send_again(5, 1), 1U);
  EXPECT_EQ(outbox.begin()->edition, 3U);
  EXPECT_EQ(send_again(6, 1), 1U);
  EXPECT_TRUE(lazy.anti_messages.empty() && lazy.empty());
}

TEST_F(UndoneSends, AreNotRepeatedByTheSameBytesOfAnotherType) { EXPECT_EQ(send_again(5, 2), 0U); }

TEST_F(UndoneSends, AreAllCancelledAtTheFirstDifference) {
  EXPECT_EQ(send_again(4, 1), 0U);
  ASSERT_EQ(lazy.anti_messages.size(), 2U);
  EXPECT_TRUE(lazy.anti_messages[0].cancels(message_at(6, 1, 3)));
  EXPECT_TRUE(lazy.empty());
}

struct SilentTransport final : Transport {
  int rank() const override { return 0; }
  int size() const override { return 2; }
  int ranks_on_this_machine() const override { return 2; }
  bool all_are_near() const override { return true; }
  void send(int /*rank*/, std::string_view /*batch*/) override {}
  std::string_view receive() override { return {}; }
  void start_sum(const Vote& /*own*/) override {}
  const Vote* sum() override { return nullptr; }
  double clock() override { return 0; }
  void idle(double /*seconds*/) override {}
};

TEST(Aggregator, HoldsGvtBackWithAMessageThatHasNotLeftYet) {
  SilentTransport transport;
  gvt::Counter counter;
  RankProfile profile;
  Aggregator aggregator(transport, counter, profile, 8);
  aggregator.post(1, message_at(5, 1, 3));
  EXPECT_EQ(aggregator.share_of_gvt({9}).minimum().time, 5);
}

}  // namespace
}  // namespace simwarp::detail
