#include <simwarp/detail/gvt/gvt.hpp>

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>
#include <vector>

namespace simwarp::gvt {
namespace {

/// Ranks that pass work around, with each delivery, share and sum at a random moment and in any order.
class Ranks {
 public:
  Ranks(std::size_t count, unsigned seed) : ranks_(count), random_(seed) {
    for (Rank& rank : ranks_) rank.pending = {0, 1};
  }

  void act() {
    Rank& rank = ranks_[below(ranks_.size())];
    switch (below(4)) {
      case 0: return work(rank);
      case 1: return deliver();
      default: return count(rank);
    }
  }

  double gvt = 0;
  int drained = 0;

 private:
  struct Rank {
    Counter counter;
    std::multiset<double> pending;
    int sums = 0;
  };

  struct Message {
    double time;
    std::uint8_t colour;
  };

  std::size_t below(std::size_t bound) { return random_() % bound; }

  void work(Rank& rank) {
    if (rank.pending.empty()) return;
    const double time = rank.pending.extract(rank.pending.begin()).value() + static_cast<double>(below(3));
    if (time < 40) in_flight_.push_back({time, rank.counter.note_sent({time})});
  }

  void deliver() {
    if (in_flight_.empty()) return;
    std::swap(in_flight_[below(in_flight_.size())], in_flight_.back());
    Rank& rank = ranks_[below(ranks_.size())];
    rank.counter.note_received(in_flight_.back().colour);
    rank.pending.insert(in_flight_.back().time);
    in_flight_.pop_back();
  }

  void count(Rank& rank) {
    if (rank.counter.phase() != Counter::Phase::summing) {
      auto& [sum, shares] = sums_[++rank.sums];
      sum.add(rank.counter.share(rank.pending.empty() ? Point{} : Point{*rank.pending.begin()}));
      ++shares;
    } else if (const auto& [sum, shares] = sums_[rank.sums]; shares == ranks_.size()) {
      if (!rank.counter.take_sum(sum)) {
        ++drained;
        return;
      }
      gvt = sum.minimum().time;
      for (const Message& message : in_flight_) ASSERT_LE(gvt, message.time);
      for (const Rank& other : ranks_) ASSERT_TRUE(other.pending.empty() || gvt <= *other.pending.begin());
    }
  }

  std::vector<Rank> ranks_;
  std::vector<Message> in_flight_;
  std::map<int, std::pair<Share, std::size_t>> sums_;
  std::mt19937 random_;
};

TEST(Gvt, NeverPassesTheTrueMinimumAndReachesTheEnd) {
  int drained = 0;
  for (unsigned seed = 0; seed < 500; ++seed) {
    Ranks ranks(1 + seed % 6, seed);
    for (int actions = 0; ranks.gvt < Point{}.time; ++actions) {
      ASSERT_LT(actions, 100'000) << "seed " << seed;
      ranks.act();
      ASSERT_FALSE(HasFailure()) << "seed " << seed;
    }
    drained += ranks.drained;
  }
  EXPECT_GT(drained, 1000) << "no round ever had to wait for a message";
}

}  // namespace
}  // namespace simwarp::gvt
