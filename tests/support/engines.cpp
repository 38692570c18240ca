#include "tests/support/engines.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace simwarp::testing {
namespace {

Observed compare_all_ways(const Model& model, const Options& options, bool needs_rollbacks) {
  Observed sequential = observe(model, options);
  for (const auto setting : {&Options::system_allocator, &Options::check_rollback}) {
    SCOPED_TRACE(setting == &Options::check_rollback ? "under the rollback check"
                                                     : "with the system allocator");
    Options changed = options;
    changed.check_rollback = false;
    changed.*setting = true;
    expect_same(observe(model, changed), sequential);
  }
  needs_rollbacks = needs_rollbacks && model.lps > 1 && sequential.error.empty();
  std::uint64_t rolled_back = 0;
  constexpr std::array rank_counts{2, 3, 5};
  // A small model may need several tries to meet a straggler.
  for (std::uint64_t seed = 0; seed < 3 || (needs_rollbacks && rolled_back == 0 && seed < 30); ++seed) {
    const Network network{.ranks = rank_counts[seed % 3], .seed = options.seed + seed};
    SCOPED_TRACE("on " + std::to_string(network.ranks) + " ranks, network seed " +
                 std::to_string(network.seed));
    const Observed parallel = observe_on(network, model, options);
    expect_same(parallel, sequential);
    rolled_back += parallel.results.events_rolled_back;
  }
  EXPECT_TRUE(rolled_back > 0 || !needs_rollbacks) << "nothing was ever rolled back";
  return sequential;
}

}  // namespace

Observed observe_run(Options& options, const std::function<Results()>& run) {
  Observed observed;
  std::ostringstream output;
  options.output = &output;
  options.shows_warnings = false;
  try {
    observed.results = run();
  } catch (const Error& error) {
    observed.error = error.what();
  }
  observed.output = output.str();
  return observed;
}

Observed observe(const Model& model, Options options, const Cluster& cluster) {
  return observe_run(options, [&] { return simulate(model, options, cluster); });
}

Observed observe_on(const Network& network, const Model& model, Options options, Traffic* traffic) {
  return observe_run(options, [&] { return simulate_on(network, model, options, traffic); });
}

std::uint64_t total_of(const Results& results, std::uint64_t RankProfile::*count) {
  std::uint64_t sum = 0;
  for (const RankProfile& rank : results.ranks) sum += rank.*count;
  return sum;
}

void expect_same(const Observed& got, const Observed& wanted) {
  EXPECT_EQ(got.error, wanted.error);
  const auto differs_at = std::ranges::mismatch(got.output, wanted.output).in1 - got.output.begin();
  EXPECT_EQ(got.output.substr(differs_at, 200), wanted.output.substr(differs_at, 200))
      << "at byte " << differs_at;
  EXPECT_EQ(got.results.digest, wanted.results.digest);
  EXPECT_EQ(got.results.ending, wanted.results.ending);
  EXPECT_EQ(got.results.end_time, wanted.results.end_time);
  EXPECT_EQ(got.results.events_committed, wanted.results.events_committed);
  EXPECT_EQ(got.results.dropped_messages, wanted.results.dropped_messages);
  EXPECT_EQ(got.results.waiting_mains, wanted.results.waiting_mains);
  EXPECT_EQ(got.results.waiting_processes, wanted.results.waiting_processes);
}

Observed expect_same_everywhere(const Model& model, const Options& options) {
  return compare_all_ways(model, options, true);
}

Observed expect_same_without_rollbacks(const Model& model, const Options& options) {
  return compare_all_ways(model, options, false);
}

}  // namespace simwarp::testing
