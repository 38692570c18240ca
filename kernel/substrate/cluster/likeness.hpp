// Ranks give the sequential answer only if they run one build, and round alike. The C library chooses its
// log and exp by processor.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>

#include <cstdint>

namespace simwarp::detail {

/// Of the results of the C library's functions.
std::uint64_t maths_fingerprint();

/// Collective. Throws Error, with advice, if a rank differs from the first.
void require_like_ranks(const Cluster& cluster);

}  // namespace simwarp::detail
