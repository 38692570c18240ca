// The kernel on real ranks. All ranks run every test, in a program that owns MPI.
#include <simwarp/detail/kernel/frontend/simulate/conduct.hpp>
#include <simwarp/detail/kernel/substrate/placement/allotment.hpp>
#include <simwarp/detail/kernel/substrate/system/fixed_addresses.hpp>
#include <simwarp/detail/kernel/substrate/transport/mpi_transport.hpp>
#include <simwarp/detail/lp/memory/input_arena.hpp>
#include <simwarp/input.hpp>
#include <simwarp/mpi.hpp>

#include "tests/support/bytes_read.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/random_models.hpp"
#include "tests/support/scratch_file.hpp"
#include "tests/support/scripted.hpp"
#include "tests/support/soak.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <thread>

namespace simwarp::testing {
namespace {

const Cluster& world() {
  static const Cluster cluster = Cluster::world();
  return cluster;
}

Observed compare_on(const Cluster& cluster, const Model& model, Options options = {}) {
  Observed wanted = observe(model, {.seed = options.seed});
  if (cluster.rank() != 0) wanted.output.clear();
  options.mode = Mode::optimistic;
  Observed got = observe(model, options, cluster);
  expect_same(got, wanted);
  return got;
}

TEST(RealRanks, GiveRandomModelsTheSequentialAnswer) {
  std::uint64_t rolled_back = 0;
  std::uint64_t anti_messages = 0;
  for (const auto make : random_models) {
    for (const std::uint64_t seed : seeds(world().size() > 8 ? 4 : 24)) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      const Results results = compare_on(world(), make(seed), {.check_rollback = seed % 8 == 0}).results;
      rolled_back += results.events_rolled_back;
      anti_messages += results.anti_messages;
    }
  }
  EXPECT_GT(rolled_back, 0U);
  EXPECT_GT(anti_messages, 0U);
}

class RealMoves : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!detail::why_addresses_vary().empty()) GTEST_SKIP() << detail::why_addresses_vary();
  }

  static Results compare_with_forced_moves(const Model& model, std::uint64_t seed = 1) {
    Observed wanted = observe(model);
    if (world().rank() != 0) wanted.output.clear();
    Options options{.mode = Mode::optimistic};
    Observed got = observe_run(options, [&] {
      return detail::conduct(model, options, world(), {}, {.rounds_between_moves = 4, .seed_of_moves = seed});
    });
    expect_same(got, wanted);
    return std::move(got.results);
  }

  /// Each LP keeps the pointer that `find` gives it, from its constructor on or from its fifth step.
  static Results compare_pointing_to(const int* (*find)(const int*), const int* argument = nullptr,
                                     int from_step = 0) {
    return compare_with_forced_moves(scripted(
        24,
        [=] {
          struct Holder {
            const int* table;
            int steps = 0;
          };
          chatter([=, holder = std::make_shared<Holder>(Holder{from_step == 0 ? find(argument) : nullptr})] {
            if (++holder->steps == from_step) holder->table = find(argument);
            if (holder->table != nullptr) add_to_digest(holder->table[holder->steps % 4]);
          });
        },
        60));
  }

  static std::uint64_t moved(const Results& results) { return total_of(results, &RankProfile::lps_moved_in); }
};

TEST_F(RealMoves, LeaveRandomModelsTheSequentialAnswer) {
  std::uint64_t lps_moved = 0;
  std::uint64_t rolled_back = 0;
  for (const auto make : random_models) {
    const std::uint64_t moved_before = lps_moved;
    const auto compare = [&](std::uint64_t seed) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      const Results results = compare_with_forced_moves(make(seed), seed);
      lps_moved += moved(results);
      rolled_back += results.events_rolled_back;
    };
    for (const std::uint64_t seed : seeds(world().size() > 4 ? 4 : 12)) compare(seed);
    if (world().size() > 4) continue;  // some kinds of model then have no LP to spare
    // On a busy machine a short run may end before its first move.
    for (std::uint64_t seed = 100; lps_moved == moved_before && seed < 300; ++seed) compare(seed);
    EXPECT_GT(lps_moved, moved_before);
  }
  EXPECT_GT(lps_moved, 0U);
  EXPECT_GT(rolled_back, 0U);
}

TEST_F(RealMoves, KeepTheOrderOfAnLpsAddresses) {
  EXPECT_GT(moved(compare_with_forced_moves(ordering_by_address(24, 40))), 0U);
}

