// Runs that stop at seeded moments and go on with other ranks end as an unbroken one does.
#include "tests/support/engines.hpp"
#include "tests/support/random_networks.hpp"
#include "tests/support/soak.hpp"

#include <gtest/gtest.h>
#include <simwarp/detail/kernel/frontend/simulate/conduct.hpp>

#include <cstdlib>
#include <filesystem>

namespace simwarp::testing {
namespace {

class Restarts : public ::testing::Test {
 protected:
  Restarts() {
    // Most of the time would otherwise go on waiting for the disk.
    std::string name =
        std::filesystem::exists("/dev/shm") ? "/dev/shm" : std::filesystem::temp_directory_path();
    folder_ = mkdtemp(name.append("/simwarp-test-XXXXXX").data());
  }
  ~Restarts() override { std::filesystem::remove_all(folder_); }

  Observed run_sequential_job(const Model& model, double wall_limit) const {
    Options options{.mode = Mode::sequential, .wall_limit = wall_limit};
    return observe_run(options, [&] {
      return detail::conduct(model, options, {}, {{folder_, 0, forever, true}});
    });
  }

  void expect_same_in_many_jobs(const Model& model, std::uint64_t seed, Network (*make)(std::uint64_t, int)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::filesystem::remove_all(folder_);
    Random random(seed);
    Time stopped_at = -1;
    for (std::uint64_t job = 0;; ++job) {
      Network network = make(7 * seed + job, 5);
      if (job % 2 == 0) network = with_forced_moves(network);
      const double pace = 100 * (network.jitter + 2e-6);
      network.checkpoints = {folder_, 0, random.negexp(1 / pace), true};
      if (job < 5) network.interrupt_at = random.negexp(1 / pace);
      const Observed got = (seed + job) % 4 == 3
                               ? run_sequential_job(model, job < 5 ? random.negexp(5e3) : forever)
                               : observe_on(network, model);
      if (got.results.restarted_at) {
        EXPECT_LE(*got.results.restarted_at, stopped_at);
        restarts += *got.results.restarted_at > 0 && *got.results.restarted_at == stopped_at ? 1 : 0;
      }
      rolled_back += got.results.events_rolled_back;
      for (const std::string& note : got.results.notes) {
        EXPECT_TRUE(note.starts_with("Near time")) << note;
        gone_back_to_checkpoints += got.results.restarted_at ? 1 : 0;
      }
      if (got.results.ending != Ending::interrupted) return expect_same(got, observe(model));
      stopped_at = got.results.end_time;
    }
  }

  int restarts = 0;
  int gone_back_to_checkpoints = 0;
  std::uint64_t rolled_back = 0;

 private:
  std::string folder_;
};

TEST_F(Restarts, LeaveRandomModelsOfEveryKindTheSequentialAnswer) {
  for (const auto make : random_models) {
    for (const std::uint64_t seed : seeds(make == random_models[0] ? 100 : 10)) {
      expect_same_in_many_jobs(make(seed), seed, random_network);
      ASSERT_FALSE(HasFailure());
    }
  }
  EXPECT_GT(restarts, std::ssize(seeds(100)));
  EXPECT_GT(rolled_back, 1000U);
}

TEST_F(Restarts, CombineWithEveryChangeOfCourse) {
  for (const std::uint64_t seed : seeds(100)) {
    expect_same_in_many_jobs(restless_model(seed), seed, restless_network);
    ASSERT_FALSE(HasFailure());
  }
  EXPECT_GT(restarts, std::ssize(seeds(100)));
  EXPECT_GE(gone_back_to_checkpoints, std::ssize(seeds(100)) / 25);
}

}  // namespace
}  // namespace simwarp::testing
