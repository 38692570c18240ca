// Runs a model in every way there is, and compares all that can be seen of it.
#pragma once

#include <simwarp/simwarp.hpp>

#include "tests/support/network.hpp"

#include <string>

namespace simwarp::testing {

struct Observed {
  Results results;
  std::string output;
  std::string error;  // the text of a simwarp::Error
};

/// `run` must use `options`, whose output this sets.
Observed observe_run(Options& options, const std::function<Results()>& run);

/// Sequentially, or on a cluster.
Observed observe(const Model& model, Options options = {}, const Cluster& cluster = {});
Observed observe_on(const Network& network, const Model& model, Options options = {},
                    Traffic* traffic = nullptr);

std::uint64_t total_of(const Results& results, std::uint64_t RankProfile::*count);

/// Everything that must not depend on the ranks.
void expect_same(const Observed& got, const Observed& wanted);

/// The sequential run must be matched with the system allocator, under the rollback check, and on 2, 3 and 5
/// simulated ranks. A model of several LPs that ends without an error must also be rolled back on the way.
/// Returns the sequential run.
Observed expect_same_everywhere(const Model& model, const Options& options = {});

/// For models whose LPs hardly talk.
Observed expect_same_without_rollbacks(const Model& model, const Options& options = {});

}  // namespace simwarp::testing