TEST_F(RealMoves, TakeLpsThatPointToInput) {
  const auto given = [](const int* table) { return table; };
  const std::array on_stack{1, 2, 3, 4};
  const std::vector from_new(70'000, 5);  // GoogleTest's small blocks differ from rank to rank
  EXPECT_GT(moved(compare_pointing_to(given, on_stack.data())), 0U);
  EXPECT_GT(moved(compare_pointing_to(given, from_new.data())), 0U);
}

TEST_F(RealMoves, KeepTheCountOfASharedPointerAboveZero) {
  const auto input = std::make_shared<const int>(7);
  const Model model = scripted(
      24, [&input] { chatter([own = input] { add_to_digest(*own); }); }, 60);
  EXPECT_GT(moved(compare_with_forced_moves(model)), 0U);
  EXPECT_GE(input.use_count(), 1);
}

TEST_F(RealMoves, LeaveLpsThatPointToWhatOtherRanksLack) {
  const auto given = [](const int* table) { return table; };
  const auto expect_to_stay = [](const Results& results, std::string_view reason) {
    EXPECT_EQ(moved(results), 0U);
    ASSERT_EQ(results.notes.size(), 1U);
    EXPECT_NE(results.notes[0].find(reason), std::string::npos) << results.notes[0];
  };
  const std::unique_ptr<int, void (*)(void*)> from_malloc(static_cast<int*>(std::calloc(4, sizeof(int))),
                                                          std::free);
  expect_to_stay(compare_pointing_to(given, from_malloc.get()), "memory from malloc");

  const std::vector shift(world().rank() == 0 ? 1000 : 0, 0);
  const std::vector shifted(1000, 9);
  expect_to_stay(compare_pointing_to(given, shifted.data()), "does not always allocate alike");
}

TEST_F(RealMoves, SurviveAStaticThatAStepIsTheFirstToReach) {
  const auto in_late_static = [](const int*) {
    static const std::vector table{1, 2, 3, 5};
    return table.data();
  };
  EXPECT_GT(compare_pointing_to(in_late_static, nullptr, 5).events_rolled_back, 0U);
}

TEST_F(RealMoves, TakeLpsThatPointToSharedInput) {
  int loads = 0;
  const auto& tables = world().load_shared([&] {
    ++loads;
    return std::map<std::string, std::vector<int>>{{"a name that is too long to be inline", {1, 2, 3, 4}}};
  });
  EXPECT_EQ(loads, world().rank() == 0 ? 1 : 0);
  EXPECT_GT(moved(compare_pointing_to([](const int* table) { return table; }, tables.begin()->second.data())),
            0U);
}

TEST_F(RealMoves, TakeLpsThatPointToInputMadeInPieces) {
  struct alignas(256) Piece {
    std::vector<int> table;
    std::map<int, std::string> names;
  };
  std::vector<std::thread::id> threads(200);
  std::atomic<bool> has_helper = false;
  cpu_set_t cores;
  sched_getaffinity(getppid(), sizeof cores, &cores);  // the launcher's
  const bool expects_helper = CPU_COUNT(&cores) > 1;
  const auto& pieces = world().load_shared([&, loader = std::this_thread::get_id()] {
    std::vector<std::unique_ptr<Piece>> made(threads.size());
    for_each_piece(made.size(), [&](std::size_t piece) {
      threads[piece] = std::this_thread::get_id();
      if (threads[piece] != loader) has_helper = true;
      for (int wait = 0; wait < 20 && expects_helper && !has_helper; ++wait) usleep(1000);
      const int number = static_cast<int>(piece);
      made[piece] = std::make_unique<Piece>();
      for (int item = 0; item < 500 * number + 4; ++item) made[piece]->table.push_back(number);
      for (int name = 0; name < 100; ++name) made[piece]->names[name] = std::string(name + piece, 'x');
      std::erase_if(made[piece]->names, [](const auto& entry) { return entry.first % 2 == 0; });
    });
    return made;
  });
  EXPECT_EQ(has_helper, world().rank() == 0 && expects_helper);
  EXPECT_EQ(std::ranges::count(threads, std::thread::id()), world().rank() == 0 ? 0 : 200);
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    ASSERT_EQ(reinterpret_cast<std::uintptr_t>(pieces[piece].get()) % alignof(Piece), 0U);
    ASSERT_EQ(pieces[piece]->table, std::vector(500 * piece + 4, static_cast<int>(piece)));
    ASSERT_EQ(pieces[piece]->names.at(51), std::string(51 + piece, 'x'));
  }
  EXPECT_GT(moved(compare_pointing_to([](const int* table) { return table; }, pieces[77]->table.data())), 0U);
}

