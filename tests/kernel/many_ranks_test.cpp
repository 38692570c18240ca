// What keeps a rank's work and memory from growing with the ranks or the model.
#include <simwarp/detail/kernel/substrate/placement/placement.hpp>
#include <simwarp/detail/kernel/time_warp/mail/routes.hpp>
#include <simwarp/detail/kernel/time_warp/policy/budget.hpp>

#include "tests/support/engines.hpp"
#include "tests/support/network.hpp"
#include "tests/support/scripted.hpp"

#include <gtest/gtest.h>

namespace simwarp::testing {
namespace {

Network cluster_of_ranks(int ranks) {
  return {.ranks = ranks, .jitter = 1e-6, .stall_chance = 1e-4, .stall = 20e-6};
}

TEST(Routes, LeadFromEveryRankToEveryOtherInFewHops) {
  for (const int ranks : {10, 17, 33, 100, 257, 1000}) {
    std::vector<detail::Routes> routes;
    routes.reserve(ranks);
    for (int rank = 0; rank < ranks; ++rank) routes.emplace_back(rank, ranks, 8);
    EXPECT_LE(routes[0].links().size(), 20U);
    for (int from = 0; from < ranks; ++from) {
      for (int to = 0; to < ranks; ++to) {
        int at = from;
        for (int hop = 0; hop < 5 && at != to; ++hop) {
          at = routes[at].links()[routes[at].link_by_grid(to)].rank;
          ASSERT_LT(at, ranks);
        }
        ASSERT_EQ(at, to) << "from " << from << " among " << ranks;
      }
    }
  }
}

TEST(ManyRanks, HaveFewPartnersAndFullBatches) {
  const Model model = with_hidden_lookahead(100 * LpId{128}, 12);
  Traffic traffic;
  const Observed got = observe_on(cluster_of_ranks(100), model, {}, &traffic);
  expect_same(got, observe(model));
  EXPECT_GT(got.results.events_rolled_back, 0U);
  EXPECT_LE(traffic.most_partners, 18U);
  EXPECT_GT(total_of(got.results, &RankProfile::messages_sent),
            10 * total_of(got.results, &RankProfile::batches_sent));
}

TEST(ManyRanks, FillTheirBatchesAndTakeAsFewSumsAsFewerDo) {
  const auto round_on = [](int ranks) {
    Traffic traffic;
    const Results results =
        simulate_on(cluster_of_ranks(ranks), with_hidden_lookahead(ranks * LpId{128}, 16), {}, &traffic);
    EXPECT_GT(results.events_rolled_back, 0U);
    return traffic.round;
  };
  const RoundWork few = round_on(16);
  const RoundWork many = round_on(256);
  EXPECT_GT(few.events_in_batch, 10);
  EXPECT_GT(many.events_in_batch, 0.8 * few.events_in_batch);
  EXPECT_LE(many.sums, 2.1);
  EXPECT_LT(many.most_batches, 3 * many.batches);
}

TEST(ManyRanks, MaySendAsMuchAsFewUntilOneIsCrowded) {
  detail::Budget budget(1 << 30, 16'384);
  EXPECT_EQ(budget.sending_allowance(), detail::Budget(1 << 30, 4).sending_allowance());
  budget.note_others(0.6, 0);
  EXPECT_EQ(budget.sending_allowance() * 16'384, budget.limit() / 4);
}

TEST(ManyRanks, ThatAllFloodOneKeepWithinItsLimit) {
  const Model model = scripted(
      24,
      [] {
        on<Chatter>([](Chatter) { add_to_digest(time()); });
        on<int>([](int ticks) {
          // The first is far slower than those that send to it.
          for (int work = 0; work < (id() == 0 ? 60 : 1); ++work) send(0, delay(0.5), Chatter{});
          send(id(), delay(1), ticks + 1);
        });
        send(id(), 0);
      },
      3000);
  const Observed got = observe_on(cluster_of_ranks(24), model, {.memory_limit = 1'000'000, .balance = false});
  expect_same(got, observe(model));
}

TEST(ClosingOutput, ComesInOrderAndInPieces) {
  constexpr LpId lps = 400;
  constexpr std::size_t bytes_of_lp = 100'000;
  struct Talker : LogicalProcess {
    explicit Talker(LpId* counter) : finished(counter) {}
    void finish() override {
      ++*finished;
      record(std::to_string(id()) + std::string(bytes_of_lp, ' '));
    }
    LpId* finished;
  };
  for (const bool interleaves : {false, true}) {
    LpId finished = 0;
    LpId taken = 0;
    LpId most_held = 0;
    Model model = model_of<Talker>(lps, &finished);
    if (interleaves)
      model.neighbourhood = [](LpId lp) {
        return Graph::Neighbourhood{{{(lp + 2) % lps}, {(lp + lps - 2) % lps}}};
      };
    model.on_record<std::string>([&](const std::string& text) {
      EXPECT_EQ(std::stol(text), taken);
      most_held = std::max(most_held, finished - taken++);
    });
    simulate_on(cluster_of_ranks(2), model);
    EXPECT_EQ(taken, lps);
    EXPECT_LT(static_cast<std::size_t>(most_held) * bytes_of_lp, 26'000'000U);
  }
}

/// A message goes to a neighbour in a chain, at once or after a wait. Each LP has 8 kB.
Model chain_of_large_lps(LpId lps, Time end, Time shock = forever) {
  Model model = scripted(
      lps,
      [shock] {
        on<int>([random = stream("walk"), ballast = std::vector<char>(8192)](int hops) mutable {
          const LpId next = std::clamp<LpId>(id() + random.randint(-1, 1), 0, lp_count() - 1);
          send(hops % 2 == 0 ? id() : next, delay(hops % 2 == 0 ? random.negexp(1) : 0), hops + 1);
        });
        on<LpId>([](LpId step) {
          if (id() + step >= 0 && id() + step < lp_count()) send(id() + step, step);
        });
        send(id(), 0);
        if (id() == 0 && shock < forever) send(id(), at(shock), LpId{1});
      },
      end);
  model.neighbourhood = [lps](LpId lp) {
    return Graph::Neighbourhood{{{std::max<LpId>(lp - 1, 0)}, {std::min(lp + 1, lps - 1)}}};
  };
  return model;
}

TEST(Interior, SparesTheLpsFarFromOtherRanksTheirSnapshots) {
  Model model = chain_of_large_lps(3000, 60);
  const Observed wanted = observe(model);
  const Observed got = observe_on(cluster_of_ranks(3), model);
  expect_same(got, wanted);
  EXPECT_GT(got.results.events_rolled_back, 0U);
  EXPECT_TRUE(got.results.notes.empty());
  model.neighbourhood = nullptr;
  const Results without = observe_on(cluster_of_ranks(3), model).results;
  EXPECT_LT(4 * got.results.ranks[1].peak_optimism_bytes, without.ranks[1].peak_optimism_bytes);
}

TEST(Interior, ThatARollbackReachesCostsOnlyTime) {
  const Model model = chain_of_large_lps(3000, 60, 30);
  const Observed got = observe_on(cluster_of_ranks(3), model);
  expect_same(got, observe(model));
  ASSERT_EQ(got.results.notes.size(), 1U);
  EXPECT_NE(got.results.notes[0].find("a rollback reached further"), std::string::npos);
}

TEST(Interior, AllowsAnInterruptAtAnyMoment) {
  for (int moment = 1; moment <= 6; ++moment) {
    Model model = chain_of_large_lps(600, 1000);
    Network network = cluster_of_ranks(3);
    network.interrupt_at = moment * 300e-6;
    const Observed got = observe_on(network, model);
    EXPECT_TRUE(got.results.notes.empty());
    model.end = got.results.end_time;
    Observed wanted = observe(model);
    wanted.results.ending = Ending::interrupted;
    expect_same(got, wanted);
  }
}

TEST(Neighbourhood, PlacesAHugeModelFromABoundedSample) {
  Model model;
  model.lps = 100'000'007;
  LpId asked = 0;
  // Each LP talks to the one half the model away, which equal runs of ids would put on another rank.
  model.neighbourhood = [&](LpId lp) {
    ++asked;
    return Graph::Neighbourhood{{{(lp + model.lps / 2) % model.lps}}};
  };
  const detail::Placement placement(model, 1, 2);
  EXPECT_LT(asked, 600'000);
  EXPECT_NEAR(placement.size(), 50e6, 1e6);
  int crossings = 0;
  for (std::uint32_t slot = 0; slot < placement.size(); slot += 50'021) {
    const std::uint32_t lp = placement.lp_in(slot);
    ASSERT_EQ(placement.slot_of(lp), slot);
    crossings += placement.holds(static_cast<std::uint32_t>((lp + model.lps / 2) % model.lps)) ? 0 : 1;
  }
  EXPECT_LT(crossings, 10);
}

TEST(Neighbourhood, NeedsNoTableWhereEqualBlocksDoAsWell) {
  Model model = chain_of_large_lps(1'000'000, 1);
  EXPECT_TRUE(detail::allot(model, 64).ranks.empty());
  model.neighbourhood = [even = model.neighbourhood](LpId lp) {
    return Graph::Neighbourhood{even(lp).links, lp < 100'000 ? 2.0 : 1.0};
  };
  EXPECT_NEAR(detail::Placement(model, 0, 2).size(), 500'000, 60'000);
  EXPECT_FALSE(detail::allot(model, 2).ranks.empty());
}

TEST(Neighbourhood, ThatNamesNoLpIsRefused) {
  Model model = scripted(4, [] {});
  model.neighbourhood = [](LpId) { return Graph::Neighbourhood{{{4}}}; };
  EXPECT_THROW(detail::Placement(model, 0, 2), InputError);
}

}  // namespace
}  // namespace simwarp::testing
