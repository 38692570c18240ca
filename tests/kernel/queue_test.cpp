#include <simwarp/detail/kernel/substrate/placement/placement.hpp>
#include <simwarp/detail/kernel/substrate/queue/event_queue.hpp>
#include <simwarp/detail/kernel/substrate/queue/wake_queue.hpp>
#include <simwarp/simwarp.hpp>

#include <gtest/gtest.h>

#include <set>

namespace simwarp::detail {
namespace {

using Spacing = Time (*)(Random&, int turn);

const std::array<Spacing, 7> spacings{
    [](Random& random, int) { return random.negexp(1); },
    [](Random& random, int) { return static_cast<Time>(random.randint(0, 2)); },
    [](Random&, int) { return 0.0; },
    [](Random& random, int) { return random.draw(0.99) ? random.negexp(1e6) : 1e9; },
    [](Random& random, int) { return std::pow(10, random.uniform(-300, 300)); },
    [](Random& random, int turn) { return random.negexp(turn / 8000 % 2 == 0 ? 1e-4 : 1e4); },
    [](Random& random, int) { return random.uniform(-0.3, 1); },  // stragglers
};

TEST(EventQueue, GivesTheOrderOfTheRunForAnySpacingAndSize) {
  for (const Spacing spacing : spacings) {
    for (const std::size_t peak : {std::size_t{5}, std::size_t{200}, std::size_t{6000}}) {
      Random random(peak);
      EventQueue queue;
      std::set<Key> wanted;
      Time now = 0;
      for (int turn = 0; turn < 40'000 || !wanted.empty(); ++turn) {
        const std::size_t aim = turn >= 40'000 ? 0 : turn / 10'000 == 2 ? 2 : peak;
        if (random.draw(wanted.size() < aim ? 0.8 : 0.2) || wanted.empty()) {
          const auto small = [&] { return static_cast<std::uint32_t>(random.randint(0, 2)); };
          Event event{{std::max(0.0, now + spacing(random, turn)), small(), small(), small(),
                       static_cast<std::uint32_t>(turn), now},
                      1,
                      0,
                      0,
                      {}};
          if (turn % 50 == 0) event.set_payload(std::string(100, 'x'));
          wanted.insert(event.key);
          queue.push(event);
        } else {
          ASSERT_EQ(queue.top().key, *wanted.begin());
          queue.pop().free_payload();
          now = wanted.extract(wanted.begin()).value().time;
        }
        ASSERT_EQ(queue.size(), wanted.size());
      }
      EXPECT_EQ(queue.top().key.time, forever);
      EXPECT_EQ(queue.bytes(), 0U);
    }
  }
}

TEST(EventQueue, PutsAnAntiMessageRightBeforeItsOwnEditionEvenAsEditionsWrapAround) {
  EventQueue queue;
  for (const std::uint32_t edition : {1U, UINT32_MAX, UINT32_MAX - 1})
    queue.push({{1, 0, 0, 0, 0, 0}, edition, 0, 0, {}});
  for (const std::uint32_t edition : {UINT32_MAX - 1, UINT32_MAX, 1U}) {
    EXPECT_EQ(queue.top().edition, edition);
    queue.pop();
  }
}

TEST(EventQueue, AnnihilatesPairsAnywhereAndKeepsTheRestInOrder) {
  EventQueue queue;
  const auto event_at = [](int time, std::uint32_t edition) {
    return Event{{1.0 * time, 0, 0, 0, 0, 0}, edition, 0, 0, {}};
  };
  for (int time = 0; time < 3000; ++time) queue.push(event_at(time, 3));
  queue.top();
  for (int time = 0; time < 3000; time += 2) queue.push(event_at(time, 2));
  queue.push(event_at(5000, 2));  // its message has been taken
  queue.annihilate_pairs();
  EXPECT_EQ(queue.size(), 1501U);
  EXPECT_EQ(queue.anti_messages(), 1U);
  for (int time = 1; time < 3000; time += 2) {
    ASSERT_EQ(queue.top().key.time, time);
    queue.pop();
  }
}

TEST(WakeQueue, NamesTheEarliestSlotAndTheLowestInATie) {
  for (const std::size_t slots : {1U, 2U, 5U, 6U, 8U, 37U}) {
    Random random(slots);
    WakeQueue queue(slots);
    std::vector<Time> times(slots, forever);
    for (int turn = 0; turn < 2000; ++turn) {
      const auto slot = static_cast<std::uint32_t>(random.randint(0, std::ssize(times) - 1));
      queue.set(slot, times[slot] = random.draw(0.3) ? forever : static_cast<Time>(random.randint(0, 9)));
      const auto earliest = std::min_element(times.begin(), times.end());
      ASSERT_EQ(queue.time(), *earliest);
      ASSERT_TRUE(*earliest == forever || queue.slot() == earliest - times.begin());
    }
  }
}

TEST(WakeQueue, GivesTheOrderOfTheRunForAnySpacingAndSize) {
  for (const Spacing spacing : spacings) {
    for (const std::uint32_t slots : {3U, 200U, 6000U}) {
      Random random(slots);
      WakeQueue queue(slots);
      std::vector<Time> times(slots, forever);
      std::set<std::pair<Time, std::uint32_t>> wanted;
      Time now = 0;
      for (int turn = 0; turn < 40'000; ++turn) {
        const bool is_step = !wanted.empty() && random.draw(0.6);
        const auto slot = is_step ? queue.slot() : static_cast<std::uint32_t>(random.randint(0, slots - 1));
        if (is_step) now = queue.time();
        const Time time = random.draw(0.1) ? forever : std::max(0.0, now + spacing(random, turn));
        wanted.erase({std::exchange(times[slot], time), slot});
        if (time < forever) wanted.emplace(time, slot);
        is_step ? queue.postpone_first(time) : queue.set(slot, time);
        ASSERT_EQ(queue.time(), wanted.empty() ? forever : wanted.begin()->first);
        ASSERT_TRUE(wanted.empty() || queue.slot() == wanted.begin()->second);
      }
    }
  }
}

TEST(Placement, GivesEveryLpOneRankAndTheRanksEqualBlocks) {
  for (const LpId lps : {0, 1, 2, 7, 100, 1023}) {
    for (const int ranks : {1, 2, 3, 8, 49, 200}) {
      Model model;
      model.lps = lps;
      std::uint32_t next = 0;
      const Placement first(model, 0, ranks);
      for (int rank = 0; rank < ranks; ++rank) {
        const Placement placement(model, rank, ranks);
        EXPECT_LT(std::abs(placement.size() - static_cast<double>(lps) / ranks), 1.001);
        for (std::uint32_t slot = 0; slot < placement.size(); ++slot, ++next) {
          ASSERT_EQ(placement.lp_in(slot), next);
          ASSERT_TRUE(rank == 0 || (first.slot_of(next) >= first.size() && first.rank_of(next) == rank));
        }
      }
      EXPECT_EQ(next, lps);
    }
  }
}

}  // namespace
}  // namespace simwarp::detail