TEST_F(RealMoves, FindPiecesAtPlacesThatNoStaticShifts) {
  static const auto& pieces = world().load_shared([] {
    std::vector<std::unique_ptr<int>> made(64);
    for_each_piece(made.size(), [&](std::size_t piece) {
      static const auto first_reached = std::make_unique<int>(7);
      EXPECT_FALSE(detail::InputArena::contains(first_reached.get()));
      made[piece] = std::make_unique<int>(*first_reached);
    });
    return made;
  });
  EXPECT_EQ(*pieces[63], 7);
  EXPECT_TRUE(detail::InputArena::contains(pieces[63].get()));
}

TEST(SharedInput, InPiecesFailsWithTheErrorOfTheFirst) {
  const auto fail_in_pieces = [] {
    for_each_piece(1000, [](std::size_t piece) {
      if (piece >= 127) throw InputError("piece " + std::to_string(piece));
    });
    return 0;
  };
  try {
    world().load_shared(fail_in_pieces);
    ADD_FAILURE();
  } catch (const InputError& error) {
    EXPECT_STREQ(error.what(), "piece 127");
  }
}

TEST(Collectives, BringEachRankWhatTheOthersSent) {
  const auto letter = [](int from, int to) {
    return std::string(static_cast<std::size_t>(1000 * from + to), 'x');
  };
  std::vector<std::string> sent;
  std::vector<std::string> awaited;
  std::vector<std::string> of_all;
  for (int rank = 0; rank < world().size(); ++rank) {
    sent.push_back(letter(world().rank(), rank));
    awaited.push_back(letter(rank, world().rank()));
    of_all.push_back(letter(rank, 0));
  }
  EXPECT_EQ(world().exchange(sent), awaited);
  EXPECT_EQ(world().gather_all(sent.front()), of_all);
  if (world().rank() == 1) sent.pop_back();
  EXPECT_THROW(world().exchange(sent), Error);
}

TEST(InputByShare, IsNotReadWholeByAnyRank) {
  constexpr LpId lps = 20'000;
  std::string text;
  for (LpId lp = 0; lp < lps; ++lp)
    text += std::to_string((lp + lps / 2) % lps) + std::string(200, ' ') + '\n';
  const ScratchFile own(text);
  std::string path = own.path;
  world().broadcast(path);

  const std::int64_t before = bytes_read_so_far();
  const InputLines lines(world(), path);
  const std::int64_t share = std::ssize(text) / world().size();
  EXPECT_LT(bytes_read_so_far() - before, share + 100'000);
  ASSERT_EQ(lines.size(), lps);
  Model model = scripted(
      lps,
      [lines] {
        on<int>([next = LpId{std::stol(lines[id()])}, random = stream("wait")](int hops) mutable {
          send(hops % 2 == 0 ? next : random.randint(0, lps - 1), delay(random.negexp(1)), hops + 1);
        });
        send(id(), 0);
      },
      10);
  LpId asked = 0;
  model.neighbourhood = [&](LpId lp) {
    ++asked;
    return Graph::Neighbourhood{{{std::stol(lines[lp])}}};
  };
  const detail::Allotment allotment = detail::allot_together(model, world());
  EXPECT_LE(asked, lps / world().size() + 2);
  EXPECT_FALSE(allotment.ranks.empty());
  EXPECT_EQ(allotment.ranks, detail::allot(model, world().size()).ranks);
  EXPECT_GT(compare_on(world(), model).results.events_rolled_back, 0U);
}

TEST(SharedInput, ThatPointsToMallocIsLoadedByEveryRank) {
  int loads = 0;
  const auto& text = world().load_shared([&] {
    ++loads;
    return std::unique_ptr<char, void (*)(void*)>(strdup("plant"), std::free);
  });
  EXPECT_EQ(loads, 1);
  EXPECT_STREQ(text.get(), "plant");
}

TEST(SharedInput, ThatCannotBeLoadedFailsOnEveryRank) {
  EXPECT_THROW(world().load_shared([]() -> int { throw InputError("no such file"); }), InputError);
  EXPECT_EQ(world().load_shared([] { return std::vector(100'000, 7); }).back(), 7);
}

TEST(RealRanks, SurviveALookaheadThatProvesWrong) {
  // It comes from both ends, as one rank may always be the last to get there. Ranks that take turns on a core
  // may even so happen to stand level.
  const Model model = with_hidden_lookahead(4000, 40, 30, tell_all_at_once, 3999);
  std::uint64_t rolled_back = 0;
  for (std::uint64_t seed = 1; seed <= 10 && rolled_back == 0; ++seed)
    rolled_back = compare_on(world(), model, {.seed = seed}).results.events_rolled_back;
  EXPECT_GT(rolled_back, 0U);
}

TEST(RealRanks, FinishAModelThatLosesAtFirstAndThenOutgrowsOneRank) {
  if (world().size() != 2 && world().size() != 3) GTEST_SKIP();
  // Time Warp needs some milliseconds to find that it loses, which is fewer hops on a slow network.
  const int hops = std::getenv("SIMWARP_SHARING_RANKS") != nullptr ? 20'000 : 100'000;
  const Model model = scripted(
      6,
      [hops] {
        on<int>([hops, store = std::vector<char>()](int hop) mutable {
          if (hop % 1000 == 0) print(hop);
          if (hop > hops - 100) store.resize(1'000'000);
          send(std::array{3, 4, 5, 1, 2, 0}[id()], delay(hop % 2), hop + 1);
        });
        if (id() == 0) send(0, 0);
      },
      hops / 2.0 + 20'000);
  Observed wanted = observe(model);
  if (world().rank() != 0) wanted.output.clear();
  const Observed got = observe(model, {.memory_limit = 5'000'000}, world());
  expect_same(got, wanted);
  ASSERT_GE(got.results.notes.size(), 2U);
  EXPECT_TRUE(got.results.notes[1].starts_with("The model then outgrew one rank's memory"));
}

TEST(RealRanks, FinishAZeroDelayChain) {
  const int length =
      world().size() <= 2 ? 1'000'000 : 20'000;  // more ranks than cores take turns at each hop
  EXPECT_EQ(compare_on(world(), zero_delay_chain(world().size(), length)).results.events_committed, length);
}

TEST(RealRanks, StopCleanlyWheneverOneIsInterrupted) {
  int partial = 0;
  for (const std::uint64_t seed : seeds(60)) {
    Model model = random_kernel_model(seed, 1 + static_cast<LpId>(seed % 9));
    const bool interrupts = world().rank() == static_cast<int>(seed) % world().size();
    Options options{.mode = Mode::optimistic};
    if (interrupts) options.wall_limit = Random(seed).negexp(5000);
    Observed got = observe(model, options, world());
    const bool cut_short = got.results.ending == Ending::interrupted;
    if (cut_short) model.end = got.results.end_time;
    Observed wanted = observe(model);
    if (cut_short) wanted.results.ending = Ending::interrupted;
    if (world().rank() != 0) wanted.output.clear();
    expect_same(got, wanted);
    partial += cut_short ? 1 : 0;
  }
  EXPECT_GT(partial, 0);
}

TEST(RealRanks, CarryAMessageOf100Megabytes) {
  if (world().size() > 3) GTEST_SKIP() << "every rank would hold several copies";
  const Model model = scripted(2, [] {
    on<std::string>(
        [](const std::string& text) { print(text.size(), ' ', text.find('y'), ' ', text.back()); });
    std::string text;
    text.resize(100'000'000, 'x');
    text[77'777'777] = 'y';
    if (id() == 1) send(0, delay(1), text);
  });
  EXPECT_EQ(compare_on(world(), model).output, world().rank() == 0 ? "100000000 77777777 x\n" : "");
}

// Needs 9 GB, so only the soak runs it.
TEST(RealRanks, DISABLED_SplitABatchPastMpisCountLimit) {
  ASSERT_EQ(world().size(), 2);
  constexpr std::size_t size = (std::size_t{1} << 31) + 8;
  const auto transport = detail::make_mpi_transport(world());
  if (world().rank() == 0) transport->send(1, std::string(size - 1, 'x') + 'y');
  std::string_view batch;
  while (batch.empty()) batch = transport->receive();
  if (world().rank() == 1) {
    EXPECT_EQ(batch.find('y'), size - 1);
    transport->send(0, "received");
  }
}

TEST(RealRanks, HoldBackAFloodUnderAMemoryLimit) {
  const Results results = compare_on(world(), flood(100'000, 1000), {.memory_limit = 4'000'000}).results;
  for (const RankProfile& rank : results.ranks) EXPECT_LT(rank.peak_optimism_bytes, 4'000'000U);
}

TEST(RealRanks, RunSideBySideOnTheProgramsOwnCommunicators) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, world().rank() % 2, 0, &half);
  const Cluster cluster = cluster_of(half);
  const Results results = compare_on(cluster, scripted(
                                                  8 + world().rank() % 2, [] { chatter(); }, 300))
                              .results;
  EXPECT_EQ(std::ssize(results.ranks), cluster.size());
  MPI_Comm_free(&half);
}

}  // namespace
}  // namespace simwarp::testing

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  GTEST_FLAG_SET(brief, simwarp::Cluster::world().rank() != 0);
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
